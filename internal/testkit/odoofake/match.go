package odoofake

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// matches reports whether a row meets a domain.
func (o *Odoo) matches(model string, row odoo.Record, where domain.Node) (bool, error) {
	meets := func(node domain.Node) (bool, error) { return o.matches(model, row, node) }
	switch where := where.(type) {
	case domain.And:
		failed, err := some(where, func(node domain.Node) (bool, error) { return meets(domain.Not{Node: node}) })
		return !failed, err
	case domain.Or:
		return some(where, meets)
	case domain.Not:
		met, err := meets(where.Node)
		return !met, err
	case domain.Any:
		name, rest, goesOn := strings.Cut(where.Path, ".")
		if goesOn {
			where.Where = domain.Any{Path: rest, Where: where.Where}
		}
		field, err := o.field(model, name)
		if err != nil {
			return false, err
		}
		return some(o.linked(row, field), func(id int64) (bool, error) {
			return o.matches(string(field.Relation), o.table(string(field.Relation)).rows[id], where.Where)
		})
	case domain.Condition:
		if name, rest, goesOn := strings.Cut(where.Path, "."); goesOn {
			where.Path = rest
			return meets(domain.Any{Path: name, Where: where})
		}
		return o.meetsCondition(model, row, where)
	}
	return true, nil
}

func some[T any](items []T, test func(T) (bool, error)) (bool, error) {
	for _, item := range items {
		if passed, err := test(item); passed || err != nil {
			return passed, err
		}
	}
	return false, nil
}

func (o *Odoo) meetsCondition(model string, row odoo.Record, condition domain.Condition) (bool, error) {
	field, err := o.field(model, condition.Path)
	if err != nil {
		return false, err
	}
	given, err := overWire[any](condition.Value)
	if err != nil {
		return false, err
	}
	wanted, isList := given.([]any)
	if !isList {
		wanted = []any{given}
	}
	operator, negated := condition.Operator.Positive()
	values := []any{o.value(row, field)}
	if field.Type.IsLink() {
		if values = list(o.linked(row, field)); len(values) == 0 {
			values = []any{false}
		}
	}
	if operator == domain.ChildOf {
		values, operator = o.withAncestors(cmp.Or(string(field.Relation), model), values), domain.In
	}
	met, err := some(values, func(value any) (bool, error) {
		return some(wanted, func(other any) (bool, error) { return o.compare(value, operator, other) })
	})
	return met != negated, err
}

func (o *Odoo) withAncestors(model string, ids []any) []any {
	for i := 0; i < len(ids); i++ {
		parent := o.table(model).rows[odoo.Record{"id": ids[i]}.ID()]["parent_id"]
		if _, isID := parent.(float64); isID && !slices.Contains(ids, parent) {
			ids = append(ids, parent)
		}
	}
	return ids
}

func (o *Odoo) compare(value any, operator domain.Operator, other any) (bool, error) {
	switch {
	case operator == domain.Equal || operator == domain.In:
		return value == other || (other == nil || other == false) && (value == false || value == 0.0), nil
	case value == false:
		return false, nil
	case operator.IsPattern():
		return like(operator, fmt.Sprint(other)).MatchString(fmt.Sprint(value)), nil
	}
	switch order := compareValues(value, other); operator {
	case domain.Less:
		return order < 0, nil
	case domain.LessOrEqual:
		return order <= 0, nil
	case domain.Greater:
		return order > 0, nil
	case domain.GreaterOrEqual:
		return order >= 0, nil
	}
	return false, o.unsupported("the operator %s", operator)
}

var likeToken = regexp.MustCompile(`(?s)\\.|.`)

func like(operator domain.Operator, pattern string) *regexp.Regexp {
	expression := likeToken.ReplaceAllStringFunc(pattern, func(token string) string {
		switch token {
		case "%":
			return ".*"
		case "_":
			return "."
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	})
	if operator == domain.EqualLike || operator == domain.EqualILike {
		expression = "^" + expression + "$"
	}
	if operator == domain.ILike || operator == domain.EqualILike {
		expression = "(?i)" + expression
	}
	return regexp.MustCompile("(?s)" + expression)
}

// compareValues orders numbers and texts, and links by their names. An empty value is the greatest, as in PostgreSQL.
func compareValues(a, b any) int {
	switch {
	case a == false && b == false:
		return 0
	case a == false:
		return 1
	case b == false:
		return -1
	}
	switch a := a.(type) {
	case float64:
		number, _ := b.(float64)
		return cmp.Compare(a, number)
	case []any:
		return strings.Compare(odoo.LinkOf(a).Name, odoo.LinkOf(b).Name)
	}
	return strings.Compare(fmt.Sprint(a), fmt.Sprint(b))
}
