package changes

import (
	"fmt"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
	"odoo-mcpd/internal/testkit/wait"
)

func TestUndoDeletesNobodysWork(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	c.Gateway.Apply(t, persona.AutomaticMode)
	create := func(t *testing.T, c *persona.Clerk, model string, values gt.Args) (gt.Change, int64) {
		t.Helper()
		change := c.Expect(t, "applied", "create_record", gt.Create(model, values))
		return change, change.IDs[0]
	}

	for name, later := range map[string]struct {
		do   func(t *testing.T, contact int64)
		says string
	}{
		"a phone number": {func(t *testing.T, id int64) {
			c.Admin.Write(t, "res.partner", id, gt.Args{"phone": "1"})
		}, "“Phone” of"},
		"the person's own edit": {func(t *testing.T, id int64) {
			c.User.Write(t, "res.partner", id, gt.Args{"function": "Buyer"})
		}, "“Job Position” of"},
		"a note": {func(t *testing.T, id int64) {
			c.User.Call(t, nil, "res.partner", "message_post", []any{[]int64{id}}, gt.Args{"body": "Called"})
		}, "has written in the chatter"},
		"a file": {func(t *testing.T, id int64) {
			c.Admin.Create(t, "ir.attachment", gt.Args{
				"name": "contract.txt", "res_model": "res.partner", "res_id": id, "datas": "aGk=",
			})
		}, "“contract.txt” has been attached"},
		"an activity": {func(t *testing.T, id int64) {
			c.Admin.Create(t, "mail.activity", gt.Args{
				"summary": "Ring", "res_model_id": c.Gateway.Odoo.Ref(t, "base.model_res_partner"), "res_id": id,
			})
		}, "“Ring” has been planned"},
		"a lead": {func(t *testing.T, id int64) {
			c.User.Create(t, "crm.lead", gt.Args{"name": "Big deal", "type": "lead", "partner_id": id})
		}, "“Big deal” links to"},
		"a transfer, which is in none of its lists": {func(t *testing.T, id int64) {
			stock := c.Gateway.Odoo.Ref(t, "stock.stock_location_stock")
			c.Admin.Create(t, "stock.picking", gt.Args{
				"partner_id": id, "picking_type_id": c.Gateway.Odoo.Ref(t,
					"stock.picking_type_out"), "location_id": stock, "location_dest_id": stock,
			})
		}, "links to"},
		"an archived person": {func(t *testing.T, id int64) {
			c.Admin.Create(t, "res.partner", gt.Args{"name": "Former", "parent_id": id, "active": false})
		}, "Former” links to"},
	} {
		t.Run(name, func(t *testing.T) {
			change, id := create(t, c, "res.partner", gt.Args{"name": gt.Unique("Fresh")})
			later.do(t, id)
			c.UndoFails(t, change, "changes.later_work", later.says).Submit(t, "Archive instead", nil)
			c.ExpectField(t, "res.partner", id, "active", false)
			gt.Contains(t, c.Page(t, change).Text(), "Archived.")
			after := c.ExpectProposal(t, change, "applied")
			gt.Same(t, []string{after.UndoURL, after.Next}, []string{
				"", "The person has since archived these records.",
			})
		})
	}

	t.Run("an opportunity that has been won", func(t *testing.T) {
		change, id := create(t, c, "crm.lead", gt.Args{"name": "Deal", "type": "opportunity"})
		c.RunInOdoo(t, "crm.lead", id, "action_set_won")
		c.UndoFails(t, change, "changes.later_work", "Deal has moved on", "“Stage” of Deal")
	})

	t.Run("a line of a quotation", func(t *testing.T) {
		change, order := create(t, c, "sale.order", gt.Args{
			"partner_id": c.NewContact(t), "order_line": []gt.Args{{"product_id": c.NewService(t, "Advice")}},
		})
		c.User.Write(t, "sale.order.line", c.LinkedIDs(t, "sale.order", order, "order_line")[0],
			gt.Args{"price_unit": 90})
		gt.Lacks(t, c.UndoFails(t, change, "changes.later_work", "“Unit Price” of").Text(), "Archive instead")
	})

	t.Run("a person who was added to a company", func(t *testing.T) {
		company := c.NewContact(t)
		change := c.Expect(t, "applied",
			"update_record", gt.Update("res.partner", company, gt.Args{"child_ids": []gt.Args{{"name": "Buyer"}}}))
		c.Admin.Create(t, "crm.lead", gt.Args{
			"name": "Their deal", "partner_id": c.LinkedIDs(t, "res.partner", company, "child_ids")[0],
		})
		c.UndoFails(t, change, "changes.later_work", "“Their deal” links to")
	})

	t.Run("a product that has been translated, or discussed on its template", func(t *testing.T) {
		maker := c.Colleague(t, "base.group_system", "sales_team.group_sale_manager", "stock.group_stock_manager")
		change, id := create(t, maker, "product.product", gt.Args{"name": gt.Unique("Chair")})
		maker.User.Call(t, nil, "product.product", "write", []any{
			[]int64{id}, gt.Args{"name": "Chaise"},
		}, gt.Args{"context": gt.Args{"lang": "fr_FR"}})
		template := c.Values(t, "product.product", id, "product_tmpl_id")["product_tmpl_id"].([]any)[0]
		c.Admin.Call(t, nil, "product.template", "message_post", []any{[]any{template}},
			gt.Args{"body": "Ordered samples"})
		maker.UndoFails(t, change, "changes.later_work", "has been translated", "has written in the chatter")
	})

	t.Run("a colleague's opportunity that the person cannot see", func(t *testing.T) {
		seller := c.Colleague(t, "sales_team.group_sale_salesman", "base.group_partner_manager")
		change, id := create(t, seller, "res.partner", gt.Args{"name": gt.Unique("Fresh")})
		lead := c.Admin.Create(t, "crm.lead", gt.Args{
			"name": "Private deal", "type": "opportunity", "partner_id": id, "user_id": c.User.ID,
		})
		gt.Same(t, seller.User.Search(t, "crm.lead", []any{[]any{"id", "=", lead}}), []int64{})
		page := seller.UndoFails(t, change, "changes.later_work", "“Opportunities” that you cannot see")
		gt.Lacks(t, page.Text(), "Private deal")

		change, id = create(t, seller, "res.partner", gt.Args{"name": gt.Unique("Fresh")})
		seller.Undo(t, change)
		gt.Same(t, c.Exists(t, "res.partner", id), false)

		c.Gateway.Odoo.AddToGroup(t, seller.User, "crm.group_use_lead")
		change, _ = create(t, seller, "res.partner", gt.Args{"name": gt.Unique("Fresh")})
		seller.UndoFails(t, change, "changes.later_work", "Leads that Odoo does not show you", "Archive instead")
	})
}

func TestUndoDeletesWhatNobodyHasTouched(t *testing.T) {
	odootest.LockInvoices(t)
	c := newManager(t)
	customer, product := c.NewContact(t), c.NewService(t, gt.Unique("Item"))
	tag := c.Admin.Create(t, "res.partner.category", gt.Args{"name": gt.Unique("Tag")})
	stock, tax := c.Gateway.Odoo.Ref(t, "stock.stock_location_stock"), c.Admin.Search(t, "account.tax", []any{
		[]any{"type_tax_use", "=", "sale"}, []any{"company_id", "=", 1},
	})[:1]

	for model, values := range map[string]gt.Args{
		"res.partner": {"name": gt.Unique("Tagged"), "category_id": []int64{tag}, "parent_id": customer},
		"crm.lead":    {"name": "Deal", "partner_id": customer, "user_id": 2},
		"sale.order":  {"partner_id": customer, "order_line": []gt.Args{{"product_id": product}}},
		"account.move": {
			"move_type": "out_invoice", "partner_id": customer, "invoice_line_ids": []gt.Args{
				{"product_id": product, "price_unit": 10, "tax_ids": tax},
			},
		},
		"account.payment":  {"partner_id": customer, "amount": 5},
		"product.product":  {"name": gt.Unique("Variant"), "standard_price": 7},
		"product.template": {"name": gt.Unique("Template"), "standard_price": 7},
		"purchase.order": {
			"partner_id": customer, "order_line": []gt.Args{{"product_id": product, "product_qty": 1}},
		},
		"project.project": {"name": gt.Unique("Project"), "partner_id": customer},
		"project.task":    {"name": "Task", "project_id": c.Gateway.Odoo.Ref(t, "project.project_project_1")},
		"calendar.event": {
			"name": "Visit", "start": "2099-01-05T10:00", "stop": "2099-01-05T11:00", "partner_ids": []int64{customer},
		},
		"mail.activity": {"res_model": "res.partner", "res_id": customer, "summary": "Ring"},
		"stock.picking": {
			"picking_type_id": c.Gateway.Odoo.Ref(t, "stock.picking_type_out"), "location_id": stock,
			"location_dest_id": stock,
		},
	} {
		t.Run(model, func(t *testing.T) {
			change := c.Expect(t, "applied", "create_record", gt.Create(model, values))
			if model == "purchase.order" { // Odoo deletes only a cancelled one
				gt.Same(t, change.UndoURL, "")
				return
			}
			c.Undo(t, change)
			gt.Same(t, c.Exists(t, model, change.IDs[0]), false)
		})
	}

	t.Run("with the people and tags that were made in its lists", func(t *testing.T) {
		change := c.Expect(t, "applied", "create_record", gt.Create("res.partner", gt.Args{
			"name": gt.Unique("Company"), "child_ids": []gt.Args{{"name": "Buyer"}},
			"category_id": []any{[]any{4, tag}, []any{0, 0, gt.Args{"name": gt.Unique("New tag")}}},
		}))
		person, tags := c.LinkedIDs(t, "res.partner", change.IDs[0], "child_ids")[0], c.LinkedIDs(t, "res.partner",
			change.IDs[0], "category_id")
		c.Undo(t, change)
		gt.Same(t, c.Exists(t, "res.partner", person), false)
		gt.Same(t, c.Admin.Search(t, "res.partner.category", []any{[]any{"id", "in", tags}}), []int64{tag})
	})

	t.Run("a file, unless it has been sent", func(t *testing.T) {
		invoice := c.NewInvoice(t, customer)
		attach := func() gt.Change {
			return c.Expect(t, "applied", "attach_file", gt.Args{
				"model": "account.move", "record_id": invoice, "filename": "a.txt", "content_base64": "aGk=",
			})
		}
		change := attach()
		c.Undo(t, change)
		gt.Same(t, c.Exists(t, "ir.attachment", change.IDs[0]), false)
		change = attach()
		c.Admin.Call(t, nil, "account.move", "message_post", []any{[]int64{invoice}}, gt.Args{
			"body": "See this", "attachment_ids": change.IDs,
		})
		c.UndoFails(t, change, "changes.later_work", "links to a.txt")
	})

	t.Run("after its update has been undone", func(t *testing.T) {
		made := c.Expect(t, "applied",
			"create_record", gt.Create("res.partner", gt.Args{"name": gt.Unique("Fresh"), "phone": "1"}))
		update := c.Expect(t, "applied",
			"update_record", gt.Update("res.partner", made.IDs[0], gt.Args{"phone": "2"}))
		c.UndoFails(t, made, "changes.later_work", "“Phone” of")
		c.Undo(t, update)
		c.Undo(t, made)
	})
}

func TestUndoRestoresAllThatChanged(t *testing.T) {
	odootest.LockInvoices(t)
	tap := gt.NewTap(t)
	c := persona.NewClerk(t, tap.Upstream(t))
	computes := c.Gateway.Odoo.Major >= 16 // before that, only the form fills in one field from another
	term := c.Gateway.Odoo.Ref(t, "account.account_payment_term_30days")

	t.Run("a colleague's terms on a quotation with another customer", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		was := c.Values(t, "sale.order", order, "partner_id", "partner_invoice_id", "partner_shipping_id")
		change := c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{"partner_id": c.NewContact(t)}))
		c.Admin.Write(t, "sale.order", order, gt.Args{"payment_term_id": term})
		terms := c.Values(t, "sale.order", order, "payment_term_id")
		c.Undo(t, change)
		gt.Same(t, c.Values(t, "sale.order", order, "partner_id", "partner_invoice_id", "partner_shipping_id"), was)
		gt.Same(t, c.Values(t, "sale.order", order, "payment_term_id"), terms)

		change = c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{"partner_id": c.NewContact(t)}))
		c.Admin.Write(t, "sale.order", order, gt.Args{"payment_term_id": term, "partner_shipping_id": c.NewContact(t)})
		theirs := c.Values(t, "sale.order", order, "payment_term_id", "partner_shipping_id")
		if computes {
			c.UndoFails(t, change, "changes.later_work", "“Delivery Address” of")
		} else {
			c.Undo(t, change)
		}
		gt.Same(t, c.Values(t, "sale.order", order, "payment_term_id", "partner_shipping_id"), theirs)
	})

	t.Run("a quantity, once the order has moved on", func(t *testing.T) {
		order, lines := c.NewOrder(t)
		change := c.Apply(t, "update_record", gt.Update("sale.order.line", lines[1], gt.Args{"product_uom_qty": 10}))
		c.RunInOdoo(t, "sale.order", order, "action_confirm")
		c.UndoFails(t, change, "changes.later_work", "has moved on: “Status”")

		change = c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{
			"order_line": []gt.Args{{"id": lines[1], "product_uom_qty": 12}},
		}))
		c.Undo(t, change)
		change = c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{
			"order_line": []gt.Args{{"id": lines[1], "product_uom_qty": 12}},
		}))
		c.InvoiceOrder(t, order)
		c.UndoFails(t, change, "changes.later_work", "has moved on: “Invoiced Quantity”")
		c.ExpectField(t, "sale.order.line", lines[1], "product_uom_qty", 12)
	})

	t.Run("a negotiated price and its wording", func(t *testing.T) {
		for _, direct := range []bool{true, false} {
			order, lines := c.NewOrder(t)
			c.User.Write(t, "sale.order.line", lines[0], gt.Args{"price_unit": 199, "name": "As agreed"})
			was := c.Values(t, "sale.order.line", lines[0], "product_id", "price_unit", "name", "price_total")
			other := c.Admin.Create(t, "product.product", gt.Args{
				"name": gt.Unique("Other"), "type": "service", "list_price": 280,
			})
			swap := gt.Update("sale.order", order, gt.Args{
				"order_line": []gt.Args{{"id": lines[0], "product_id": other}},
			})
			if direct {
				swap = gt.Update("sale.order.line", lines[0], gt.Args{"product_id": other})
			}
			change := c.Apply(t, "update_record", swap)
			if computes {
				gt.Contains(t, c.Page(t, change).Text(), "Description As agreed", "Total 399.00")
			}
			c.Undo(t, change)
			gt.Same(t, c.Values(t, "sale.order.line", lines[0], "product_id", "price_unit", "name", "price_total"), was)
			c.ExpectField(t, "sale.order", order, "amount_total", 399)
		}
	})

	t.Run("an invoice's product and taxes", func(t *testing.T) {
		c.Allow(t, "write", "account.move: {allow: [read, write]}, account.move.line: {allow: [read, write]}")
		defer c.Gateway.Apply(t, persona.ClerkPolicy)
		tax := c.Admin.Search(t, "account.tax", []any{
			[]any{"type_tax_use", "=", "sale"}, []any{"company_id", "=", 1}, []any{"amount", ">", 0},
		})[:1]
		invoice := c.User.Create(t, "account.move",
			gt.Args{"move_type": "out_invoice", "partner_id": c.NewContact(t), "invoice_line_ids": []any{
				[]any{
					0, 0, gt.Args{
						"product_id": c.NewService(t, "Advice"), "name": "As agreed", "price_unit": 199,
						"tax_ids": []any{[]any{6, 0, tax}},
					},
				},
			}})
		line := c.LinkedIDs(t, "account.move", invoice, "invoice_line_ids")[0]
		was, total := c.Values(t, "account.move.line", line, "product_id", "name", "price_unit", "tax_ids"), c.Values(t,
			"account.move", invoice, "amount_total")
		c.Undo(t, c.Apply(t, "update_record",
			gt.Update("account.move", invoice, gt.Args{"invoice_line_ids": []gt.Args{
				{"id": line, "product_id": c.NewService(t, "Untaxed"), "quantity": 4},
			}})))
		gt.Same(t, c.Values(t, "account.move.line", line, "product_id", "name", "price_unit", "tax_ids"), was)
		gt.Same(t, c.Values(t, "account.move", invoice, "amount_total"), total)
	})

	t.Run("beside a colleague's other work", func(t *testing.T) {
		order, lines := c.NewOrder(t)
		change := c.Apply(t, "update_record",
			gt.Update("sale.order", order, gt.Args{"order_line": []gt.Args{{"id": lines[0], "price_unit": 50}}}))
		c.Admin.Write(t, "sale.order", order, gt.Args{"client_order_ref": "Theirs", "order_line": []any{
			[]any{
				0, 0, gt.Args{"product_id": c.NewService(t, "Theirs")},
			}, []any{1, lines[0], gt.Args{"name": "Reworded"}},
		}})
		c.Undo(t, change)
		c.ExpectField(t, "sale.order", order, "amount_total", 400)
		c.ExpectField(t, "sale.order", order, "client_order_ref", "Theirs")
		c.ExpectField(t, "sale.order.line", lines[0], "name", "Reworded")
	})

	t.Run("the address that a company got from its first person", func(t *testing.T) {
		company := c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Company"), "is_company": true})
		hire := c.Apply(t, "create_record",
			gt.Create("res.partner", gt.Args{"name": "Ann", "parent_id": company, "city": "Nice"}))
		c.ExpectField(t, "res.partner", company, "city", "Nice")
		c.Undo(t, hire)
		c.ExpectField(t, "res.partner", company, "city", false)
	})

	t.Run("a person who moved to another company", func(t *testing.T) {
		first, second := c.NewContact(t), c.User.Create(t, "res.partner", gt.Args{
			"name": gt.Unique("Company"), "is_company": true, "city": "Metz",
		})
		ann := c.User.Create(t, "res.partner", gt.Args{"name": "Ann", "parent_id": first})
		change := c.Apply(t, "update_record", gt.Update("res.partner", ann, gt.Args{"parent_id": second}))
		c.Admin.Write(t, "res.partner", first, gt.Args{"city": "Pau"})
		c.UndoFails(t, change, "changes.later_work", "“City” of")
		c.Admin.Write(t, "res.partner", first, gt.Args{"city": "Lyon"})
		c.Undo(t, change)
		c.ExpectCities(t, []int64{ann, first, second}, "Lyon", "Lyon", "Metz")
	})

	t.Run("the address that an empty company got from a person", func(t *testing.T) {
		company := c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Company"), "is_company": true})
		bob := c.User.Create(t, "res.partner", gt.Args{"name": "Bob", "parent_id": company})
		c.Undo(t, c.Apply(t, "update_record", gt.Update("res.partner", bob, gt.Args{"city": "Metz"})))
		c.ExpectField(t, "res.partner", company, "city", false)
		c.ExpectField(t, "res.partner", bob, "city", false)
	})

	t.Run("a person's own address, which their company's replaces", func(t *testing.T) {
		company := c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Company"), "is_company": true})
		ann := c.User.Create(t, "res.partner", gt.Args{"name": "Ann", "parent_id": company, "type": "other"})
		c.User.Write(t, "res.partner", ann, gt.Args{"city": "Nice"})
		c.User.Write(t, "res.partner", ann, gt.Args{"type": "contact"})
		move := gt.Update("res.partner", company, gt.Args{"city": "Metz"})
		if c.Gateway.Odoo.Major < 19 {
			c.Undo(t, c.Apply(t, "update_record", move))
			c.ExpectField(t, "res.partner", ann, "city", "Nice")
			return
		}
		change := c.Apply(t, "update_record", move,
			"Ann has a “City” of their own, which Odoo overwrites. That cannot be undone.")
		gt.Contains(t, c.Page(t, change).Text(), "City Nice Metz")
		c.Press(t, change, "Undo", "undone").ExpectError(t, "outcome.undo_incomplete")
		c.ExpectField(t, "res.partner", company, "city", false)
	})

	t.Run("the email that a lead gave its contact", func(t *testing.T) {
		contact := c.NewContact(t)
		lead := c.User.Create(t, "crm.lead", gt.Args{"name": "Deal", "partner_id": contact})
		change := c.Apply(t, "update_record", gt.Update("crm.lead", lead, gt.Args{"email_from": "buyer@example.com"}))
		c.ExpectField(t, "res.partner", contact, "email", "buyer@example.com")
		c.Undo(t, change)
		c.ExpectField(t, "res.partner", contact, "email", false)
		c.ExpectField(t, "crm.lead", lead, "email_from", false)
	})

	t.Run("an undo that falls short says so", func(t *testing.T) {
		company := c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Company"), "is_company": true})
		hire := c.Apply(t, "create_record",
			gt.Create("res.partner", gt.Args{"name": "Ann", "parent_id": company, "city": "Nice"}))
		tap.BadGateway("/write")
		defer tap.Inject(nil)
		c.Press(t, hire, "Undo", "undone").ExpectError(t, "outcome.undo_incomplete")
		gt.Contains(t, c.Page(t, hire).Text(), "Partly undone", "Not taken back", "City Stays Nice")
	})
}

// Format 2 kept only the values that were sent.
func TestUndoOfAChangeStoredInFormat2(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	stored := func(tool string, args gt.Args, undo string) gt.Change {
		change := c.Apply(t, tool, args)
		outcome := fmt.Sprintf(`{"ids":[%[1]d],"undo":`+undo+`}`, change.IDs[0])
		_, err := c.Gateway.SQL(t).ExecContext(t.Context(), `UPDATE steps SET outcome = $1 WHERE proposal_id = $2`,
			outcome, change.ID)
		gt.Must(t, err)
		return change
	}
	create := func() gt.Change {
		return stored("create_record", gt.Create("res.partner", gt.Args{"name": gt.Unique("Old")}),
			`{"model":"res.partner","created":[%[1]d]}`)
	}
	move := func() gt.Change {
		return stored("update_record", gt.Update("res.partner", c.NewContact(t), gt.Args{"city": "Nice"}),
			`{"model":"res.partner","updated":[{"id":%[1]d,"fields":[{"name":"city","label":"City",`+
				`"type":"char","before":"Lyon","after":"Nice"}]}]}`)
	}

	made, moved := create(), move()
	c.Undo(t, made)
	gt.Same(t, c.Exists(t, "res.partner", made.IDs[0]), false)
	c.Undo(t, moved)
	c.ExpectField(t, "res.partner", moved.IDs[0], "city", "Lyon")

	made, moved = create(), move()
	applied := time.Now().UTC().Format(time.DateTime)
	for _, change := range []gt.Change{made, moved} {
		wait.Until(t, "Odoo stamps a write with a later second", func() bool {
			c.User.Write(t, "res.partner", change.IDs[0], gt.Args{"phone": gt.Unique("1")})
			return c.Values(t, "res.partner", change.IDs[0], "write_date")["write_date"].(string) > applied
		})
		c.UndoFails(t, change, "changes.later_work", "has been changed again")
	}
}

func TestUndoIsOfferedWhenItCanWork(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	product, customer := c.NewService(t, gt.Unique("Extra")), c.NewContact(t)
	seller := c.Colleague(t, "sales_team.group_sale_salesman")
	add := gt.Args{"order_line": []gt.Args{{"product_id": product}}}

	made := seller.Apply(t, "create_record", gt.Create("sale.order", gt.Args{"partner_id": customer}),
		"does not let you delete")
	gt.Same(t, made.UndoURL, "")
	order := made.IDs[0]
	seller.Undo(t, seller.Apply(t, "update_record", gt.Update("sale.order", order, add)))
	seller.Undo(t, seller.Apply(t, "create_record",
		gt.Create("sale.order.line", gt.Args{"order_id": order, "product_id": product})))
	c.ExpectField(t, "sale.order", order, "order_line", []int64{})

	c.RunInOdoo(t, "sale.order", order, "action_confirm")
	gt.Same(t, seller.Apply(t, "update_record", gt.Update("sale.order", order, add),
		"lines of a confirmed document").UndoURL, "")

	given := seller.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{"user_id": c.User.ID}))
	gt.Same(t, given.UndoURL, "")
	gt.Contains(t, seller.Page(t, given).Text(), "cannot be undone from here")
}
