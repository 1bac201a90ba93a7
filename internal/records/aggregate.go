package records

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

const maxGroupColumns = 20

// Summary is a page of groups.
type Summary struct {
	Page
	// Currency is that of all its amounts, if they have one in common.
	Currency string
	Headings Headings
}

// Aggregate groups the selected records, and computes aggregates of each group. Its columns are named as asked.
func (m *Model) Aggregate(ctx context.Context, selection Selection, groupBy, aggregates []string) (*Summary, error) {
	search, err := m.Select(ctx, selection)
	if err != nil {
		return nil, err
	}
	if len(aggregates) == 0 {
		aggregates = []string{odoo.Count}
	}
	if len(groupBy)+len(aggregates) > maxGroupColumns {
		return nil, fault.New(fault.Invalid, "records.too_many_groupings", maxGroupColumns)
	}
	plan := groupPlan{model: m, search: search}
	if plan.keys, err = checkTerms(ctx, groupBy, m.groupKey); err != nil {
		return nil, fault.Within("groupby", err)
	}
	if plan.measures, err = checkTerms(ctx, aggregates, m.measure); err != nil {
		return nil, fault.Within("aggregates", err)
	}
	if plan.sort, err = plan.order(ctx, selection.Order); err != nil {
		return nil, fault.Within("order", err)
	}
	plan.search.Limit = m.reader.limit(selection.Limit, m.reader.caller.Config.MaxLimit)
	if plan.search, err = m.restrictToAccessible(ctx, plan.search); err != nil {
		return nil, err
	}
	if err := plan.warnAboutSums(ctx); err != nil {
		return nil, err
	}
	measured := make([]path, len(plan.measures))
	for i, measure := range plan.measures {
		measured[i] = measure.path
	}
	if err := m.warnAboutCosts(ctx, plan.search, measured); err != nil {
		return nil, err
	}
	summary, err := plan.runByCurrency(ctx)
	if err == nil {
		summary.Headings = plan.headings(ctx, summary.Columns)
	}
	return summary, err
}

// groupPlan is a checked request for groups.
type groupPlan struct {
	model          *Model
	search         odoo.Search
	keys, measures []term
	sort           []odoo.SortKey
}

func (p groupPlan) order(ctx context.Context, asked string) ([]odoo.SortKey, error) {
	sort, err := parseOrder(asked)
	if err != nil {
		return nil, err
	}
	columns := slices.Concat(p.keys, p.measures)
	for i, key := range sort {
		name, modifier := splitTerm(key.Key)
		at := slices.IndexFunc(columns, func(t term) bool {
			return slices.ContainsFunc([]string{t.asked, t.spec, t.alias}, func(own string) bool {
				return strings.EqualFold(own, key.Key)
			}) || t.spec == name+":"+modifier
		})
		if at < 0 && isCount(key.Key) {
			at = slices.IndexFunc(columns, func(t term) bool { return t.spec == odoo.Count || t.spec == "id:count" })
		} else if at < 0 {
			// Policy is checked first, so that a hidden field is refused as hidden.
			steps, err := p.model.path(ctx, name)
			if err != nil {
				return nil, err
			}
			sameField := func(t term) bool { return t.path.String() == steps.String() }
			if at = slices.IndexFunc(columns, sameField); name != key.Key ||
				slices.ContainsFunc(columns[at+1:], sameField) {
				at = -1
			}
		}
		if at < 0 {
			return nil, fault.New(fault.Invalid, "records.bad_group_order", key.Key)
		}
		if at < len(p.keys) {
			if err := columns[at].end().checkLinkOrder(ctx); err != nil {
				return nil, err
			}
		}
		sort[i].Key = columns[at].spec
		if at >= len(p.keys) && !columns[at].counts() || descNullsLast.MatchString(asked) {
			sort[i] = p.model.reader.version().NullsLast(sort[i])
		}
	}
	return sort, nil
}

// run asks Odoo for the groups, sorted in the end by all their keys so that paging is stable.
func (p groupPlan) run(ctx context.Context) (*Summary, error) {
	grouping := odoo.Grouping{
		Search: p.search, By: specs(p.keys), Aggregates: specs(p.measures), Sort: slices.Clone(p.sort),
	}
	grouping.Limit++
	var orderErr error // set if the order that Odoo gives the groups would rank by a hidden field
	for _, key := range p.keys {
		if !slices.ContainsFunc(grouping.Sort, func(s odoo.SortKey) bool { return s.Key == key.spec }) {
			grouping.Sort = append(grouping.Sort, odoo.SortKey{Key: key.spec})
		}
		if len(p.sort) == 0 && orderErr == nil {
			orderErr = key.end().checkLinkOrder(ctx)
		}
	}
	groups, err := p.groups(ctx, grouping)
	if err != nil {
		return nil, err
	}
	if orderErr != nil {
		if !fault.Is(orderErr, fault.Denied) || len(groups) > p.search.Limit || p.search.Offset > 0 {
			return nil, fault.Within("order", orderErr)
		}
		slices.SortFunc(groups, func(a, b []any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	summary := &Summary{
		Page: Page{HasMore: len(groups) > p.search.Limit, Rows: groups[:min(len(groups), p.search.Limit)]},
	}
	for at, column := range slices.Concat(p.keys, p.measures) {
		summary.Columns = append(summary.Columns, column.asked)
		for _, row := range summary.Rows {
			row[at] = column.present(p.model.reader, row[at])
		}
	}
	return summary, nil
}

func specs(terms []term) []string {
	list := make([]string, len(terms))
	for i, t := range terms {
		list[i] = t.spec
	}
	return list
}
