package changes

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

// recordCalls returns the calls about business records that Odoo gets during some work. Those about the
// user, and the definitions that are loaded now and then, depend on the clock and are left out.
func recordCalls(tap *gt.Tap, work func()) (calls []string) {
	var mu sync.Mutex
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		call, isCall := strings.CutPrefix(r.URL.Path, "/web/dataset/call_kw/")
		if isCall && !slices.ContainsFunc([]string{
			"res.users/", "ir.model", "fields_get", "view",
		}, func(part string) bool { return strings.Contains(call, part) }) {
			mu.Lock()
			calls = append(calls, call)
			mu.Unlock()
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	defer tap.Inject(nil)
	work()
	return slices.Sorted(slices.Values(calls))
}

// expectCallsDoNotGrow needs a clerk whose changes are applied without asking.
func expectCallsDoNotGrow(t *testing.T, c *persona.Clerk, tap *gt.Tap) {
	product, tag := c.NewService(t, gt.Unique("Item")), c.Admin.Create(t, "res.partner.category",
		gt.Args{"name": gt.Unique("Tag")})
	each := func(count int, item func(i int) any) (items []any) {
		for i := range count {
			items = append(items, item(i))
		}
		return items
	}

	steps := func(count int) (calls [][]string) {
		var change gt.Change
		step := func(tool string, args gt.Args) {
			calls = append(calls, recordCalls(tap, func() { change = c.Expect(t, "applied", tool, args) }))
		}
		undo := func() { calls = append(calls, recordCalls(tap, func() { c.Press(t, change, "Undo", "undone") })) }

		step("create_record", gt.Create("res.partner", each(count, func(int) any {
			return gt.Args{"name": gt.Unique("Many"), "country_id": "FR", "category_id": []int64{tag}}
		})))
		contacts := change.IDs
		step("update_record", updateEach(each(count, func(i int) any {
			return gt.Args{"id": contacts[i], "email": fmt.Sprintf("%d@example.com", i), "category_id": []int64{}}
		})))
		undo()
		step("create_record", gt.Create("sale.order", gt.Args{
			"partner_id": contacts[0], "order_line": each(count, func(int) any {
				return gt.Args{"product_id": product}
			}),
		}))
		order := change.IDs[0]
		lines := c.LinkedIDs(t, "sale.order", order, "order_line")
		step("update_record", gt.Update("sale.order", order, gt.Args{"order_line": slices.Concat(
			each(count, func(i int) any {
				return gt.Args{"id": lines[i], "price_unit": i}
			}), each(count, func(int) any { return gt.Args{"product_id": product} }),
		)}))
		undo()
		step("update_record", gt.Update("sale.order", order, gt.Args{
			"order_line": each(count, func(i int) any { return []any{2, lines[i]} }),
		}))
		step("delete_record", gt.Args{"model": "res.partner", "record_ids": contacts[1:]})
		return calls
	}
	few, many := steps(2), steps(20)
	for i := range few {
		// Up to Odoo 18, each record takes a write of its own.
		reads := func(calls []string) []string {
			return slices.DeleteFunc(calls, func(call string) bool { return call == "res.partner/write" })
		}
		if few, many := reads(few[i]), reads(many[i]); len(many) >= len(few)+18 { // one for each further record
			t.Errorf("step %d takes %v for 2 records, and %v for 20", i+1, few, many)
		}
	}
}
