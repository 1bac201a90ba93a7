package records

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
)

// Odoo aggregates only stored values. For a computed number, such as the value of stock, it still
// makes the groups and says which records are in each; the gateway reads their numbers and totals them.

// computed reports whether the term aggregates a number that Odoo works out on demand.
func (t term) computed() bool { return t.function != "" && len(t.path) > 0 && !t.path.last().Sortable }

func (p groupPlan) computes() bool { return slices.ContainsFunc(p.measures, term.computed) }

func (p groupPlan) checkComputedSize(ctx context.Context) error {
	at := slices.IndexFunc(p.measures, term.computed)
	if at < 0 {
		return nil
	}
	n, err := p.model.reader.conn.Count(ctx, p.search)
	if n > maxComputed {
		return fault.New(fault.Invalid, "records.computed_total_too_large", p.measures[at].path, maxComputed, n)
	}
	return err
}

// addComputed fills in the groups' tallies of computed numbers.
func (p groupPlan) addComputed(ctx context.Context, groups []group) error {
	computed, _ := partition(p.measures, term.computed)
	if computed == nil {
		return nil
	}
	values, err := p.model.rowsByID(ctx, membersOf(groups), paths(computed))
	if err != nil {
		return err
	}
	for column, measure := range computed {
		at := indexOf(p.measures, measure.spec)
		for _, g := range groups {
			var each []tally
			for _, id := range g.members {
				if row, exists := values[id]; exists {
					number, _ := row[column].(float64)
					each = append(each, tally{value: number, sum: number, count: 1})
				}
			}
			g.tallies[at] = measure.merge(each)
		}
	}
	return nil
}

// membersOf lists the records that are in any of the groups.
func membersOf(groups []group) (ids []int64) {
	for _, g := range groups {
		ids = append(ids, g.members...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
