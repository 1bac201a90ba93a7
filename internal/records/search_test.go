package records_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odoofake"
)

func TestPagesCoverEachRecordOnce(t *testing.T) {
	caller := newOffice(t).Caller(reading(shopModels, "ir.attachment"))
	for name, c := range map[string]struct {
		query query
		want  []int64
	}{
		"ties go by id":        {query{model: "res.partner", order: "city"}, []int64{bolt, acme, cora, ann}},
		"with archived":        {query{model: "res.partner", order: "-id", archived: true}, []int64{5, 4, 3, 2, 1}},
		"empty numbers last":   {query{model: "res.partner", order: "color desc"}, []int64{bolt, ann, acme, cora}},
		"default order":        {query{model: "sale.order"}, []int64{3, 2, 1}},
		"by a computed number": {query{model: "sale.order", order: "invoice_count desc"}, []int64{2, 1, 3}},
		"by a linked field":    {query{model: "sale.order", order: "partner_id.city"}, []int64{2, 3, 1}},
		"within a scope":       {query{model: "ir.attachment", order: "name desc"}, []int64{2, 1, 3}},
	} {
		t.Run(name, func(t *testing.T) {
			q := c.query
			q.fields, q.limit, q.count = "id", 2, true
			for ; q.offset <= len(c.want); q.offset += q.limit {
				end := min(q.offset+q.limit, len(c.want))
				page := q.run(t, caller)
				page.wantIDs(t, c.want[q.offset:end]...)
				if page.HasMore != (end < len(c.want)) || page.Total == nil || *page.Total != len(c.want) {
					t.Errorf("from %d: got %+v", q.offset, page.Page)
				}
			}
		})
	}
}

// The fake breaks ties by id anyway, so only the request shows that the gateway asks for it.
func TestOrdersEndWithTheID(t *testing.T) {
	for asked, want := range map[string]string{
		"city":           "city asc, id asc",
		"-city, city":    "city desc, id asc",
		"id desc, city":  "id desc, city asc",
		"color desc":     "color desc nulls last, id asc",
		"display_name":   "name asc, id asc",
		"City:DESC; zip": "city desc, zip asc, id asc",
	} {
		fake := newShop(t)
		got := query{model: "res.partner", fields: "id", order: asked}.run(t, fake.Caller(reading(shopModels)))
		if requests := fake.Requests(); got.err != nil || len(requests) != 1 || requests[0].Order != want {
			t.Errorf("%q: got %v (%v), want the order %q", asked, requests, got.err, want)
		}
	}
}

func TestSettingsLimitAPage(t *testing.T) {
	fake := newShop(t)
	fake.Set("res.partner", bolt, odoo.Values{"parent_id": acme})
	caller := fake.Caller(reading(shopModels))
	caller.Config.DefaultLimit, caller.Config.MaxLimit, caller.Config.RelatedItems = 1, 3, 1
	for limit, want := range map[int]int{0: 1, 2: 2, 3: 3, 4: 3} {
		got := query{model: "res.partner", limit: limit}.run(t, caller)
		if len(got.Rows) != want || localetest.Says(got.notes, "notes.limit_lowered") != (limit > want) {
			t.Errorf("a limit of %d gives %d rows (%v), and the notes %q", limit, len(got.Rows), got.err, got.notes)
		}
	}
	got := query{model: "res.partner", domain: `["id", "=", 2]`, fields: "child_ids child_ids.name"}.run(t, caller)
	got.wantRows(t, "[[2 [3] [Bolt]]]")
	localetest.Want(t, got.notes, "notes.list_cut", "child_ids")
}

// Each query works at its limit, and is refused just above it.
func TestLimitsOfOneCall(t *testing.T) {
	const model = "res.partner"
	among := func(field, value string, n int) string {
		return fmt.Sprintf(`[[%q, "in", [%s]]]`, field, strings.Repeat(strconv.Quote(value)+",", n))
	}
	for want, c := range map[locale.Code]struct {
		limit int
		query func(n int) query
	}{
		"records.too_many_fields": {200, func(n int) query {
			return query{model: model, fields: strings.Repeat("name ", n)}
		}},
		"records.path_too_long": {5, func(n int) query {
			return query{model: model, fields: strings.Repeat("parent_id.", n-1) + "name"}
		}},
		"records.too_many_lists": {2, func(n int) query {
			return query{model: model, fields: strings.Repeat("child_ids.", n) + "name"}
		}},
		"records.too_many_groupings": {20, func(n int) query {
			return query{model: model, aggregates: strings.Repeat("__count ", n)}
		}},
		"records.too_many_order_fields": {20, func(n int) query {
			return query{model: model, order: strings.Repeat("parent_id.name,", n)}
		}},
		"records.too_many_lookups": {50, func(n int) query {
			return query{model: model, domain: among("country_id", "France", n)}
		}},
		"records.too_many_values": {500, func(n int) query {
			return query{model: model, domain: among("create_date", "2026", n)}
		}},
		"records.name_too_long": {1000, func(n int) query {
			return query{model: "res.country", name: strings.Repeat("x", n)}
		}},
	} {
		t.Run(string(want), func(t *testing.T) {
			caller := newShop(t).Caller(reading(shopModels))
			if err := c.query(c.limit).run(t, caller).err; err != nil {
				t.Errorf("at the limit: %v", err)
			}
			wantCode(t, c.query(c.limit+1).run(t, caller).err, want)
		})
	}
}

func TestComputedValuesAreReadForALimitedNumberOfRecords(t *testing.T) {
	fake := odoofake.New(t)
	fake.Define("x.item", &odoo.Field{Name: "score", Type: odoo.Float})
	for range 5001 {
		fake.Add("x.item", odoo.Values{"score": 1})
	}
	caller := fake.Caller(reading("x.item"))
	sorted, summed := query{model: "x.item", order: "score", limit: 1}, query{model: "x.item", aggregates: "score"}
	wantCode(t, sorted.run(t, caller).err, "records.ranking_too_large")
	wantCode(t, summed.run(t, caller).err, "records.computed_total_too_large")
	sorted.domain, summed.domain = `["id", "<=", 3]`, `["id", "<=", 3]`
	sorted.run(t, caller).wantIDs(t, 1)
	summed.run(t, caller).wantRows(t, "[[3]]")
}

func TestOnlyUnnamedFieldsAreSkippedWhenOdooFails(t *testing.T) {
	fake := newShop(t)
	fake.Fail = func(request odoofake.Request) error {
		if slices.Contains(request.Fields, "invoice_count") {
			return fault.New(fault.OdooDenied, "odoo.refused", "")
		}
		return nil
	}
	caller := fake.Caller(reading(shopModels))
	all := query{model: "sale.order", fields: "__all__"}.run(t, caller)
	if slices.Contains(all.Columns, "invoice_count") || !slices.Contains(all.Columns, "invoice_ids") {
		t.Errorf("got the columns %v (%v)", all.Columns, all.err)
	}
	localetest.Want(t, all.notes, "notes.fields_skipped", "invoice_count")
	wantCode(t, query{model: "sale.order", fields: "__all__ invoice_count"}.run(t, caller).err, "odoo.refused")
}
