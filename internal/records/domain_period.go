package records

import (
	"context"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// The functions of this file take a caller's domain that has passed checkDomain.

// dateRange is the period to which a part of a domain keeps a date. An open side has the zero time.
type dateRange struct {
	path path
	dates.Period
	// broken is set if the period has gaps.
	broken bool
}

// periodIn finds the one period of a domain. It may have no end. A date that has only an end, such as a due date before
// today, is an ordinary condition.
func (m *Model) periodIn(ctx context.Context, filter domain.Node) (dateRange, error) {
	byPath := map[string]dateRange{}
	var paths, optional []string
	rewriteRequired(filter, "", func(prefix string, part domain.Node) domain.Node {
		found, ok := m.rangeOf(ctx, prefix, part)
		if !ok {
			for _, condition := range domain.Conditions(part) {
				if found, ok := m.rangeOf(ctx, prefix, condition); ok {
					optional = append(optional, found.path.String())
				}
			}
			return part
		}
		name := found.path.String()
		if earlier, ok := byPath[name]; ok {
			found = found.intersect(earlier)
		}
		if byPath[name] = found; !found.Start.IsZero() && !slices.Contains(paths, name) {
			paths = append(paths, name)
		}
		return part
	})
	switch {
	case len(paths) == 0:
		return dateRange{}, fault.New(fault.Invalid, "totals.no_period")
	case len(paths) > 1:
		return dateRange{}, fault.New(fault.Invalid, "totals.two_dates", paths[0], paths[1])
	case byPath[paths[0]].broken || slices.Contains(optional, paths[0]):
		return dateRange{}, fault.New(fault.Invalid, "totals.two_periods", paths[0])
	}
	return byPath[paths[0]], nil
}

// withPeriod returns the domain with another period for one of its dates.
func (m *Model) withPeriod(ctx context.Context, filter domain.Node, date path, period dates.Period) domain.Node {
	return rewriteRequired(filter, "", func(prefix string, part domain.Node) domain.Node {
		if found, ok := m.rangeOf(ctx, prefix, part); !ok || found.path.String() != date.String() {
			return part
		}
		name := domain.Conditions(part)[0].Path
		return domain.And{
			domain.Condition{Path: name, Operator: domain.GreaterOrEqual, Value: period.Start.UTC().Format(time.RFC3339)},
			domain.Condition{Path: name, Operator: domain.Less, Value: period.End.UTC().Format(time.RFC3339)},
		}
	})
}

// rewriteRequired replaces each part of a domain that all its matches meet, also inside "any". prefix is the dotted
// path to the model that a part speaks of.
func rewriteRequired(
	filter domain.Node, prefix string, replace func(prefix string, part domain.Node) domain.Node,
) domain.Node {
	switch filter := filter.(type) {
	case domain.And:
		parts := make(domain.And, len(filter))
		for i, part := range filter {
			parts[i] = rewriteRequired(part, prefix, replace)
		}
		return parts
	case domain.Any:
		return domain.Any{Path: filter.Path, Where: rewriteRequired(filter.Where, prefix+filter.Path+".", replace)}
	}
	return replace(prefix, filter)
}

// rangeOf reads a part of a domain that says nothing but when one date lies.
func (m *Model) rangeOf(ctx context.Context, prefix string, part domain.Node) (dateRange, bool) {
	var parts []domain.Node
	switch part := part.(type) {
	case domain.Condition:
		return m.conditionRange(ctx, prefix, part)
	case domain.And:
		parts = part
	case domain.Or:
		parts = part
	}
	ranges := make([]dateRange, len(parts))
	for i, inner := range parts {
		var ok bool
		if ranges[i], ok = m.rangeOf(ctx, prefix, inner); !ok || ranges[i].path.String() != ranges[0].path.String() {
			return dateRange{}, false
		}
	}
	if _, isAnd := part.(domain.And); isAnd && len(ranges) > 0 {
		for _, other := range ranges[1:] {
			ranges[0] = ranges[0].intersect(other)
		}
		return ranges[0], true
	}
	return unite(ranges)
}

func (m *Model) conditionRange(ctx context.Context, prefix string, condition domain.Condition) (dateRange, bool) {
	steps, err := m.path(ctx, prefix+condition.Path)
	if _, negated := condition.Operator.Positive(); err != nil || negated || !steps.last().Type.IsTime() {
		return dateRange{}, false
	}
	field := steps.last()
	values, _ := comparison{step: steps[len(steps)-1], operator: condition.Operator}.valuesIn(condition.Value)
	ranges := make([]dateRange, len(values))
	for i, value := range values {
		period, err := m.reader.Period(field, value)
		if err != nil { // the value asks whether the date is set
			return dateRange{}, false
		}
		zone := m.reader.zoneOf(field)
		period = dates.Period{Start: period.Start.In(zone), End: period.End.In(zone)}
		ranges[i] = dateRange{path: steps, Period: matching(condition.Operator, period)}
	}
	return unite(ranges)
}

func (r dateRange) intersect(other dateRange) dateRange {
	if other.Start.After(r.Start) {
		r.Start = other.Start
	}
	if r.End.IsZero() || !other.End.IsZero() && other.End.Before(r.End) {
		r.End = other.End
	}
	r.broken = r.broken || other.broken
	return r
}

// unite joins ranges of the same date. ok is false if there are none.
func unite(ranges []dateRange) (all dateRange, ok bool) {
	if len(ranges) == 0 {
		return all, false
	}
	slices.SortFunc(ranges, func(a, b dateRange) int { return a.Start.Compare(b.Start) })
	all = ranges[0]
	for _, next := range ranges[1:] {
		if all.End.IsZero() {
			break
		}
		all.broken = all.broken || next.broken || next.Start.After(all.End)
		if next.End.IsZero() || next.End.After(all.End) {
			all.End = next.End
		}
	}
	return all, true
}

// today is the present day, as a period of a field.
func (r *Reader) today(field *odoo.Field) dates.Period {
	now := r.now()
	return dates.Period{Start: now, End: now.Add(time.Nanosecond)}.Span().In(r.zoneOf(field))
}

// zoneOf is the time zone of a field's periods. A date is never shifted.
func (r *Reader) zoneOf(field *odoo.Field) *time.Location {
	if field.Type == odoo.Date {
		return time.UTC
	}
	return r.zone()
}
