package domain

import (
	"strings"

	"odoo-mcpd/internal/kit/suggest"
)

// Operator is the comparison in a [Condition], spelled as Odoo spells it.
type Operator string

// The operators that every supported version of Odoo knows.
const (
	Equal          Operator = "="
	NotEqual       Operator = "!="
	Less           Operator = "<"
	LessOrEqual    Operator = "<="
	Greater        Operator = ">"
	GreaterOrEqual Operator = ">="
	In             Operator = "in"
	NotIn          Operator = "not in"
	Like           Operator = "like"
	NotLike        Operator = "not like"
	ILike          Operator = "ilike"
	NotILike       Operator = "not ilike"
	EqualLike      Operator = "=like"
	EqualILike     Operator = "=ilike"
	ChildOf        Operator = "child_of"
	ParentOf       Operator = "parent_of"
)

// Operators that Parse turns into other nodes, so that no Condition carries them.
const (
	equalIfSet    Operator = "=?"
	notEqualLike  Operator = "not =like"
	notEqualILike Operator = "not =ilike"
	anyOf         Operator = "any"
	notAnyOf      Operator = "not any"
	between       Operator = "between"
)

var operators = []Operator{
	Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual, equalIfSet, In, NotIn,
	Like, NotLike, ILike, NotILike, EqualLike, notEqualLike, EqualILike, notEqualILike,
	ChildOf, ParentOf, anyOf, notAnyOf,
}

// Positive returns the operator that o negates and true, or else o and false.
// Orderings negate nothing: an empty field is neither less than a value nor at least that value.
func (o Operator) Positive() (positive Operator, negated bool) {
	if o == NotEqual {
		return Equal, true
	}
	name, negated := strings.CutPrefix(string(o), "not ")
	return Operator(name), negated
}

// IsPattern reports whether o is one of the like operators.
func (o Operator) IsPattern() bool { return strings.HasSuffix(string(o), "like") }

// operatorBySpelling is keyed by the result of squeeze.
var operatorBySpelling = func() map[string]Operator {
	index := map[string]Operator{
		"==": Equal, "eq": Equal, "<>": NotEqual, "!==": NotEqual, "ne": NotEqual, "neq": NotEqual,
		"lt": Less, "lte": LessOrEqual, "gt": Greater, "gte": GreaterOrEqual, "between": between,
	}
	for _, operator := range operators {
		index[normalizeOperator(string(operator))] = operator
	}
	return index
}()

// normalizeOperator drops what carries no meaning in an operator: case, space and underscores.
func normalizeOperator(word string) string {
	return strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(word, "_", "")), ""))
}

func parseOperator(item any) (Operator, error) {
	word, _ := item.(string)
	if operator, ok := operatorBySpelling[normalizeOperator(word)]; ok {
		return operator, nil
	}
	names := make([]string, len(operators))
	for i, operator := range operators {
		names[i] = string(operator)
	}
	hint := suggest.Hint(word, names)
	if hint.IsZero() {
		hint = suggest.Valid(names)
	}
	return "", invalid("domain.unknown_operator", describe(item), hint)
}

// The connectives of Odoo's prefix notation.
const (
	prefixAnd = "&"
	prefixOr  = "|"
	prefixNot = "!"
)

// connective returns the connective that item spells, or "".
func connective(item any) string {
	word, _ := item.(string)
	switch strings.ToLower(strings.TrimSpace(word)) {
	case prefixAnd, "and":
		return prefixAnd
	case prefixOr, "or":
		return prefixOr
	case prefixNot, "not":
		return prefixNot
	default:
		return ""
	}
}
