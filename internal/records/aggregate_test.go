package records_test

import (
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/localetest"
)

func TestAggregate(t *testing.T) {
	caller := newShop(t).Caller(reading(shopModels))
	for name, c := range map[string]struct {
		query query
		want  string
		more  bool
	}{
		"count":       {query{groupBy: "state"}, "[[draft 1] [sale 2]]", false},
		"grand total": {query{aggregates: "amount_total"}, "[[390]]", false},
		"no records":  {query{aggregates: "amount_total __count", domain: `["id", "=", 9]`}, "[[<nil> 0]]", false},
		"quarters":    {query{groupBy: "date_order:quarterly"}, "[[2026-Q2 1] [2026-Q3 2]]", false},
		"by an alias": {
			query{groupBy: "partner_id", aggregates: "x:sum(amount_total)", order: "x desc"},
			"[[[3 Bolt] 250] [[2 Acme] 140]]", false,
		},
		"first page": {query{groupBy: "name", limit: 2}, "[[S1 1] [S2 1]]", true},
		"last page":  {query{groupBy: "name", limit: 2, offset: 2}, "[[S3 1]]", false},
		"computed": {
			query{groupBy: "state", aggregates: "invoice_count:avg __count", order: "invoice_count desc", limit: 1},
			"[[sale 2.5 2]]", true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.query.model = "sale.order"
			got := c.query.run(t, caller)
			if got.wantRows(t, c.want); got.HasMore != c.more {
				t.Errorf("HasMore is %v", got.HasMore)
			}
		})
	}
}

func TestUnclearAggregatesAreRefused(t *testing.T) {
	caller := newShop(t).Caller(reading(shopModels))
	for want, q := range map[locale.Code]query{
		"records.not_groupable":        {groupBy: "invoice_count"},
		"records.granularity_not_date": {groupBy: "state:month"},
		"records.unknown_granularity":  {groupBy: "date_order:decade"},
		"records.unknown_function":     {aggregates: "amount_total:median"},
		"records.aggregate_wrong_type": {aggregates: "name:sum"},
		"records.aggregate_along_link": {aggregates: "partner_id.color:sum"},
		"records.bad_group_order":      {groupBy: "state", order: "name"},
	} {
		q.model = "sale.order"
		wantCode(t, q.run(t, caller).err, want)
	}
}

func TestSumsKeepCurrenciesApart(t *testing.T) {
	fake := newShop(t)
	caller := fake.Caller(reading(shopModels))
	total := query{model: "sale.order", aggregates: "amount_total:sum"}
	if got := total.run(t, caller); got.Currency != "USD" {
		t.Errorf("got the currency %q (%v)", got.Currency, got.err)
	}

	fake.Set("sale.order", 2, odoo.Values{"currency_id": fake.Add("res.currency", odoo.Values{"name": "EUR"})})
	got := total.run(t, caller)
	got.wantRows(t, "[[250 [2 EUR]] [140 [1 USD]]]")
	localetest.Want(t, got.notes, "notes.split_by_currency")
	total.limit = 1 // the other currency is now on another page
	total.run(t, caller).wantRows(t, "[[250 [2 EUR]]]")
}

func TestSumsWarnOfDrafts(t *testing.T) {
	caller := newShop(t).Caller(reading(shopModels))
	for where, want := range map[string]bool{`[]`: true, `["state", "=", "sale"]`: false, `["id", "=", 1]`: false} {
		got := query{model: "sale.order", aggregates: "amount_total:sum", domain: where}.run(t, caller)
		if got.err != nil || localetest.Says(got.notes, "notes.drafts_count") != want {
			t.Errorf("%s: got the notes %q (%v)", where, got.notes, got.err)
		}
	}
}
