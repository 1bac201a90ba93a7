package e2e

import (
	"slices"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestChangesKeepToWhatTheFormAllows(t *testing.T) {
	// Not parallel: Odoo 14 garbles an invoice whose creation it retries after a clash with another.
	c := newChangesClerk(t)
	order, lines := c.order(t)
	other := c.contact(t)
	press := func(t *testing.T, method string) {
		c.admin.Call(t, nil, "sale.order", method, []any{[]int64{order}}, nil)
	}
	const closed = "read-only while record"

	t.Run("a button that the state hides", func(t *testing.T) {
		offered := c.Call(t, "list_actions", gt.Args{"model": "sale.order", "record_id": order})
		gt.Contains(t, offered, "action_confirm")
		gt.Lacks(t, offered, "action_draft", "action_view_")
		c.Refused(t, "call_model_method", changesAction("sale.order", order, "action_draft"), "present state",
			"action_confirm")
		if c.g.Odoo.Major >= 16 { // its button shows only while a person types
			c.propose(t, "call_model_method", changesAction("sale.order", order, "action_update_taxes"))
		}
		c.allow(t, "actions", "sale.order: {allow: [read], methods: [action_draft]}")
		c.propose(t, "call_model_method", changesAction("sale.order", order, "action_draft"))
		// a refusal would tell the state
		c.allow(t, "actions", "sale.order: {allow: [read], methods: ['*'], hide: [state]}")
		c.propose(t, "call_model_method", changesAction("sale.order", order, "action_draft"))
		c.g.Apply(t, changesPolicy)
	})

	t.Run("a confirmed order", func(t *testing.T) {
		c.propose(t, "update_record", changesUpdate("sale.order", order, gt.Args{"validity_date": "next friday"}))
		waiting := c.propose(t, "update_record", changesUpdate("sale.order", order, gt.Args{"partner_id": other}))
		press(t, "action_confirm")
		gt.Contains(t, c.press(t, waiting, "Approve", "stale").Error, closed)
		c.Refused(t, "update_record", changesUpdate("sale.order", order, gt.Args{"partner_id": other}),
			"partner_id", closed, "action_cancel")
		c.Refused(t, "call_model_method", changesAction("sale.order", order, "action_confirm"), "present state")
		c.do(t, "update_record", changesUpdate("sale.order", order, gt.Args{
			"client_order_ref": "PO 7", "user_id": c.user.ID, "order_line": []gt.Args{
				{"id": lines[0], "product_uom_qty": 3, "price_unit": 90},
			},
		}))
	})

	t.Run("a locked order", func(t *testing.T) {
		terms := c.user.Create(t, "sale.order.line", gt.Args{
			"order_id": order, "display_type": "line_note", "name": "Terms",
		})
		deletion := gt.Args{"model": "sale.order.line", "record_id": terms} // Odoo guards only lines with a product
		c.propose(t, "delete_record", deletion)
		if c.g.Odoo.Major < 17 {
			press(t, "action_done")
		} else {
			press(t, "action_lock")
			c.Refused(t, "update_record", changesUpdate("sale.order", order, gt.Args{"locked": false}),
				"an action of Odoo sets it")
		}
		line := gt.Args{"product_id": c.service(t, changesName("Late"))}
		c.Refused(t, "update_record", changesUpdate("sale.order", order, gt.Args{"order_line": []gt.Args{line}}),
			closed)
		c.Refused(t, "create_record", changesCreate("sale.order.line", changesWith(line, "order_id", order)),
			"order_id", "nor gives up lines")
		c.Refused(t, "update_record", changesUpdate("sale.order.line", lines[0], gt.Args{"price_unit": 1}), closed)
		draft, _ := c.order(t)
		c.Refused(t, "update_record", changesUpdate("sale.order.line", lines[0], gt.Args{"order_id": draft}), closed)
		c.Refused(t, "update_record",
			changesUpdate("sale.order", draft, gt.Args{"order_line": gt.Args{"add": lines[:1]}}), "cannot be taken out")
		c.Refused(t, "delete_record", deletion, "cannot be taken out")
	})

	t.Run("a posted invoice", func(t *testing.T) {
		c.allow(t, "write", "account.move: {allow: [read, write]}, account.move.line: {allow: [read, create, write]}")
		invoice := c.invoice(t, other)
		line := c.linked(t, "account.move", invoice, "invoice_line_ids")[0]
		c.Refused(t, "update_record", changesUpdate("account.move", invoice, gt.Args{"invoice_date": "2020-01-01"}),
			closed)
		c.Refused(t, "update_record", changesUpdate("account.move.line", line, gt.Args{"price_unit": 1}), closed,
			"account.move")
		if c.g.Odoo.Major == 19 { // a list that no form shows, and that Odoo's own check forgets
			c.Refused(t, "update_record", changesUpdate("account.move", invoice, gt.Args{
				"journal_line_ids": []gt.Args{{"name": "More"}},
			}), "nor gives up lines")
		}
		c.propose(t, "update_record",
			changesUpdate("account.move", invoice, gt.Args{"ref": "Checked", "narration": "Thank you"}))
		c.propose(t, "update_record", changesUpdate("account.move.line", line, gt.Args{"date_maturity": "2099-01-01"}))
		c.g.Apply(t, changesPolicy)
	})

	t.Run("a lock that one more value would lift", func(t *testing.T) {
		employee := c.user.Create(t, "res.partner", gt.Args{"name": changesName("Employee"), "parent_id": other})
		c.propose(t, "update_record",
			changesUpdate("res.partner", employee, gt.Args{"city": "Nice", "street": "1 Quai"}))

		lead := c.user.Create(t, "crm.lead", gt.Args{"name": "Deal", "type": "opportunity", "probability": 30})
		won := changesUpdate("crm.lead", lead, gt.Args{
			"stage_id": c.g.Odoo.Ref(t, "crm.stage_lead4"), "probability": 100,
		})
		c.press(t, c.do(t, "update_record", won), "Undo", "undone")
		c.holds(t, "crm.lead", lead, "probability", 30)
		c.do(t, "update_record", won)
		c.do(t, "update_record",
			changesUpdate("crm.lead", lead, gt.Args{"stage_id": c.g.Odoo.Ref(t, "crm.stage_lead2"), "probability": 50}))
	})

	t.Run("two payments of one invoice, approved together", func(t *testing.T) {
		invoice := c.invoice(t, other)
		pay := func(memo string) changesAnswer {
			return c.propose(t, "call_model_method",
				changesWith(changesAction("account.move", invoice, "action_create_payments"),
					"keyword_arguments", gt.Args{"amount": 40, "communication": memo}))
		}
		both := []changesAnswer{pay("First"), pay("Second")}
		c.sendTogether(t, 1, both...)
		var statuses []string
		for _, change := range both {
			statuses = append(statuses,
				gt.Decode[changesAnswer](t, c.Call(t, "get_proposal", gt.Args{"proposal_id": change.ID})).Status)
		}
		gt.Same(t, slices.Sorted(slices.Values(statuses)), []string{"applied", "stale"})
		c.holds(t, "account.move", invoice, "amount_residual", 60)
	})
}
