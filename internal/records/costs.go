package records

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// maxUncosted bounds the products that a note names.
const maxUncosted = 5

// cautionCosts notes, for each field that Odoo works out from a cost, which of the selected records have none.
// Odoo counts a missing cost as zero, so a sale at a loss can read as pure profit.
func (m *Model) cautionCosts(ctx context.Context, search odoo.Search, used []path) error {
	for _, costed := range catalog.For(m.Name()).Costed {
		if !slices.ContainsFunc(used, func(p path) bool { return p.String() == costed.Name }) {
			continue
		}
		m.reader.note(costed.Basis)
		uncosted, err := m.uncosted(ctx, search, costed)
		switch {
		case err != nil && !fault.Is(err, fault.Denied): // which products cost nothing is part of a hidden cost
			return err
		case uncosted == nil:
			m.reader.note(fmt.Sprintf("Where that company has no cost for a product, %s is %s.", costed.Name,
				costed.Bias))
		case len(uncosted.Rows) > 0:
			m.reader.note(
				fmt.Sprintf(
					"%s is %s here, since these have no cost and count at zero: %s.",
					costed.Name,
					costed.Bias,
					listUncosted(uncosted),
				),
			)
		}
	}
	return nil
}

// uncosted totals the selected records without a cost, by product and company. It returns nil if they cannot be told.
func (m *Model) uncosted(ctx context.Context, search odoo.Search, costed catalog.Costed) (*Summary, error) {
	if costed.Uncosted == "" {
		return nil, nil
	}
	filter, err := domain.Parse(costed.Uncosted)
	if err == nil {
		filter, err = m.check(ctx, filter)
	}
	if err != nil {
		return nil, err
	}
	search.Where, search.Limit, search.Offset, search.Order = domain.And{search.Where, filter}, maxUncosted, 0, ""
	plan := groupPlan{model: m, search: search}
	if plan.keys, err = terms(ctx, []string{catalog.ProductField, "company_id"}, m.groupKey); err != nil {
		return nil, err
	}
	if plan.measures, err = terms(ctx, []string{costed.Amount + ":sum"}, m.measure); err != nil {
		return nil, err
	}
	plan.sort = []odoo.SortKey{{Key: plan.measures[0].spec, Descending: true}}
	return plan.run(ctx)
}

func listUncosted(uncosted *Summary) string {
	var items []string
	for _, row := range uncosted.Rows {
		product := "lines without a product"
		if row[0] != nil {
			product = fmt.Sprintf("%.50s", odoo.LinkOf(row[0]).Name)
		}
		items = append(items, fmt.Sprintf("%s in %.40s (%.2f without tax)", product, odoo.LinkOf(row[1]).Name, row[2]))
	}
	if uncosted.HasMore {
		items = append(items, "and others")
	}
	return strings.Join(items, "; ")
}
