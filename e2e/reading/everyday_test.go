package reading

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestReadingRanksAndTotalsWhatOdooCannot(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	product := r.NewProduct(t)
	var orders []int64
	for _, order := range []struct {
		city  any
		price float64
	}{{"ghent", 9}, {false, 100}, {"Lyon", 20}, {"Austin", 20}} {
		orders = append(orders,
			r.NewOrder(t, gt.Args{"partner_id": r.NewContact(t, "buyer", gt.Args{"city": order.city})}, product,
				order.price))
	}
	args := func(order string) gt.Args {
		return gt.Args{"model": "sale.order", "domain": gt.IDIn(orders...), "fields": "id", "order": order}
	}
	for order, want := range map[string][]int64{
		"partner_id.city":                               {orders[3], orders[0], orders[2], orders[1]},
		"partner_id.city desc nulls last":               {orders[2], orders[0], orders[3], orders[1]},
		"amount_undiscounted desc; id":                  {orders[1], orders[2], orders[3], orders[0]},
		"amount_undiscounted, date_order desc, id desc": {orders[0], orders[3], orders[2], orders[1]},
	} {
		gt.Same(t, map[string]any{order: r.Table(t, "search_records", args(order)).IDs()}, map[string]any{order: want})
	}

	paged := args("partner_id.city")
	paged["offset"], paged["limit"], paged["count"] = 1, 2, true
	page := r.Table(t, "search_records", paged)
	gt.Same(t, []any{page.IDs(), page.NextOffset, page.Total}, []any{[]int64{orders[0], orders[2]}, 3, 4})
	paged["offset"] = 9
	gt.Same(t, r.Call(t, "search_records", paged), `{"columns":["id"],"rows":[],"has_more":false,"total":4}`)

	file := r.App.Link(t, "export_records", gt.With(args("partner_id.city"), "format", "csv")).Open(t,
		r.App).Expect(t, http.StatusOK)
	gt.Contains(t, file.Body, fmt.Sprintf("id\n%d\n%d\n%d\n%d\n", orders[3], orders[0], orders[2], orders[1]))

	named := gt.Args{"model": "res.partner", "query": r.Tag, "format": "csv"}
	gt.Same(t, r.App.Link(t, "export_records", named).Records, 4)

	r.Admin.Write(t, "sale.order", orders[0], gt.Args{"origin": "a"})
	r.Admin.Write(t, "sale.order", orders[1], gt.Args{"origin": "b"})
	totals := gt.Args{
		"model": "sale.order", "domain": gt.IDIn(orders...), "groupby": "origin",
		"order":      "amount_undiscounted:sum desc",
		"aggregates": "amount_undiscounted:sum,__count,amount_undiscounted:avg,amount_untaxed:sum",
	}
	gt.Same(t, r.Table(t, "aggregate_records", totals).Rows, [][]any{
		{"b", 100, 1, 100, 100}, {nil, 40, 2, 20, 40}, {"a", 9, 1, 9, 9},
	})
	totals["offset"], totals["limit"] = 1, 1
	second := r.Table(t, "aggregate_records", totals)
	gt.Same(t, []any{second.Rows, second.HasMore}, []any{[][]any{{nil, 40, 2, 20, 40}}, true})
	extremes := gt.Args{
		"model": "sale.order", "domain": gt.IDIn(orders...),
		"aggregates": "amount_undiscounted:min,amount_undiscounted:max",
	}
	gt.Same(t, r.Table(t, "aggregate_records", extremes).Rows, [][]any{{9, 100}})
	gt.Same(t, r.Table(t, "aggregate_records", gt.With(extremes, "domain", gt.IDIn(0))).Rows, [][]any{{nil, nil}})
	r.Fails(t, "aggregate_records", gt.Args{"model": "res.partner", "aggregates": "sale_order_count:sum"},
		"records.computed_total_too_large", "sale_order_count", "5000")

	r.Gateway.Apply(t,
		strings.Replace(gt.ReadPolicy, "res.partner: {allow: [read]}", "res.partner: {allow: [read], hide: [city]}", 1))
	r.Fails(t, "search_records", args("partner_id.city"), "records.hidden_field", "order:", "city")
	r.Fails(t, "search_records", args("partner_id.contact_address"),
		"records.hidden_field", "order:", "contact_address")
}

func TestReadingShowsLinesAndCompaniesByDefault(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	customer := r.NewContact(t, "buyer", gt.Args{"active": false})
	order := r.NewOrder(t, gt.Args{"partner_id": r.NewContact(t, "buyer", gt.Args{})}, r.NewProduct(t), 11, 22)
	get := gt.Args{"model": "sale.order", "record_id": order}
	gt.Contains(t, r.Call(t, "get_record", get), `"order_line.price_unit":[11,22]`)
	gt.Lacks(t, r.Call(t, "get_record", get), "company_id")
	r.Fails(t, "get_record", gt.Args{"model": "sale.order", "record_id": "S00007"},
		"tools.not_id", "S00007")
	gt.Same(t, r.Table(t, "aggregate_records", gt.Args{
		"model": "res.partner", "domain": gt.IDIn(customer), "include_archived": true,
	}).Rows, [][]any{{1}})

	// The administrator is in several companies.
	admin := r.Gateway.Connect(t, r.Admin)
	gt.Contains(t, admin.Call(t, "get_record", get), `"company_id":[1,`)
	sum := gt.Args{
		"model": "sale.order", "domain": []any{
			[]any{"user_id", "=", r.User.ID}, []any{"state", "=", "draft"},
		}, "aggregates": "amount_total:sum",
	}
	gt.Same(t, admin.Table(t, "aggregate_records", sum).Note, "Records of all your companies count, and a value kept "+
		"per company (a cost, a debt) is that of your own; company picks one.")
	gt.Same(t, admin.Table(t, "aggregate_records", gt.With(sum, "company", 1)).Note, "")

	const lineRule = "sale.order.line: {allow: [read]}"
	r.Gateway.Apply(t,
		strings.Replace(gt.ReadPolicy, lineRule, "sale.order.line: {allow: [read], hide: [price_unit]}", 1))
	gt.Contains(t, r.Call(t, "get_record", get), `"order_line.name"`)
	gt.Lacks(t, r.Call(t, "get_record", get), "price_unit", "price_subtotal")
	r.Gateway.Apply(t, strings.Replace(gt.ReadPolicy, lineRule, "", 1))
	gt.Lacks(t, r.Call(t, "get_record", get), `"order_line.`)
}

func TestReadingFindsNamesAsPeopleSayThem(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	contacts := []int64{
		r.NewContact(t, "Office Chair", gt.Args{}), r.NewContact(t, "Chair for an Office", gt.Args{}), r.NewContact(t,
			"Box 17",
			gt.Args{}),
	}
	find := func(query string, offset int) gt.Table {
		return r.Table(t, "search_records", gt.Args{
			"model": "res.partner", "domain": gt.IDIn(contacts...), "query": query, "order": "id", "offset": offset,
		})
	}
	gt.Same(t, []any{find("office chair", 0).IDs(), find("office chair", 0).Note, len(find("office chair", 1).Rows)},
		[]any{contacts[:1], "", 0})
	gt.Same(t, []any{find("office chairs", 0).IDs(), find("office chairs", 1).IDs(), find("Boxes", 0).IDs()},
		[]any{contacts[:2], contacts[1:2], contacts[2:]})
	gt.Contains(t, find("office chairs", 0).Note, `No name holds "office chairs"`)
	for _, other := range []string{"Box 7", "office tables", "% _"} {
		gt.Same(t, len(find(other, 0).Rows), 0)
	}

	order := r.NewOrder(t, gt.Args{"partner_id": contacts[0], "client_order_ref": "PO" + r.Tag}, 0)
	byReference := gt.Args{"model": "sale.order", "query": "PO" + r.Tag}
	gt.Same(t, r.Table(t, "search_records", byReference).IDs(), []int64{order})
	r.Gateway.Apply(t, strings.Replace(gt.ReadPolicy, "sale.order: {allow: [read]}",
		"sale.order: {allow: [read], hide: [client_order_ref]}", 1))
	gt.Same(t, len(r.Table(t, "search_records", byReference).Rows), 0)
}
