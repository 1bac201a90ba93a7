package domain

import (
	"regexp"
	"slices"
	"strings"
)

var pathPattern = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)

// condition reads [path, operator, value].
func (p *parser) condition(items []any, depth int) (Node, error) {
	if p.conditions++; p.conditions > maxConditions {
		return nil, invalid("domain.too_many_conditions", maxConditions)
	}
	if len(items) != 3 {
		return nil, invalid("domain.condition_length", describe(items[0]), len(items))
	}
	operator, err := parseOperator(items[1])
	if err != nil {
		return nil, err
	}
	if operator == Equal && items[2] == int64(1) {
		switch items[0] {
		case int64(1):
			return And{}, nil
		case int64(0):
			return Or{}, nil
		}
	}
	path, err := p.path(items[0])
	if err != nil {
		return nil, err
	}

	positive, negated := operator.Positive()
	var node Node
	switch {
	case positive == anyOf:
		node, err = p.linked(path, items[2], depth+1)
	case operator == between:
		return p.between(path, items[2], depth)
	case operator == notEqualLike || operator == notEqualILike:
		// Older versions lack these two, so they go out under a "!", which is one more level.
		if depth == maxDepth {
			return nil, tooDeep()
		}
		node, err = comparison(path, positive, items[2])
	default:
		return comparison(path, operator, items[2])
	}
	if err != nil || !negated {
		return node, err
	}
	return Not{node}, nil
}

func (p *parser) path(item any) (string, error) {
	path, _ := item.(string)
	if name := strings.TrimSpace(path); p.anyName && name != "" {
		return name, nil
	}
	if strings.Count(path, ".") >= maxPathSegments {
		return "", invalid("domain.path_too_long", describe(path), maxPathSegments)
	}
	if !pathPattern.MatchString(path) {
		return "", invalid("domain.field_name_expected", describe(item))
	}
	return path, nil
}

// linked reads the sub-domain of "any".
func (p *parser) linked(path string, value any, depth int) (Node, error) {
	if text, ok := value.(string); ok {
		var err error
		if value, err = decode(text); err != nil {
			return nil, err
		}
	}
	where, err := p.domain(value, depth)
	if err != nil {
		return nil, err
	}
	return Any{Path: path, Where: where}, nil
}

// between reads SQL's operator, which Odoo lacks, as its two conditions.
func (p *parser) between(path string, value any, depth int) (Node, error) {
	ends, _ := asList(value).([]any)
	if len(ends) != 2 {
		return nil, invalid("domain.bad_between", describe(path))
	}
	p.conditions-- // its two halves count instead
	return p.group([]any{[]any{path, string(GreaterOrEqual), ends[0]}, []any{path, string(LessOrEqual), ends[1]}},
		depth+1)
}

// asList reads a list that was sent as text. Any other value stays as it is.
func asList(value any) any {
	if text, isText := value.(string); isText && strings.IndexAny(strings.TrimSpace(text), "[(") == 0 {
		decoded, _ := decode(text) // what cannot be read is ordinary text
		if list, isList := decoded.([]any); isList {
			return list
		}
	}
	return value
}

// comparison makes the operator and the shape of the value agree.
func comparison(path string, operator Operator, value any) (Node, error) {
	if slices.Contains([]Operator{In, NotIn, ChildOf, ParentOf}, operator) {
		value = asList(value)
	}
	values, isList := value.([]any)
	if !isList {
		values = []any{value}
	}
	if err := checkValues(path, values); err != nil {
		return nil, err
	}
	if operator == equalIfSet {
		if value == nil || value == false {
			return And{}, nil
		}
		operator = Equal
	}

	switch text, _ := value.(string); {
	case strings.Contains(text, ","): // only the field's type tells whether this is a list
	case operator == In || operator == NotIn:
		value = values
	case !isList || operator == ChildOf || operator == ParentOf:
	case operator != Equal && operator != NotEqual:
		return nil, invalid("domain.list_for_one_value", operator, describe(path))
	case len(values) == 0:
		// Odoo reads != [] as "is set", whereas "not in []" would match everything.
		value = false
	case operator == Equal:
		operator = In
	default:
		operator = NotIn
	}
	return Condition{Path: path, Operator: operator, Value: value}, nil
}

func checkValues(path string, values []any) error {
	for _, value := range values {
		switch value := value.(type) {
		case []any, map[string]any:
			return invalid("domain.bad_value", describe(path), describe(value))
		case string:
			if strings.ContainsRune(value, 0) {
				return invalid("domain.nul_character", describe(path))
			}
		}
	}
	return nil
}
