// Package changes tests proposals, approvals and Undo, against a real Odoo.
package changes

import (
	"fmt"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// The products have no taxes, so that the amounts are the same on every version.
func TestChangesFromCustomerToPaymentInChromium(t *testing.T) {
	odootest.LockInvoices(t)
	c, b := persona.NewClerk(t), browsertest.Start(t)
	approve := func(change gt.Change, screenshot string, shown ...string) gt.Change {
		t.Helper()
		b.Open(change.ApproveURL)
		b.See(shown...)
		if screenshot != "" {
			b.Screenshot(screenshot)
		}
		b.Click("Approve")
		b.See("Applied.")
		return c.ExpectProposal(t, change, "applied")
	}

	name := gt.Unique("Customer")
	proposed := c.Propose(t, "create_record", gt.Create("res.partner", gt.Args{
		"name": name, "city": "Lyon", "country_id": "FR", "email": "buyer@example.com",
	}))
	gt.Same(t, c.ContactsNamed(t, name), []int64{})
	b.Open(proposed.ApproveURL)
	b.Fill("login", c.User.Login)
	b.Fill("password", c.User.Password)
	b.Click("Sign in")
	b.See("MCP: Test app", name)
	customer := approve(proposed, "", "Create Contact "+name, "France").IDs[0]
	gt.Same(t, c.ContactsNamed(t, name), []int64{customer})

	audit, training := gt.Unique("Audit"), gt.Unique("Training")
	c.NewService(t, audit)
	order := approve(c.Propose(t, "create_record",
		gt.Create("sale.order", gt.Args{"partner_id": name, "order_line": []gt.Args{
			{
				"product_id": audit, "product_uom_qty": 2, "price_unit": 450,
			}, {"product_id": c.NewService(t, training), "product_uom_qty": 1, "price_unit": 99.5},
		}})), "changes-create", name, audit, training, "99.5").IDs[0]
	c.ExpectField(t, "sale.order", order, "amount_untaxed", 999.5)
	lines := c.LinkedIDs(t, "sale.order", order, "order_line")
	gt.Same(t, len(lines), 2)

	approve(c.Propose(t, "call_model_method", gt.Action("sale.order", order, "action_confirm")), "changes-action",
		"Confirm", name, "999.50", "cannot be undone")
	c.ExpectField(t, "sale.order", order, "state", "sale")
	b.See("What changed in Odoo", "Quotation", "Sales Order")
	b.Screenshot("changes-journal")

	invoiced := approve(c.Propose(t, "call_model_method", gt.Action("sale.order", order, "create_invoices")), "",
		"Create Invoice", "Regular invoice")
	invoice := c.LinkedIDs(t, "sale.order", order, "invoice_ids")[0]
	gt.Contains(t, gt.JSON(t, invoiced.Result), `"model":"account.move"`, fmt.Sprintf(`"ids":[%d]`, invoice))
	c.ExpectField(t, "account.move", invoice, "amount_untaxed", 999.5)

	approve(c.Propose(t, "call_model_method", gt.Action("account.move", invoice, "action_post")), "")
	c.ExpectField(t, "account.move", invoice, "state", "posted")
	approve(c.Propose(
		t, "call_model_method", gt.With(gt.Action("account.move", invoice, "action_create_payments"),
			"keyword_arguments", gt.Args{"amount": 400}),
	),
		"", "Register Payment", "400.00", "Bank")
	c.ExpectField(t, "account.move", invoice, "amount_residual", 599.5)
	approve(c.Propose(t, "call_model_method", gt.Action("account.move", invoice, "action_create_payments")),
		"changes-payment", "599.50")
	c.ExpectField(t, "account.move", invoice, "amount_residual", 0)

	note := approve(c.Propose(t, "post_message", gt.Args{
		"model": "sale.order", "record_id": order, "body": "Paid in full.",
	}), "", "Internal note", "Nobody")
	c.ExpectField(t, "mail.message", messageID(note), "body", "<p>Paid in full.</p>")

	update := approve(
		c.Propose(t, "update_record", gt.Update("res.partner", customer, gt.Args{
			"city": "Paris", "phone": "+33 1 23",
		})), "changes-update", "Lyon", "Paris",
	)
	c.ExpectField(t, "res.partner", customer, "city", "Paris")
	b.Click("Undo")
	b.See("Undone.")
	c.ExpectProposal(t, update, "undone")
	c.ExpectField(t, "res.partner", customer, "city", "Lyon")
	c.ExpectField(t, "res.partner", customer, "phone", false)

	b.Open(proposed.ApproveURL)
	b.Click("Undo")
	b.See("Nothing was undone", "link to "+name, "Archive instead")
	b.Screenshot("changes-undo-refused")

	quotation, lines := c.NewOrder(t)
	swap := approve(c.Propose(t, "update_record",
		gt.Update("sale.order.line", lines[0], gt.Args{"product_id": training})), "")
	b.Screenshot("changes-effects")
	c.Undo(t, swap)
	toDelete := c.NewContact(t)
	first := c.Propose(t, "update_record",
		gt.Update("sale.order", quotation, gt.Args{"client_order_ref": "PO 7", "order_line": []any{
			gt.Args{"id": lines[0], "product_uom_qty": 5}, []any{2, lines[1]}, gt.Args{"product_id": audit},
		}}))
	second := c.Propose(t, "delete_record", gt.Args{"model": "res.partner", "record_id": toDelete})
	third := c.Propose(t, "update_record", gt.Update("res.partner", customer, gt.Args{"city": "Nice"}))
	b.Open(c.Gateway.URL + gt.ApprovalsPath)
	b.See("MCP: Test app", "3 changes waiting", "Deleting cannot be undone.")
	b.Screenshot("changes-list")
	b.Check("proposal", third.ID+"."+c.ApprovalForm(t, third).Get("seal"), true)
	b.Click("Reject selected")
	b.Click("Approve all 2")
	b.See("Applied: 2 changes.", "Nothing is waiting")
	c.ExpectProposal(t, first, "applied")
	c.ExpectProposal(t, second, "applied")
	c.ExpectProposal(t, third, "rejected")
	c.ExpectField(t, "sale.order", quotation, "amount_untaxed", 600)
	c.ExpectField(t, "res.partner", customer, "city", "Lyon")
	b.Open(c.Gateway.URL + "/mcp/console/history")
	b.See("Undone", "Rejected", "Create Contact "+name)
	b.Screenshot("changes-history")
}

func messageID(answer gt.Change) int64 {
	return int64(answer.Result.(map[string]any)["message_id"].(float64))
}
