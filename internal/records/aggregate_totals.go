package records

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

const (
	// maxTopLimit is the largest limit that is taken to ask for the top few of many groups.
	maxTopLimit = 20
	// maxMembers bounds the records of the groups that having keeps, where Odoo has to total them again.
	maxMembers = 50_000
)

// Total is an aggregate over all the groups.
type Total struct {
	// Name is that of the aggregate's column.
	Name string
	// Value is a presented value or, for amounts in several currencies, a map[string]any of one for each currency.
	Value any
}

// totals are those of one period, by the specs of their measures.
type totals map[string]total

type total struct {
	// byCurrency has only the zero Link if the measure needs no currency.
	byCurrency map[odoo.Link]any
	// unknown is set if the values could not be had, although the currencies could.
	unknown bool
}

// addsUp reports whether a measure's total follows from its values in all the groups. An average does not: Odoo skips
// empty values, and weighs some averages. Nor does anything if a record can be in two groups.
func (p groupPlan) addsUp(measure term) bool {
	if slices.ContainsFunc(p.keys, func(key term) bool { return key.path.last().Type.IsMany() }) {
		return false
	}
	switch measure.function {
	case "avg", "count_distinct":
		return measure.computed()
	case "min", "max":
		return measure.path.last().Type != odoo.Char // only the database knows its order of texts
	}
	return true
}

// expectsMorePages guesses whether the page will lack some groups.
func (p groupPlan) expectsMorePages() bool {
	most := 1
	for _, key := range p.keys {
		switch field := key.path.last(); {
		case key.implicit:
		case field.Type == odoo.Boolean:
			most *= 2
		case field.Type == odoo.Selection:
			most *= len(field.Options) + 1
		default:
			most *= maxTopLimit + 1
		}
		most = min(most, maxTopLimit+1)
	}
	return p.search.Offset > 0 || most > p.search.Limit
}

// withTotalsBeside reads groups, and meanwhile asks Odoo for the totals that will not follow from them. whole says
// whether they are expected to be all the groups.
func (p groupPlan) withTotalsBeside(
	ctx context.Context, whole bool, read func(context.Context) ([]group, error),
) ([]group, totals, error) {
	known := totals{}
	_, needed := partition(p.measures, func(measure term) bool { return whole && p.addsUp(measure) })
	var beside parallel.Group
	if needed != nil && p.isGrouped() && p.having == nil {
		beside.Go(func() error { return p.askTotals(ctx, known, needed) })
	}
	groups, err := read(ctx)
	return groups, known, cmp.Or(err, beside.Wait())
}

// completeTotals adds the totals that are not known yet. whole says whether the groups are all that count.
func (p groupPlan) completeTotals(ctx context.Context, known totals, groups []group, whole bool) error {
	var missing []term
	for at, measure := range p.measures {
		if _, ok := known[measure.spec]; ok {
			continue
		}
		if known[measure.spec] = p.totalOf(groups, at); !whole || known[measure.spec].unknown {
			missing = append(missing, measure)
		}
	}
	if missing != nil && p.having != nil {
		members := membersOf(groups)
		if len(members) > maxMembers {
			p.model.reader.note("totals.too_many_members", joinNames("notes.and", specs(missing)), maxMembers)
			return nil
		}
		p.search.Where = domain.And{p.search.Where, odoo.In("id", members)}
	}
	return p.askTotals(ctx, known, missing)
}

// totalOf merges one measure of the groups, for each currency.
func (p groupPlan) totalOf(groups []group, at int) total {
	measure := p.measures[at]
	key, parts := indexOf(p.keys, measure.currency.key), map[odoo.Link][]tally{}
	for _, g := range groups {
		var currency odoo.Link
		if key >= 0 {
			currency = odoo.LinkOf(g.keys[key])
		}
		parts[currency] = append(parts[currency], g.tallies[at])
	}
	merged := total{byCurrency: map[odoo.Link]any{}}
	for currency, tallies := range parts {
		merged.byCurrency[currency] = measure.merge(tallies).value
		merged.unknown = merged.unknown || len(tallies) > 1 && !p.addsUp(measure)
	}
	return merged
}

// askTotals has Odoo total some measures, and adds them to what is known. That is one call, or a few side by side if
// the measures cannot be split by the same currency.
func (p groupPlan) askTotals(ctx context.Context, known totals, measures []term) error {
	ungrouped := groupPlan{model: p.model, search: p.search}
	var anyKey string
	for _, measure := range measures {
		anyKey = cmp.Or(anyKey, measure.currency.key)
	}
	byKey := map[string][]term{}
	for _, measure := range measures {
		key := measure.currency.key
		if key == "" && ungrouped.addsUp(measure) {
			key = anyKey
		}
		byKey[key] = append(byKey[key], measure)
	}
	answers, err := parallel.Map(ctx, maxParallel, slices.Collect(maps.Keys(byKey)), func(key string) (totals, error) {
		plan, found := ungrouped, totals{}
		if plan.measures = byKey[key]; key != "" {
			plan.keys = []term{p.keys[indexOf(p.keys, key)]}
		}
		groups, err := plan.allGroups(ctx)
		for at, measure := range plan.measures {
			found[measure.spec] = plan.totalOf(groups, at)
		}
		return found, err
	})
	for _, found := range answers {
		maps.Copy(known, found)
	}
	return err
}

// currenciesOf lists those that a measure has in any period.
func currenciesOf(measure term, periods []totals) (currencies []odoo.Link) {
	for _, period := range periods {
		for currency := range period[measure.spec].byCurrency {
			if !slices.Contains(currencies, currency) {
				currencies = append(currencies, currency)
			}
		}
	}
	return currencies
}

// presentTotals gives a Total for each column of the measures that were asked for.
func (p groupPlan) presentTotals(periods []totals) (list []Total) {
	for _, measure := range p.measures {
		if measure.implicit {
			continue
		}
		values := p.totalFigures(measure, periods)
		for i, column := range p.columnsOf(measure) {
			list = append(list, Total{p.nameOf(column), values[i]})
		}
	}
	return list
}

// totalFigures is figures for a measure's totals.
func (p groupPlan) totalFigures(measure term, periods []totals) []any {
	figures := make([]any, len(p.columnsOf(measure)))
	if measure.currency.unknown ||
		slices.ContainsFunc(periods, func(period totals) bool { return period[measure.spec].unknown }) {
		return figures
	}
	figuresIn := func(currency odoo.Link) []any {
		var values [2]any
		for i, period := range periods {
			values[i] = period[measure.spec].byCurrency[currency]
		}
		return p.figures(measure, values)
	}
	currencies := currenciesOf(measure, periods)
	if len(currencies) <= 1 {
		return figuresIn(append(currencies, odoo.Link{})[0])
	}
	for i := range figures {
		byName := map[string]any{}
		for _, currency := range currencies {
			byName[cmp.Or(currency.Name, "none")] = figuresIn(currency)[i]
		}
		figures[i] = byName
	}
	return figures
}
