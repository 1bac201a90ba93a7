package changes

import (
	"fmt"
	"net/http"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesDoWhatThePageShows(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)

	t.Run("a payment's amount, which Odoo ignores for several invoices", func(t *testing.T) {
		customer := c.NewContact(t)
		first, second, foreign := c.NewInvoice(t, customer), c.NewInvoice(t, customer), c.NewInvoice(t, c.NewContact(t))
		pay := func(values gt.Args, ids ...int64) gt.Args {
			return gt.Args{
				"model": "account.move", "record_ids": ids, "method": "action_create_payments",
				"keyword_arguments": values,
			}
		}
		c.Fails(t, "call_model_method", pay(gt.Args{"amount": 30}, first, second),
			"changes.arguments_ignored", "amount", "group_payment")
		c.Fails(t, "call_model_method", pay(gt.Args{"amount": 30, "group_payment": true}, first, foreign),
			"changes.arguments_ignored", "amount")
		c.Apply(t, "call_model_method", pay(gt.Args{"amount": 130, "group_payment": true}, first, second), "130.00")
		due := func(id int64) float64 {
			return c.Admin.Read(t, "account.move", id, "amount_residual")["amount_residual"].(float64)
		}
		gt.Same(t, due(first)+due(second), 70)
		third := c.NewInvoice(t, customer)
		c.Apply(t, "call_model_method", pay(nil, third, foreign), "all that is due")
		gt.Same(t, due(third)+due(foreign), 0)
	})

	t.Run("a payment's state, which would post its journal entry", func(t *testing.T) {
		c.Allow(t, "write", "account.payment: {allow: [read, create, write]}")
		defer c.Gateway.Apply(t, persona.ClerkPolicy)
		values := gt.Args{"partner_id": c.NewContact(t), "amount": 10, "payment_type": "inbound"}
		payment := c.Apply(t, "create_record", gt.Create("account.payment", values)).IDs[0]
		c.Fails(t, "update_record", gt.Update("account.payment", payment, gt.Args{"state": "in_process"}),
			"changes.field_set_by_action", "state", "call_model_method")
		c.Fails(t, "create_record", gt.Create("account.payment", gt.With(values, "state", "paid")),
			"changes.field_set_by_action", "state")
	})

	t.Run("a down payment's amount, which Odoo ignores for a regular invoice", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		c.User.Call(t, nil, "sale.order", "action_confirm", []any{[]int64{order}}, nil)
		bill := func(values gt.Args) gt.Args {
			return gt.With(gt.Action("sale.order", order, "create_invoices"), "keyword_arguments", values)
		}
		c.Fails(t, "call_model_method", bill(gt.Args{"amount": 30}),
			"changes.arguments_ignored", "advance_payment_method")
		c.Fails(t, "call_model_method", bill(gt.Args{"amount": 30, "advance_payment_method": "fixed"}),
			"catalog.down_payment")
		c.Propose(t, "call_model_method", bill(gt.Args{"amount": 30, "advance_payment_method": "percentage"}))
	})

	t.Run("where a message goes", func(t *testing.T) {
		recipient := c.User.Create(t, "res.partner", gt.Args{
			"name": gt.Unique("Recipient"), "email": "shown@example.com",
		})
		message := gt.Args{
			"model": "res.partner", "record_id": c.NewContact(t), "body": "Prices", "subtype": "comment",
			"partner_ids": []int64{recipient},
		}
		change := c.Propose(t, "post_message", message)
		gt.Contains(t, c.Page(t, change).Text(), "shown@example.com")
		gt.Lacks(t, gt.JSON(t, change), "shown@example.com")
		c.User.Write(t, "res.partner", recipient, gt.Args{"email": "other@example.com"})
		c.Press(t, change, "Approve", "stale")

		c.Allow(t, "write", "res.partner: {allow: [read, write], hide: [email]}")
		defer c.Gateway.Apply(t, persona.ClerkPolicy)
		gt.Lacks(t, c.Page(t, c.Propose(t, "post_message", message)).Body, "other@example.com")
	})

	t.Run("which file goes with it", func(t *testing.T) {
		contact := c.NewContact(t)
		file := c.User.Create(t, "ir.attachment", gt.Args{
			"name": "a.txt", "res_model": "res.partner", "res_id": contact, "datas": "YQ==",
		})
		change := c.Propose(t, "post_message", gt.Args{
			"model": "res.partner", "record_id": contact, "body": "x", "attachment_ids": []int64{file},
		})
		c.User.Write(t, "ir.attachment", file, gt.Args{"datas": "Yg=="})
		c.Press(t, change, "Approve", "stale")
	})

	t.Run("an email that Odoo copies to the contact", func(t *testing.T) {
		contact := c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Customer"), "email": "old@example.com"})
		change := c.Propose(t, "create_record",
			gt.Create("crm.lead", gt.Args{"name": "x", "partner_id": contact, "email_from": "new@example.com"}))
		page := c.Page(t, change).Text()
		c.Press(t, change, "Approve", "applied")
		c.ExpectField(t, "res.partner", contact, "email", "new@example.com")
		gt.Contains(t, page, "in place of the email of the linked contact")
	})

	t.Run("the company whose values are set", func(t *testing.T) {
		own := c.LinkedIDs(t, "res.users", c.User.ID, "company_ids")[0]
		second := c.Admin.Search(t, "res.company", []any{[]any{"id", "!=", own}})[0]
		name := func(id int64) string { return c.Admin.Read(t, "res.company", id, "name")["name"].(string) }
		person := c.Gateway.Odoo.NewUser(t, "sales_team.group_sale_manager", "base.group_partner_manager")
		c.Admin.Write(t, "res.users", person.ID, gt.Args{"company_ids": []any{[]any{4, second}}})
		browser := c.Gateway.SignIn(t, person)
		both := &persona.Clerk{
			App: browser.Connect(t, false), Gateway: c.Gateway, User: person, Admin: c.Admin, Browser: browser,
		}
		contact := person.Create(t, "res.partner", gt.Args{"name": gt.Unique("Theirs"), "company_id": second})
		change := both.Propose(t, "update_record",
			gt.Update("res.partner", contact, gt.Args{"barcode": gt.Unique("B")}))
		gt.Contains(t, both.Page(t, change).Text(), name(second)+" · working as "+name(own))
	})

	t.Run("records given as a method's first argument", func(t *testing.T) {
		c.Allow(t, "actions", "res.partner: {allow: [read], methods: [action_archive]}")
		defer c.Gateway.Apply(t, persona.ClerkPolicy)
		contact := c.NewContact(t)
		for _, first := range []any{
			[]int64{contact}, contact, []string{fmt.Sprint(contact)}, gt.Args{fmt.Sprint(contact): 1},
		} {
			c.Fails(t, "call_model_method", gt.Args{
				"model": "res.partner", "method": "action_archive", "arguments": []any{first},
			}, "changes.first_argument_ambiguous")
		}
	})

	t.Run("properties, whose definition belongs to another record", func(t *testing.T) {
		if c.Gateway.Odoo.Major < 16 {
			return // they came with Odoo 16
		}
		lead := c.User.Create(t, "crm.lead", gt.Args{"name": "x"})
		for _, flag := range []string{"definition_changed", "definition_deleted"} {
			c.Fails(t, "update_record", gt.Update("crm.lead", lead, gt.Args{
				"lead_properties": []gt.Args{{"name": "a", "type": "char", flag: true}},
			}), "changes.property_definition")
		}
	})

	t.Run("Odoo's refusal, without the hidden value that it quotes", func(t *testing.T) {
		check := c.Admin.Create(t, "ir.actions.server", gt.Args{
			"name": gt.Unique("Check"), "model_id": c.Gateway.Odoo.Ref(t, "base.model_res_partner"), "state": "code",
			"code": `raise UserError("%s does not fit %s." % (record.vat, record.city))`,
		})
		c.Gateway.Apply(
			t, fmt.Sprintf("custom_tools: [{name: check, description: Check., action_id: %d, model: res.partner, "+
				"groups: [Sales]}]", check),
		)
		contact := c.User.Create(t, "res.partner", gt.Args{
			"name": gt.Unique("Taxed"), "city": "Lyon", "vat": "FR23334175221",
		})
		gt.Same(t, c.Press(t, c.Propose(t, "check", gt.Args{"record_ids": contact}), "Approve", "failed").Error,
			locale.New("odoo.refused", "[hidden] does not fit Lyon.").String())
	})
}

func TestChangesUndoHarmsNoOtherWork(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)

	t.Run("archived records in a list", func(t *testing.T) {
		name := gt.Unique("Old tag")
		old := c.Admin.Create(t, "res.partner.category", gt.Args{"name": name, "active": false})
		fresh := c.Admin.Create(t, "res.partner.category", gt.Args{"name": gt.Unique("Tag")})
		contact := c.NewContact(t)
		tags := func(want ...int64) {
			t.Helper()
			var read []struct {
				Tags []int64 `json:"category_id"`
			}
			c.Admin.Call(t, &read, "res.partner", "read", []any{[]int64{contact}, []string{"category_id"}},
				gt.Args{"context": gt.Args{"active_test": false}})
			gt.Same(t, read[0].Tags, want)
		}
		added := c.Apply(t, "update_record", gt.Update("res.partner", contact, gt.Args{
			"category_id": gt.Args{"add": []int64{old}},
		}), name, "is archived")
		gt.Same(t, added.UndoURL, "")
		tags(old)
		replace := c.Propose(t, "update_record",
			gt.Update("res.partner", contact, gt.Args{"category_id": []int64{fresh}}))
		gt.Lacks(t, c.Page(t, replace).Text(), name) // Odoo leaves it alone
		c.Press(t, replace, "Approve", "applied")
		c.Press(t, replace, "Undo", "undone")
		tags(old)
	})

	t.Run("a create that took over existing lines", func(t *testing.T) {
		_, lines := c.NewOrder(t)
		change := c.Apply(t, "create_record", gt.Create("sale.order", gt.Args{
			"partner_id": c.NewContact(t), "order_line": [][]any{{4, lines[0]}},
		}), "cannot be undone")
		c.Browser.Post(t, gt.ApprovalsPath+"/"+change.ID+"/undo",
			map[string][]string{"csrf": {c.Browser.CSRF()}}).ExpectError(t,
			http.StatusConflict, "changes.not_undoable")
		c.ExpectField(t, "sale.order.line", lines[0], "name", "First")
	})

	t.Run("an added line that has been edited since", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		change := c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{
			"order_line": []gt.Args{{"product_id": c.NewService(t, gt.Unique("Extra"))}},
		}))
		added := c.LinkedIDs(t, "sale.order", order, "order_line")[2]
		c.User.Write(t, "sale.order.line", added, gt.Args{"discount": 5})
		c.UndoFails(t, change, "changes.later_work", "changed again")
		c.User.Write(t, "sale.order.line", added, gt.Args{"discount": 0})
		c.Press(t, change, "Undo", "undone")
		gt.Same(t, len(c.LinkedIDs(t, "sale.order", order, "order_line")), 2)
	})

	t.Run("a quotation that has been confirmed since", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		change := c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{"partner_id": c.NewContact(t)}))
		c.User.Call(t, nil, "sale.order", "action_confirm", []any{[]int64{order}}, nil)
		c.UndoFails(t, change, "changes.later_work", "read-only")
	})

	t.Run("an invoice's lines", func(t *testing.T) {
		c.Allow(t, "write",
			"account.move: {allow: [read, create, write]}, account.move.line: {allow: [read, create, write]}")
		product := c.NewService(t, gt.Unique("Billed"))
		line := gt.Args{"product_id": product, "quantity": 2}
		create := gt.Create("account.move", gt.Args{
			"move_type": "out_invoice", "partner_id": c.NewContact(t), "invoice_line_ids": []gt.Args{line},
		})
		invoice := c.Apply(t, "create_record", create).IDs[0]
		c.ExpectField(t, "account.move", invoice, "amount_total", 200)
		first := c.LinkedIDs(t, "account.move", invoice, "invoice_line_ids")[0]
		change := c.Apply(t, "update_record", gt.Update("account.move", invoice, gt.Args{"invoice_line_ids": []gt.Args{
			{"id": first, "quantity": 3}, {"product_id": product, "price_unit": 50},
		}}))
		c.ExpectField(t, "account.move", invoice, "amount_total", 350)
		c.Press(t, change, "Undo", "undone")
		c.ExpectField(t, "account.move", invoice, "amount_total", 200)
	})
}

func TestChangesTakeOrdinaryWorkAtFirstTry(t *testing.T) {
	odootest.LockInvoices(t)
	tap := gt.NewTap(t)
	c := persona.NewClerk(t, tap.Upstream(t))

	t.Run("lines of text in an HTML field", func(t *testing.T) {
		if c.Gateway.Odoo.Major < 15 {
			return // the notes are plain text
		}
		contact := c.NewContact(t)
		c.Apply(t, "update_record", gt.Update("res.partner", contact, gt.Args{"comment": "Ring first\nif a<b & b>c"}),
			"if a<b & b>c")
		c.ExpectField(t, "res.partner", contact, "comment", "<p>Ring first<br>if a&lt;b &amp; b&gt;c</p>")
	})

	t.Run("what may be a command or a list of records", func(t *testing.T) {
		order, lines := c.NewOrder(t)
		c.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"order_line": []int64{2, lines[0]}}),
			"changes.command_or_ids", fmt.Sprintf("[2,%d]", lines[0]))
	})

	t.Run("a dialog that fails after its button was pressed", func(t *testing.T) {
		c.Allow(t, "write, actions", "account.move: {methods: [action_register_payment]}, account.payment.register: "+
			"{allow: [create], methods: ['*']}")
		pay := gt.Action("account.move", c.NewInvoice(t, c.NewContact(t)), "action_register_payment")
		pay["wizard"], pay["wizard_method"] = "account.payment.register", "action_create_payments"
		change := c.Propose(t, "call_model_method", pay)
		tap.BadGateway("/create")
		defer tap.Inject(nil)
		c.Press(t, change, "Approve", "needs_input").ExpectError(t, "outcome.dialog_not_completed")
	})

	t.Run("an undo whose answer is lost", func(t *testing.T) {
		c.Gateway.Apply(t, persona.ClerkPolicy)
		change := c.Apply(t, "update_record", gt.Update("res.partner", c.NewContact(t), gt.Args{"city": "Nice"}))
		tap.BadGateway("/write")
		defer tap.Inject(nil)
		gt.Contains(t, c.Press(t, change, "Undo", "unknown").Next, "Do not propose it again")
	})

	t.Run("a meeting's invitations wait", func(t *testing.T) {
		c.Allow(t, "write", "calendar.event: {allow: [read, create]}")
		c.Gateway.Apply(t, "settings: {changes: follow_write_mode, write_mode: confirm_risky}")
		meeting := gt.Args{
			"name": "Visit", "start": "2099-01-05T10:00", "stop": "2099-01-05T11:00",
			"partner_ids": []int64{c.NewContact(t)},
		}
		gt.Contains(t, c.Page(t, c.Propose(t, "create_record", gt.Create("calendar.event", meeting))).Text(),
			"attendees")
	})
}
