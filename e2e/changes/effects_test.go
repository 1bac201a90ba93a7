package changes

import (
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// newManager may change the main models of every app, in Odoo and under policy, without being asked.
func newManager(t *testing.T) *persona.Clerk {
	t.Helper()
	c := persona.NewClerk(t).Colleague(t, "base.group_system", "sales_team.group_sale_manager",
		"account.group_account_manager",
		"stock.group_stock_manager", "purchase.group_purchase_manager", "project.group_project_manager",
		"base.group_partner_manager")
	c.Gateway.Apply(t, persona.AutomaticMode)
	models := strings.Fields(`
		res.partner res.partner.category res.partner.bank crm.lead sale.order sale.order.line account.move
		account.move.line account.payment product.product product.template product.template.attribute.line
		purchase.order purchase.order.line project.project project.task calendar.event mail.activity
		stock.picking stock.move`)
	c.Allow(t, "write", strings.Join(append(models, ""), ": {allow: [read, create, write]}, "))
	return c
}

func newLine(values gt.Args) []any { return []any{0, 0, values} }

func TestUndoFollowsOdoosOwnEffects(t *testing.T) {
	odootest.LockInvoices(t)
	c := newManager(t)
	update := func(t *testing.T, model string, id int64, values gt.Args) gt.Change {
		t.Helper()
		return c.Expect(t, "applied", "update_record", gt.Update(model, id, values))
	}
	tax := c.Admin.Search(t, "account.tax", []any{
		[]any{"type_tax_use", "=", "sale"}, []any{"company_id", "=", 1}, []any{"amount", "=", 15},
	})[:1]
	invoice := func(t *testing.T, price float64) (int64, []int64) {
		line := func(price float64) []any {
			return newLine(gt.Args{"name": "Work", "price_unit": price, "tax_ids": []any{[]any{6, 0, tax}}})
		}
		id := c.User.Create(t, "account.move", gt.Args{
			"move_type": "out_invoice", "partner_id": c.NewContact(t), "invoice_date": "2027-01-01",
			"invoice_line_ids": []any{line(price), line(20)},
		})
		return id, c.LinkedIDs(t, "account.move", id, "invoice_line_ids")
	}

	t.Run("an invoice's total follows a colleague's prices", func(t *testing.T) {
		id, lines := invoice(t, 0)
		change := update(t, "account.move", id, gt.Args{"invoice_line_ids": []gt.Args{{"id": lines[0], "quantity": 5}}})
		c.Admin.Write(t, "account.move", id, gt.Args{"invoice_line_ids": []any{
			[]any{1, lines[0], gt.Args{"price_unit": 100}}, []any{1, lines[1], gt.Args{"price_unit": 40}},
		}})
		c.Undo(t, change)
		c.ExpectField(t, "account.move", id, "amount_total", 161)
	})

	t.Run("an invoice's instalments", func(t *testing.T) {
		id, _ := invoice(t, 100)
		was := c.Values(t, "account.move", id, "invoice_date_due", "invoice_payment_term_id", "amount_total")
		c.Undo(t, update(t, "account.move", id, gt.Args{
			"invoice_payment_term_id": c.Gateway.Odoo.Ref(t, "account.account_payment_term_advance_60days"),
		}))
		gt.Same(t, c.Values(t, "account.move", id, "invoice_date_due", "invoice_payment_term_id", "amount_total"), was)
	})

	t.Run("a journal entry's debit and credit", func(t *testing.T) {
		_, items := invoice(t, 1)
		account := c.Values(t, "account.move.line", items[0], "account_id")["account_id"].([]any)[0]
		id := c.User.Create(t, "account.move", gt.Args{"line_ids": []any{
			newLine(gt.Args{
				"account_id": account, "debit": 50,
			}), newLine(gt.Args{"account_id": account, "credit": 50}),
		}})
		lines := c.LinkedIDs(t, "account.move", id, "line_ids")
		c.Undo(t, update(t, "account.move", id, gt.Args{
			"line_ids": []gt.Args{{"id": lines[0], "debit": 70}, {"id": lines[1], "credit": 70}},
		}))
		c.ExpectField(t, "account.move.line", lines[0], "balance", 50)
		c.ExpectField(t, "account.move.line", lines[1], "balance", -50)
	})

	t.Run("a transfer's moves", func(t *testing.T) {
		stock, vendors := c.Gateway.Odoo.Ref(t, "stock.stock_location_stock"), c.Gateway.Odoo.Ref(t,
			"stock.stock_location_suppliers")
		picking := c.User.Create(t, "stock.picking", gt.Args{
			"picking_type_id": c.Gateway.Odoo.Ref(t,
				"stock.picking_type_in"), "location_id": vendors, "location_dest_id": stock,
		})
		values := gt.Args{
			"picking_id": picking, "product_id": c.Admin.Create(t, "product.product",
				gt.Args{"name": gt.Unique("Goods")}),
			"product_uom_qty": 5, "product_uom": 1, "location_id": vendors, "location_dest_id": stock,
			"date": "2099-03-01 10:00:00",
		}
		if c.Gateway.Odoo.Major < 19 {
			values["name"] = "Goods"
		}
		move := c.User.Create(t, "stock.move", values)
		c.Undo(t, update(t, "stock.move", move, gt.Args{"product_uom_qty": 10}))
		c.ExpectField(t, "stock.move", move, "product_qty", 5)

		change := update(t, "stock.picking", picking, gt.Args{"scheduled_date": "2099-05-01T10:00"})
		c.Admin.Write(t, "stock.move", move, gt.Args{"date": "2099-06-01 10:00:00"})
		c.UndoFails(t, change, "changes.later_work", "has been changed again")
		c.ExpectField(t, "stock.move", move, "date", "2099-06-01 10:00:00")
	})

	t.Run("a contact's email on their leads", func(t *testing.T) {
		contact := c.NewContact(t)
		lead := c.User.Create(t, "crm.lead", gt.Args{"name": "Deal", "partner_id": contact})
		change := update(t, "res.partner", contact, gt.Args{"email": "wrong@example.com", "phone": "123"})
		c.ExpectField(t, "crm.lead", lead, "email_from", "wrong@example.com")
		c.Undo(t, change)
		gt.SameJSON(t, c.Values(t, "crm.lead", lead, "email_from", "phone"),
			`{"id": %d, "email_from": false, "phone": false}`, lead)
	})

	t.Run("the day on which an opportunity was won", func(t *testing.T) {
		lead := c.User.Create(t, "crm.lead", gt.Args{"name": "Deal", "type": "opportunity"})
		c.RunInOdoo(t, "crm.lead", lead, "action_set_won")
		c.Admin.Write(t, "crm.lead", lead, gt.Args{"date_closed": "2026-03-01 10:00:00"})
		c.Undo(t, update(t, "crm.lead", lead, gt.Args{"stage_id": c.Gateway.Odoo.Ref(t, "crm.stage_lead2")}))
		c.ExpectField(t, "crm.lead", lead, "date_closed", "2026-03-01 10:00:00")
	})

	t.Run("a task that was archived before its project", func(t *testing.T) {
		project := c.User.Create(t, "project.project", gt.Args{"name": gt.Unique("Project")})
		old := c.User.Create(t, "project.task", gt.Args{"name": "Old", "project_id": project, "active": false})
		open := c.User.Create(t, "project.task", gt.Args{"name": "Open", "project_id": project})
		c.Undo(t, update(t, "project.project", project, gt.Args{"active": false}))
		c.ExpectField(t, "project.task", old, "active", false)
		c.ExpectField(t, "project.task", open, "active", true)
	})

	t.Run("a cost, after the person has switched company", func(t *testing.T) {
		person, product := c.Colleague(t, "base.group_system", "sales_team.group_sale_manager"), c.NewService(t,
			gt.Unique("Costed"))
		other := c.Admin.Search(t, "res.company", []any{[]any{"id", "!=", 1}, []any{"user_ids", "in", c.Admin.ID}})[0]
		change := person.Expect(t, "applied",
			"update_record", gt.Update("product.product", product, gt.Args{"standard_price": 55}))
		c.Admin.Write(t, "res.users", person.User.ID, gt.Args{
			"company_ids": []any{[]any{4, other}}, "company_id": other,
		})
		person.Browser = c.Gateway.SignIn(t, person.User)
		person.Undo(t, change)
		c.ExpectField(t, "product.product", product, "standard_price", 0)
	})

	t.Run("a company's city, beside its invoice address", func(t *testing.T) {
		company := c.NewContact(t)
		billing := c.User.Create(t, "res.partner", gt.Args{
			"name": "Billing", "parent_id": company, "type": "invoice", "city": "Pau",
		})
		change := update(t, "res.partner", company, gt.Args{"city": "Nice"})
		c.Admin.Write(t, "res.partner", billing, gt.Args{"city": "Dax"})
		c.Undo(t, change)
		c.ExpectCities(t, []int64{company, billing}, "Lyon", "Dax")
	})

	t.Run("a bank account", func(t *testing.T) {
		contact := c.NewContact(t)
		c.Undo(
			t, c.Expect(t, "applied", "create_record", gt.Create("res.partner.bank", gt.Args{
				"partner_id": contact, "acc_number": gt.Unique("12"),
			})),
		)
		c.ExpectField(t, "res.partner", contact, "bank_ids", []int64{})
	})

	t.Run("what cannot come back is said first", func(t *testing.T) {
		c.Gateway.Apply(t, "settings: {changes: always_confirm}")
		colour := c.Admin.Create(t, "product.attribute", gt.Args{
			"name": gt.Unique("Colour"), "value_ids": []any{newLine(gt.Args{"name": "Red"})},
		})
		shirt := c.Admin.Create(t, "product.template", gt.Args{"name": gt.Unique("Shirt")})
		gt.Same(t, c.Apply(t, "update_record",
			gt.Update("product.template", shirt, gt.Args{"attribute_line_ids": []gt.Args{
				{"attribute_id": colour, "value_ids": c.LinkedIDs(t, "product.attribute", colour, "value_ids")},
			}}), "creates and deletes variants").UndoURL, "")

		meeting := gt.Args{
			"name": "Weekly", "start": "2099-01-05T10:00", "stop": "2099-01-05T11:00", "recurrency": true,
		}
		gt.Contains(t, c.Page(t, c.Propose(t, "create_record", gt.Create("calendar.event", meeting))).Text(),
			"other occurrences")

		order, lines := c.NewOrder(t)
		c.RunInOdoo(t, "sale.order", order, "action_confirm")
		more := c.Propose(t, "update_record", gt.Update("sale.order.line", lines[0], gt.Args{"product_uom_qty": 9}))
		gt.Contains(t, c.Page(t, more).Text(), "deliveries or receipts")
	})

	t.Run("a refused message does not tell a hidden email", func(t *testing.T) {
		c.Allow(t, "write", "res.partner: {allow: [read, write], hide: [email]}")
		contact := c.NewContact(t)
		message := gt.Args{
			"model": "res.partner", "record_id": contact, "body": "Hello", "subtype": "comment",
			"partner_ids": []int64{contact},
		}
		gt.Lacks(t, c.Fails(t, "post_message", message,
			"changes.recipient_unreachable", "cannot get messages"), "email")
	})
}
