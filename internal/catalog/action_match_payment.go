package catalog

import (
	"context"
	"math"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

var matchPayment = &BusinessAction{
	Method: "match_payment", Label: "Match a payment or credit note",
	Help: "Settle a posted invoice or bill with a payment or credit note that exists. Several invoices are settled " +
		"in the order of ids. For a new payment, use action_register_payment.",
	Phrases: phrases("match payment, reconcile, apply credit, apply payment, allocate payment, outstanding credit, " +
		"^match|reconcile|apply|allocate payment|credit invoice|bill"),
	Parameters: []Parameter{{
		Name: "payment", Aliases: list("payment_id credit_note credit_note_id"), Type: Reference,
		Relations: list("account.payment account.move"),
		Help:      "The id or number of a payment or credit note. It may be left out if only one fits.",
	}},
	Rights: []Right{{Operation: "write"}, {"account.partial.reconcile", "create"}},
	Fits: func(move Values) bool {
		return isInvoice(move) && move.text("state") == "posted" && move.number("amount_residual") != 0
	},
	Button:  Button{Title: "match.title", Contained: true, Reads: list("amount_residual")},
	Prepare: prepareMatching, Summarizes: true,
}

// match is what one payment settles of one invoice.
type match struct {
	invoice Record
	payment *payment
	// due and amount are in the invoice's currency, and left in the payment's.
	due, amount, left float64
	// items are the payment's journal items that Odoo is to be given. There are none if it has matched them itself.
	items []int64
	// done is true if it has, and converted if the currencies differ.
	done, converted bool
}

func prepareMatching(ctx context.Context, env Env, a Action) (Prediction, error) {
	for _, invoice := range a.Records {
		switch {
		case a.Unsettled:
			return unknownFor(a), nil
		case !isInvoice(invoice.Values):
			return refusal("match.not_an_invoice"), nil
		case invoice.text("state") != "posted":
			return refusal("match.invoice_not_posted"), nil
		}
	}
	// An app could find a hidden amount by trying what it is enough for.
	if env.Hides(ctx, Field{"account.move", "amount_residual"}) {
		isPlanned := func(earlier Ref) bool { planned, _ := env.Planned(earlier); return planned }
		if len(a.Records) > 1 {
			return refusal("match.amounts_hidden"), nil
		} else if slices.ContainsFunc(a.Earlier, isPlanned) {
			return unknownFor(a), nil
		}
	}
	return predictMatches(ctx, env, a)
}

func predictMatches(ctx context.Context, env Env, a Action) (Prediction, error) {
	books, err := openLedger(ctx, env, a)
	if err != nil || books.unknown {
		return unknownFor(a), err
	}
	p := Prediction{RestsOn: []string{CurrencyField}}
	var matches []match
	for _, invoice := range a.Records {
		chosen, refused := books.choose(ctx, invoice)
		if chosen == nil {
			return refused, nil
		}
		if chosen.isPlanned() && chosen.currency() != invoice.currency() {
			return unknownFor(a), nil
		}
		m, err := books.match(ctx, invoice, chosen)
		if err != nil {
			return p, err
		}
		m.addTo(&p)
		matches = append(matches, m)
	}
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) { return sendMatches(ctx, sender, matches) }
	return p, nil
}

func (m match) addTo(p *Prediction) {
	p.Entries = append(p.Entries, m.entry())
	rest := locale.RoundAmount(m.due-m.amount, m.invoice.currency())
	p.Sets = append(p.Sets, Values{"amount_residual": rest})
	p.Increases = m.payment.increases(p.Increases)
	if m.converted {
		p.Warnings = append(p.Warnings, locale.New("match.converts", m.payment.currency(), m.invoice.currency()))
	}
}

func (m match) entry() Entry {
	figure := func(name string, label locale.Code, value float64, currency string, isExact bool) Row {
		row := totalRow(name, locale.New(label), roundedAmount(value, currency))
		if row.From = fieldsOf("account.move", "amount_residual"); !isExact {
			row.Value = locale.New("match.about", row.Value)
		}
		return row
	}
	left := figure("payment_left", "match.payment_left", m.left, m.payment.currency(), !m.converted)
	left.Role = Plain
	_, partner := m.invoice.link("partner_id")
	currency := m.invoice.currency()
	return moveEntry(m.invoice,
		Row{
			Name: "partner", Label: locale.New("match.partner"), Value: locale.Text(partner), Role: Remark,
			Record: Ref{contactModel, m.invoice.ref("partner_id")},
		},
		m.payment.row(), left,
		figure("due", "document.due", m.due, currency, true),
		figure("matched", "match.matched", m.amount, currency, !m.converted),
		figure("remains", "document.remains", m.due-m.amount, currency, !m.converted),
	)
}

// match takes what is due on an invoice from a payment, which then has that much less for the next invoice.
func (l *ledger) match(ctx context.Context, invoice Record, from *payment) (m match, err error) {
	m = match{invoice: invoice, payment: from, due: invoice.number("amount_residual")}
	if partials := l.matchedByPlan(invoice, from); partials != nil {
		return l.matchOf(ctx, m, partials)
	}
	m.converted = from.currency() != invoice.currency()
	for _, item := range l.fitting(invoice, from) {
		worth := math.Abs(item.open)
		if m.converted {
			if worth, err = l.convert(ctx, item, invoice); err != nil {
				return m, err
			}
		}
		if taken := locale.RoundAmount(min(worth, m.due-m.amount), invoice.currency()); taken > 0 {
			item.open = locale.RoundAmount(item.open*(1-taken/worth), from.currency())
			m.amount, m.items = m.amount+taken, append(m.items, item.id())
		}
	}
	m.left = from.open()
	return m, nil
}

// matchOf describes what Odoo has matched by itself, in the figures that were approved for it.
func (l *ledger) matchOf(ctx context.Context, m match, partials []int64) (match, error) {
	side := "debit_amount_currency"
	if !isOwedToUs(m.invoice.Values) {
		side = "credit_amount_currency"
	}
	found, err := l.env.Read(ctx, "account.partial.reconcile", partials, side)
	for _, partial := range found {
		m.amount += partial.number(side)
	}
	m.due, m.left, m.done = m.due+m.amount, m.payment.open(), true
	return m, err
}

// sendMatches presses "Add" beside each of the outstanding amounts that an invoice's form offers.
func sendMatches(ctx context.Context, sender Sender, matches []match) (Outcome, error) {
	for _, m := range matches {
		for _, item := range m.items {
			_, err := sender.Send(ctx, Call{
				Model: "account.move", Method: "js_assign_outstanding_line", IDs: []int64{m.invoice.id()},
				Args: []Arg{{"line_id", item}},
			})
			if err != nil {
				return Outcome{}, err
			}
		}
	}
	if !slices.ContainsFunc(matches, func(m match) bool { return !m.done }) {
		return Outcome{Result: Values{"status": "matched_on_posting"}}, nil
	}
	return Outcome{Result: Values{"status": "matched"}}, nil
}
