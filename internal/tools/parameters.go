package tools

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
)

// parameter is a tool's parameter, declared by a struct field with the tags
// arg (its name, then ",required" if it is), help, and aliases (other names that models use for it).
type parameter struct {
	name, help string
	required   bool
	aliases    []string
	kind       argumentKind
	index      []int
}

type parameters []parameter

func parametersOf[A any]() parameters {
	var declared parameters
	for _, field := range reflect.VisibleFields(reflect.TypeFor[A]()) {
		if tag, ok := field.Tag.Lookup("arg"); ok {
			name, required := strings.CutSuffix(tag, ",required")
			declared = append(declared, parameter{
				name: name, required: required, help: field.Tag.Get("help"),
				aliases: strings.Fields(field.Tag.Get("aliases")), kind: kindOf(field.Type), index: field.Index,
			})
		}
	}
	return declared
}

// schema gives the JSON Schema, in the plain subset that every client accepts.
func (ps parameters) schema() jsontext.Value {
	type property struct {
		Type        string    `json:"type"`
		Items       *property `json:"items,omitzero"`
		Description string    `json:"description,omitzero"`
	}
	schema := struct {
		Type       string   `json:"type"`
		Properties object   `json:"properties"`
		Required   []string `json:"required,omitempty"`
	}{Type: "object"}
	for _, p := range ps {
		described := property{Type: p.kind.jsonType, Description: p.help}
		if p.kind.itemType != "" {
			described.Items = &property{Type: p.kind.itemType}
		}
		schema.Properties = append(schema.Properties, member{p.name, described})
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
	}
	text, err := exactjson.Encode(schema)
	if err != nil {
		panic(err) // two parameters of one name
	}
	return text
}

// bind reads arguments into the struct that the parameters were declared by. plan is nil unless they are a step's.
func (ps parameters) bind(arguments jsontext.Value, into any, plan *draftPlan) error {
	given, err := ps.byName(arguments)
	if err != nil {
		return err
	}
	for _, p := range ps {
		value, ok := given[p.name]
		if !ok || !p.required && isAbsent(value) || value.Kind() == 'n' {
			if p.required {
				return fault.New(fault.Invalid, "tools.argument_required", p.name)
			}
			continue
		}
		if err := p.kind.read(value, reflect.ValueOf(into).Elem().FieldByIndex(p.index), plan); err != nil {
			return fault.Within(p.name, err)
		}
	}
	return nil
}

// byName files each argument under its parameter's own name, however it was spelt.
func (ps parameters) byName(arguments jsontext.Value) (map[string]jsontext.Value, error) {
	var parsed map[string]jsontext.Value
	if len(bytes.TrimSpace(arguments)) > 0 && json.Unmarshal(unwrap(arguments), &parsed) != nil {
		return nil, fault.New(fault.Invalid, "tools.arguments_not_an_object")
	}
	given := make(map[string]jsontext.Value, len(parsed))
	for _, spelling := range slices.Sorted(maps.Keys(parsed)) {
		name, err := ps.named(spelling)
		if err != nil {
			return nil, err
		}
		if _, twice := given[name]; twice {
			return nil, fault.New(fault.Invalid, "tools.argument_twice", name)
		}
		given[name] = parsed[spelling]
	}
	return given, nil
}

func (ps parameters) named(spelling string) (string, error) {
	names := make([]string, len(ps))
	for i, p := range ps {
		if names[i] = p.name; p.name == spelling || slices.Contains(p.aliases, spelling) {
			return p.name, nil
		}
	}
	if name, ok := suggest.Match(spelling, names); ok {
		return name, nil
	}
	if len(names) == 0 {
		return "", fault.New(fault.Invalid, "tools.takes_no_arguments", spelling)
	}
	return "", fault.New(fault.Invalid, "tools.unknown_argument", spelling, suggest.Hint(spelling, names))
}

// isAbsent reports whether a value is one of the ways in which models write that they give none.
func isAbsent(value jsontext.Value) bool {
	return len(value) <= len(`"undefined"`) &&
		slices.Contains([]string{`null`, `""`, `"null"`, `"None"`, `"undefined"`}, string(value))
}
