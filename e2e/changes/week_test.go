package changes

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/policy"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// shop is a person who sells, invoices and keeps stock, with an app connected under the policy of `make demo`.
type shop struct {
	*persona.Clerk
	// tag is in the name of everything that the test makes.
	tag string
}

func newShop(t *testing.T) *shop {
	t.Helper()
	g := gt.Start(t, gt.Open)
	g.SignIn(t, g.Odoo.Admin()).AddPresets(t, policy.EverydayWork)
	user := g.Odoo.NewUser(t, "sales_team.group_sale_manager", "account.group_account_invoice",
		"base.group_partner_manager", "stock.group_stock_manager")
	browser := g.SignIn(t, user)
	return &shop{
		&persona.Clerk{
			App: browser.Connect(t, false), Gateway: g, User: user, Admin: g.Odoo.Admin(), Browser: browser,
		}, gt.Unique("Week"),
	}
}

// reading is the same person where only one model is open, so that search_docs gives recipes in place of reports.
func (w *shop) reading(t *testing.T, model string) *shop {
	t.Helper()
	g := gt.Start(t, gt.Allowing(model+": {allow: [read]}"))
	return &shop{&persona.Clerk{App: g.Connect(t, w.User)}, w.tag}
}

type exampleCall struct {
	Gives, Tool string
	Arguments   gt.Args
}

func (w *shop) examples(t *testing.T, question string) []exampleCall {
	t.Helper()
	return gt.Decode[struct{ Examples []exampleCall }](t, w.Call(t, "search_docs", gt.Args{"query": question})).Examples
}

// ask makes the call that search_docs offers on a model, narrowed to the test's own records by the name in a field.
func (w *shop) ask(t *testing.T, question, model, nameField string) gt.Table {
	t.Helper()
	calls := w.examples(t, question)
	at := slices.IndexFunc(calls, func(call exampleCall) bool { return call.Arguments["model"] == model })
	if at < 0 {
		t.Fatalf("%q leads to no call on %s: %v", question, model, calls)
	}
	call := calls[at]
	call.Arguments["domain"] = append(call.Arguments["domain"].([]any), []any{nameField, "ilike", w.tag})
	return w.Table(t, call.Tool, call.Arguments)
}

func (w *shop) customer(t *testing.T, name string) (link []any) {
	t.Helper()
	return []any{w.User.Create(t, "res.partner", gt.Args{"name": w.tag + name, "is_company": true}), w.tag + name}
}

// bill drafts an invoice that is due on its date, or with false, today.
func (w *shop) bill(t *testing.T, kind string, customer []any, amount float64, date any) int64 {
	t.Helper()
	return w.User.Create(t, "account.move", gt.Args{
		"move_type": kind, "partner_id": customer[0], "invoice_date": date,
		"invoice_date_due": date, "invoice_line_ids": []any{
			[]any{
				0, 0, gt.Args{
					"name": "Work", "quantity": 1, "price_unit": amount, "tax_ids": []any{[]any{6, 0, []int{}}},
				},
			},
		},
	})
}

func (w *shop) stocked(t *testing.T, name string, onHand float64) int64 {
	t.Helper()
	values := gt.Args{"name": w.tag + name, "type": "product", "list_price": 70, "taxes_id": []any{}}
	if w.Gateway.Odoo.Major >= 18 {
		values["type"], values["is_storable"] = "consu", true
	}
	id := w.Admin.Create(t, "product.product", values)
	counted := "inventory_quantity_auto_apply"
	if w.Gateway.Odoo.Major == 14 {
		counted = "inventory_quantity"
	}
	quant := gt.Args{
		"product_id": id, "location_id": w.Gateway.Odoo.Ref(t, "stock.stock_location_stock"), counted: onHand,
	}
	w.User.Call(t, nil, "stock.quant", "create", []any{quant}, gt.Args{"context": gt.Args{"inventory_mode": true}})
	return id
}

// Each job takes only the calls that are made here, written as a model writes them at first try.
func TestAWeekOfWork(t *testing.T) {
	odootest.LockInvoices(t)
	odootest.LockPrinting(t)
	w := newShop(t)
	ash, birch := w.customer(t, " Ash"), w.customer(t, " Birch")
	chair, _, lamp := w.stocked(t, " Chair", 7), w.stocked(t, " Desk", 50), w.stocked(t, " Lamp", 2)

	t.Run("who owes us money, and since when", func(t *testing.T) {
		posted := []int64{
			w.bill(t, "out_invoice", ash, 100, "2021-03-01"), w.bill(t, "out_refund", ash, 30, "2021-04-01"), w.bill(t,
				"out_invoice", birch, 90, "2021-02-01"),
		}
		w.User.Call(t, nil, "account.move", "action_post", []any{posted}, nil)
		w.bill(t, "out_invoice", ash, 1000, "2020-01-01")
		owed := w.reading(t, "account.move").ask(t, "Who owes us money, and since when?", "account.move", "partner_id")
		gt.Same(t, owed, gt.Table{
			Columns: owed.Columns, Rows: [][]any{
				{birch, 90, "2021-02-01", 1}, {ash, 70, "2021-03-01", 2},
			}, Currency: "USD",
			Totals: map[string]any{"__count": 3, "amount_residual_signed:sum": 160, "invoice_date_due:min": "2021-02-01"},
		})

		// The bare sum adds the credit note and the draft, and says so.
		bare := w.Table(t, "aggregate_records", gt.Args{
			"model": "account.move", "domain": []any{
				[]any{"partner_id", "=", ash[1]},
			}, "aggregates": "amount_total:sum",
		})
		gt.Same(t, bare.Rows, [][]any{{1130}})
		gt.Contains(t, bare.Note, "Drafts and cancelled", "amount_total_signed")
	})

	t.Run("make and confirm a quotation, and get its PDF", func(t *testing.T) {
		order := w.Apply(t, "create_record", gt.Create("sale.order", gt.Args{
			"partner_id": ash[1], "validity_date": "end of next month", "order_line": []gt.Args{
				{"product_id": w.tag + " Chair", "product_uom_qty": 6},
			},
		})).IDs[0]
		w.Apply(t, "call_model_method", gt.Action("sale.order", order, "action_confirm"))
		link := w.Link(t, "print_report", gt.Args{"model": "sale.order", "record_ids": order})
		gt.Contains(t, link.Open(t, w.App).Expect(t, http.StatusOK).Body[:5], "%PDF")
		gt.Same(t, link.Filename, w.Admin.Read(t, "sale.order", order, "name")["name"].(string)+".pdf")
		gt.Contains(t, w.Call(t, "get_record", gt.Args{"model": "sale.order", "record_id": order}),
			`"state":"sale"`, `"amount_total":420`, `"order_line.product_uom_qty":[6]`, `"order_line.price_unit":[70]`)
	})

	t.Run("the best customers this quarter", func(t *testing.T) {
		w.User.Create(t, "sale.order", gt.Args{
			"partner_id": birch[0], "order_line": []any{
				[]any{0, 0, gt.Args{"product_id": lamp, "product_uom_qty": 99}},
			},
		})
		gt.Same(t, w.ask(t, "our best customers this quarter", "sale.order", "partner_id").Rows, [][]any{{ash, 420, 1}})
		w.User.Call(t, nil, "account.move", "action_post", []any{w.bill(t, "out_invoice", birch, 55, false)}, nil)
		gt.Same(t, w.ask(t, "our best customers this quarter", "account.move", "partner_id").Rows, [][]any{{birch, 55}})
	})

	t.Run("what is low on stock", func(t *testing.T) {
		low := w.ask(t, "What is low on stock?", "product.product", "name")
		gt.Same(t, low.Rows, [][]any{{chair, w.tag + " Chair", 7, 1}, {lamp, w.tag + " Lamp", 2, 2}})

		bare := w.Table(t, "aggregate_records", gt.Args{
			"model": "stock.quant", "domain": []any{[]any{"product_id", "=", lamp}}, "aggregates": "quantity:sum",
		})
		gt.Same(t, bare.Rows, [][]any{{0}})
		gt.Contains(t, bare.Note, "Virtual locations")
	})

	t.Run("summarise this opportunity", func(t *testing.T) {
		lead := w.User.Create(t, "crm.lead", gt.Args{
			"name": w.tag, "type": "opportunity", "partner_id": ash[0], "expected_revenue": 2400,
			"description": "Wants oak",
		})
		w.Apply(t, "post_message", gt.Args{"model": "crm.lead", "record_id": lead, "body": "They called back"})
		w.Apply(t, "create_record", gt.Create("mail.activity", gt.Args{
			"res_model": "crm.lead", "res_id": lead, "summary": "Send samples", "date_deadline": "next friday",
			"user_id": "me",
		}))
		gt.Contains(t, w.Call(t, "get_record", gt.Args{"model": "crm.lead", "record_id": lead}), w.tag+" Ash",
			`"expected_revenue":2400`, "Wants oak", `"stage_id":[`)
		gt.Contains(t, w.Call(t, "get_messages", gt.Args{"model": "crm.lead", "record_id": lead}), "They called back",
			"Send samples")
		gt.Contains(t, gt.JSON(t, w.ask(t, "my activities", "mail.activity", "res_name").Rows), "Send samples")
	})

	t.Run("fix twenty contacts", func(t *testing.T) {
		var contacts, fixes []gt.Args
		for i := range 20 {
			contacts = append(contacts, gt.Args{
				"name": fmt.Sprint(w.tag, " Contact ", i), "email": fmt.Sprintf("c%d@example.con", i),
			})
		}
		w.User.Call(t, nil, "res.partner", "create", []any{contacts}, nil)
		search := gt.Args{
			"model": "res.partner", "query": w.tag + " Contact", "fields": "email", "order": "id", "limit": 50,
		}
		for _, row := range w.Table(t, "search_records", search).Rows {
			fixes = append(fixes, gt.Args{"id": row[0], "email": strings.Replace(row[1].(string), ".con", ".com", 1)})
		}
		fixed := w.Apply(t, "update_record", gt.Args{"model": "res.partner", "values": fixes}, "c19@example.com").IDs
		gt.Same(t, len(fixed), 20)
		var stored []struct{ Email string }
		w.Admin.Call(t, &stored, "res.partner", "read", []any{fixed, []string{"email"}}, nil)
		for i, contact := range stored {
			gt.Same(t, contact.Email, fmt.Sprintf("c%d@example.com", i))
		}
	})

	t.Run("the other ready calls run as they stand", func(t *testing.T) {
		for question, gives := range map[string]string{
			"which bills are due":                "What is owed",
			"revenue by month against last year": "Income",
			"best selling products":              "Products by",
			"what should we reorder":             "Reordering rules",
			"late deliveries":                    "Deliveries",
			"what is our stock worth":            "The quantity",
			"orders waiting to be invoiced":      "Confirmed orders",
			"late receipts":                      "Receipts",
			"pipeline by stage":                  "Open opportunities",
		} {
			call := w.examples(t, question)[0]
			gt.Contains(t, call.Gives, gives)
			w.Call(t, call.Tool, call.Arguments)
		}
	})
}
