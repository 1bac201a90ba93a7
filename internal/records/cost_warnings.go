package records

import (
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// maxWithoutCost bounds the products that a note names.
const maxWithoutCost = 5

// warnAboutCosts notes, for each field that Odoo works out from a cost, which of the selected records have none.
// Odoo counts a missing cost as zero, so a sale at a loss can read as pure profit.
func (m *Model) warnAboutCosts(ctx context.Context, search odoo.Search, used []path) error {
	for _, costed := range catalog.For(m.Name()).CostFields {
		if !slices.ContainsFunc(used, func(p path) bool { return p.String() == costed.Name }) {
			continue
		}
		m.reader.addNote(locale.Text(costed.Basis))
		withoutCost, err := m.withoutCost(ctx, search, costed)
		switch {
		case err != nil && !fault.Is(err, fault.Denied): // a hidden cost also hides which products have none
			return err
		case withoutCost == nil:
			m.reader.note("notes.cost_may_be_missing", costed.Name, costed.Bias)
		case len(withoutCost.Rows) > 0:
			m.reader.note("notes.cost_missing", costed.Name, costed.Bias, listWithoutCost(withoutCost))
		}
	}
	return nil
}

// withoutCost totals the selected records without a cost, by product and company. It returns nil if they cannot be
// told.
func (m *Model) withoutCost(ctx context.Context, search odoo.Search, costed catalog.CostField) (*Page, error) {
	if costed.ZeroCostDomain == "" {
		return nil, nil
	}
	filter, err := domain.Parse(costed.ZeroCostDomain)
	if err == nil {
		filter, err = m.checkDomain(ctx, filter)
	}
	if err != nil {
		return nil, err
	}
	search.Where, search.Limit, search.Offset, search.Order = domain.And{search.Where, filter}, maxWithoutCost, 0, ""
	plan := groupPlan{model: m, search: search}
	if plan.keys, err = checkTerms(ctx, []string{catalog.ProductField, "company_id"}, m.groupKey); err != nil {
		return nil, err
	}
	if plan.measures, err = checkTerms(ctx, []string{costed.Amount + ":sum"}, m.measure); err != nil {
		return nil, err
	}
	plan.sort = []odoo.SortKey{{Key: plan.measures[0].spec, Descending: true}}
	groups, err := plan.firstGroups(ctx)
	rows := plan.rows(paginate(groups, 0, maxWithoutCost))
	return new(plan.page(groupPage{rows: rows, hasMore: len(groups) > len(rows)}, false)), err
}

func listWithoutCost(withoutCost *Page) locale.Message {
	var items []locale.Message
	for _, row := range withoutCost.Rows {
		product := locale.New("notes.no_product")
		if row[0] != nil {
			product = locale.Text(odoo.LinkOf(row[0]).Name)
		}
		company, amount := odoo.LinkOf(row[1]).Name, fmt.Sprintf("%.2f", row[2])
		items = append(items, locale.New("notes.product_without_cost", product, company, amount))
	}
	if withoutCost.HasMore {
		items = append(items, locale.New("notes.and_others"))
	}
	return locale.Join("; ", items...)
}
