package actions

import (
	"fmt"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func matchOf(ids, payment any) gt.Args {
	if payment == nil {
		return action("account.move", "match_payment", ids, nil)
	}
	return action("account.move", "match_payment", ids, gt.Args{"payment": payment})
}

func paymentFrom(customer int64, amount float64) gt.Args {
	return gt.Args{"partner_id": customer, "amount": amount, "payment_type": "inbound", "partner_type": "customer"}
}

// paid posts a payment, and returns its id and its number.
func (b bookkeeper) paid(t *testing.T, values gt.Args) (int64, string) {
	t.Helper()
	id := b.User.Create(t, "account.payment", values)
	b.User.Call(t, nil, "account.payment", "action_post", []any{[]int64{id}}, nil)
	return id, fmt.Sprint(b.Values(t, "account.payment", id, "name")["name"])
}

func (b bookkeeper) expectDue(t *testing.T, invoice int64, due float64) {
	t.Helper()
	b.ExpectField(t, "account.move", invoice, "amount_residual", due)
}

func TestMatchPayment(t *testing.T) {
	t.Parallel()
	b := newBookkeeper(t)
	customer := b.NewContact(t)
	first, second := b.NewInvoice(t, customer), b.NewInvoice(t, customer)
	small, smallNumber := b.paid(t, paymentFrom(customer, 30))
	_, largeNumber := b.paid(t, paymentFrom(customer, 121.5))
	other := b.NewContact(t)
	others := b.NewInvoice(t, other)
	draft := b.User.Create(t, "account.payment", paymentFrom(other, 40))

	t.Run("refusals", func(t *testing.T) {
		gt.Contains(t, b.Fails(t, "call_model_method", matchOf(first, nil), "match.several"),
			smallNumber, largeNumber, "121.50")
		for code, args := range map[locale.Code]gt.Args{
			"match.other_partner":      matchOf(others, smallNumber),
			"match.payment_not_posted": matchOf(others, fmt.Sprint("account.payment,", draft)),
			"match.same_direction":     matchOf(first, fmt.Sprint("account.move,", second)),
			"match.not_found":          matchOf(first, "PAY/1066/1"),
			"match.none":               matchOf(others, nil),
		} {
			b.Fails(t, "call_model_method", args, code)
		}
	})

	t.Run("by id, once", func(t *testing.T) {
		stale := b.Propose(t, "call_model_method", matchOf(first, largeNumber))
		b.Apply(t, "call_model_method", matchOf(first, small), smallNumber, "Matched 30.00", "Remains due 70.00")
		b.expectDue(t, first, 70)
		b.Fails(t, "call_model_method", matchOf(first, smallNumber), "match.used_up")
		b.Press(t, stale, "Approve", "stale")
	})

	t.Run("the only one that fits, over two invoices", func(t *testing.T) {
		b.Apply(t, "call_model_method", matchOf([]int64{first, second}, nil), largeNumber, "Matched 70.00",
			"afterwards 51.50", "Remains due 48.50")
		b.expectDue(t, first, 0)
		b.expectDue(t, second, 48.5)
		b.Fails(t, "call_model_method", matchOf(first, nil), "match.nothing_due")
	})

	t.Run("a bill in a foreign currency", func(t *testing.T) {
		euro := b.Gateway.Odoo.Ref(t, "base.EUR")
		euros := gt.Args{"partner_id": other, "currency_id": euro, "invoice_date": "2024-03-01"}
		bill := b.posted(t, "in_invoice", euros, invoiceLine("Paper", 1, 500))
		note := b.posted(t, "in_refund", euros, invoiceLine("Paper", 1, 120))
		b.Apply(t, "call_model_method", matchOf(bill, note), "Matched 120.00 EUR", "Remains due 380.00 EUR")
		b.expectDue(t, bill, 380)

		b.paid(t, gt.Args{"partner_id": other, "amount": 100, "payment_type": "outbound", "partner_type": "supplier"})
		change := b.Propose(t, "call_model_method", matchOf(bill, nil))
		page := b.Page(t, change).Text()
		b.Press(t, change, "Approve", "applied")
		gt.Contains(t, page, locale.New("match.converts", "USD", "EUR").String(),
			fmt.Sprintf("Remains due about %.2f EUR",
				b.Values(t, "account.move", bill, "amount_residual")["amount_residual"]))
	})

	t.Run("payments that a plan makes and posts", func(t *testing.T) {
		b.Allow(t, "write, actions", `account.move: {allow: [read], methods: [match_payment]},
			account.payment: {allow: [read, create], methods: [action_post]}`)
		dollars := gt.With(paymentFrom(other, 75), "currency_id", b.Gateway.Odoo.Ref(t, "base.USD"))
		change := b.Propose(t, "propose_plan", plan(
			step("old", "call_model_method", gt.Action("account.payment", draft, "action_post")),
			step("first", "call_model_method", matchOf(others, "$old")),
			step("new", "create_record", gt.Create("account.payment", dollars)),
			step("post", "call_model_method", gt.ActionOn("account.payment", "new", "action_post")),
			step("second", "call_model_method", matchOf(others, "$new")),
		))
		gt.Contains(t, b.Page(t, change).Text(), "Matched 40.00", "Matched 60.00", "afterwards 15.00")
		b.ApprovePlan(t, change, "applied", "applied applied applied applied applied")
		b.expectDue(t, others, 0)
	})

	t.Run("hidden amounts reach only the person", func(t *testing.T) {
		b.Allow(t, "write, actions", `account.move: {allow: [read], hide: [amount_total], methods: [match_payment]}`)
		_, number := b.paid(t, paymentFrom(customer, 17.25))
		b.paid(t, paymentFrom(customer, 19.75))
		gt.Lacks(t, b.Fails(t, "call_model_method", matchOf(second, nil), "match.several"), "17.25", "19.75")
		change := b.Apply(t, "call_model_method", matchOf(second, number), "Matched 17.25")
		gt.Lacks(t, gt.JSON(t, change), "17.25", "31.25", "48.5")
		gt.Lacks(t, b.Call(t, "call_model_method", matchOf(second, nil)), "19.75", "31.25", "11.5")
	})
}
