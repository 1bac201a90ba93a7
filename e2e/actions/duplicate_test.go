package actions

import (
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

func TestDuplicate(t *testing.T) {
	t.Parallel()
	c := newPerson(t, `sale.order: {allow: [read, create, write], methods: [duplicate]},
		sale.order.line: {allow: [read, create], methods: [duplicate]},
		account.move: {allow: [read, create], methods: [duplicate]}, account.move.line: {allow: [read]},
		res.partner: {allow: [read, create], hide: [vat], methods: [duplicate]},
		crm.lead: {allow: [read, create], methods: [duplicate]},
		product.product: {allow: [read], methods: [duplicate]}`,
		"base.group_partner_manager", "sales_team.group_sale_manager", "account.group_account_invoice")
	duplicate := func(model string, ids any, values gt.Args) gt.Args { return action(model, "duplicate", ids, values) }
	linked := func(t *testing.T, model string, id int64, field string) int64 {
		return int64(c.Values(t, model, id, field)[field].([]any)[0].(float64))
	}

	t.Run("an order for another customer, and undone", func(t *testing.T) {
		t.Parallel()
		order, _ := c.NewOrder(t)
		c.RunInOdoo(t, "sale.order", order, "action_confirm")
		customer := c.NewContact(t)
		change := c.Apply(t, "call_model_method",
			duplicate("sale.order", order, gt.Args{"values": gt.Args{"partner_id": customer}}),
			"Duplicate sales order", "quotation for", "Invoice Address", "300.00")
		made := change.IDs[0]
		gt.Same(t, change.States, []string{"draft"})
		gt.Contains(t, gt.JSON(t, change.Preview), "300.00")
		c.ExpectField(t, "sale.order", made, "amount_total", 300.0)
		for _, field := range []string{"partner_id", "partner_invoice_id", "partner_shipping_id"} {
			gt.Same(t, linked(t, "sale.order", made, field), customer)
		}
		c.Undo(t, change)
		gt.Same(t, c.Exists(t, "sale.order", made), false)
	})

	t.Run("a posted invoice", func(t *testing.T) {
		t.Parallel()
		odootest.LockInvoices(t)
		invoice, customer := c.NewInvoice(t, c.NewContact(t)), c.NewContact(t)
		made := c.Apply(t, "call_model_method", duplicate("account.move", invoice, gt.Args{"partner_id": customer}),
			"Duplicate invoice", "100.00").IDs[0]
		c.ExpectField(t, "account.move", made, "state", "draft")
		c.ExpectField(t, "account.move", made, "amount_total", 100.0)
		gt.Same(t, linked(t, "account.move", made, "partner_id"), customer)
	})

	t.Run("a lead leaves its new contact's email alone", func(t *testing.T) {
		t.Parallel()
		contact := func(email string) int64 {
			return c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Contact"), "email": email})
		}
		first, second := contact("first@example.com"), contact("second@example.com")
		lead := c.User.Create(t, "crm.lead", gt.Args{"name": "Desks", "partner_id": first})
		made := c.Apply(t, "call_model_method", duplicate("crm.lead", lead, gt.Args{"partner_id": second})).IDs[0]
		c.ExpectField(t, "crm.lead", made, "email_from", "second@example.com")
		c.ExpectField(t, "res.partner", second, "email", "second@example.com")

		ofUser := c.User.Create(t, "crm.lead", gt.Args{
			"name": "Chairs", "partner_id": linked(t, "res.users", c.User.ID, "partner_id"),
		})
		c.Fails(t, "call_model_method", duplicate("crm.lead", ofUser, gt.Args{"email_from": "other@example.com"}),
			"changes.user_email")
		colleague := linked(t, "res.users", c.Gateway.Odoo.NewUser(t, "base.group_user").ID, "partner_id")
		c.Admin.Call(t, nil, "res.partner", "write", []any{[]int64{colleague}, gt.Args{"email": false}}, nil)
		c.Fails(t, "call_model_method", duplicate("crm.lead", lead, gt.Args{"partner_id": colleague}),
			"changes.user_email")
	})

	t.Run("contacts keep their tags", func(t *testing.T) {
		t.Parallel()
		tag := func() int64 { return c.Admin.Create(t, "res.partner.category", gt.Args{"name": gt.Unique("Tag")}) }
		old, added, contacts := tag(), tag(), c.NewContacts(t, 2)
		c.User.Call(t, nil, "res.partner", "write", []any{contacts, gt.Args{"category_id": [][]int64{{4, old}}}}, nil)
		change := c.Apply(t, "call_model_method",
			duplicate("res.partner", contacts, gt.Args{"category_id": gt.Args{"add": []int64{added}}}))
		gt.Same(t, len(change.IDs), 2)
		gt.Same(t, len(c.LinkedIDs(t, "res.partner", change.IDs[1], "category_id")), 2)
	})

	t.Run("and then changed, in one plan", func(t *testing.T) {
		t.Parallel()
		order, _ := c.NewOrder(t)
		line := gt.Args{"product_id": c.NewService(t, gt.Unique("Service")), "product_uom_qty": 4}
		done := c.Apply(t, "propose_plan", plan(
			step("copy", "call_model_method", duplicate("sale.order", order, nil)),
			step("", "update_record", gt.Args{
				"model": "sale.order", "record_id": "$copy", "values": gt.Args{"order_line": []gt.Args{line}},
			}),
		))
		c.ExpectField(t, "sale.order", done.Steps[0].IDs[0], "amount_total", 700.0)
		c.ExpectField(t, "sale.order", order, "amount_total", 300.0)
	})

	t.Run("refusals", func(t *testing.T) {
		t.Parallel()
		order, lines := c.NewOrder(t)
		tool, contact := "call_model_method", c.NewContact(t)
		c.Fails(t, tool, duplicate("res.partner", contact, gt.Args{"vat": "FR1"}), "records.hidden_field", "vat")
		c.Fails(t, tool, duplicate("sale.order", order, gt.Args{"state": "sale"}), "changes.field_set_by_action")
		c.Fails(t, tool, duplicate("sale.order", order, gt.Args{"order_line": []gt.Args{{"name": "More"}}}),
			"duplicate.lines", "order_line")
		c.Fails(t, tool, duplicate("sale.order.line", lines[0], nil), "actions.part_of_record")
		c.Fails(t, tool, duplicate("product.product", 1, nil), "changes.operation_not_allowed", "create")
	})
}
