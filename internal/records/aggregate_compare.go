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

// periodComparison is the period of a plan's domain, and the one that it is compared with.
type periodComparison struct {
	// path is that of the date which the periods bound.
	path       string
	own, other dates.Period
	// otherWhere is the plan's checked domain, for the other period.
	otherWhere domain.Node
}

// Bounds are the first and the last day of a period or, unless it is whole days, the first and the last second.
type Bounds struct{ Start, End string }

func boundsOf(period dates.Period) Bounds {
	if days := period.Span(); period.IsWholeDays() {
		return Bounds{days.First.Format(time.DateOnly), days.Last.Format(time.DateOnly)}
	}
	return Bounds{period.Start.Format(TimeLayout), period.End.Add(-time.Second).Format(TimeLayout)}
}

// compareTo makes the plan compare the period in the selection's domain with the one that a phrase names.
func (p *groupPlan) compareTo(ctx context.Context, selection Selection, phrase string) error {
	m := p.model
	found, err := m.periodIn(ctx, selection.Domain)
	if err != nil {
		return err
	}
	selectIn := func(period dates.Period) (odoo.Search, error) {
		moved := selection
		moved.Domain = m.withPeriod(ctx, selection.Domain, found.path, period)
		return m.Select(ctx, moved)
	}
	today := m.reader.today(found.path.last())
	c := &periodComparison{path: found.path.String(), own: found.Period}
	if found.End.IsZero() {
		if c.own.End = today.End; !c.own.IsWholeDays() {
			c.own.End = m.reader.now().Truncate(time.Second).Add(time.Second)
		}
		m.reader.note("totals.period_ends_today", c.path)
		if p.search, err = selectIn(c.own); err != nil {
			return err
		}
	}
	if !c.own.Start.Before(c.own.End) {
		return fault.New(fault.Invalid, "totals.empty_period", c.path)
	}
	if c.other, err = m.reader.periodComparedWith(ctx, c.own, phrase); err != nil {
		return err
	}
	m.reader.warnIfUnequal(c.own.Span(), c.other.Span())
	other, err := selectIn(c.other)
	if err == nil {
		other, err = m.restrictToAccessible(ctx, other)
	}
	p.comparison, c.otherWhere = c, other.Where
	return err
}

func (r *Reader) periodComparedWith(ctx context.Context, own dates.Period, phrase string) (dates.Period, error) {
	fiscal, err := r.FiscalYearFor(ctx, phrase)
	if err != nil {
		return own, err
	}
	other, err := own.ComparedWith(phrase, r.now(), fiscal)
	switch {
	case fault.Has(err, "dates.unclear"):
		return other, fault.New(fault.Invalid, "totals.unclear_comparison", phrase)
	case err == nil && other.Equal(own):
		return other, fault.New(fault.Invalid, "totals.same_period", phrase)
	}
	return other, err
}

// linesUp reports whether a key is the date that the periods bound, so that its values differ between them.
func (p groupPlan) linesUp(key term) bool {
	return p.comparison != nil && key.path.String() == p.comparison.path
}

// comparedRows joins the groups of the two periods. A group that only one of them has is a row too.
func (p groupPlan) comparedRows(own, other []group) (rows []groupRow) {
	places := map[string]int{}
	for period, groups := range [][]group{own, other} {
		for i, g := range groups {
			cells, keys := p.keyCells(g), slices.Clone(g.keys)
			for at, key := range p.keys {
				if p.linesUp(key) {
					names := p.lineUp(key, g.keys[at], period)
					cells[key.spec], cells[key.spec+comparisonSuffixes[0]], keys[at] = names[0], names[1], names
				}
			}
			id := keyText(keys...)
			if _, known := places[id]; !known {
				places[id], rows = len(rows), append(rows, groupRow{cells: cells})
			}
			rows[places[id]].groups[period] = &groups[i]
		}
	}
	for _, row := range rows {
		p.addFigures(row)
	}
	return rows
}

// lineUp takes a day, a month or the like of one period, and returns its name and that of its counterpart, in the order
// of the periods. A counterpart that does not exist, such as 30 February, is nil.
func (p groupPlan) lineUp(key term, value any, period int) (names [2]any) {
	names[period] = key.present(p.model.reader, value)
	spans := [2]dates.Span{p.comparison.own.Span(), p.comparison.other.Span()}
	if start, ok := p.model.reader.periodStart(value); ok {
		if counterpart, ok := spans[period].Counterpart(start, key.granularity, spans[1-period]); ok {
			names[1-period] = dates.PeriodName(counterpart, key.granularity)
		}
	}
	return names
}
