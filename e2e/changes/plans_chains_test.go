package changes

import (
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// buttonStep presses a button on a record, or on those of an earlier step.
func buttonStep(id, model string, record any, method string) gt.Args {
	return gt.StepOf(id, "call_model_method", gt.Args{"model": model, "record_ids": record, "method": method})
}

// validationStep validates the transfer of an order, in full.
func validationStep(t *testing.T, c *persona.Clerk, model string, order int64) gt.Args {
	t.Helper()
	validate := gt.Action("stock.picking", c.LinkedIDs(t, model, order, "picking_ids")[0], "button_validate")
	if c.Gateway.Odoo.Major < 17 {
		validate["wizard"], validate["wizard_method"] = "stock.immediate.transfer", "process"
	}
	return gt.StepOf("", "call_model_method", validate)
}

func TestPlanOfOrdinarySalesTakesOneApproval(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	if c.Gateway.Odoo.Major >= 19 {
		c.Gateway.Odoo.AddToGroup(t, c.User, "product.group_product_manager")
	}

	// Odoo 14 prices only a product that is saved. The page says so, and the confirmation waits for the amounts.
	runsWithNewPrice := func(t *testing.T, steps []gt.Args, total string) []gt.Step {
		if c.Gateway.Odoo.Major > 14 {
			return runs(t, c, steps, total)
		}
		plan := c.Propose(t, "propose_plan", gt.Plan(steps...))
		localetest.Want(t, strings.Join(plan.Warnings, " "), "warning.amounts_unknown")
		c.ApprovePlan(t, plan, "pending", "applied applied pending")
		gt.Contains(t, c.Page(t, plan).Text(), total)
		return c.ApprovePlan(t, plan, "applied", allApplied(3)).Steps
	}

	t.Run("a new product in a quotation", func(t *testing.T) {
		done := runsWithNewPrice(t, []gt.Args{
			createStep("desk", "product.product", gt.Args{
				"name": gt.Unique("Desk"), "type": "service", "list_price": 250,
				"taxes_id": []int64{c.NewTax(t, "sale", 10)},
			}),
			createStep("quote", "sale.order", gt.Args{
				"partner_id": c.NewContact(t), "order_line": []gt.Args{{"product_id": "$desk", "product_uom_qty": 2}},
			}),
			buttonStep("", "sale.order", "$quote", "action_confirm"),
		}, "550.00 USD")
		c.ExpectField(t, "sale.order", done[1].IDs[0], "amount_total", 550.0)
	})

	t.Run("a new price, then a quotation", func(t *testing.T) {
		product := c.NewService(t, gt.Unique("Desk"))
		done := runsWithNewPrice(t, []gt.Args{
			updateStep("product.product", product, gt.Args{"list_price": 70}),
			gt.StepOf("quote", "create_record", quotation(c.NewContact(t), product, 2)),
			buttonStep("", "sale.order", "$quote", "action_confirm"),
		}, "140.00 USD")
		c.ExpectField(t, "sale.order", done[1].IDs[0], "amount_total", 140.0)
	})

	t.Run("edit, then confirm", func(t *testing.T) {
		order, lines := c.NewOrder(t)
		plan := shows(t, c, "propose_plan", gt.Plan(
			updateStep("sale.order", order, gt.Args{"order_line": []gt.Args{{"id": lines[0], "price_unit": 150}}}),
			updateStep("sale.order.line", lines[1], gt.Args{"price_unit": 10}),
			createStep("", "sale.order.line", gt.Args{
				"order_id": order, "product_id": c.NewService(t, gt.Unique("Desk")),
			}),
			buttonStep("", "sale.order", order, "action_confirm"),
		), "270.00 USD")
		c.ApprovePlan(t, plan, "applied", allApplied(4))
		c.UndoFails(t, plan, "changes.later_work") // what was confirmed rests on the edits
		gt.Same(t, c.Values(t, "sale.order", order, "state", "amount_total"),
			gt.Args{"id": order, "state": "sale", "amount_total": 270})
	})

	t.Run("a quotation line by line, then a message", func(t *testing.T) {
		product := c.NewService(t, gt.Unique("Desk"))
		customer := c.Admin.Create(t, "res.partner", gt.Args{"name": gt.Unique("Customer"), "email": "a@example.com"})
		done := runs(t, c, []gt.Args{
			createStep("quote", "sale.order", gt.Args{"partner_id": customer}),
			createStep("line", "sale.order.line", gt.Args{
				"order_id": "$quote", "product_id": product, "product_uom_qty": 3,
			}),
			updateStep("sale.order.line", "$line", gt.Args{"price_unit": 90}),
			buttonStep("", "sale.order", "$quote", "action_confirm"),
			gt.StepOf("", "post_message", gt.Args{
				"model": "sale.order", "record_id": "$quote", "body": "Thanks", "subtype": "comment",
				"partner_ids": customer,
			}),
		}, "270.00 USD")
		c.ExpectField(t, "sale.order", done[0].IDs[0], "amount_total", 270.0)
	})

	t.Run("a new email, then an order and a message", func(t *testing.T) {
		customer := c.NewContact(t)
		runs(t, c, []gt.Args{
			updateStep("res.partner", customer, gt.Args{"name": gt.Unique("Renamed"), "email": "new@example.com"}),
			gt.StepOf("quote", "create_record", quotation(customer, c.NewService(t, gt.Unique("Desk")), 1)),
			gt.StepOf("", "post_message", gt.Args{
				"model": "sale.order", "record_id": "$quote", "body": "Hi", "subtype": "comment",
				"partner_ids": customer,
			}),
		}, "<new@example.com>")
	})

	t.Run("a new name, then a confirmation", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		customer := c.Values(t, "sale.order", order, "partner_id")["partner_id"].([]any)[0]
		runs(t, c, []gt.Args{
			updateStep("res.partner", customer, gt.Args{"name": gt.Unique("Renamed")}),
			buttonStep("", "sale.order", order, "action_confirm"),
		}, "Confirm quotation", "Customer Renamed")
	})

	t.Run("a firm, its contact, a lead and an order", func(t *testing.T) {
		runs(t, c, []gt.Args{
			createStep("firm", "res.partner", gt.Args{"name": gt.Unique("Firm"), "is_company": true}),
			createStep("ann", "res.partner", gt.Args{"name": "Ann", "parent_id": "$firm"}),
			createStep("lead", "crm.lead", gt.Args{"name": "Desks", "type": "opportunity", "partner_id": "$ann"}),
			createStep("quote", "sale.order", gt.Args{
				"partner_id": "$ann", "opportunity_id": "$lead",
				"order_line": []gt.Args{{"product_id": c.NewService(t, gt.Unique("Desk"))}},
			}),
			buttonStep("", "sale.order", "$quote", "action_confirm"),
		}, "100.00 USD")
	})

	t.Run("two orders are confirmed", func(t *testing.T) {
		first, _ := c.NewOrder(t)
		second, _ := c.NewOrder(t)
		runs(t, c, []gt.Args{
			buttonStep("", "sale.order", first, "action_confirm"),
			buttonStep("", "sale.order", second, "action_confirm"),
		})
		c.ExpectField(t, "sale.order", second, "state", "sale")
	})
}

func TestPlanOfOrdinaryBookkeepingTakesOneApproval(t *testing.T) {
	t.Parallel()
	odootest.LockInvoices(t)
	c := persona.NewManager(t)
	product := c.NewTaxedService(t, gt.Unique("Desk"), 100)
	expectPosted := func(t *testing.T, id int64, total, due float64) {
		t.Helper()
		gt.Same(t, c.Values(t, "account.move", id, "state", "amount_total", "amount_residual"),
			gt.Args{"id": id, "state": "posted", "amount_total": total, "amount_residual": due})
	}

	t.Run("reset to draft, edit, post, pay", func(t *testing.T) {
		invoice := c.NewInvoice(t, c.NewContact(t))
		line := c.LinkedIDs(t, "account.move", invoice, "invoice_line_ids")[0]
		runs(t, c, []gt.Args{
			buttonStep("", "account.move", invoice, "button_draft"),
			updateStep("account.move", invoice, gt.Args{
				"invoice_line_ids": []gt.Args{{"id": line, "price_unit": 120}},
			}),
			buttonStep("", "account.move", invoice, "action_post"),
			buttonStep("", "account.move", invoice, "action_create_payments"),
		}, "Money in 120.00 USD")
		expectPosted(t, invoice, 120, 0)
	})

	t.Run("deliver, then invoice", func(t *testing.T) {
		goods := c.Admin.Create(t, "product.product", gt.Args{
			"name": gt.Unique("Goods"), "type": "consu", "invoice_policy": "delivery", "list_price": 30,
			"taxes_id": []any{},
		})
		order := newQuotation(t, c, goods, 2)
		c.RunInOdoo(t, "sale.order", order, "action_confirm")
		done := runs(t, c, []gt.Args{
			validationStep(t, c, "sale.order", order),
			buttonStep("invoice", "sale.order", order, "create_invoices"),
			buttonStep("", "account.move", "$invoice", "action_post"),
		}, "60.00 USD")
		expectPosted(t, done[1].IDs[0], 60, 60)
	})

	t.Run("receive, then bill", func(t *testing.T) {
		goods := c.Admin.Create(t, "product.product", gt.Args{
			"name": gt.Unique("Goods"), "type": "consu", "purchase_method": "receive", "supplier_taxes_id": []any{},
		})
		order := c.Apply(t, "create_record", gt.Create("purchase.order", gt.Args{
			"partner_id": c.NewContact(t),
			"order_line": []gt.Args{{"product_id": goods, "product_qty": 3, "price_unit": 7}},
		})).IDs[0]
		c.RunInOdoo(t, "purchase.order", order, "button_confirm")
		done := runs(t, c, []gt.Args{
			validationStep(t, c, "purchase.order", order),
			buttonStep("", "purchase.order", order, "action_create_invoice"),
		}, "21.00 USD")
		c.ExpectField(t, "account.move", done[1].IDs[0], "amount_total", 21.0)
	})

	t.Run("order, bill, date, post, pay", func(t *testing.T) {
		done := runs(t, c, []gt.Args{
			createStep("order", "purchase.order", gt.Args{
				"partner_id": c.NewContact(t),
				"order_line": []gt.Args{{"product_id": product, "product_qty": 2, "price_unit": 50}},
			}),
			buttonStep("", "purchase.order", "$order", "button_confirm"),
			buttonStep("bill", "purchase.order", "$order", "action_create_invoice"),
			updateStep("account.move", "$bill", gt.Args{"invoice_date": "2027-01-01", "ref": gt.Unique("Bill")}),
			buttonStep("", "account.move", "$bill", "action_post"),
			buttonStep("", "account.move", "$bill", "action_create_payments"),
		}, "Money out 115.00 USD")
		expectPosted(t, done[2].IDs[0], 115, 0)
	})

	t.Run("a new customer's invoice, posted and paid", func(t *testing.T) {
		done := runs(t, c, []gt.Args{
			newContactStep("customer", gt.Unique("Customer")),
			createStep("invoice", "account.move", gt.Args{
				"move_type": "out_invoice", "partner_id": "$customer",
				"invoice_line_ids": []gt.Args{{"product_id": product, "quantity": 2}},
			}),
			buttonStep("", "account.move", "$invoice", "action_post"),
			buttonStep("", "account.move", "$invoice", "action_create_payments"),
		}, "Money in 230.00 USD")
		expectPosted(t, done[1].IDs[0], 230, 0)
	})

	t.Run("a credit note, posted", func(t *testing.T) {
		invoice := c.NewInvoice(t, c.NewContact(t))
		done := runs(t, c, []gt.Args{
			buttonStep("refund", "account.move", invoice, "reverse_moves"),
			buttonStep("", "account.move", "$refund", "action_post"),
		}, "100.00 USD")
		gt.Same(t, c.Values(t, "account.move", done[1].IDs[0], "move_type", "state"),
			gt.Args{"id": done[0].IDs[0], "move_type": "out_refund", "state": "posted"})
	})

	t.Run("a new vendor's bill, attached and posted", func(t *testing.T) {
		done := runs(t, c, []gt.Args{
			newContactStep("vendor", gt.Unique("Vendor")),
			createStep("bill", "account.move", gt.Args{
				"move_type": "in_invoice", "partner_id": "$vendor", "invoice_date": "2027-01-01", "ref": "B-1",
				"invoice_line_ids": []gt.Args{{"product_id": product, "quantity": 2}},
			}),
			gt.StepOf("", "attach_file", gt.Args{
				"model": "account.move", "record_id": "$bill", "filename": "bill.txt",
				"content_base64": encoded("Bill"),
			}),
			buttonStep("", "account.move", "$bill", "action_post"),
		}, "92.00 USD")
		expectPosted(t, done[1].IDs[0], 92, 92)
		c.ExpectField(t, "ir.attachment", done[2].IDs[0], "res_id", done[1].IDs[0])
	})
}
