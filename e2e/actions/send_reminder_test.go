package actions

import (
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
)

func TestSendReminder(t *testing.T) {
	t.Parallel()
	c := newPerson(t, `account.move: {allow: [read], methods: [send_reminder, action_post]},
		res.partner: {allow: [read]}`, "account.group_account_invoice")
	const tool, past, future = "call_model_method", "2024-03-15", "2099-01-01"
	remind := func(ids any, values gt.Args) gt.Args { return action("account.move", "send_reminder", ids, values) }
	french, english := newMailbox(t, c, gt.Args{"lang": "fr_FR", "is_company": true}), newMailbox(t, c, nil)
	branch := newMailbox(t, c, gt.Args{"parent_id": french.id, "lang": "fr_FR"})
	covered, late, silent := newMailbox(t, c, nil), newMailbox(t, c, nil), newMailbox(t, c, gt.Args{"email": false})

	unlock := odootest.LockInvoices(t)
	var drafts []int64
	draft := func(kind string, customer mailbox, amount float64, due string, more gt.Args) int64 {
		values := gt.Args{
			"move_type": kind, "partner_id": customer.id, "invoice_date": past, "invoice_date_due": due,
			"invoice_payment_term_id": false, "invoice_line_ids": [][]any{
				{0, 0, gt.Args{"name": "Work", "price_unit": amount, "tax_ids": []any{}}},
			},
		}
		for field, value := range more {
			values[field] = value
		}
		drafts = append(drafts, c.User.Create(t, "account.move", values))
		return drafts[len(drafts)-1]
	}
	invoice := func(customer mailbox, amount float64, due string) int64 {
		return draft("out_invoice", customer, amount, due, nil)
	}
	oldest, unnamed := invoice(french, 1000, past), invoice(branch, 200, "2024-04-15")
	notDue := invoice(french, 77, future)
	creditNote := draft("out_refund", french, 150, past, nil)
	inEuros := draft("out_invoice", french, 40, past, gt.Args{"currency_id": c.Gateway.Odoo.Ref(t, "base.EUR")})
	inInstalments := draft("out_invoice", english, 1000, future, gt.Args{
		"invoice_payment_term_id": newInstalments(t, c.Admin, c.Gateway.Odoo.Major),
	})
	paidUnmatched, unreachable := invoice(covered, 60, past), invoice(silent, 10, past)
	c.User.Call(t, nil, "account.move", "action_post", []any{drafts}, nil)
	unposted := invoice(late, 25, past)
	for customer, amount := range map[int64]float64{french.id: 50, covered.id: 60} {
		payment := c.User.Create(t, "account.payment", gt.Args{"partner_id": customer, "amount": amount})
		c.User.Call(t, nil, "account.payment", "action_post", []any{[]int64{payment}}, nil)
	}
	unlock()
	name := func(t *testing.T, id int64) string { return c.Values(t, "account.move", id, "name")["name"].(string) }

	t.Run("one mail for each customer, net and in their language", func(t *testing.T) {
		t.Parallel()
		named := []int64{oldest, notDue, inEuros, inInstalments, paidUnmatched, unreachable}
		change := c.Propose(t, tool, remind(named, nil))
		localetest.Want(t, strings.Join(change.Warnings, " "), "reminder.covered", covered.name)
		localetest.Want(t, strings.Join(change.Warnings, " "), "reminder.unreachable", silent.name)
		gt.Contains(t, c.Page(t, change).Text(), french.address, "1,000.00 USD 40.00 EUR", "Rappel de paiement",
			"Montant dû", english.address, "300.00 USD", name(t, unnamed))
		gt.Contains(t, gt.JSON(t, c.Press(t, change, "Approve", "applied").Result), `"mail":"sent"`)

		mail := french.onlyMail(t, 0)
		gt.Contains(t, mail.Subject, "Rappel de paiement")
		gt.Contains(t, mail.Text, name(t, oldest), name(t, unnamed), name(t, creditNote), "15/04/2024", "-150,00 USD",
			"-50,00 USD", "40,00 EUR")
		gt.Lacks(t, mail.Text, name(t, notDue), "comptable") // Odoo's own word for an invoice is "journal entry"
		gt.Contains(t, english.onlyMail(t, 0).Text, "past their due date", "300.00 USD")
		gt.Lacks(t, english.onlyMail(t, 0).Text, "1,000.00")
		gt.Same(t, len(odootest.Mails(t, branch.address))+len(odootest.Mails(t, covered.address)), 0)
		gt.Same(t, len(c.Admin.Search(t, "mail.message", []any{
			[]any{"model", "=", "account.move"}, []any{"res_id", "=", oldest}, []any{"subject", "=", mail.Subject},
		})), 1)
	})

	t.Run("after posting, in one plan, with a text of its own", func(t *testing.T) {
		t.Parallel()
		odootest.LockInvoices(t)
		change := c.Propose(t, "propose_plan", plan(
			step("", tool, gt.Action("account.move", unposted, "action_post")),
			step("", tool, remind(unposted, gt.Args{"subject": "Still {{ open }}", "body": "Please <pay>."})),
		))
		gt.Contains(t, c.Page(t, change).Text(), late.address, "25.00 USD", "Please <pay>.")
		c.ApprovePlan(t, change, "applied", "applied applied")
		mail := late.onlyMail(t, 0)
		gt.Same(t, mail.Subject, "Still {{ open }}")
		gt.Contains(t, mail.HTML, "Please &lt;pay&gt;.", name(t, unposted))
	})

	t.Run("payments that have no journal entry yet", func(t *testing.T) {
		t.Parallel()
		if c.Gateway.Odoo.Major < 18 {
			t.Skip("every payment has one in this Odoo")
		}
		customer := newMailbox(t, c, nil)
		odootest.LockInvoices(t)
		paidInPart, open := invoice(customer, 500, past), invoice(customer, 100, past)
		c.User.Call(t, nil, "account.move", "action_post", []any{[]int64{paidInPart, open}}, nil)
		for amount, invoices := range map[float64][]int64{200: {paidInPart}, 30: {}} {
			payment := c.User.Create(t, "account.payment", gt.Args{"partner_id": customer.id, "amount": amount})
			c.Admin.Write(t, "account.payment", payment, gt.Args{
				"outstanding_account_id": false, "invoice_ids": [][]any{{6, 0, invoices}},
			})
			c.User.Call(t, nil, "account.payment", "action_post", []any{[]int64{payment}}, nil)
			c.ExpectField(t, "account.payment", payment, "move_id", false)
		}
		c.Apply(t, tool, remind([]int64{paidInPart, open}, nil), "Overdue 70.00 USD",
			locale.New("reminder.on_hold").String()+" "+name(t, paidInPart))
		gt.Contains(t, customer.onlyMail(t, 0).Text, "-30.00 USD", "70.00 USD")
		gt.Lacks(t, customer.onlyMail(t, 0).Text, name(t, paidInPart))
	})

	t.Run("refusals", func(t *testing.T) {
		t.Parallel()
		c.Fails(t, tool, remind(notDue, nil), "reminder.nothing_overdue", french.name)
		c.Fails(t, tool, remind(paidUnmatched, nil), "reminder.covered", covered.name)
		c.Fails(t, tool, remind(unreachable, nil), "reminder.unreachable", silent.name)

		guarded := newPerson(t, `account.move: {allow: [read], hide: [amount_total], methods: [send_reminder]}`,
			"account.group_account_invoice")
		guarded.Fails(t, tool, remind(oldest, nil), "reminder.hidden")
	})
}

// newInstalments makes payment terms of 30% at once, and the rest in many years.
func newInstalments(t *testing.T, admin *odootest.User, major int) int64 {
	t.Helper()
	first := gt.Args{"value": "percent", "value_amount": 30}
	rest := gt.Args{"value": "percent", "value_amount": 70, "nb_days": 20000}
	if major <= 16 {
		rest = gt.Args{"value": "balance", "days": 20000, "sequence": 20}
	}
	return admin.Create(t, "account.payment.term", gt.Args{
		"name": gt.Unique("Terms"), "line_ids": [][]any{{0, 0, first}, {0, 0, rest}},
	})
}
