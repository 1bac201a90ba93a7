package records_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odoofake"
)

// wantTotals compares the values of the totals as fmt prints them.
func (r result) wantTotals(t *testing.T, want string) {
	t.Helper()
	var values []any
	for _, total := range r.Totals {
		values = append(values, total.Value)
	}
	if got := fmt.Sprint(values); r.err != nil || got != want {
		t.Errorf("got the totals %s (%v), want %s", got, r.err, want)
	}
}

func groupings(fake *odoofake.Odoo) int {
	return len(slices.DeleteFunc(fake.Requests(), func(r odoofake.Request) bool { return r.Model != "sale.order" }))
}

func TestTotalsTakeAnotherCallOnlyIfTheyMust(t *testing.T) {
	const addingUp = "amount_total __count amount_total:min date_order:max"
	const sums = "[390 3 40 2026-08-01T09:00:00+00:00]"
	for name, c := range map[string]struct {
		query query
		want  string
		calls int
	}{
		"whole page":      {query{groupBy: "partner_id", aggregates: addingUp}, sums, 1},
		"few options":     {query{groupBy: "state", aggregates: addingUp, limit: 10}, sums, 1},
		"first page":      {query{groupBy: "partner_id", aggregates: addingUp, limit: 1}, sums, 2},
		"past the end":    {query{groupBy: "partner_id", aggregates: addingUp, offset: 9}, sums, 2},
		"average":         {query{groupBy: "partner_id", aggregates: "amount_total:avg"}, "[130]", 2},
		"distinct":        {query{groupBy: "state", aggregates: "partner_id:count_distinct"}, "[2]", 2},
		"no groups":       {query{aggregates: "amount_total:avg partner_id:count_distinct"}, "[130 2]", 1},
		"no records":      {query{groupBy: "state", aggregates: "amount_total __count", domain: `[0,"=",1]`}, "[<nil> 0]", 1},
		"having":          {query{groupBy: "name", aggregates: "amount_total", having: "amount_total > 50"}, "[350]", 1},
		"having, average": {query{groupBy: "name", aggregates: "amount_total:avg", having: "sum(amount_total) > 50"}, "[175]", 2},
		"computed":        {query{groupBy: "state", aggregates: "invoice_count:avg", limit: 1}, "[2]", 3},
	} {
		t.Run(name, func(t *testing.T) {
			fake := newShop(t)
			c.query.model = "sale.order"
			if c.query.run(t, fake.Caller(reading(shopModels))).wantTotals(t, c.want); groupings(fake) != c.calls {
				t.Errorf("got %d calls, want %d", groupings(fake), c.calls)
			}
		})
	}
}

func TestTotalsAndPeriodsAreAskedSideBySide(t *testing.T) {
	for _, q := range []query{
		{limit: 1},
		{aggregates: "amount_total:avg"},
		{domain: `["date_order", "=", "2026"]`, compareTo: "previous year"},
	} {
		synctest.Test(t, func(t *testing.T) {
			fake, meeting := newShop(t), make(chan struct{})
			fake.Fail = func(request odoofake.Request) error {
				if request.Model == "sale.order" { // a call that is alone waits for ever, which fails the test
					select {
					case meeting <- struct{}{}:
					case <-meeting:
					}
				}
				return nil
			}
			q.model, q.groupBy = "sale.order", "partner_id"
			if got := q.run(t, fake.Caller(reading(shopModels))); got.err != nil {
				t.Error(got.err)
			}
		})
	}
}

func TestTotalsCoverAPageThatWasExpectedToBeWhole(t *testing.T) {
	fake := newShop(t)
	for i := range 30 {
		fake.Add("res.partner", odoo.Values{"name": fmt.Sprint("Contact ", i)})
	}
	query{model: "res.partner", groupBy: "name", limit: 25}.run(t, fake.Caller(reading(shopModels))).wantTotals(t, "[34]")
}

func TestTotalsKeepCurrenciesApart(t *testing.T) {
	fake := newShop(t)
	fake.Set("sale.order", 3, odoo.Values{"currency_id": fake.Add("res.currency", odoo.Values{"name": "EUR"})})
	q := query{model: "sale.order", aggregates: "amount_total amount_total:avg __count partner_id:count_distinct"}
	for _, q.groupBy = range []string{"", "partner_id", "currency_id"} {
		for q.limit = range 2 {
			got := q.run(t, fake.Caller(reading(shopModels)))
			if got.wantTotals(t, "[map[EUR:40 USD:350] map[EUR:40 USD:175] 3 2]"); got.Currency != "" {
				t.Errorf("by %q: got the currency %s", q.groupBy, got.Currency)
			}
		}
	}

	// Odoo cannot group products by their currency.
	deposit := odoofake.Stored("x_deposit", odoo.Monetary)
	deposit.CurrencyField = "currency_id"
	fake.Define("product.template", deposit)
	fake.Add("product.template", odoo.Values{"name": "Desk", "x_deposit": 5.0})
	q = query{model: "product.template", groupBy: "name", aggregates: "x_deposit __count"}
	q.run(t, fake.Caller(reading("product.template"))).wantTotals(t, "[<nil> 1]")
}

func TestHaving(t *testing.T) {
	caller := newShop(t).Caller(reading(shopModels))
	const onlyAcme, onlyBolt = "[[[2 Acme] 140]]", "[[[3 Bolt] 250]]"
	for having, want := range map[string]string{
		"total > 140":                                onlyBolt,
		"SUM(amount_total) <= 140":                   onlyAcme,
		"amount_total = '140,0'":                     onlyAcme,
		"count > 1":                                  onlyAcme,
		"__count not in (2, 3)":                      onlyBolt,
		"average(amount_total) < 70.5":               onlyAcme,
		"date_order:max < 2026-08":                   onlyBolt,
		"min(date_order) = 2026-06-30":               onlyAcme,
		"invoice_count:avg = 1.5":                    onlyAcme,
		"count > 1 and not total < 100 or count = 9": onlyAcme,
		"validity_date:max < today":                  "[]",
		"validity_date:max is null and count = 1":    onlyBolt,
	} {
		t.Run(having, func(t *testing.T) {
			q := query{model: "sale.order", groupBy: "partner_id", aggregates: "total:sum(amount_total)", having: having}
			q.run(t, caller).wantRows(t, want)
		})
	}
	paged := query{model: "sale.order", groupBy: "name", having: "amount_total > 50", order: "amount_total desc", limit: 1}
	for offset, want := range []string{"[[S2 1]]", "[[S1 1]]", "[]"} {
		paged.offset = offset
		got := paged.run(t, caller)
		got.wantTotals(t, "[2]")
		if got.wantRows(t, want); got.HasMore != (offset == 0) {
			t.Errorf("at %d, HasMore is %t", offset, got.HasMore)
		}
	}
}

func TestUnclearHavingIsRefused(t *testing.T) {
	caller := newShop(t).Caller(reading(shopModels, "sale.order:validity_date"))
	for having, want := range map[string]locale.Code{
		"validity_date:count > 0":     "records.hidden_field",
		"validity_date > today":       "records.hidden_field",
		"amount_totl:sum > 0":         "records.unknown_field",
		"state = sale":                "totals.having_on_field",
		"name = S1":                   "totals.having_on_field",
		`["order_line", "any", []]`:   "totals.having_on_field",
		"name:max > S1":               "totals.having_not_comparable",
		`["__count", "like", 1]`:      "totals.having_not_comparable",
		"amount_total:sum > 1,250":    "records.not_a_number",
		"amount_total:sum_percent >1": "records.unknown_function",
	} {
		wantCode(t, query{model: "sale.order", groupBy: "state", having: having}.run(t, caller).err, want)
	}
}

func TestComparisonFindsThePeriodInAnyForm(t *testing.T) {
	caller := newShop(t).Caller(reading(shopModels))
	for _, period := range []string{
		`["date_order", "=", "July 2026"]`,
		`["date_order", "between", ["2026-07-01", "2026-07-31"]]`,
		`[["date_order", "<", "2026-08-01"], ["state", "=", "sale"], ["date_order", ">", "2026-06"]]`,
		`["&", ["date_order", ">=", "2026-07-01 00:00:00"], ["date_order", "<=", "2026-07-31 23:59:59"]]`,
		`[["date_order", "=", "2026"], ["date_order", "in", "2026-07"], ["date_order", "!=", false]]`,
		`["|", ["date_order", "=", "2026-07-16 to 2026-07-31"], ["date_order", "between", ["2026-07-01", "2026-07-15"]]]`,
		`[["Date_Order", "=", "2026-07"], "|", ["validity_date", "=", false], ["validity_date", "<", "today"]]`,
	} {
		q := query{
			model: "sale.order", domain: period, groupBy: "partner_id", aggregates: "amount_total amount_total:avg",
			compareTo: "previous period",
		}
		got := q.run(t, caller)
		got.wantRows(t, "[[[2 Acme] 0 100 -100 -100 <nil> 100 <nil> <nil>] [[3 Bolt] 250 0 250 <nil> 250 <nil> <nil> <nil>]]")
		got.wantTotals(t, "[250 100 150 150 250 100 150 150]")
		if periods := fmt.Sprint(got.Period, got.ComparedTo); periods != "{2026-07-01 2026-07-31} {2026-06-01 2026-06-30}" {
			t.Errorf("%s: got the periods %s", period, periods)
		}
	}
}

func TestComparison(t *testing.T) {
	caller := newShop(t).Caller(reading(shopModels))
	const july = `["date_order", "=", "2026-07"]`
	for name, c := range map[string]struct {
		query query
		want  string
	}{
		"no groups":  {query{domain: july, compareTo: "2026-08"}, "[[250 40 210 525]]"},
		"no records": {query{domain: `["date_order", "=", "2020"]`, compareTo: "yoy"}, "[[0 0 0 <nil>]]"},
		"months line up": {
			query{domain: `["date_order", "=", "2026-Q3"]`, groupBy: "date_order", compareTo: "2026-06 to 2026-07"},
			"[[2026-07 250 100 150 150 2026-06] [2026-08 40 250 -210 -84 2026-07]]",
		},
		"a day without a counterpart": {
			query{domain: `["date_order", "=", "2027-02"]`, groupBy: "date_order:day", compareTo: "2026-06"},
			"[[<nil> 0 100 -100 -100 2026-06-30]]",
		},
		"sorted by the difference": {
			query{domain: july, groupBy: "partner_id", compareTo: "mom", order: "amount_total_difference desc", limit: 1},
			"[[[3 Bolt] 250 0 250 <nil>]]",
		},
		"having a percentage": {
			query{domain: july, groupBy: "partner_id", compareTo: "mom", having: "percent < -50"},
			"[[[2 Acme] 0 100 -100 -100]]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.query.model, c.query.aggregates = "sale.order", "amount_total"
			c.query.run(t, caller).wantRows(t, c.want)
		})
	}
}

func TestAPeriodWithoutAnEndEndsToday(t *testing.T) {
	fake := newShop(t)
	now := time.Now().UTC()
	for id, days := range map[int64]int{1: -12, 2: -2, 3: 5} {
		fake.Set("sale.order", id, odoo.Values{"validity_date": now.AddDate(0, 0, days).Format(time.DateOnly)})
	}
	got := query{
		model: "sale.order", domain: `["validity_date", ">", "10 days ago"]`, aggregates: "amount_total",
		compareTo: "previous period",
	}.run(t, fake.Caller(reading(shopModels)))
	got.wantRows(t, "[[250 100 150 150]]")
	localetest.Want(t, got.notes, "totals.period_ends_today")
}

func TestUnclearComparisonsAreRefused(t *testing.T) {
	caller := newShop(t).Caller(reading(shopModels))
	const july = `["date_order", "=", "2026-07"]`
	for _, c := range []struct {
		domain, phrase string
		want           locale.Code
	}{
		{``, "yoy", "totals.no_period"},
		{`["date_order", "<", "today"]`, "yoy", "totals.no_period"},
		{`["!", ` + july + `]`, "yoy", "totals.no_period"},
		{`["|", ["state", "=", "sale"], ` + july + `]`, "yoy", "totals.no_period"},
		{`[["validity_date", "=", "2026"], ` + july + `]`, "yoy", "totals.two_dates"},
		{`["date_order", "in", ["2026-05", "2026-07"]]`, "yoy", "totals.two_periods"},
		{`[["date_order", "=", "2026"], "|", ["state", "=", "sale"], ` + july + `]`, "yoy", "totals.two_periods"},
		{`[["date_order", "=", "2025"], ` + july + `]`, "yoy", "totals.empty_period"},
		{july, "July 2026", "totals.same_period"},
		{july, "back then", "totals.unclear_comparison"},
	} {
		got := query{model: "sale.order", domain: c.domain, groupBy: "state", compareTo: c.phrase}.run(t, caller)
		wantCode(t, got.err, c.want)
	}
}

func TestOlderVersionsGroupAlongALinkWithinPolicy(t *testing.T) {
	fake := newShop(t)
	fake.Version = odoo.Version{Name: "14.0", Major: 14}
	fake.Set("sale.order", 3, odoo.Values{"partner_id": cora})
	q := query{
		model: "sale.order", groupBy: "partner_id.country_id", aggregates: "amount_total:avg partner_id:count_distinct",
	}
	q.run(t, fake.Caller(reading(shopModels))).wantRows(t, "[[[1 France] 70 2] [[2 Belgium] 250 1]]")
	wantCode(t, q.run(t, fake.Caller(reading(shopModels, "res.partner:country_id"))).err, "records.hidden_field")
	wantCode(t, q.run(t, fake.Caller(reading("sale.order"))).err, "records.linked_model_closed")
}

func TestListsAlongLinksMakeNoEndlessGroups(t *testing.T) {
	fake := newShop(t)
	fake.Version = odoo.Version{Name: "16.0", Major: 16}
	fake.Define("x_tag")
	var tags []any
	for i := range 50 {
		tags = append(tags, float64(fake.Add("x_tag", odoo.Values{"name": fmt.Sprint("Tag ", i)})))
	}
	for _, name := range []string{"x_a_ids", "x_b_ids", "x_c_ids"} {
		list := odoofake.Stored(name, odoo.Many2many)
		list.Relation, list.Groupable = "x_tag", false
		fake.Define("res.partner", list)
		fake.Set("res.partner", acme, odoo.Values{name: tags})
	}
	caller := fake.Caller(reading(shopModels))
	q := query{model: "sale.order", groupBy: "partner_id.x_a_ids partner_id.x_b_ids"}
	q.run(t, caller).wantTotals(t, "[3]")
	q.groupBy += " partner_id.x_c_ids"
	wantCode(t, q.run(t, caller).err, "totals.too_many_groups")
}

// The rows keep companies and currencies apart, but the total of a plain number does not.
func TestATotalAcrossCompaniesOrCurrenciesSaysSo(t *testing.T) {
	fake := newShop(t)
	fake.Define("sale.order", odoofake.Stored("x_fee", odoo.Float))
	for id := range int64(3) {
		fake.Set("sale.order", id+1, odoo.Values{"x_fee": 5.0, "company_id": 1})
	}
	caller := fake.Caller(reading(shopModels))
	notes := func(groupBy, aggregates string) string {
		got := query{model: "sale.order", groupBy: groupBy, aggregates: aggregates}.run(t, caller)
		if got.err != nil {
			t.Fatal(got.err)
		}
		return got.notes
	}
	const mixed = "may mix currencies"
	if got := notes("currency_id", "x_fee"); strings.Contains(got, mixed) {
		t.Errorf("one currency has the note %q", got)
	}
	fake.Set("sale.order", 3, odoo.Values{
		"currency_id": fake.Add("res.currency", odoo.Values{"name": "EUR"}),
		"company_id":  fake.Add("res.company", odoo.Values{"name": "Second"}),
	})
	for _, groupBy := range []string{"currency_id", "company_id", "state company_id"} {
		if got := notes(groupBy, "x_fee"); !strings.Contains(got, mixed) {
			t.Errorf("by %s, the note is %q", groupBy, got)
		}
		if got := notes(groupBy, "amount_total __count"); strings.Contains(got, mixed) {
			t.Errorf("by %s, totals for each currency have the note %q", groupBy, got)
		}
	}
}
