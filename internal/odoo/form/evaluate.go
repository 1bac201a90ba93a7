package form

import (
	"cmp"
	"slices"
	"strings"

	"odoo-mcpd/internal/odoo/domain"
)

// Values are the known values of a record: false if empty, a float64 for a number or a link, and a []any for a list.
type Values map[string]any

// Holds reports whether the values are enough to make a condition true. If the result depends on a field that is not
// among them, it reports false.
func Holds(condition domain.Node, values Values) bool { return evaluatesTo(condition, values, true) }

// evaluatesTo reports whether a condition surely comes out as want.
func evaluatesTo(condition domain.Node, values Values, want bool) bool {
	junction := func(nodes []domain.Node, needsAll bool) bool {
		return needsAll != slices.ContainsFunc(nodes, func(node domain.Node) bool {
			return evaluatesTo(node, values, want) != needsAll
		})
	}
	switch condition := condition.(type) {
	case domain.And:
		return junction(condition, want)
	case domain.Or:
		return junction(condition, !want)
	case domain.Not:
		return evaluatesTo(condition.Node, values, !want)
	case domain.Condition:
		value, known := values[condition.Path]
		result, sure := compare(value, condition.Operator, condition.Value)
		return known && sure && result == want
	}
	return false
}

// Names lists the fields that a condition speaks of.
func Names(condition domain.Node) (names []string) {
	for _, own := range domain.Conditions(condition) {
		if own.Path != "" {
			names = append(names, own.Path)
		}
	}
	return names
}

func compare(value any, operator domain.Operator, other any) (result, sure bool) {
	switch operator {
	case domain.Equal, domain.NotEqual:
		same, sure := equal(value, other)
		return same == (operator == domain.Equal), sure
	case domain.In, domain.NotIn:
		found, sure := contains(other, value)
		return found == (operator == domain.In), sure
	}
	a, isNumber := number(value)
	b, alsoNumber := number(other)
	order := cmp.Compare(a, b)
	result, sure = map[domain.Operator]bool{
		domain.Less: order < 0, domain.LessOrEqual: order <= 0, domain.Greater: order > 0,
		domain.GreaterOrEqual: order >= 0,
	}[operator]
	return result, sure && isNumber && alsoNumber
}

func equal(a, b any) (same, sure bool) {
	if isEmpty(a) || isEmpty(b) {
		return isEmpty(a) == isEmpty(b), true
	}
	x, isNumber := number(a)
	if y, alsoNumber := number(b); isNumber && alsoNumber {
		return x == y, true
	}
	first, isText := a.(string)
	second, alsoText := b.(string)
	return first == second, isText && alsoText
}

func contains(collection, value any) (found, sure bool) {
	if whole, isText := collection.(string); isText { // as in `state in ('draft')`, which lacks the comma of a tuple
		part, sure := value.(string)
		return strings.Contains(whole, part), sure
	}
	items, sure := collection.([]any)
	if _, isList := value.([]any); isList {
		return false, false
	}
	for _, item := range items {
		same, told := equal(value, item)
		if same && told {
			return true, true
		}
		sure = sure && told
	}
	return false, sure
}

func number(value any) (float64, bool) {
	switch value := value.(type) {
	case int64:
		return float64(value), true
	case float64:
		return value, true
	}
	return 1, value == true
}

func isEmpty(value any) bool {
	list, isList := value.([]any)
	amount, isNumber := number(value)
	return value == nil || value == false || value == "" || isNumber && amount == 0 || isList && len(list) == 0
}
