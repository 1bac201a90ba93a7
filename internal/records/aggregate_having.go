package records

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// keepOnly checks conditions on aggregates, and makes them the plan's. It adds the measures that only they name.
func (p *groupPlan) keepOnly(ctx context.Context, having domain.Node) (err error) {
	if having == nil {
		return nil
	}
	p.model.reader.budget.reset()
	p.having, err = domain.Rewrite(having, func(leaf domain.Node) (domain.Node, error) {
		condition, ok := leaf.(domain.Condition)
		if !ok {
			return nil, fault.New(fault.Invalid, "totals.having_on_field", leaf.(domain.Any).Path)
		}
		name, suffix := p.cutSuffix(condition.Path)
		measure, err := p.measureNamed(ctx, name)
		if err != nil {
			return nil, err
		}
		column := column{measure, suffix}
		kind := column.valueType()
		if operator, _ := condition.Operator.Positive(); !slices.Contains(havingOperators, operator) ||
			kind != odoo.Float && kind != odoo.Boolean && !kind.IsTime() {
			return nil, fault.New(fault.Invalid, "totals.having_not_comparable", condition.Path, condition.Operator)
		}
		// The value is read as that of a field of the column's type.
		return step{p.model, &odoo.Field{Name: column.id(), Type: kind}}.compare(ctx, condition)
	})
	p.listsMembers = slices.ContainsFunc(p.measures, func(measure term) bool { return !p.addsUp(measure) })
	return err
}

var havingOperators = []domain.Operator{
	domain.Equal, domain.In, domain.Less, domain.LessOrEqual, domain.Greater, domain.GreaterOrEqual,
}

// measureNamed finds one of the plan's measures, or adds it.
func (p *groupPlan) measureNamed(ctx context.Context, name string) (term, error) {
	if at, err := p.find(ctx, name, p.measures); err != nil {
		return term{}, err
	} else if at >= 0 {
		return p.measures[at], nil
	}
	measure, err := p.model.measure(ctx, name)
	if _, function := splitTerm(name); slices.ContainsFunc(p.keys, named(name)) ||
		function == "" && fault.Is(err, fault.Invalid) {
		return term{}, fault.New(fault.Invalid, "totals.having_on_field", name)
	}
	if err != nil || indexOf(p.measures, measure.spec) >= 0 {
		return measure, err
	}
	measure.asked, measure.implicit = measure.spec, true
	if p.measures = append(p.measures, measure); len(p.keys)+len(p.measures) > maxGroupColumns {
		return term{}, errTooManyGroupings()
	}
	return measure, nil
}

// havingInOdoo lists conditions with which Odoo can leave out groups that the plan would drop anyway. Each bound is a
// little wider, since Odoo compares before binary fractions are rounded.
func (p groupPlan) havingInOdoo() (bounds domain.And) {
	if p.comparison != nil || !p.isGrouped() { // a group that is missing would count as one of no records
		return nil
	}
	for _, c := range domain.Required(p.having) {
		limit, isNumber := c.Value.(float64)
		if !isNumber || p.measures[indexOf(p.measures, c.Path)].computed() {
			continue
		}
		margin := 1e-9 * max(1, math.Abs(limit))
		if slices.Contains([]domain.Operator{domain.Equal, domain.Greater, domain.GreaterOrEqual}, c.Operator) {
			bounds = append(bounds, domain.Condition{Path: c.Path, Operator: domain.Greater, Value: limit - margin})
		}
		if slices.Contains([]domain.Operator{domain.Equal, domain.Less, domain.LessOrEqual}, c.Operator) {
			bounds = append(bounds, domain.Condition{Path: c.Path, Operator: domain.Less, Value: limit + margin})
		}
	}
	return bounds
}

// meets reports whether the row meets checked conditions.
func (row groupRow) meets(having domain.Node) bool {
	switch having := having.(type) {
	case domain.And:
		return !slices.ContainsFunc(having, func(part domain.Node) bool { return !row.meets(part) })
	case domain.Or:
		return slices.ContainsFunc(having, row.meets)
	case domain.Not:
		return !row.meets(having.Node)
	case domain.Condition:
		operator, negated := having.Operator.Positive()
		return holds(asStored(row.cells[having.Path]), operator, having.Value) != negated
	}
	return true
}

// asStored turns a presented value into the form that a checked condition has.
func asStored(value any) any {
	text, _ := value.(string)
	if moment, err := time.Parse(TimeLayout, text); err == nil {
		return Wire(moment, odoo.Datetime)
	}
	if value == nil {
		return false
	}
	return value
}

// holds compares as a domain does: an empty value is neither less nor more than any other.
func holds(value any, operator domain.Operator, with any) bool {
	if list, isList := with.([]any); isList {
		return slices.Contains(list, value)
	}
	if operator == domain.Equal {
		return value == with
	}
	sign, ordered := compareAs[float64](value, with)
	if !ordered {
		sign, ordered = compareAs[string](value, with)
	}
	switch operator {
	case domain.Less:
		return ordered && sign < 0
	case domain.LessOrEqual:
		return ordered && sign <= 0
	case domain.Greater:
		return ordered && sign > 0
	default:
		return ordered && sign >= 0
	}
}

func compareAs[T cmp.Ordered](a, b any) (sign int, ok bool) {
	first, isFirst := a.(T)
	second, isSecond := b.(T)
	return cmp.Compare(first, second), isFirst && isSecond
}
