package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// undoRefused presses Undo, which must say the texts and leave the change standing.
func (c *changesClerk) undoRefused(t *testing.T, change changesAnswer, texts ...string) gt.Page {
	t.Helper()
	page := c.page(t, change).Submit(t, "Undo", nil).Expect(t, http.StatusConflict)
	gt.Contains(t, page.Text(), texts...)
	c.status(t, change, "applied")
	return page
}

// undone presses Undo, which must take all of the change back.
func (c *changesClerk) undone(t *testing.T, change changesAnswer) {
	t.Helper()
	if page := c.page(t, change).Submit(t, "Undo", nil); page.Status == http.StatusConflict {
		t.Fatalf("Undo was refused: %s", page.Text())
	}
	if c.status(t, change, "undone").Error != "" {
		t.Errorf("Undo fell short: %s", c.page(t, change).Text())
	}
}

func (c *changesClerk) exists(t *testing.T, model string, id int64) bool {
	t.Helper()
	var found []int64
	c.admin.Call(t, &found, model, "search", []any{[]any{[]any{"id", "=", id}}}, gt.Args{
		"context": gt.Args{"active_test": false},
	})
	return len(found) == 1
}

// values reads fields of a record, to compare them with what they were.
func (c *changesClerk) values(t *testing.T, model string, id int64, fields ...string) map[string]any {
	t.Helper()
	return c.admin.Read(t, model, id, fields...)
}

func (c *changesClerk) run(t *testing.T, model string, id int64, method string) {
	t.Helper()
	c.admin.Call(t, nil, model, method, []any{[]int64{id}}, nil)
}

// bill invoices all that is due on a confirmed order.
func (c *changesClerk) bill(t *testing.T, order int64) {
	t.Helper()
	in := gt.Args{"context": gt.Args{"active_model": "sale.order", "active_ids": []int64{order}, "active_id": order}}
	var dialog int64
	c.admin.Call(t, &dialog, "sale.advance.payment.inv", "create", []any{gt.Args{}}, in)
	c.admin.Call(t, nil, "sale.advance.payment.inv", "create_invoices", []any{[]int64{dialog}}, in)
}

func TestUndoDeletesNobodysWork(t *testing.T) {
	t.Parallel()
	c := newChangesClerk(t)
	c.g.Apply(t, changesAutomatic)
	create := func(t *testing.T, c *changesClerk, model string, values gt.Args) (changesAnswer, int64) {
		t.Helper()
		change := c.expect(t, "applied", "create_record", changesCreate(model, values))
		return change, change.IDs[0]
	}

	for name, later := range map[string]struct {
		do   func(t *testing.T, contact int64)
		says string
	}{
		"a phone number": {func(t *testing.T, id int64) {
			c.admin.Write(t, "res.partner", id, gt.Args{"phone": "1"})
		}, "“Phone” of"},
		"the person's own edit": {func(t *testing.T, id int64) {
			c.user.Write(t, "res.partner", id, gt.Args{"function": "Buyer"})
		}, "“Job Position” of"},
		"a note": {func(t *testing.T, id int64) {
			c.user.Call(t, nil, "res.partner", "message_post", []any{[]int64{id}}, gt.Args{"body": "Called"})
		}, "has written in the chatter"},
		"a file": {func(t *testing.T, id int64) {
			c.admin.Create(t, "ir.attachment", gt.Args{
				"name": "contract.txt", "res_model": "res.partner", "res_id": id, "datas": "aGk=",
			})
		}, "“contract.txt” has been attached"},
		"an activity": {func(t *testing.T, id int64) {
			c.admin.Create(t, "mail.activity", gt.Args{
				"summary": "Ring", "res_model_id": c.g.Odoo.Ref(t, "base.model_res_partner"), "res_id": id,
			})
		}, "“Ring” has been planned"},
		"a lead": {func(t *testing.T, id int64) {
			c.user.Create(t, "crm.lead", gt.Args{"name": "Big deal", "type": "lead", "partner_id": id})
		}, "“Big deal” links to"},
		"a transfer, which is in none of its lists": {func(t *testing.T, id int64) {
			stock := c.g.Odoo.Ref(t, "stock.stock_location_stock")
			c.admin.Create(t, "stock.picking", gt.Args{
				"partner_id": id, "picking_type_id": c.g.Odoo.Ref(t,
					"stock.picking_type_out"), "location_id": stock, "location_dest_id": stock,
			})
		}, "links to"},
		"an archived person": {func(t *testing.T, id int64) {
			c.admin.Create(t, "res.partner", gt.Args{"name": "Former", "parent_id": id, "active": false})
		}, "Former” links to"},
	} {
		t.Run(name, func(t *testing.T) {
			change, id := create(t, c, "res.partner", gt.Args{"name": changesName("Fresh")})
			later.do(t, id)
			c.undoRefused(t, change, later.says).Submit(t, "Archive instead", nil)
			c.holds(t, "res.partner", id, "active", false)
			gt.Contains(t, c.page(t, change).Text(), "Archived.")
			after := c.status(t, change, "applied")
			gt.Same(t, []string{after.UndoURL, after.Next}, []string{
				"", "The person has since archived these records.",
			})
		})
	}

	t.Run("an opportunity that has been won", func(t *testing.T) {
		change, id := create(t, c, "crm.lead", gt.Args{"name": "Deal", "type": "opportunity"})
		c.run(t, "crm.lead", id, "action_set_won")
		c.undoRefused(t, change, "Deal has moved on", "“Stage” of Deal")
	})

	t.Run("a line of a quotation", func(t *testing.T) {
		change, order := create(t, c, "sale.order", gt.Args{
			"partner_id": c.contact(t), "order_line": []gt.Args{{"product_id": c.service(t, "Advice")}},
		})
		c.user.Write(t, "sale.order.line", c.linked(t, "sale.order", order, "order_line")[0], gt.Args{"price_unit": 90})
		gt.Lacks(t, c.undoRefused(t, change, "“Unit Price” of").Text(), "Archive instead")
	})

	t.Run("a person who was added to a company", func(t *testing.T) {
		company := c.contact(t)
		change := c.expect(t, "applied",
			"update_record", changesUpdate("res.partner", company, gt.Args{"child_ids": []gt.Args{{"name": "Buyer"}}}))
		c.admin.Create(t, "crm.lead", gt.Args{
			"name": "Their deal", "partner_id": c.linked(t, "res.partner", company, "child_ids")[0],
		})
		c.undoRefused(t, change, "“Their deal” links to")
	})

	t.Run("a product that has been translated, or discussed on its template", func(t *testing.T) {
		maker := c.colleague(t, "base.group_system", "sales_team.group_sale_manager", "stock.group_stock_manager")
		change, id := create(t, maker, "product.product", gt.Args{"name": changesName("Chair")})
		maker.user.Call(t, nil, "product.product", "write", []any{
			[]int64{id}, gt.Args{"name": "Chaise"},
		}, gt.Args{"context": gt.Args{"lang": "fr_FR"}})
		template := c.values(t, "product.product", id, "product_tmpl_id")["product_tmpl_id"].([]any)[0]
		c.admin.Call(t, nil, "product.template", "message_post", []any{[]any{template}},
			gt.Args{"body": "Ordered samples"})
		maker.undoRefused(t, change, "has been translated", "has written in the chatter")
	})

	t.Run("a colleague's opportunity that the person cannot see", func(t *testing.T) {
		seller := c.colleague(t, "sales_team.group_sale_salesman", "base.group_partner_manager")
		change, id := create(t, seller, "res.partner", gt.Args{"name": changesName("Fresh")})
		lead := c.admin.Create(t, "crm.lead", gt.Args{
			"name": "Private deal", "type": "opportunity", "partner_id": id, "user_id": c.user.ID,
		})
		gt.Same(t, seller.user.Search(t, "crm.lead", []any{[]any{"id", "=", lead}}), []int64{})
		gt.Lacks(t, seller.undoRefused(t, change, "“Opportunities” that you cannot see").Text(), "Private deal")

		change, id = create(t, seller, "res.partner", gt.Args{"name": changesName("Fresh")})
		seller.undone(t, change)
		gt.Same(t, c.exists(t, "res.partner", id), false)

		c.g.Odoo.AddToGroup(t, seller.user, "crm.group_use_lead")
		change, _ = create(t, seller, "res.partner", gt.Args{"name": changesName("Fresh")})
		seller.undoRefused(t, change, "Leads that Odoo does not show you", "Archive instead")
	})
}

func TestUndoDeletesWhatNobodyHasTouched(t *testing.T) {
	// Not parallel: Odoo 14 garbles an invoice whose creation it retries after a clash with another.
	c := newChangesManager(t)
	customer, product := c.contact(t), c.service(t, changesName("Item"))
	tag := c.admin.Create(t, "res.partner.category", gt.Args{"name": changesName("Tag")})
	stock, tax := c.g.Odoo.Ref(t, "stock.stock_location_stock"), c.admin.Search(t, "account.tax", []any{
		[]any{"type_tax_use", "=", "sale"}, []any{"company_id", "=", 1},
	})[:1]

	for model, values := range map[string]gt.Args{
		"res.partner": {"name": changesName("Tagged"), "category_id": []int64{tag}, "parent_id": customer},
		"crm.lead":    {"name": "Deal", "partner_id": customer, "user_id": 2},
		"sale.order":  {"partner_id": customer, "order_line": []gt.Args{{"product_id": product}}},
		"account.move": {
			"move_type": "out_invoice", "partner_id": customer, "invoice_line_ids": []gt.Args{
				{"product_id": product, "price_unit": 10, "tax_ids": tax},
			},
		},
		"account.payment":  {"partner_id": customer, "amount": 5},
		"product.product":  {"name": changesName("Variant"), "standard_price": 7},
		"product.template": {"name": changesName("Template"), "standard_price": 7},
		"purchase.order": {
			"partner_id": customer, "order_line": []gt.Args{{"product_id": product, "product_qty": 1}},
		},
		"project.project": {"name": changesName("Project"), "partner_id": customer},
		"project.task":    {"name": "Task", "project_id": c.g.Odoo.Ref(t, "project.project_project_1")},
		"calendar.event": {
			"name": "Visit", "start": "2099-01-05T10:00", "stop": "2099-01-05T11:00", "partner_ids": []int64{customer},
		},
		"mail.activity": {"res_model": "res.partner", "res_id": customer, "summary": "Ring"},
		"stock.picking": {
			"picking_type_id": c.g.Odoo.Ref(t, "stock.picking_type_out"), "location_id": stock,
			"location_dest_id": stock,
		},
	} {
		t.Run(model, func(t *testing.T) {
			change := c.expect(t, "applied", "create_record", changesCreate(model, values))
			if model == "purchase.order" { // Odoo deletes only a cancelled one
				gt.Same(t, change.UndoURL, "")
				return
			}
			c.undone(t, change)
			gt.Same(t, c.exists(t, model, change.IDs[0]), false)
		})
	}

	t.Run("with the people and tags that were made in its lists", func(t *testing.T) {
		change := c.expect(t, "applied", "create_record", changesCreate("res.partner", gt.Args{
			"name": changesName("Company"), "child_ids": []gt.Args{{"name": "Buyer"}},
			"category_id": []any{[]any{4, tag}, []any{0, 0, gt.Args{"name": changesName("New tag")}}},
		}))
		person, tags := c.linked(t, "res.partner", change.IDs[0], "child_ids")[0], c.linked(t, "res.partner",
			change.IDs[0], "category_id")
		c.undone(t, change)
		gt.Same(t, c.exists(t, "res.partner", person), false)
		gt.Same(t, c.admin.Search(t, "res.partner.category", []any{[]any{"id", "in", tags}}), []int64{tag})
	})

	t.Run("a file, unless it has been sent", func(t *testing.T) {
		invoice := c.invoice(t, customer)
		attach := func() changesAnswer {
			return c.expect(t, "applied", "attach_file", gt.Args{
				"model": "account.move", "record_id": invoice, "filename": "a.txt", "content_base64": "aGk=",
			})
		}
		change := attach()
		c.undone(t, change)
		gt.Same(t, c.exists(t, "ir.attachment", change.IDs[0]), false)
		change = attach()
		c.admin.Call(t, nil, "account.move", "message_post", []any{[]int64{invoice}}, gt.Args{
			"body": "See this", "attachment_ids": change.IDs,
		})
		c.undoRefused(t, change, "links to a.txt")
	})

	t.Run("after its update has been undone", func(t *testing.T) {
		made := c.expect(t, "applied",
			"create_record", changesCreate("res.partner", gt.Args{"name": changesName("Fresh"), "phone": "1"}))
		update := c.expect(t, "applied",
			"update_record", changesUpdate("res.partner", made.IDs[0], gt.Args{"phone": "2"}))
		c.undoRefused(t, made, "“Phone” of")
		c.undone(t, update)
		c.undone(t, made)
	})
}

func TestUndoRestoresAllThatChanged(t *testing.T) {
	// Not parallel: Odoo 14 garbles an invoice whose creation it retries after a clash with another.
	tap := gt.NewTap(t)
	c := newChangesClerk(t, tap.Upstream(t))
	computes := c.g.Odoo.Major >= 16 // before that, only the form fills in one field from another
	term := c.g.Odoo.Ref(t, "account.account_payment_term_30days")

	t.Run("a colleague's terms on a quotation with another customer", func(t *testing.T) {
		order, _ := c.order(t)
		was := c.values(t, "sale.order", order, "partner_id", "partner_invoice_id", "partner_shipping_id")
		change := c.do(t, "update_record", changesUpdate("sale.order", order, gt.Args{"partner_id": c.contact(t)}))
		c.admin.Write(t, "sale.order", order, gt.Args{"payment_term_id": term})
		terms := c.values(t, "sale.order", order, "payment_term_id")
		c.undone(t, change)
		gt.Same(t, c.values(t, "sale.order", order, "partner_id", "partner_invoice_id", "partner_shipping_id"), was)
		gt.Same(t, c.values(t, "sale.order", order, "payment_term_id"), terms)

		change = c.do(t, "update_record", changesUpdate("sale.order", order, gt.Args{"partner_id": c.contact(t)}))
		c.admin.Write(t, "sale.order", order, gt.Args{"payment_term_id": term, "partner_shipping_id": c.contact(t)})
		theirs := c.values(t, "sale.order", order, "payment_term_id", "partner_shipping_id")
		if computes {
			c.undoRefused(t, change, "“Delivery Address” of")
		} else {
			c.undone(t, change)
		}
		gt.Same(t, c.values(t, "sale.order", order, "payment_term_id", "partner_shipping_id"), theirs)
	})

	t.Run("a quantity, once the order has moved on", func(t *testing.T) {
		order, lines := c.order(t)
		change := c.do(t, "update_record", changesUpdate("sale.order.line", lines[1], gt.Args{"product_uom_qty": 10}))
		c.run(t, "sale.order", order, "action_confirm")
		c.undoRefused(t, change, "has moved on: “Status”")

		change = c.do(t, "update_record", changesUpdate("sale.order", order, gt.Args{
			"order_line": []gt.Args{{"id": lines[1], "product_uom_qty": 12}},
		}))
		c.undone(t, change)
		change = c.do(t, "update_record", changesUpdate("sale.order", order, gt.Args{
			"order_line": []gt.Args{{"id": lines[1], "product_uom_qty": 12}},
		}))
		c.bill(t, order)
		c.undoRefused(t, change, "has moved on: “Invoiced Quantity”")
		c.holds(t, "sale.order.line", lines[1], "product_uom_qty", 12)
	})

	t.Run("a negotiated price and its wording", func(t *testing.T) {
		for _, direct := range []bool{true, false} {
			order, lines := c.order(t)
			c.user.Write(t, "sale.order.line", lines[0], gt.Args{"price_unit": 199, "name": "As agreed"})
			was := c.values(t, "sale.order.line", lines[0], "product_id", "price_unit", "name", "price_total")
			other := c.admin.Create(t, "product.product", gt.Args{
				"name": changesName("Other"), "type": "service", "list_price": 280,
			})
			swap := changesUpdate("sale.order", order, gt.Args{
				"order_line": []gt.Args{{"id": lines[0], "product_id": other}},
			})
			if direct {
				swap = changesUpdate("sale.order.line", lines[0], gt.Args{"product_id": other})
			}
			change := c.do(t, "update_record", swap)
			if computes {
				gt.Contains(t, c.page(t, change).Text(), "Description As agreed", "Total 399.00")
			}
			c.undone(t, change)
			gt.Same(t, c.values(t, "sale.order.line", lines[0], "product_id", "price_unit", "name", "price_total"), was)
			c.holds(t, "sale.order", order, "amount_total", 399)
		}
	})

	t.Run("an invoice's product and taxes", func(t *testing.T) {
		c.allow(t, "write", "account.move: {allow: [read, write]}, account.move.line: {allow: [read, write]}")
		defer c.g.Apply(t, changesPolicy)
		tax := c.admin.Search(t, "account.tax", []any{
			[]any{"type_tax_use", "=", "sale"}, []any{"company_id", "=", 1}, []any{"amount", ">", 0},
		})[:1]
		invoice := c.user.Create(t, "account.move",
			gt.Args{"move_type": "out_invoice", "partner_id": c.contact(t), "invoice_line_ids": []any{
				[]any{
					0, 0, gt.Args{
						"product_id": c.service(t, "Advice"), "name": "As agreed", "price_unit": 199,
						"tax_ids": []any{[]any{6, 0, tax}},
					},
				},
			}})
		line := c.linked(t, "account.move", invoice, "invoice_line_ids")[0]
		was, total := c.values(t, "account.move.line", line, "product_id", "name", "price_unit", "tax_ids"), c.values(t,
			"account.move", invoice, "amount_total")
		c.undone(t, c.do(t, "update_record",
			changesUpdate("account.move", invoice, gt.Args{"invoice_line_ids": []gt.Args{
				{"id": line, "product_id": c.service(t, "Untaxed"), "quantity": 4},
			}})))
		gt.Same(t, c.values(t, "account.move.line", line, "product_id", "name", "price_unit", "tax_ids"), was)
		gt.Same(t, c.values(t, "account.move", invoice, "amount_total"), total)
	})

	t.Run("beside a colleague's other work", func(t *testing.T) {
		order, lines := c.order(t)
		change := c.do(t, "update_record",
			changesUpdate("sale.order", order, gt.Args{"order_line": []gt.Args{{"id": lines[0], "price_unit": 50}}}))
		c.admin.Write(t, "sale.order", order, gt.Args{"client_order_ref": "Theirs", "order_line": []any{
			[]any{0, 0, gt.Args{"product_id": c.service(t, "Theirs")}}, []any{1, lines[0], gt.Args{"name": "Reworded"}},
		}})
		c.undone(t, change)
		c.holds(t, "sale.order", order, "amount_total", 400)
		c.holds(t, "sale.order", order, "client_order_ref", "Theirs")
		c.holds(t, "sale.order.line", lines[0], "name", "Reworded")
	})

	t.Run("the address that a company got from its first person", func(t *testing.T) {
		company := c.user.Create(t, "res.partner", gt.Args{"name": changesName("Company"), "is_company": true})
		hire := c.do(t, "create_record",
			changesCreate("res.partner", gt.Args{"name": "Ann", "parent_id": company, "city": "Nice"}))
		c.holds(t, "res.partner", company, "city", "Nice")
		c.undone(t, hire)
		c.holds(t, "res.partner", company, "city", false)
	})

	t.Run("a person who moved to another company", func(t *testing.T) {
		first, second := c.contact(t), c.user.Create(t, "res.partner", gt.Args{
			"name": changesName("Company"), "is_company": true, "city": "Metz",
		})
		ann := c.user.Create(t, "res.partner", gt.Args{"name": "Ann", "parent_id": first})
		change := c.do(t, "update_record", changesUpdate("res.partner", ann, gt.Args{"parent_id": second}))
		c.admin.Write(t, "res.partner", first, gt.Args{"city": "Pau"})
		c.undoRefused(t, change, "“City” of")
		c.admin.Write(t, "res.partner", first, gt.Args{"city": "Lyon"})
		c.undone(t, change)
		c.inCities(t, []int64{ann, first, second}, "Lyon", "Lyon", "Metz")
	})

	t.Run("the address that an empty company got from a person", func(t *testing.T) {
		company := c.user.Create(t, "res.partner", gt.Args{"name": changesName("Company"), "is_company": true})
		bob := c.user.Create(t, "res.partner", gt.Args{"name": "Bob", "parent_id": company})
		c.undone(t, c.do(t, "update_record", changesUpdate("res.partner", bob, gt.Args{"city": "Metz"})))
		c.holds(t, "res.partner", company, "city", false)
		c.holds(t, "res.partner", bob, "city", false)
	})

	t.Run("a person's own address, which their company's replaces", func(t *testing.T) {
		company := c.user.Create(t, "res.partner", gt.Args{"name": changesName("Company"), "is_company": true})
		ann := c.user.Create(t, "res.partner", gt.Args{"name": "Ann", "parent_id": company, "type": "other"})
		c.user.Write(t, "res.partner", ann, gt.Args{"city": "Nice"})
		c.user.Write(t, "res.partner", ann, gt.Args{"type": "contact"})
		move := changesUpdate("res.partner", company, gt.Args{"city": "Metz"})
		if c.g.Odoo.Major < 19 {
			c.undone(t, c.do(t, "update_record", move))
			c.holds(t, "res.partner", ann, "city", "Nice")
			return
		}
		change := c.do(t, "update_record", move,
			"Ann has a “City” of their own, which Odoo overwrites. That cannot be undone.")
		gt.Contains(t, c.page(t, change).Text(), "City Nice Metz")
		gt.Contains(t, c.press(t, change, "Undo", "undone").Error, "did not take every value back")
		c.holds(t, "res.partner", company, "city", false)
	})

	t.Run("the email that a lead gave its contact", func(t *testing.T) {
		contact := c.contact(t)
		lead := c.user.Create(t, "crm.lead", gt.Args{"name": "Deal", "partner_id": contact})
		change := c.do(t, "update_record", changesUpdate("crm.lead", lead, gt.Args{"email_from": "buyer@example.com"}))
		c.holds(t, "res.partner", contact, "email", "buyer@example.com")
		c.undone(t, change)
		c.holds(t, "res.partner", contact, "email", false)
		c.holds(t, "crm.lead", lead, "email_from", false)
	})

	t.Run("an undo that falls short says so", func(t *testing.T) {
		company := c.user.Create(t, "res.partner", gt.Args{"name": changesName("Company"), "is_company": true})
		hire := c.do(t, "create_record",
			changesCreate("res.partner", gt.Args{"name": "Ann", "parent_id": company, "city": "Nice"}))
		tap.BadGateway("/write")
		defer tap.Inject(nil)
		gt.Contains(t, c.press(t, hire, "Undo", "undone").Error, "did not take every value back")
		gt.Contains(t, c.page(t, hire).Text(), "Partly undone", "Not taken back", "City Stays Nice")
	})
}

// Format 2 kept only the values that were sent.
func TestUndoOfAChangeStoredInFormat2(t *testing.T) {
	t.Parallel()
	c := newChangesClerk(t)
	stored := func(tool string, args gt.Args, undo string) changesAnswer {
		change := c.do(t, tool, args)
		outcome := fmt.Sprintf(`{"ids":[%[1]d],"undo":`+undo+`}`, change.IDs[0])
		_, err := c.g.Store.SettleProposal(t.Context(), change.ID, "applied", "applied", outcome)
		gt.Must(t, err)
		return change
	}
	create := func() changesAnswer {
		return stored("create_record", changesCreate("res.partner", gt.Args{"name": changesName("Old")}),
			`{"model":"res.partner","created":[%[1]d]}`)
	}
	move := func() changesAnswer {
		return stored("update_record", changesUpdate("res.partner", c.contact(t), gt.Args{"city": "Nice"}),
			`{"model":"res.partner","updated":[{"id":%[1]d,"fields":[{"name":"city","label":"City","type":"char","before":"Lyon","after":"Nice"}]}]}`)
	}

	made, moved := create(), move()
	c.undone(t, made)
	gt.Same(t, c.exists(t, "res.partner", made.IDs[0]), false)
	c.undone(t, moved)
	c.holds(t, "res.partner", moved.IDs[0], "city", "Lyon")

	made, moved = create(), move()
	time.Sleep(1100 * time.Millisecond) // Odoo's stamps go by the second
	for _, change := range []changesAnswer{made, moved} {
		c.user.Write(t, "res.partner", change.IDs[0], gt.Args{"phone": "1"})
		c.undoRefused(t, change, "has been changed again")
	}
}

func TestUndoIsOfferedWhenItCanWork(t *testing.T) {
	t.Parallel()
	c := newChangesClerk(t)
	product, customer := c.service(t, changesName("Extra")), c.contact(t)
	seller := c.colleague(t, "sales_team.group_sale_salesman")
	add := gt.Args{"order_line": []gt.Args{{"product_id": product}}}

	made := seller.do(t, "create_record", changesCreate("sale.order", gt.Args{"partner_id": customer}),
		"does not let you delete")
	gt.Same(t, made.UndoURL, "")
	order := made.IDs[0]
	seller.undone(t, seller.do(t, "update_record", changesUpdate("sale.order", order, add)))
	seller.undone(t, seller.do(t, "create_record",
		changesCreate("sale.order.line", gt.Args{"order_id": order, "product_id": product})))
	c.holds(t, "sale.order", order, "order_line", []int64{})

	c.run(t, "sale.order", order, "action_confirm")
	gt.Same(t, seller.do(t, "update_record", changesUpdate("sale.order", order, add),
		"lines of a confirmed document").UndoURL, "")

	given := seller.do(t, "update_record", changesUpdate("sale.order", order, gt.Args{"user_id": c.user.ID}))
	gt.Same(t, given.UndoURL, "")
	gt.Contains(t, seller.page(t, given).Text(), "cannot be undone from here")
}
