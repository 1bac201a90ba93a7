package actions

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// bookkeeper may credit and match, and has no right in policy to change or delete a journal item.
type bookkeeper struct {
	*persona.Clerk
	tap *gt.Tap
}

// newBookkeeper also takes the lock on invoices, so subtests must not run in parallel.
func newBookkeeper(t *testing.T) bookkeeper {
	t.Helper()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.Open, tap.Upstream(t))
	c := &persona.Clerk{Gateway: g, Admin: g.Odoo.Admin()}
	c.Allow(t, "write, actions",
		`account.move: {allow: [read], methods: [create_credit_note, match_payment, action_post]}`)
	b := bookkeeper{c.Colleague(t, "account.group_account_invoice", "base.group_partner_manager"), tap}
	odootest.LockInvoices(t)
	return b
}

// draftOf makes an invoice or a bill. A line has no taxes unless it says so.
func (b bookkeeper) draftOf(t *testing.T, kind string, values gt.Args, lines ...gt.Args) int64 {
	t.Helper()
	var commands []any
	for _, line := range lines {
		if line["tax_ids"] == nil {
			line = gt.With(line, "tax_ids", []any{[]any{6, 0, []int64{}}})
		}
		commands = append(commands, []any{0, 0, line})
	}
	values = gt.With(gt.With(maps.Clone(values), "move_type", kind), "invoice_line_ids", commands)
	var id int64
	b.User.Call(t, &id, "account.move", "create", []any{values}, gt.Args{"context": gt.Args{"default_move_type": kind}})
	return id
}

func (b bookkeeper) posted(t *testing.T, kind string, values gt.Args, lines ...gt.Args) int64 {
	t.Helper()
	id := b.draftOf(t, kind, values, lines...)
	b.User.Call(t, nil, "account.move", "action_post", []any{[]int64{id}}, nil)
	return id
}

func (b bookkeeper) creditNotesOf(t *testing.T, invoice int64) []int64 {
	t.Helper()
	return b.User.Search(t, "account.move", []any{[]any{"reversed_entry_id", "=", invoice}})
}

func invoiceLine(name string, quantity, price float64) gt.Args {
	return gt.Args{"name": name, "quantity": quantity, "price_unit": price}
}

func creditOf(ids any, lines ...gt.Args) gt.Args {
	if lines == nil {
		return action("account.move", "create_credit_note", ids, nil)
	}
	return action("account.move", "create_credit_note", ids, gt.Args{"lines": lines})
}

func TestCreateCreditNote(t *testing.T) {
	t.Parallel()
	b := newBookkeeper(t)
	customer := gt.Args{"partner_id": b.NewContact(t)}
	taxed := []any{[]any{6, 0, []int64{b.NewTax(t, "sale", 15)}}}
	invoice := b.posted(t, "out_invoice", customer,
		gt.Args{"display_type": "line_section", "name": "Furniture"},
		gt.With(gt.With(invoiceLine("Chairs", 7, 33.33), "tax_ids", taxed), "discount", 10),
		gt.With(invoiceLine("Desk", 1, 400), "tax_ids", taxed),
		gt.Args{"display_type": "line_section", "name": "Services"}, invoiceLine("Delivery", 1, 50))
	lines := b.LinkedIDs(t, "account.move", invoice, "invoice_line_ids")
	chairs, desk := lines[1], lines[2]
	bill := b.posted(t, "in_invoice", gt.With(maps.Clone(customer), "invoice_date", "2024-03-01"),
		invoiceLine("Paper", 10, 12))

	t.Run("refusals", func(t *testing.T) {
		paper := b.LinkedIDs(t, "account.move", bill, "invoice_line_ids")[0]
		for code, args := range map[locale.Code]gt.Args{
			"credit.quantity_above":        creditOf(invoice, gt.Args{"id": chairs, "quantity": 8}),
			"credit.quantity_not_positive": creditOf(invoice, gt.Args{"id": chairs, "quantity": 0}),
			"credit.other_line":            creditOf(invoice, gt.Args{"id": paper}),
			"credit.not_posted":            creditOf(b.draftOf(t, "out_invoice", customer, invoiceLine("Work", 1, 1))),
		} {
			b.Fails(t, "call_model_method", args, code)
		}
	})

	t.Run("a failed second call leaves no full credit note unannounced", func(t *testing.T) {
		refuse := func(methods ...string) gt.Change {
			change := b.Propose(t, "call_model_method", creditOf(invoice, gt.Args{"id": desk}))
			b.tap.Inject(func(w http.ResponseWriter, r *http.Request) {
				for _, method := range methods {
					if strings.HasSuffix(r.URL.Path, "/account.move/"+method) {
						w.Header().Set("Content-Type", "application/json")
						_, _ = w.Write([]byte(`{"jsonrpc":"2.0","error":{"code":200,"message":"Odoo Server Error",
							"data":{"name":"odoo.exceptions.UserError","message":"Not today"}}}`))
						return
					}
				}
				b.tap.Odoo.ServeHTTP(w, r)
			})
			defer b.tap.Inject(nil)
			b.Page(t, change).Submit(t, "Approve", nil)
			return gt.Decode[gt.Change](t, b.Call(t, "get_proposal", gt.Args{"proposal_id": change.ID}))
		}
		gt.Same(t, refuse("write").Status, "failed")
		gt.Same(t, len(b.creditNotesOf(t, invoice)), 0)

		left := refuse("write", "unlink").ExpectError(t, "credit.left_whole")
		gt.Same(t, left.IDs, b.creditNotesOf(t, invoice))
		b.User.Call(t, nil, "account.move", "unlink", []any{left.IDs}, nil)
	})

	t.Run("some lines and quantities", func(t *testing.T) {
		waiting := b.Propose(t, "call_model_method", creditOf(invoice))
		defer b.Press(t, waiting, "Approve", "stale") // the two would credit more than was invoiced
		change := b.Apply(t, "call_model_method", action("account.move", "create_credit_note", invoice, gt.Args{
			"lines": []gt.Args{{"id": chairs, "quantity": 2.004}, {"id": desk}}, "reason": "Scratched",
			"date": "2026-02-03",
		}), "Chairs", "Desk", "Scratched", "528.99")
		gt.Same(t, change.IDs, b.creditNotesOf(t, invoice))
		note := b.Values(t, "account.move", change.IDs[0], "move_type", "state", "amount_total", "invoice_date", "ref")
		gt.Contains(t, gt.JSON(t, note), `"out_refund"`, `"draft"`, `"amount_total":528.99`, "2026-02-03", "Scratched")
		gt.Same(t, len(b.LinkedIDs(t, "account.move", change.IDs[0], "invoice_line_ids")), 3) // with their section
	})

	t.Run("an invoice and a bill in full, with a warning, and undone", func(t *testing.T) {
		change := b.Propose(t, "call_model_method", creditOf([]int64{invoice, bill}))
		gt.Contains(t, b.Page(t, change).Text(),
			locale.New("credit.exceeds_with_earlier", "751.48 USD", "528.99 USD").String(), "120.00")
		change = b.Press(t, change, "Approve", "applied")
		b.ExpectField(t, "account.move", change.IDs[0], "amount_total", 751.48)
		b.ExpectField(t, "account.move", change.IDs[1], "move_type", "in_refund")
		b.Undo(t, change)
		gt.Same(t, len(b.creditNotesOf(t, bill)), 0)
	})

	t.Run("posted and matched in a plan, which keeps the order's invoiced quantities", func(t *testing.T) {
		seller := &persona.Clerk{User: b.Admin, Admin: b.Admin}
		order, ordered := seller.NewOrder(t)
		b.RunInOdoo(t, "sale.order", order, "action_confirm")
		b.InvoiceOrder(t, order)
		invoice := b.LinkedIDs(t, "sale.order", order, "invoice_ids")[0]
		second := b.LinkedIDs(t, "account.move", invoice, "invoice_line_ids")[1]
		change := b.Propose(t, "propose_plan", plan(
			step("posted", "call_model_method", gt.Action("account.move", invoice, "action_post")),
			step("note", "call_model_method", creditOf("$posted", gt.Args{"id": second, "quantity": 1})),
			step("post", "call_model_method", gt.ActionOn("account.move", "note", "action_post")),
			step("match", "call_model_method", matchOf(invoice, "$note")),
		))
		gt.Contains(t, b.Page(t, change).Text(), "Matched 100.00", "Remains due 200.00")
		b.ApprovePlan(t, change, "applied", "applied applied applied applied")
		b.ExpectField(t, "account.move", invoice, "amount_residual", 200.0)
		b.ExpectField(t, "sale.order.line", ordered[0], "qty_invoiced", 1.0)
		b.ExpectField(t, "sale.order.line", ordered[1], "qty_invoiced", 1.0)
	})
}
