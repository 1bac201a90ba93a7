package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/records"
)

type getFieldsArguments struct {
	modelArgument
	FieldNames []string `arg:"field_names" aliases:"fields" help:"Only these, with their help texts"`
	Attributes []string `arg:"attributes" help:"Such as type, help"`
	companyLangArguments
}

type fieldsResult struct {
	Model  string `json:"model"`
	Fields object `json:"fields"`
	Note   string `json:"note,omitzero"`
}

// maxListedOptions keeps a list of all fields from being swamped by one such as the time zones.
const maxListedOptions = 25

// attribute is one thing to say about a field, under Odoo's own name for it.
type attribute struct {
	name  string
	value func(*records.Field) any
	// implied is the value that is left out of a definition.
	implied any
}

var (
	basicAttributes = []attribute{
		{"type", func(f *records.Field) any { return string(f.Type) }, ""},
		{"string", func(f *records.Field) any { return string(f.Label) }, ""},
		{"relation", func(f *records.Field) any { return string(f.Relation) }, ""},
		{"selection", optionsOf, ""},
		{"required", func(f *records.Field) any { return f.Required }, false},
		{"readonly", func(f *records.Field) any { return f.Readonly }, false},
		{"searchable", func(f *records.Field) any { return f.Searchable || f.Name == "display_name" }, true},
	}
	allAttributes = append(slices.Clip(basicAttributes),
		attribute{"help", func(f *records.Field) any { return string(f.Help) }, ""},
		attribute{"relation_field", func(f *records.Field) any { return string(f.Inverse) }, ""},
		attribute{"currency_field", func(f *records.Field) any { return string(f.CurrencyField) }, ""},
		attribute{"store", func(f *records.Field) any { return f.Stored }, true},
		attribute{"sortable", func(f *records.Field) any { return f.Sortable }, true},
		attribute{"groupable", func(f *records.Field) any { return f.Groupable }, true},
	)
)

func optionsOf(field *records.Field) any {
	if len(field.Options) == 0 {
		return ""
	}
	return field.Options
}

var getFields = define(Tool{
	Name: "get_fields", Title: "Describe a model", Portal: true,
	Description: "Describe a model's fields and their choices.",
}, func(ctx context.Context, call *Call, args getFieldsArguments) (*fieldsResult, error) {
	attributes, err := chooseAttributes(args)
	if err != nil {
		return nil, err
	}
	_, model, err := call.readModel(ctx, args.modelArgument, args.companyLangArguments)
	if err != nil {
		return nil, err
	}
	fields, err := model.Describe(ctx, args.FieldNames)
	if err != nil {
		return nil, err
	}
	result := &fieldsResult{Model: model.Name()}
	var notes, long []string
	room := valueBudget
	for i, field := range fields {
		if len(field.Options) > maxListedOptions && len(args.FieldNames) == 0 {
			brief := *field
			brief.Options, field, long = nil, &brief, append(long, field.Name)
		}
		definition, err := exactjson.Encode(definitionOf(field, attributes, len(args.Attributes) > 0))
		if err != nil {
			return nil, err
		}
		if room -= len(field.Name) + len(`"":,`) + len(definition); room < 0 {
			notes = append(notes,
				fmt.Sprintf("%d fields, from %s on, did not fit in 50 KB.", len(fields)-i, field.Name),
				`List them with attributes ["type"], then ask by field_names.`)
			break
		}
		result.Fields = append(result.Fields, member{field.Name, definition})
	}
	if long != nil {
		notes = append(notes, "Ask by field_names for the many selection values of "+strings.Join(long, ", ")+".")
	}
	result.Note = noteOf(notes)
	return result, nil
})

func chooseAttributes(args getFieldsArguments) ([]attribute, error) {
	if len(args.Attributes) == 0 {
		if len(args.FieldNames) == 0 {
			return basicAttributes, nil
		}
		return allAttributes, nil
	}
	names := make([]string, len(allAttributes))
	for i, known := range allAttributes {
		names[i] = known.name
	}
	wanted := map[string]bool{}
	for _, asked := range args.Attributes {
		name, ok := suggest.Match(strings.Replace(strings.ToLower(asked), "label", "string", 1), names)
		if !ok && asked != "name" { // a field's name is always given
			return nil, fault.New(fault.Invalid, "tools.unknown_attribute", asked, strings.Join(names, ", "))
		}
		wanted[name] = true
	}
	var chosen []attribute
	for _, known := range allAttributes {
		if wanted[known.name] {
			chosen = append(chosen, known)
		}
	}
	return chosen, nil
}

// definitionOf leaves out implied values, but gives every flag that was asked for by name.
func definitionOf(field *records.Field, attributes []attribute, byName bool) object {
	definition := make(object, 0, len(attributes))
	for _, a := range attributes {
		if value := a.value(field); value != a.implied || byName && value != "" {
			definition = append(definition, member{a.name, value})
		}
	}
	return definition
}
