package actions

import (
	"fmt"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

const inventoryUser = "stock.group_stock_user"

func validate(ids any, values gt.Args) gt.Args {
	return action("stock.picking", "validate_transfer", ids, values)
}

func moving(items ...gt.Args) gt.Args { return gt.Args{"quantities": items} }

func TestValidateTransfer(t *testing.T) {
	t.Parallel()
	w := newWarehouse(t, `stock.picking: {allow: [read], methods: [validate_transfer]}, stock.move: {allow: [read]},
		stock.quant: {allow: [read]}, product.product: {allow: [read]}`, inventoryUser)

	t.Run("a part, and then its backorder", func(t *testing.T) {
		t.Parallel()
		chairs, desks := w.stocked(t, 20), w.stocked(t, 1)
		customer := w.contact(t)
		delivery := w.ready(t, "out", gt.Args{"partner_id": customer}, item(chairs, 10), item(desks, 3))
		first := w.do(t, validate(delivery, moving(item(chairs, 4))), "Stays open", "backorder")
		w.ExpectField(t, "stock.picking", delivery, "state", "done")
		gt.Same(t, w.LinkedIDs(t, "stock.picking", delivery, "backorder_ids"), first.IDs)
		gt.Same(t, w.demand(t, first.IDs[0]), []string{fmt.Sprint(desks, ":3"), fmt.Sprint(chairs, ":6")})
		w.expectStock(t, chairs, `{"":16}`)
		w.expectStock(t, desks, `{"":1}`)

		w.do(t, validate(first.IDs, gt.Args{"backorder": false}), "Cancelled")
		gt.Same(t, len(w.LinkedIDs(t, "stock.picking", first.IDs[0], "backorder_ids")), 0)
		w.expectStock(t, chairs, `{"":10}`)
		w.expectStock(t, desks, `{}`)
		w.refuses(t, validate(delivery, nil), "warehouse.not_open")
	})

	t.Run("lots that are received, and then delivered", func(t *testing.T) {
		t.Parallel()
		paint, drills := w.product(t, "lot"), w.product(t, "serial")
		receipt := w.ready(t, "in", nil, item(paint, 10), item(drills, 2))
		w.refuses(t, validate(receipt, nil), "warehouse.needs_lots")
		w.refuses(t, validate(receipt, moving(item(drills, 2, "S1"))), "warehouse.serial_is_one", "S1")
		w.do(t, validate(receipt, moving(item(paint, 4, "A"), item(paint, 6, 1234), item(drills, 1, "S1"),
			item(drills, 1, "S2"))),
			"A (new): 4, 1234 (new): 6", "S1 (new), S2 (new)")
		w.expectStock(t, paint, `{"1234":6,"A":4}`)
		w.refuses(t, validate(w.draft(t, "in", nil, item(drills, 1)), moving(item(drills, 1, "S1"))),
			"warehouse.serial_in_stock")

		// Odoo reserves lot A and the first drill. The paint is on two moves.
		delivery := w.ready(t, "out", nil, item(paint, 3), item(drills, 1), item(paint, 2))
		w.refuses(t, validate(delivery, moving(item(paint, 1, "B"))), "warehouse.no_such_lot", "B")
		w.do(t, validate(delivery, moving(item(paint, 4, "1234"), item(paint, 1, "a"), item(drills, 1, "S2"))), "S2")
		w.expectStock(t, paint, `{"1234":2,"A":3}`)
		w.expectStock(t, drills, `{"S1":1}`)
		gt.Same(t, len(w.LinkedIDs(t, "stock.picking", delivery, "backorder_ids")), 0)

		shelf := w.shelf(t)
		w.do(t, validate(w.draft(t, "internal", gt.Args{"location_dest_id": shelf}, item(paint, 4)), nil),
			"A: 3, 1234: 1")
		gt.SameJSON(t, w.onHand(t, paint, shelf), `{"1234":1,"A":3}`)
	})

	t.Run("several share the stock", func(t *testing.T) {
		t.Parallel()
		bolts := w.stocked(t, 30)
		dozens := gt.With(item(bolts, 2), "unit", w.Gateway.Odoo.Ref(t, "uom.product_uom_dozen"))
		both := []int64{w.draft(t, "out", nil, dozens), w.draft(t, "out", nil, item(bolts, 10))}
		w.refuses(t, validate(both, moving(item(bolts, 1))), "warehouse.quantities_of_several")
		change := w.do(t, validate(both, nil), "2 Dozens", "6 Units")
		gt.Same(t, w.demand(t, change.IDs[0]), []string{fmt.Sprint(bolts, ":4")})
		w.expectStock(t, bolts, `{}`)
		w.refuses(t, validate(change.IDs, nil), "warehouse.nothing_available")
	})

	t.Run("too much is pointed out, and what moves binds", func(t *testing.T) {
		t.Parallel()
		lamps := w.stocked(t, 3)
		delivery := w.ready(t, "out", nil, item(lamps, 5))
		w.refuses(t, validate(delivery, moving(item(w.product(t, ""), 1))), "warehouse.not_on_transfer")
		w.refuses(t, validate(delivery, moving(item(lamps, 0))), "warehouse.nothing_moves")
		w.refuses(t, validate(delivery, moving(item(lamps, 1, "A"))), "warehouse.has_no_lots")
		available := w.Propose(t, "call_model_method", validate(delivery, nil))
		w.put(t, lamps, w.stock, 4, "")
		w.Press(t, available, "Approve", "stale")
		w.do(t, validate(delivery, moving(item(lamps, 6))), "1 Units more than was ordered",
			"2 Units more than is in stock")
		w.expectStock(t, lamps, `{"":-2}`)
	})

	t.Run("the question about text messages is left open", func(t *testing.T) {
		t.Parallel()
		const answered = "has_received_warning_stock_sms"
		if w.Admin.Read(t, "res.company", 1, answered)[answered] == true {
			t.Skip("Odoo would try to send a text message")
		}
		customer := w.create(t, "res.partner", gt.Args{"name": gt.Unique("Customer"), "phone": "+1 555 0100"})
		delivery := w.ready(t, "out", gt.Args{"partner_id": customer}, item(w.stocked(t, 1), 1))
		w.do(t, validate(delivery, nil), "Text message to", "Nobody")
		w.ExpectField(t, "stock.picking", delivery, "state", "done")
		w.ExpectField(t, "res.company", 1, answered, false)
	})

	t.Run("a failure halfway says what is left", func(t *testing.T) {
		t.Parallel()
		// Odoo refuses to move a package to two places, but only once Validate is pressed.
		crates, packages := w.stocked(t, 4), "stock.package"
		if w.major < 19 {
			packages = "stock.quant.package"
		}
		delivery := w.ready(t, "out", nil, item(crates, 4))
		pallet := w.create(t, packages, gt.Args{"name": gt.Unique("Pallet")})
		w.create(t, "stock.quant", gt.Args{
			"product_id": w.product(t, ""), "location_id": w.stock, "package_id": pallet, w.countedField(): 1,
		})
		line := w.LinkedIDs(t, "stock.picking", delivery, "move_line_ids")[0]
		w.Admin.Write(t, "stock.move.line", line, gt.Args{"result_package_id": pallet})
		change := w.Propose(t, "call_model_method", validate(delivery, moving(item(crates, 3))))
		w.Page(t, change).Submit(t, "Approve", nil)
		gt.Decode[gt.Change](t, w.Call(t, "get_proposal", gt.Args{"proposal_id": change.ID})).ExpectError(t,
			"warehouse.left_entered")
		w.expectStock(t, crates, `{"":4}`)
	})
}

func TestDeliverAndInvoiceInOnePlan(t *testing.T) {
	t.Parallel()
	w := newWarehouse(t, `sale.order: {allow: [read, create], methods: [action_confirm, validate_transfer]},
		sale.order.line: {allow: [read, create]}, sale.advance.payment.inv: {methods: [create_invoices]},
		stock.picking: {allow: [read], methods: [validate_transfer]}, account.move: {allow: [read]},
		purchase.order: {allow: [read], methods: [button_confirm, validate_transfer]},
		product.product: {allow: [read]}, res.partner: {allow: [read]}`,
		inventoryUser, "sales_team.group_sale_manager", "purchase.group_purchase_user")
	contact, chairs := w.contact(t), w.stocked(t, 3)
	order := gt.Args{"partner_id": contact, "order_line": []any{[]any{
		0, 0,
		gt.Args{"product_id": chairs, "product_uom_qty": 5},
	}}}
	invoice := func(order any) gt.Args {
		return step("invoice", "call_model_method", gt.With(action("sale.order", "create_invoices", order, nil),
			"wizard", "sale.advance.payment.inv"))
	}
	odootest.LockInvoices(t)

	done := w.Apply(t, "propose_plan", plan(
		step("order", "create_record", gt.Create("sale.order", order)),
		step("confirm", "call_model_method", action("sale.order", "action_confirm", "$order", nil)),
		step("deliver", "call_model_method", action("sale.order", "validate_transfer", "$order", nil)),
		invoice("$order"),
	), "210.00")
	w.ExpectField(t, "account.move", done.Steps[3].IDs[0], "amount_total", 210.0)

	purchase := w.create(t, "purchase.order", gt.Args{
		"partner_id": contact, "order_line": []any{[]any{
			0, 0,
			gt.Args{"product_id": chairs, "product_qty": 9, "price_unit": 1},
		}},
	})
	w.refuses(t, action("purchase.order", "validate_transfer", purchase, nil), "warehouse.not_confirmed")
	done = w.Apply(t, "propose_plan", plan(
		step("confirm", "call_model_method", action("purchase.order", "button_confirm", purchase, nil)),
		step("receive", "call_model_method", action("purchase.order", "validate_transfer", purchase, nil)),
		step("deliver", "call_model_method", validate(done.Steps[2].IDs, moving(item(chairs, 1)))),
		invoice(done.Steps[0].IDs),
	), "70.00")
	w.ExpectField(t, "account.move", done.Steps[3].IDs[0], "amount_total", 70.0)
	w.expectStock(t, chairs, `{"":8}`)
}
