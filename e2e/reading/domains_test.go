package reading

import (
	"bytes"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestReadingRemembersWhichFieldsOdooCannotCompute(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	r := persona.NewSalesperson(t, gt.ReadPolicy, tap.Upstream(t))
	var reads atomic.Int64
	countSearches(tap, "res.partner", &reads)
	args := gt.Args{"model": "res.partner", "record_id": r.NewContact(t, "Whole", gt.Args{}), "fields": "__all__"}
	first := r.Call(t, "get_record", args)
	skipped := regexp.MustCompile(`compute them for you: (.*?)\.`).FindStringSubmatch(first)[1]
	gt.Contains(t, skipped, "purchase_line_ids")
	reads.Store(0)
	gt.Same(t, r.Call(t, "get_record", args), first)
	gt.Same(t, reads.Load(), int64(1+len(strings.Fields(skipped)))) // the record, and each field that failed before

	args["fields"] = "__all__,purchase_line_ids"
	r.Fails(t, "get_record", args, "odoo.refused", "purchase.order.line")
}

func TestReadingTakesDomainsAndGroupsAsModelsWriteThem(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	customer, desk := r.NewContact(t, "Customer", gt.Args{"city": "Ghent"}), r.NewProduct(t)
	june := r.NewOrder(t, gt.Args{"partner_id": customer, "date_order": "2026-06-30 20:00:00"}, desk, 5)
	july := r.NewOrder(t, gt.Args{"partner_id": customer, "date_order": "2026-06-30 22:00:00"}, desk, 50)
	both := []int64{june, july}
	expectMatches(t, r, "sale.order", both, []match{
		{[]any{"date_order", "between", []string{"2026-06-01", "2026-06-30"}}, []int64{june}},
		{[]any{"amount_untaxed", "gte", 50}, []int64{july}},
		{[]any{"partner_id.city", "in", "['Lyon', 'Ghent']"}, both},
		{[]any{"partner_id", "in", []string{r.Tag + " Customer", "Azure Interior"}}, both},
		{[]any{"user_id", "=", "uid"}, both},
	})
	r.Fails(t, "search_records", gt.Args{
		"model": "sale.order.line", "domain": `[["qty_delivered","<","product_uom_qty"]]`,
	}, "records.field_comparison", "product_uom_qty")
	for domain, code := range map[string]locale.Code{
		`[["email","!=","False"]]`:        "records.quoted_empty",
		`[["city","ilike","Gh*"]]`:        "records.star_wildcard",
		`[["category_id",">",0]]`:         "records.operator_on_list",
		`[["create_date.year","=",2026]]`: "records.date_not_a_link",
	} {
		r.Fails(t, "search_records", gt.Args{"model": "res.partner", "domain": domain}, code)
	}
	for _, c := range []struct{ aggregate, order, want string }{
		{"total:sum(amount_untaxed)", "total desc", `[["2026-07",50],["2026-06",5]]`},
		{"SUM(amount_untaxed) AS total", "total desc", `[["2026-07",50],["2026-06",5]]`},
		{"amount_untaxed", "sum(amount_untaxed) desc", `[["2026-07",50],["2026-06",5]]`},
		{"count(distinct partner_id)", "", `[["2026-06",1],["2026-07",1]]`},
		{"id", "count desc", `[["2026-06",1],["2026-07",1]]`},
	} {
		args := gt.Args{
			"model": "sale.order", "domain": gt.IDIn(both...), "groupby": "date_order:months",
			"aggregates": c.aggregate,
			"order":      c.order,
		}
		gt.SameJSON(t, r.Table(t, "aggregate_records", args).Rows, "%s", c.want)
	}
	if r.Gateway.Odoo.Major >= 19 {
		r.Fails(t, "search_records", gt.Args{"model": "product.product", "domain": `[["type","=","product"]]`},
			"catalog.storable_product")
		r.Fails(t, "search_records", gt.Args{"model": "res.partner", "fields": "mobile"},
			"suggest.successor", "mobile", "phone")
	}
}

func TestReadingByALinksNameTakesOneSearch(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	r := persona.NewSalesperson(t, gt.ReadPolicy, tap.Upstream(t))
	o := r.Gateway.Odoo
	contact := r.NewContact(t, "Texan", gt.Args{
		"country_id": o.Ref(t, "base.us"), "state_id": o.Ref(t, "base.state_us_44"),
	})
	var searches atomic.Int64
	countSearches(tap, "res.country", &searches)
	expectMatches(t, r, "res.partner", []int64{contact}, []match{
		{[]any{"country_id", "=", "united states"}, []int64{contact}},
	})
	if o.Major >= 17 {
		gt.Same(t, searches.Load(), int64(0))
	}
	expectMatches(t, r, "res.partner", []int64{contact}, []match{
		{[]any{"state_id", "=", "Texas (US)"}, []int64{contact}},
		{[]any{"country_id", "=", "Belgium"}, []int64{}},
	})
	if searches.Load() == 0 {
		t.Error("an empty result did not look the name up")
	}
}

// countSearches counts the searches of one model that pass the tap.
func countSearches(tap *gt.Tap, model string, count *atomic.Int64) {
	tap.Inject(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // a broken body fails the call itself
		if strings.Contains(request.URL.Path, "/"+model+"/search") ||
			bytes.Contains(body, []byte(`"`+model+`","search`)) {
			count.Add(1)
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		tap.Odoo.ServeHTTP(w, request)
	})
}
