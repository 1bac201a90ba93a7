package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// runByCurrency runs the plan so that no amount adds up different currencies: the groups are also split by currency.
// Where that splits nothing, as is usual, the extra columns are dropped again and the currency is named.
func (p groupPlan) runByCurrency(ctx context.Context) (*Summary, error) {
	currencyKeys, currencies, err := p.currencyGroupKeys(ctx)
	if err != nil {
		return nil, err
	}
	asked := len(p.keys)
	p.keys = slices.Concat(p.keys, currencyKeys)
	summary, err := p.run(ctx)
	if err != nil {
		return nil, err
	}
	// The currency columns move to the end, so that the columns that were asked for keep their places.
	summary.Columns = moveToEnd(summary.Columns, asked, len(currencyKeys))
	for i, row := range summary.Rows {
		summary.Rows[i] = moveToEnd(row, asked, len(currencyKeys))
	}
	width := len(summary.Columns) - len(currencyKeys)
	if len(currencyKeys) > 0 {
		shared, err := p.sharedLinks(ctx, summary, currencyKeys, width)
		if err != nil {
			return nil, err
		}
		if len(shared) < len(currencyKeys) && len(summary.Rows) > 0 {
			p.model.reader.note("notes.split_by_currency", joinNames("notes.and", specs(currencyKeys)))
			return summary, nil
		}
		for i, link := range shared {
			if currencyKeys[i].path.last().Relation == "res.currency" {
				currencies = append(currencies, link.Name)
			}
		}
		summary.keepColumns(width, asked == 0 && p.search.Offset == 0, p.measures)
	}
	slices.Sort(currencies)
	if currencies = slices.Compact(currencies); len(currencies) == 1 {
		summary.Currency = currencies[0]
	} else if len(currencies) > 1 {
		p.model.reader.note("notes.different_currencies", strings.Join(currencies, ", "))
	}
	return summary, nil
}

// keepColumns keeps the first columns. A grand total over no records is still one row.
func (s *Summary) keepColumns(width int, grandTotal bool, measures []term) {
	s.Columns = s.Columns[:width]
	for i, row := range s.Rows {
		s.Rows[i] = row[:width]
	}
	if grandTotal && len(s.Rows) == 0 {
		s.Rows = [][]any{make([]any, width)}
		for i, measure := range measures {
			if measure.counts() {
				s.Rows[0][i] = 0.0
			}
		}
	}
}

func moveToEnd[T any](list []T, from, count int) []T {
	return slices.Concat(list[:from], list[from+count:], list[from:from+count])
}

// currencyGroupKeys returns the groupings that keep different currencies apart, and the currencies of the amounts that
// need no grouping.
func (p groupPlan) currencyGroupKeys(ctx context.Context) (currencyKeys []term, currencies []string, err error) {
	for _, measure := range p.measures {
		if measure.counts() {
			continue
		}
		currency, isAmount := p.model.CurrencyOf(measure.path.last())
		if !isAmount {
			continue
		}
		currencyKey, err := p.model.groupKey(ctx, currency)
		if fault.Is(err, fault.Invalid, fault.Denied) && p.model.isCompanyCurrency(currency) {
			var common string
			if common, err = p.model.reader.commonCurrency(ctx); common != "" {
				currencies = append(currencies, common)
				continue
			} else if err == nil {
				currencyKey, err = p.model.groupKey(ctx, "company_id")
			}
		}
		switch {
		case fault.Is(err, fault.Invalid, fault.Denied):
			p.model.reader.note("notes.mixed_currencies", measure.asked)
		case err != nil:
			return nil, nil, err
		case !slices.Contains(specs(slices.Concat(p.keys, currencyKeys)), currencyKey.spec):
			currencyKey.asked = currencyKey.spec
			currencyKeys = append(currencyKeys, currencyKey)
		}
	}
	return currencyKeys, currencies, nil
}

// CurrencyOf names the field that holds an amount's currency.
func (m *Model) CurrencyOf(field *odoo.Field) (name string, isAmount bool) {
	if field.Type == odoo.Monetary {
		return string(field.CurrencyField), true
	}
	return "currency_id", field.Type == odoo.Float && catalog.IsPlainAmount(field.Name) &&
		m.schema.Fields["currency_id"] != nil
}

func (m *Model) isCompanyCurrency(name string) bool {
	field := m.schema.Fields[name]
	return strings.Contains(name, "company_currency") ||
		field != nil && strings.HasSuffix(string(field.Related), "company_id.currency_id")
}

// commonCurrency is the currency of the reader's companies, or "" if they differ in it.
func (r *Reader) commonCurrency(ctx context.Context) (string, error) {
	companies, err := r.Companies(ctx)
	if len(companies) == 0 || slices.ContainsFunc(companies, func(c Company) bool {
		return c.Currency != companies[0].Currency
	}) {
		return "", err
	}
	return companies[0].Currency, nil
}

// sharedLinks returns the value of each currency key if all groups on all pages have the same one. Otherwise it returns
// nil.
func (p groupPlan) sharedLinks(
	ctx context.Context, summary *Summary, currencyKeys []term, firstColumn int,
) ([]odoo.Link, error) {
	if len(summary.Rows) == 0 {
		return nil, nil
	}
	var shared []odoo.Link
	var others domain.Or
	for i, currencyKey := range currencyKeys {
		link := odoo.LinkOf(summary.Rows[0][firstColumn+i])
		if slices.ContainsFunc(summary.Rows, func(row []any) bool {
			return odoo.LinkOf(row[firstColumn+i]).ID != link.ID
		}) {
			return nil, nil
		}
		shared = append(shared, link)
		others = append(others, domain.Condition{Path: currencyKey.spec, Operator: domain.NotEqual, Value: link.ID})
	}
	if !summary.HasMore && p.search.Offset == 0 {
		return shared, nil
	}
	search := p.search
	search.Where, search.Order, search.Limit, search.Offset = domain.And{search.Where, others}, "id", 1, 0
	differing, err := p.model.reader.conn.SearchIDs(ctx, search)
	if len(differing) > 0 {
		return nil, nil
	}
	return shared, err
}
