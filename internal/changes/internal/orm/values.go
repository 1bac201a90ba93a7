package orm

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
)

// IsEmpty reports whether a value is how Odoo says "nothing" in some type of field.
func IsEmpty(value any) bool {
	list, isList := value.([]any)
	return value == nil || value == false || value == "" || value == 0.0 || isList && len(list) == 0
}

// HasAny reports whether some of the named fields are among the values.
func HasAny(values odoo.Values, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return values[name] != nil })
}

// Comparable returns a record's value in a field without what can differ while the value stays the same:
// a linked record's name, and the order of a list.
func Comparable(field *odoo.Field, record odoo.Record) any {
	switch value := record[field.Name]; {
	case field.Type.IsMany():
		return Without(odoo.IDsOf(value), nil)
	case field.Type == odoo.Many2one && value != false:
		return odoo.LinkOf(value).ID
	default:
		return value
	}
}

// IDsIn reads the comparable value of a list, also once it has been through JSON.
func IDsIn(value any) []int64 {
	if ids, ok := value.([]int64); ok {
		return ids
	}
	return odoo.IDsOf(value)
}

// AsList returns some ids as Odoo reads a list.
func AsList(ids []int64) []any {
	list := make([]any, len(ids))
	for i, id := range ids {
		list[i] = float64(id)
	}
	return list
}

// AsRead returns a stored record with its numbers as a read gives them.
func AsRead(stored odoo.Record) odoo.Record {
	record := odoo.Record{}
	_ = json.Unmarshal([]byte(JSON(stored)), &record) // it has just been written as JSON
	return record
}

// JSON writes a value as Odoo gets it.
func JSON(value any) string {
	text, err := exactjson.Encode(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(text)
}

// Equal reports whether two values are the same to Odoo, whatever their types in Go.
func Equal(a, b any) bool { return JSON(a) == JSON(b) }

// FormValues adds what a record holds in some fields to the values on which a form's conditions are tried.
func FormValues(values form.Values, prefix string, record odoo.Record, fields []*odoo.Field) form.Values {
	for _, field := range fields {
		if values[prefix+field.Name] = record[field.Name]; field.Type == odoo.Many2one {
			values[prefix+field.Name] = float64(record.Link(field.Name).ID)
		}
	}
	return values
}

// TextToHTML returns the HTML that reads as a plain text does.
func TextToHTML(text string) string {
	return "<p>" + strings.ReplaceAll(html.EscapeString(text), "\n", "<br>") + "</p>"
}

// Unique drops repeats, and keeps the order.
func Unique[T comparable](list []T) (kept []T) {
	seen := make(map[T]bool, len(list))
	for _, item := range list {
		if !seen[item] {
			seen[item], kept = true, append(kept, item)
		}
	}
	return kept
}

// Without returns, sorted, the ids that are not among others.
func Without(ids, others []int64) []int64 {
	others = slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Sorted(slices.Values(ids)), func(id int64) bool {
		_, found := slices.BinarySearch(others, id)
		return found
	})
}
