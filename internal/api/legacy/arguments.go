package legacy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

// arguments are a call's arguments by parameter name.
// Reading one of the wrong type sets err, so that it is checked once.
type arguments struct {
	values map[string]any
	err    error
}

// parameterAliases are what earlier versions of Odoo, or overrides, call a parameter.
var parameterAliases = map[string]string{"args": "domain", "values": "vals", "vals_list": "vals"}

// bind matches arguments to parameters, as Python does.
func bind(parameters []string, positional []any, named map[string]any) *arguments {
	a := &arguments{values: map[string]any{}}
	if len(positional) > len(parameters) {
		a.fail("legacy.too_many_arguments", strings.Join(parameters, ", "))
		return a
	}
	for i, value := range positional {
		a.values[parameters[i]] = value
	}
	for _, given := range slices.Sorted(maps.Keys(named)) {
		name := cmp.Or(parameterAliases[given], given)
		if _, twice := a.values[name]; twice {
			a.fail("legacy.argument_twice", name)
		} else if !slices.Contains(parameters, name) {
			a.fail("legacy.unknown_argument", given, strings.Join(parameters, ", "))
		}
		a.values[name] = named[given]
	}
	return a
}

func (a *arguments) fail(code locale.Code, args ...any) {
	if a.err == nil {
		a.err = fault.New(fault.Invalid, code, args...)
	}
}

// optional reads an argument, which None and False leave out.
func optional[T any](a *arguments, name string, wrongType locale.Code) T {
	value, ok := a.values[name].(T)
	if !ok && a.values[name] != nil && a.values[name] != false {
		a.fail(wrongType, name)
	}
	return value
}

// listOf reads a list, or one item in its place.
func listOf[T any](a *arguments, name string, wrongType locale.Code) []T {
	if one, ok := a.values[name].(T); ok {
		return []T{one}
	}
	items := optional[[]any](a, name, wrongType)
	list := make([]T, len(items))
	for i, item := range items {
		var ok bool
		if list[i], ok = item.(T); !ok {
			a.fail(wrongType, name)
		}
	}
	return list
}

func (a *arguments) text(name string) string { return optional[string](a, name, "legacy.not_string") }

func (a *arguments) names(name string) []string { return listOf[string](a, name, "legacy.not_strings") }
func (a *arguments) ids(name string) []int64    { return listOf[int64](a, name, "legacy.not_ids") }

func (a *arguments) count(name string) int64 {
	number := optional[int64](a, name, "legacy.not_integer")
	if number < 0 {
		a.fail("legacy.negative", name)
	}
	return number
}

// flag reads an argument as Python's `if` would.
func (a *arguments) flag(name string, otherwise bool) bool {
	value, given := a.values[name]
	if !given {
		return otherwise
	}
	return value != nil && value != false && value != int64(0) && value != ""
}

func (a *arguments) domain() domain.Node {
	const name = "domain"
	text, err := json.Marshal(optional[[]any](a, name, "legacy.not_list"))
	var filter domain.Node
	if err == nil {
		filter, err = domain.Parse(string(text))
	}
	if err != nil {
		a.fail("legacy.bad_argument", name, err)
	}
	return filter
}

func (a *arguments) paging(orderName string) records.Paging {
	return records.Paging{Offset: a.count("offset"), Limit: a.count("limit"), Order: a.text(orderName)}
}

// contextOf keeps the keys of a context that a caller may set.
// The others are dropped, as Odoo ignores keys that it does not know.
func contextOf(given map[string]any) (records.NativeContext, error) {
	keys := &arguments{values: given}
	in := records.NativeContext{
		Lang: keys.text("lang"), TimeZone: keys.text("tz"), Companies: keys.ids("allowed_company_ids"),
		BinSize: keys.flag("bin_size", false),
	}
	if !keys.flag("active_test", true) {
		in.ActiveTest = new(false)
	}
	return in, fault.Within("context", keys.err)
}
