package changes

import (
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// Odoo gets two calls at a time by default, so two more calls are one more round trip.
func TestPreviewTakesFewCalls(t *testing.T) {
	t.Parallel()
	if odootest.Open(t).Major < 19 {
		t.Skip("earlier versions take a call for each line")
	}
	tap := gt.NewTap(t)
	c := persona.NewManager(t, tap.Upstream(t))
	var products []int64
	services := make([]gt.Args, 20)
	for i := range services {
		services[i] = gt.Args{"name": gt.Unique("Item"), "type": "service", "invoice_policy": "order"}
	}
	c.Admin.Call(t, &products, "product.product", "create", []any{services}, nil)
	lines := func(quantity string) (all []gt.Args) {
		for _, product := range products {
			all = append(all, gt.Args{"product_id": product, quantity: 2})
		}
		return all
	}
	// propose allows the calls that the checks take, and those that the preview adds.
	propose := func(checks, added int, tool string, args gt.Args) (change gt.Change) {
		t.Helper()
		if calls := recordCalls(tap, func() { change = c.Propose(t, tool, args) }); len(calls) > checks+added {
			t.Errorf("%.100s takes more than %d calls: %v", gt.JSON(t, args), checks+added, calls)
		}
		return change
	}
	approve := func(change gt.Change) int64 { return c.Press(t, change, "Approve", "applied").IDs[0] }

	contact := approve(propose(2, 3, "create_record",
		gt.Create("res.partner", gt.Args{"name": gt.Unique("Few"), "email": "few@example.com"})))
	propose(3, 1, "update_record", gt.Update("res.partner", contact, gt.Args{"phone": "1"}))
	propose(6, 3, "create_record", gt.Create("purchase.order",
		gt.Args{"partner_id": contact, "order_line": lines("product_qty")}))
	propose(5, 4, "create_record", gt.Create("account.move", gt.Args{
		"move_type": "in_invoice", "partner_id": contact, "invoice_date": "2026-03-01",
		"invoice_line_ids": lines("quantity"),
	}))
	order := approve(propose(6, 3, "create_record",
		gt.Create("sale.order", gt.Args{"partner_id": contact, "order_line": lines("product_uom_qty")})))
	var edits []gt.Args
	for _, line := range c.LinkedIDs(t, "sale.order", order, "order_line") {
		edits = append(edits, gt.Args{"id": line, "product_uom_qty": 5})
	}
	propose(4, 2, "update_record", gt.Update("sale.order", order, gt.Args{"order_line": edits}))
	approve(propose(3, 1, "call_model_method", gt.Action("sale.order", order, "action_confirm")))
	odootest.LockInvoices(t)
	approve(propose(5, 2, "call_model_method", gt.Action("sale.order", order, "create_invoices")))
	invoice := c.LinkedIDs(t, "sale.order", order, "invoice_ids")[0]
	c.RunInOdoo(t, "account.move", invoice, "action_post")
	propose(7, 1, "call_model_method", gt.Action("account.move", invoice, "action_create_payments"))
}
