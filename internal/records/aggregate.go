package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

const maxGroupColumns = 20

// Aggregation is what a caller asks of the selected records.
type Aggregation struct {
	GroupBy, Aggregates []string
	// Having holds conditions on aggregates, which a group must meet.
	Having domain.Node
	// CompareTo, if set, names a period to compare the one in the domain with.
	CompareTo string
}

// Summary is a page of groups.
type Summary struct {
	Page
	// Currency is that of all its amounts, if they have one in common.
	Currency string
	// Totals cover the groups of all pages.
	Totals []Total
	// Period and ComparedTo are set by a comparison.
	Period, ComparedTo Bounds
	Headings           Headings
}

// Aggregate groups the selected records, and computes aggregates of each group. Its columns are named as asked.
func (m *Model) Aggregate(ctx context.Context, selection Selection, asked Aggregation) (*Summary, error) {
	plan, err := m.planGroups(ctx, selection, asked)
	if err != nil {
		return nil, err
	}
	if err := plan.warn(ctx); err != nil {
		return nil, err
	}
	if err := plan.splitByCurrency(ctx); err != nil {
		return nil, err
	}
	run := plan.pageInOdoo
	if plan.comparison != nil || plan.having != nil || plan.computes() || plan.followsLinksItself() {
		run = plan.pageInMemory
	}
	found, err := run(ctx)
	if err != nil {
		return nil, err
	}
	plan.warnAboutTotals(found)
	currency, split := plan.currencyOf(found.totals)
	summary := &Summary{Page: plan.page(found, split), Currency: currency, Totals: plan.presentTotals(found.totals)}
	summary.Headings = plan.headings(ctx, split)
	if c := plan.comparison; c != nil {
		summary.Period, summary.ComparedTo = boundsOf(c.own), boundsOf(c.other)
	}
	return summary, nil
}

// groupPlan is a checked request for groups.
type groupPlan struct {
	model          *Model
	search         odoo.Search
	keys, measures []term
	// sort and having name columns by their ids.
	sort       []odoo.SortKey
	having     domain.Node
	comparison *periodComparison
	// merging is set if the groups are to be merged into larger ones.
	merging bool
	// listsMembers has each group say which records are in it.
	listsMembers bool
}

func (m *Model) planGroups(ctx context.Context, selection Selection, asked Aggregation) (p groupPlan, err error) {
	p.model = m
	if p.search, err = m.Select(ctx, selection); err != nil {
		return p, err
	}
	if len(asked.Aggregates) == 0 {
		asked.Aggregates = []string{odoo.Count}
	}
	if len(asked.GroupBy)+len(asked.Aggregates) > maxGroupColumns {
		return p, errTooManyGroupings()
	}
	if p.keys, err = checkTerms(ctx, asked.GroupBy, m.groupKey); err != nil {
		return p, fault.Within("groupby", err)
	}
	if p.measures, err = checkTerms(ctx, asked.Aggregates, m.measure); err != nil {
		return p, fault.Within("aggregates", err)
	}
	if phrase := strings.TrimSpace(asked.CompareTo); phrase != "" {
		if err := p.compareTo(ctx, selection, phrase); err != nil {
			return p, fault.Within("compare_to", err)
		}
	}
	if err := p.keepOnly(ctx, asked.Having); err != nil {
		return p, fault.Within("having", err)
	}
	if p.sort, err = p.order(ctx, selection.Order); err != nil {
		return p, fault.Within("order", err)
	}
	p.search.Limit = m.reader.limit(selection.Limit, m.reader.caller.Config.MaxLimit)
	p.search, err = m.restrictToAccessible(ctx, p.search)
	return p, err
}

func errTooManyGroupings() error {
	return fault.New(fault.Invalid, "records.too_many_groupings", maxGroupColumns)
}

// groupPage is a page of rows, and the totals of each period.
type groupPage struct {
	rows    []groupRow
	hasMore bool
	totals  []totals
}

// pageInOdoo has Odoo sort the groups and cut the page.
func (p groupPlan) pageInOdoo(ctx context.Context) (groupPage, error) {
	groups, known, err := p.withTotalsBeside(ctx, !p.expectsMorePages(), p.firstGroups)
	if err != nil {
		return groupPage{}, err
	}
	page := groupPage{hasMore: len(groups) > p.search.Limit, totals: []totals{known}}
	whole := !page.hasMore && p.search.Offset == 0
	if page.rows = p.rows(paginate(groups, 0, p.search.Limit)); whole {
		page.rows = p.orGrandTotal(page.rows)
	}
	if err := p.checkKeyOrder(ctx); err != nil && len(p.sort) == 0 {
		if !fault.Is(err, fault.Denied) || !whole {
			return page, fault.Within("order", err)
		}
		p.sortRows(page.rows, false)
	}
	return page, p.completeTotals(ctx, known, groups, whole)
}

// pageInMemory reads all the groups, and then compares, filters, sorts and pages them.
func (p groupPlan) pageInMemory(ctx context.Context) (groupPage, error) {
	periods := p.periods()
	groups, page := make([][]group, len(periods)), groupPage{totals: make([]totals, len(periods))}
	err := eachPeriod(periods, func(i int, period groupPlan) (err error) {
		groups[i], page.totals[i], err = period.withTotalsBeside(ctx, true, period.allGroups)
		return err
	})
	if err != nil {
		return page, err
	}
	var rows []groupRow
	if p.comparison == nil {
		rows = p.rows(groups[0])
	} else {
		rows = p.comparedRows(groups[0], groups[1])
	}
	rows = slices.DeleteFunc(p.orGrandTotal(rows), func(row groupRow) bool { return !row.meets(p.having) })
	// Two periods' orders cannot be merged, and an order by a hidden field must not show.
	p.sortRows(rows, p.comparison == nil && p.checkKeyOrder(ctx) == nil)
	page.rows = paginate(rows, p.search.Offset, p.search.Limit)
	page.hasMore = len(rows)-len(page.rows) > p.search.Offset
	return page, eachPeriod(periods, func(i int, period groupPlan) error {
		return period.completeTotals(ctx, page.totals[i], groupsOf(rows, i), true)
	})
}

// periods returns the plan itself and, for a comparison, the same plan for the other period.
func (p groupPlan) periods() []groupPlan {
	if p.comparison == nil {
		return []groupPlan{p}
	}
	other := p
	other.search.Where = p.comparison.otherWhere
	return []groupPlan{p, other}
}

func eachPeriod(periods []groupPlan, work func(int, groupPlan) error) error {
	var running parallel.Group
	for i, period := range periods {
		running.Go(func() error { return work(i, period) })
	}
	return running.Wait()
}
