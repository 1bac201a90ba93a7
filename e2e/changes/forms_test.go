package changes

import (
	"fmt"
	"slices"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesKeepToWhatTheFormAllows(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)
	order, lines := c.NewOrder(t)
	other := c.NewContact(t)
	press := func(t *testing.T, method string) {
		c.Admin.Call(t, nil, "sale.order", method, []any{[]int64{order}}, nil)
	}

	t.Run("a button that the state hides", func(t *testing.T) {
		offered := c.Call(t, "list_actions", gt.Args{"model": "sale.order", "record_id": order})
		gt.Contains(t, offered, "action_confirm")
		gt.Lacks(t, offered, "action_draft", "action_view_")
		c.Fails(t, "call_model_method", gt.Action("sale.order", order, "action_draft"),
			"changes.button_not_offered", "action_confirm")
		if c.Gateway.Odoo.Major >= 16 { // its button shows only while a person types
			c.Propose(t, "call_model_method", gt.Action("sale.order", order, "action_update_taxes"))
		}
		c.Allow(t, "actions", "sale.order: {allow: [read], methods: [action_draft]}")
		c.Propose(t, "call_model_method", gt.Action("sale.order", order, "action_draft"))
		// a refusal would tell the state
		c.Allow(t, "actions", "sale.order: {allow: [read], methods: ['*'], hide: [state]}")
		c.Propose(t, "call_model_method", gt.Action("sale.order", order, "action_draft"))
		c.Gateway.Apply(t, persona.ClerkPolicy)
	})

	t.Run("a confirmed order", func(t *testing.T) {
		c.Propose(t, "update_record", gt.Update("sale.order", order, gt.Args{"validity_date": "next friday"}))
		waiting := c.Propose(t, "update_record", gt.Update("sale.order", order, gt.Args{"partner_id": other}))
		press(t, "action_confirm")
		c.Press(t, waiting, "Approve", "stale").ExpectError(t, "changes.field_locked", "partner_id")
		c.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"partner_id": other}),
			"changes.field_locked", "partner_id", "action_cancel")
		c.Fails(t, "call_model_method", gt.Action("sale.order", order, "action_confirm"),
			"changes.button_not_offered", "Confirm")
		c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{
			"client_order_ref": "PO 7", "user_id": c.User.ID, "order_line": []gt.Args{
				{"id": lines[0], "product_uom_qty": 3, "price_unit": 90},
			},
		}))
	})

	t.Run("a locked order", func(t *testing.T) {
		terms := c.User.Create(t, "sale.order.line", gt.Args{
			"order_id": order, "display_type": "line_note", "name": "Terms",
		})
		deletion := gt.Args{"model": "sale.order.line", "record_id": terms} // Odoo guards only lines with a product
		c.Propose(t, "delete_record", deletion)
		if c.Gateway.Odoo.Major < 17 {
			press(t, "action_done")
		} else {
			press(t, "action_lock")
			c.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"locked": false}),
				"changes.field_set_by_action", "locked")
		}
		line := gt.Args{"product_id": c.NewService(t, gt.Unique("Late"))}
		c.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"order_line": []gt.Args{line}}),
			"changes.field_locked", "order_line")
		c.Fails(t, "create_record", gt.Create("sale.order.line", gt.With(line, "order_id", order)),
			"changes.lines_locked", "order_id")
		c.Fails(t, "update_record", gt.Update("sale.order.line", lines[0], gt.Args{"price_unit": 1}),
			"changes.field_locked", "price_unit", "sale.order")
		draft, _ := c.NewOrder(t)
		c.Fails(t, "update_record", gt.Update("sale.order.line", lines[0], gt.Args{"order_id": draft}),
			"changes.field_locked", "order_id", "sale.order")
		c.Fails(t, "update_record",
			gt.Update("sale.order", draft, gt.Args{"order_line": gt.Args{"add": lines[:1]}}),
			"changes.line_locked", fmt.Sprint(lines[0]))
		c.Fails(t, "delete_record", deletion, "changes.line_locked", fmt.Sprint(terms))
	})

	t.Run("a posted invoice", func(t *testing.T) {
		c.Allow(t, "write", "account.move: {allow: [read, write]}, account.move.line: {allow: [read, create, write]}")
		invoice := c.NewInvoice(t, other)
		line := c.LinkedIDs(t, "account.move", invoice, "invoice_line_ids")[0]
		c.Fails(t, "update_record", gt.Update("account.move", invoice, gt.Args{"invoice_date": "2020-01-01"}),
			"changes.field_locked", "invoice_date")
		c.Fails(t, "update_record", gt.Update("account.move.line", line, gt.Args{"price_unit": 1}),
			"changes.field_locked", "account.move")
		if c.Gateway.Odoo.Major == 19 { // a list that no form shows, and that Odoo's own check forgets
			c.Fails(t, "update_record", gt.Update("account.move", invoice, gt.Args{
				"journal_line_ids": []gt.Args{{"name": "More"}},
			}), "changes.lines_locked", fmt.Sprint(invoice))
		}
		c.Propose(t, "update_record",
			gt.Update("account.move", invoice, gt.Args{"ref": "Checked", "narration": "Thank you"}))
		c.Propose(t, "update_record", gt.Update("account.move.line", line, gt.Args{"date_maturity": "2099-01-01"}))
		c.Gateway.Apply(t, persona.ClerkPolicy)
	})

	t.Run("a lock that one more value would lift", func(t *testing.T) {
		employee := c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Employee"), "parent_id": other})
		c.Propose(t, "update_record",
			gt.Update("res.partner", employee, gt.Args{"city": "Nice", "street": "1 Quai"}))

		lead := c.User.Create(t, "crm.lead", gt.Args{"name": "Deal", "type": "opportunity", "probability": 30})
		won := gt.Update("crm.lead", lead, gt.Args{
			"stage_id": c.Gateway.Odoo.Ref(t, "crm.stage_lead4"), "probability": 100,
		})
		c.Press(t, c.Apply(t, "update_record", won), "Undo", "undone")
		c.ExpectField(t, "crm.lead", lead, "probability", 30)
		c.Apply(t, "update_record", won)
		c.Apply(t, "update_record",
			gt.Update("crm.lead", lead, gt.Args{
				"stage_id": c.Gateway.Odoo.Ref(t, "crm.stage_lead2"), "probability": 50,
			}))
	})

	t.Run("two payments of one invoice, approved together", func(t *testing.T) {
		invoice := c.NewInvoice(t, other)
		pay := func(memo string) gt.Change {
			return c.Propose(t, "call_model_method",
				gt.With(gt.Action("account.move", invoice, "action_create_payments"),
					"keyword_arguments", gt.Args{"amount": 40, "communication": memo}))
		}
		both := []gt.Change{pay("First"), pay("Second")}
		c.ApproveAtOnce(t, 1, both...)
		var statuses []string
		for _, change := range both {
			statuses = append(statuses,
				gt.Decode[gt.Change](t, c.Call(t, "get_proposal", gt.Args{"proposal_id": change.ID})).Status)
		}
		gt.Same(t, slices.Sorted(slices.Values(statuses)), []string{"applied", "stale"})
		c.ExpectField(t, "account.move", invoice, "amount_residual", 60)
	})
}
