package records

import (
	"context"
	"math/big"
	"slices"
	"strconv"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// Odoo aggregates only stored values. For a computed number, such as the value of stock, it still
// makes the groups and says which records are in each; the gateway reads their numbers and totals them.

const memberIDs = "id:array_agg"

// computed reports whether the term aggregates a number that Odoo works out on demand.
func (t term) computed() bool { return t.function != "" && len(t.path) > 0 && !t.path.last().Sortable }

// groups is Odoo's grouping, also where some aggregates are of computed numbers.
func (p groupPlan) groups(ctx context.Context, grouping odoo.Grouping) ([][]any, error) {
	conn := p.model.reader.conn
	computed, stored := partition(p.measures, term.computed)
	if computed == nil {
		return conn.Groups(ctx, grouping)
	}
	if n, err := conn.Count(ctx, grouping.Search); err != nil {
		return nil, err
	} else if n > maxComputed {
		return nil, fault.New(fault.Invalid, "records.computed_total_too_large", computed[0].path, maxComputed, n)
	}
	all := grouping
	all.Aggregates, all.Limit, all.Offset = append(specs(stored), memberIDs), 0, 0
	sortedHere, sortedInOdoo := partition(grouping.Sort, func(key odoo.SortKey) bool {
		return slices.Contains(specs(computed), key.Key)
	})
	all.Sort = sortedInOdoo
	groups, err := conn.Groups(ctx, all)
	if err != nil {
		return nil, err
	}
	if err := p.addComputed(ctx, groups); err != nil {
		return nil, err
	}
	if sortedHere != nil {
		p.sortGroups(groups)
	}
	return paginate(groups, grouping.Offset, grouping.Limit), nil
}

// addComputed replaces the ids at the end of each group by the computed aggregates, each in its own place.
func (p groupPlan) addComputed(ctx context.Context, groups [][]any) error {
	members := make([][]int64, len(groups))
	for i, group := range groups {
		last := len(group) - 1
		members[i], groups[i] = odoo.Record{"ids": group[last]}.IDs("ids"), group[:last]
	}
	computed, _ := partition(p.measures, term.computed)
	paths := make([]path, len(computed))
	for i, measure := range computed {
		paths[i] = measure.path
	}
	values, err := p.model.rowsByID(ctx, slices.Concat(members...), paths)
	if err != nil {
		return err
	}
	for column, measure := range computed {
		place := len(p.keys) + slices.Index(specs(p.measures), measure.spec)
		for i, ids := range members {
			var numbers []float64
			for _, id := range ids {
				if row, exists := values[id]; exists {
					number, _ := row[column].(float64)
					numbers = append(numbers, number)
				}
			}
			groups[i] = slices.Insert(groups[i], place, aggregateNumbers(measure.function, numbers))
		}
	}
	return nil
}

func aggregateNumbers(function string, numbers []float64) any {
	switch {
	case len(numbers) == 0:
		return nil
	case function == "min":
		return slices.Min(numbers)
	case function == "max":
		return slices.Max(numbers)
	}
	// Adding the decimals as written leaves 0 of 0.1 + 0.2 - 0.3, as Odoo's own sums do.
	var sum, term big.Rat
	for _, number := range numbers {
		term.SetString(strconv.FormatFloat(number, 'g', -1, 64))
		sum.Add(&sum, &term)
	}
	if function == "avg" {
		sum.Quo(&sum, big.NewRat(int64(len(numbers)), 1))
	}
	total, _ := sum.Float64()
	return total
}

func (p groupPlan) sortGroups(groups [][]any) {
	columns := slices.Concat(p.keys, p.measures)
	slices.SortStableFunc(groups, func(a, b []any) int {
		for _, key := range p.sort {
			at := slices.Index(specs(columns), key.Key)
			column, fieldType := columns[at], odoo.Integer
			if !column.counts() {
				fieldType = column.path.last().Type
			}
			if order := compareForSort(fieldType, column.present(p.model.reader, a[at]),
				column.present(p.model.reader, b[at]), key.Descending); order != 0 {
				return order
			}
		}
		return 0
	})
}
