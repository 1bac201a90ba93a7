package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// amountCurrency says how the currency of a measure is known. It is zero unless the measure is an amount.
type amountCurrency struct {
	// key is the spec of the plan's key that keeps currencies apart. An amount that can have only one has its name.
	key, name string
	unknown   bool
}

// splitByCurrency adds the keys that keep any amount from adding up different currencies. Where they split nothing, as
// is usual, their columns are dropped again and the currency is named.
func (p *groupPlan) splitByCurrency(ctx context.Context) error {
	for i, measure := range p.measures {
		if measure.counts() {
			continue
		}
		field, isAmount := p.model.CurrencyOf(measure.path.last())
		if !isAmount {
			continue
		}
		key, name, err := p.model.currencyKey(ctx, field)
		switch {
		case fault.Is(err, fault.Invalid, fault.Denied):
			p.model.reader.note("notes.mixed_currencies", measure.asked)
		case err != nil:
			return err
		case name == "" && indexOf(p.keys, key.spec) < 0:
			key.asked, key.implicit = key.spec, true
			p.keys = append(p.keys, key)
		}
		p.measures[i].currency = amountCurrency{key: key.spec, name: name, unknown: err != nil}
	}
	return nil
}

// currencyKey returns a key that keeps the currencies in a field apart, or else the name of the only one it can hold.
func (m *Model) currencyKey(ctx context.Context, field string) (key term, name string, err error) {
	key, err = m.groupKey(ctx, field)
	if !fault.Is(err, fault.Invalid, fault.Denied) || !m.isCompanyCurrency(field) {
		return key, "", err
	}
	if name, err = m.reader.commonCurrency(ctx); name == "" && err == nil {
		key, err = m.groupKey(ctx, "company_id")
	}
	return key, name, err
}

// currencyOf names the currency that all amounts have in common, and reports whether the keys that splitByCurrency
// added have split any groups.
func (p groupPlan) currencyOf(periods []totals) (common string, split bool) {
	var names []string
	several := false
	for _, measure := range p.measures {
		currencies, at := currenciesOf(measure, periods), indexOf(p.keys, measure.currency.key)
		switch {
		case measure.currency.name != "":
			names = append(names, measure.currency.name)
		case len(currencies) > 1:
			several, split = true, split || p.keys[at].implicit
		case len(currencies) == 1 && at >= 0 && p.keys[at].path.last().Relation == "res.currency":
			names = append(names, currencies[0].Name)
		}
	}
	slices.Sort(names)
	switch names = slices.Compact(names); {
	case split:
		added, _ := partition(p.keys, func(key term) bool { return key.implicit })
		p.model.reader.note("notes.split_by_currency", joinNames("notes.and", specs(added)))
	case several:
	case len(names) == 1:
		common = names[0]
	case len(names) > 1:
		p.model.reader.note("notes.different_currencies", strings.Join(names, ", "))
	}
	return common, split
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
