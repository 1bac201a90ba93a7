package settings

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
)

// List is a setting with several values: a YAML list, or one text separated by spaces or commas.
type List []string

// UnmarshalYAML reads either form.
func (l *List) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(l))
	}
	*l = splitList(node.Value)
	return nil
}

func splitList(text string) List {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// Declaration is one setting, read from its field in Settings.
type Declaration struct {
	Key, Section, Title, Help, Default string
	// Kind is Bool, Int, String or Slice.
	Kind     reflect.Kind
	Min, Max int64
	Choices  []string
	Secret   bool
	index    []int
}

// Declarations lists every setting, in the order of their fields.
var Declarations = declare()

func declare() []Declaration {
	var declarations []Declaration
	for section := range reflect.TypeFor[Settings]().Fields() {
		for field := range section.Type.Fields() {
			least, _ := strconv.ParseInt(field.Tag.Get("min"), 10, 64) // absent on all but numbers
			most, _ := strconv.ParseInt(field.Tag.Get("max"), 10, 64)
			declarations = append(declarations, Declaration{
				Key: yamlKey(field), Section: section.Tag.Get("title"), Title: field.Tag.Get("title"),
				Help: field.Tag.Get("help"), Default: field.Tag.Get("default"), Kind: field.Type.Kind(),
				Min: least, Max: most, Choices: strings.Fields(field.Tag.Get("choices")),
				Secret: field.Tag.Get("secret") == "true", index: []int{section.Index[0], field.Index[0]},
			})
		}
	}
	return declarations
}

func (d Declaration) field(s *Settings) reflect.Value {
	return reflect.ValueOf(s).Elem().FieldByIndex(d.index)
}

// Get returns the setting's value as text.
func (d Declaration) Get(s *Settings) string {
	value := d.field(s).Interface()
	if list, ok := value.(List); ok {
		return strings.Join(list, " ")
	}
	return fmt.Sprint(value)
}

// Set gives the setting the value that a person typed, if it is a valid one.
func (d Declaration) Set(s *Settings, text string) error {
	text = strings.TrimSpace(text)
	switch field := d.field(s); d.Kind {
	case reflect.Bool:
		on, ok := booleans[strings.ToLower(text)]
		if !ok {
			return invalid("settings.not_boolean", d.Key, text)
		}
		field.SetBool(on)
	case reflect.Int:
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil || number < d.Min || number > d.Max {
			return invalid("settings.not_in_range", d.Key, text, d.Min, d.Max)
		}
		field.SetInt(number)
	case reflect.Slice:
		field.Set(reflect.ValueOf(splitList(text)))
	default:
		if len(d.Choices) > 0 {
			choice, ok := suggest.Match(text, d.Choices)
			if !ok {
				return invalid("settings.not_a_choice", d.Key, text, strings.Join(d.Choices, ", "))
			}
			text = choice
		}
		field.SetString(text)
	}
	return nil
}

var booleans = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

// set sets the settings that a file names, and leaves the others.
func (s *Settings) set(given map[string]yaml.Node) error {
	var problems []error
	for _, d := range Declarations {
		value, ok := given[d.Key]
		if !ok {
			continue
		}
		var text string
		var err error
		if d.Kind == reflect.Slice {
			var list List
			err = value.Decode(&list)
			text = strings.Join(list, " ")
		} else {
			err = value.Decode(&text)
		}
		if err = yamlFault(err); err == nil {
			err = d.Set(s, text)
		}
		problems = append(problems, fault.Within(locale.New("settings.at_line", value.Line), err))
	}
	return fault.Join(problems...)
}

// Defaults returns the settings of a new installation.
func Defaults() Settings {
	var s Settings
	for _, d := range Declarations {
		if err := d.Set(&s, d.Default); err != nil {
			panic(err) // a mistake in a tag
		}
	}
	return s
}
