package tools

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/fault"
)

// fieldValues is one object of values, or a list of such objects.
type fieldValues []change.Values

func (fieldValues) argumentKind() argumentKind {
	return kind("object", "", readObjects[fieldValues])
}

// recordValues is fieldValues that is declared as a list.
type recordValues []change.Values

func (recordValues) argumentKind() argumentKind {
	return kind("array", "object", readObjects[recordValues])
}

func readObjects[List ~[]change.Values](value jsontext.Value) (List, error) {
	items, err := readDynamic(value)
	if err != nil {
		return nil, err
	}
	list := make(List, len(items))
	for i, item := range items {
		if text, isText := item.(string); isText { // an object that was sent as a string
			item, _ = change.ParseValues[any](unwrap(jsonString(text))) // anything but an object is refused below
		}
		var ok bool
		if list[i], ok = item.(change.Values); !ok {
			return nil, mismatch(value, "tools.not_objects")
		}
	}
	return list, nil
}

// valuesOrRecords returns whichever of the two was given. Some clients fill in the other with nothing.
func valuesOrRecords(values fieldValues, records recordValues) ([]change.Values, error) {
	isFilled := func(object change.Values) bool { return len(object) > 0 }
	switch {
	case values == nil && records == nil:
		return nil, fault.New(fault.Invalid, "tools.argument_required", "values")
	case !slices.ContainsFunc(records, isFilled):
		return values, nil
	case slices.ContainsFunc(values, isFilled):
		return nil, fault.New(fault.Invalid, "bulk.values_or_records")
	}
	return records, nil
}

func jsonString(text string) jsontext.Value {
	value, _ := jsontext.AppendQuote(nil, text) // the text came from valid JSON
	return value
}

// namedValues is one object of values.
type namedValues change.Values

func (namedValues) argumentKind() argumentKind {
	return kind("object", "", func(value jsontext.Value) (namedValues, error) {
		values, err := change.ParseValues[namedValues](unwrap(value))
		if err != nil {
			return nil, mismatch(value, "tools.not_object")
		}
		return values, nil
	})
}

// anyValues is a list of values of any type. Like a domain, it is declared as a string, and may also be a real list.
type anyValues []any

func (anyValues) argumentKind() argumentKind { return kind("string", "", readDynamic) }

// readDynamic returns a list's items. Any other value counts as a list of one.
func readDynamic(value jsontext.Value) (anyValues, error) {
	parsed, err := change.ParseValues[any](unwrap(value))
	if err != nil {
		return nil, mismatch(value, "tools.not_json")
	}
	if list, ok := parsed.([]any); ok {
		return list, nil
	}
	return anyValues{parsed}, nil
}
