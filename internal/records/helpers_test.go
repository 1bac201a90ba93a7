package records_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/testkit/odoofake"
)

// newShop returns an Odoo with these records, whose ids follow their order:
//
//	countries  France, Belgium
//	contacts   Ann (the user), Acme, Bolt, Cora, Dormant (archived)
//	orders     S1 for Acme, S2 for Bolt, S3 for Acme
func newShop(t *testing.T) *odoofake.Odoo {
	fake := odoofake.New(t)
	france := fake.Add("res.country", odoo.Values{"name": "France", "code": "FR"})
	belgium := fake.Add("res.country", odoo.Values{"name": "Belgium", "code": "BE"})
	acme := fake.Add("res.partner", odoo.Values{
		"name": "Acme", "city": "Lyon", "country_id": france, "vat": "FR123", "email": "sales@first.example",
	})
	bolt := fake.Add("res.partner", odoo.Values{"name": "Bolt", "city": "Ghent", "country_id": belgium, "color": 2})
	fake.Add("res.partner", odoo.Values{"name": "Cora", "city": "Lyon", "country_id": france, "parent_id": acme})
	fake.Add("res.partner", odoo.Values{"name": "Dormant", "active": false})
	for i, order := range []struct {
		customer     int64
		total, count float64
		date, state  string
	}{
		{acme, 100, 2, "2026-06-30 22:30:00", "sale"},
		{bolt, 250, 3, "2026-07-14 12:00:00", "sale"},
		{acme, 40, 1, "2026-08-01 09:00:00", "draft"},
	} {
		fake.Add("sale.order", odoo.Values{
			"name": fmt.Sprint("S", i+1), "partner_id": order.customer, "date_order": order.date, "state": order.state,
			"amount_total": order.total, "invoice_count": order.count, "currency_id": odoofake.CurrencyID,
		})
	}
	return fake
}

// The ids of the shop's contacts.
const (
	ann int64 = iota + 1
	acme
	bolt
	cora
	dormant
)

const shopModels = "res.partner res.country sale.order"

// reading is an access group that reads some models. A model may be followed by what is hidden: "res.partner:vat,zip".
// Of two rules on one model, the later counts.
func reading(models ...string) string {
	rules := map[string]string{}
	for rule := range strings.FieldsSeq(strings.Join(models, " ")) {
		model, hidden, _ := strings.Cut(rule, ":")
		rules[model] = fmt.Sprintf("%s: {allow: [read], hide: [%s]}", model, hidden)
	}
	return "models: {" + strings.Join(slices.Collect(maps.Values(rules)), ", ") + "}"
}

// query is a search, or an aggregate if it has groupings or aggregates. Its lists are separated by spaces.
type query struct {
	model, domain, name, order  string
	fields, groupBy, aggregates string
	having, compareTo           string
	limit, offset               int
	archived, count             bool
}

// result is what a query returned.
type result struct {
	records.Summary
	notes string
	err   error
}

func (q query) run(t *testing.T, caller *identity.Caller) (got result) {
	t.Helper()
	where, err := domain.Parse(q.domain)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := records.Open(t.Context(), caller, records.CompanyLang{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := reader.Model(t.Context(), q.model)
	if err != nil {
		return result{err: err}
	}
	selection := records.Selection{
		Domain: where, Name: q.name, Order: q.order, Limit: q.limit, Offset: q.offset, IncludeArchived: q.archived,
	}
	if q.groupBy+q.aggregates != "" {
		having, err := domain.ParseHaving(q.having)
		if err != nil {
			t.Fatal(err)
		}
		summary, err := model.Aggregate(t.Context(), selection, records.Aggregation{
			GroupBy: strings.Fields(q.groupBy), Aggregates: strings.Fields(q.aggregates),
			Having: having, CompareTo: q.compareTo,
		})
		if err != nil {
			return result{err: err}
		}
		got.Summary = *summary
	} else {
		page, err := model.Find(t.Context(), selection, strings.Fields(q.fields), q.count)
		if err != nil {
			return result{err: err}
		}
		got.Page = *page
	}
	got.notes = strings.Join(reader.Notes(), " ")
	return got
}

func (r result) wantIDs(t *testing.T, want ...int64) {
	t.Helper()
	if r.err != nil || !slices.Equal(r.IDs, want) {
		t.Errorf("got the records %v (%v), want %v", r.IDs, r.err, want)
	}
}

// wantRows compares the rows as fmt prints them.
func (r result) wantRows(t *testing.T, want string) {
	t.Helper()
	if got := fmt.Sprint(r.Rows); r.err != nil || got != want {
		t.Errorf("got the rows %s (%v), want %s", got, r.err, want)
	}
}

func wantCode(t *testing.T, err error, want locale.Code) {
	t.Helper()
	if !fault.Has(err, want) {
		t.Errorf("got %v, want the failure %s", err, want)
	}
}
