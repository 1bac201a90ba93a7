package records

import (
	"cmp"
	"context"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// compare makes the checked form of a condition on the step's field.
func (s step) compare(ctx context.Context, given domain.Condition) (domain.Node, error) {
	c := comparison{step: s}
	c.operator, c.negated = given.Operator.Positive()
	var err error
	if c.values, err = c.valuesIn(given.Value); err != nil {
		return nil, fault.Within(s.field.Name, err)
	}
	if given.Value == true && c.operator == domain.Equal && s.field.Type != odoo.Boolean { // "is set"
		c.values, c.negated = []any{false}, !c.negated
	}
	if err := c.checkUnambiguous(); err != nil {
		return nil, fault.Within(s.field.Name, err)
	}
	node, err := c.node(ctx)
	if fault.Is(err, fault.Invalid) {
		err = cmp.Or(c.explainInvalid(ctx), err)
	}
	return node, fault.Within(s.field.Name, err)
}

// comparison is a condition on one field, with its operator made positive and its value a list.
type comparison struct {
	step
	operator domain.Operator
	negated  bool
	values   []any
}

func (c comparison) node(ctx context.Context) (domain.Node, error) {
	switch {
	case c.isHierarchy():
		return c.hierarchy(ctx)
	case c.field.Name == "display_name":
		return c.byName(ctx)
	case c.field.Type.IsLink():
		return c.byLink(ctx)
	case mayHoldURLs(c.field) && c.isPattern():
		return c.byPattern() // also for Odoo's own API, since outsideTokens needs the pattern as a text
	case mayHoldURLs(c.field) && !c.isEquality(): // < and > could reveal a token, letter by letter
		return nil, fault.New(fault.Invalid, "records.operator_on_links_text", c.operator)
	case c.model.reader.native && c.field.Type != odoo.Binary:
		return c.condition(c.values), nil
	case c.field.Type.IsTime() || c.field.Type == odoo.Selection:
		if err := c.model.reader.budget.addValues(len(c.values)); err != nil {
			return nil, err
		}
	}
	switch {
	case c.isPattern():
		return c.byPattern()
	case c.field.Type.IsTime():
		return c.byTime()
	}
	values := make([]any, len(c.values))
	for i, value := range c.values {
		var err error
		if value == "" && c.isEquality() {
			value = false
		}
		if values[i], err = Scalar(c.field, value); err != nil {
			return nil, err
		}
	}
	return c.condition(values), nil
}

func (c comparison) isPattern() bool { return c.operator.IsPattern() }

func (c comparison) isEquality() bool { return c.operator == domain.Equal || c.operator == domain.In }

func (c comparison) isHierarchy() bool {
	return c.operator == domain.ChildOf || c.operator == domain.ParentOf
}

var negations = map[domain.Operator]domain.Operator{
	domain.Equal: domain.NotEqual, domain.In: domain.NotIn, domain.Like: domain.NotLike, domain.ILike: domain.NotILike,
}

// condition is the comparison as it was asked, with checked values.
func (c comparison) condition(values []any) domain.Node {
	condition := domain.Condition{Path: c.field.Name, Operator: c.operator, Value: values}
	if c.operator != domain.In {
		condition.Value = values[0]
	}
	if c.negated {
		condition.Operator = negations[c.operator]
	}
	return condition
}

// withNegation applies the comparison's negation to a node made for its positive form.
func (c comparison) withNegation(node domain.Node) domain.Node {
	if c.negated {
		return domain.Not{Node: node}
	}
	return node
}

func (c comparison) byPattern() (domain.Node, error) {
	if c.field.Type.IsTime() || c.field.Type == odoo.Binary || c.field.Type == odoo.Boolean {
		return nil, fault.New(fault.Invalid, "records.operator_on_date", c.operator, c.field.Type)
	}
	pattern, err := parseText(c.values[0])
	if err != nil {
		return nil, err
	}
	if c.field.Type != odoo.Selection || strings.Contains(pattern, "%") ||
		c.operator != domain.Like && c.operator != domain.ILike {
		return c.condition([]any{pattern}), nil
	}
	// People know a selection by its labels, which Odoo does not search.
	keys := []any{}
	for _, option := range c.field.Options {
		if suggest.Matches(pattern, string(option[0]), string(option[1])) {
			keys = append(keys, string(option[0]))
		}
	}
	c.operator = domain.In
	return c.condition(keys), nil
}

func (c comparison) byName(ctx context.Context) (domain.Node, error) {
	operator := c.operator
	if c.isEquality() {
		operator = domain.Equal
	} else if !c.isPattern() {
		return nil, errNameOperator()
	}
	if err := c.model.reader.budget.addValues(len(c.values)); err != nil {
		return nil, err
	}
	anyOf := domain.Or{}
	for _, value := range c.values {
		if c.isEquality() && (value == nil || value == false) {
			continue // no display name is empty
		}
		name, err := parseText(value)
		if err != nil {
			return nil, err
		}
		node, err := c.model.nameCondition(ctx, operator, name)
		if err != nil {
			return nil, err
		}
		anyOf = append(anyOf, node)
	}
	return c.withNegation(anyOf), nil
}

func (c comparison) byTime() (domain.Node, error) {
	anyOf, empty := domain.Or{}, odoo.Equal(c.field.Name, false)
	for _, value := range c.values {
		if isBlank(value) {
			if !c.isEquality() {
				return nil, fault.New(fault.Invalid, "records.date_needed", c.operator)
			}
			anyOf = append(anyOf, empty)
			continue
		}
		period, err := c.model.reader.Period(c.field, value)
		if err != nil {
			return nil, err
		}
		anyOf = append(anyOf, periodCondition(c.field, c.operator, period))
	}
	if len(anyOf) == 1 && !c.negated {
		return anyOf[0], nil
	}
	return c.withNegation(anyOf), nil
}
