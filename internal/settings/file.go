package settings

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
)

// MaxFileBytes is the size of the largest configuration file.
const MaxFileBytes = 4 << 20

// Merge sets the settings that a file names and replaces the lists that it contains.
func (c *Config) Merge(file []byte) error {
	if len(file) > MaxFileBytes {
		return invalid("settings.file_too_large", MaxFileBytes>>20)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(file))
	var root yaml.Node
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil
	} else if err != nil {
		return yamlFault(err)
	}
	if !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return invalid("settings.several_documents")
	}
	// The settings are read as a person types them, and the lists as plain YAML.
	var parts struct {
		Settings map[string]yaml.Node `yaml:"settings"`
		Lists    map[string]yaml.Node `yaml:",inline"`
	}
	// Decoding it all comes first, because that refuses aliases that expand without bound.
	if err := cmp.Or(root.Decode(new(any)), root.Decode(&parts)); err != nil {
		return yamlFault(err)
	}
	before := *c
	problems := []error{checkKeys(root.Content[0], reflect.TypeFor[Config]()), c.set(parts.Settings)}
	for key, field := range fieldsByKey(reflect.TypeFor[Config]()) {
		if list, ok := parts.Lists[key]; ok {
			target := reflect.ValueOf(c).Elem().FieldByName(field.Name).Addr().Interface()
			problems = append(problems, yamlFault(list.Decode(target)))
		}
	}
	c.inherit(&before)
	return fault.Join(append(problems, c.checkNewRedirects(&before))...)
}

// yamlFault lets the file's author read what the YAML library found wrong with it.
func yamlFault(err error) error {
	if err == nil {
		return nil
	}
	return invalid("settings.bad_yaml", err)
}

// Export writes the configuration as a file for Merge, without secrets.
func (c *Config) Export() ([]byte, error) {
	var root yaml.Node
	if err := root.Encode(c); err != nil {
		return nil, err
	}
	dropSecrets(&root, reflect.TypeFor[Config]())
	var file bytes.Buffer
	encoder := yaml.NewEncoder(&file)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&root), encoder.Close())
	return file.Bytes(), err
}

// checkKeys refuses unknown keys: a misspelt `hide` must not leave a field exposed.
func checkKeys(root *yaml.Node, typ reflect.Type) error {
	var problems []error
	eachStruct(root, typ, func(node *yaml.Node, fields map[string]reflect.StructField) {
		for pair := range slices.Chunk(node.Content, 2) {
			if key := pair[0]; fields[key.Value].Type == nil && key.Tag != mergeTag {
				hint := suggest.Hint(key.Value, slices.Sorted(maps.Keys(fields)))
				problems = append(problems, invalid("settings.unknown_key", key.Line, key.Value, hint))
			}
		}
	})
	return fault.Join(problems...)
}

// dropSecrets removes the keys whose field is tagged secret.
func dropSecrets(root *yaml.Node, typ reflect.Type) {
	eachStruct(root, typ, func(node *yaml.Node, fields map[string]reflect.StructField) {
		var kept []*yaml.Node
		for pair := range slices.Chunk(node.Content, 2) {
			if fields[pair[0].Value].Tag.Get("secret") != "true" {
				kept = append(kept, pair...)
			}
		}
		node.Content = kept
	})
}

const mergeTag = "!!merge"

// eachStruct visits every mapping that stands for a struct, with that struct's fields by key.
func eachStruct(node *yaml.Node, typ reflect.Type, visit func(*yaml.Node, map[string]reflect.StructField)) {
	switch kind := typ.Kind(); {
	case node.Kind == yaml.AliasNode:
		eachStruct(node.Alias, typ, visit)
	case node.Kind == yaml.SequenceNode:
		if kind == reflect.Slice { // otherwise it is a list of mappings to merge
			typ = typ.Elem()
		}
		for _, item := range node.Content {
			eachStruct(item, typ, visit)
		}
	case node.Kind == yaml.MappingNode && (kind == reflect.Struct || kind == reflect.Map):
		var fields map[string]reflect.StructField
		if kind == reflect.Struct {
			fields = fieldsByKey(typ)
			visit(node, fields)
		}
		for pair := range slices.Chunk(node.Content, 2) {
			switch field, known := fields[pair[0].Value]; {
			case pair[0].Tag == mergeTag:
				eachStruct(pair[1], typ, visit)
			case kind == reflect.Map:
				eachStruct(pair[1], typ.Elem(), visit)
			case known:
				eachStruct(pair[1], field.Type, visit)
			}
		}
	}
}

func fieldsByKey(typ reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for field := range typ.Fields() {
		if strings.HasSuffix(field.Tag.Get("yaml"), ",inline") {
			maps.Copy(fields, fieldsByKey(field.Type))
		} else if key := yamlKey(field); key != "" && key != "-" {
			fields[key] = field
		}
	}
	return fields
}

func yamlKey(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return key
}
