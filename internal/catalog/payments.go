package catalog

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

var accountPayment = &Document{
	Term: func(payment Values) Term {
		return Term{
			Word: "document.payment", Plural: "document.payments", FromParty: payment["payment_type"] != "outbound",
		}
	},
	Party: "partner_id", Facts: list("payment_type date"), Totals: list("amount"),
}

// Posting a payment settles nothing yet, so a later step can tell what matching it will do.
var paymentButtons = map[string]*Button{"action_post": {
	Title: "document.post", Contained: true,
	Predict: func(a Action) Prediction {
		if a.Major >= 18 {
			return setAll(a, Values{"state": "in_process"})
		}
		return setAll(a, Values{"state": "posted"})
	},
}}

var registerPaymentButton = &Button{
	Title: "document.pay", Makes: "account.payment", Predict: predictPayment,
	Reads:   []string{"amount_residual", earlyDiscount},
	Follows: func(a Action, _ string) bool { return len(a.Records) > 1 },
}

const earlyDiscount = "invoice_payment_term_id.early_discount"

// isOnePayment reports whether the dialog makes one payment of its own amount, rather than one for each document.
func isOnePayment(form Values) bool {
	return form["can_edit_wizard"] == true && form["group_payment"] == true
}

func isOwedToUs(move Values) bool {
	return !slices.Contains(list("in_invoice in_receipt out_refund"), move.text(KindField))
}

// dueOf is what is due on a document: positive if the money comes in.
func dueOf(move Record) float64 {
	if isOwedToUs(move.Values) {
		return move.number("amount_residual")
	}
	return -move.number("amount_residual")
}

func roundedAmount(value float64, currency string) locale.Message {
	return locale.Amount(locale.RoundAmount(value, currency), currency)
}

func totalRow(name string, label, value locale.Message) Row {
	return Row{Name: name, Label: label, Value: value, Role: Total}
}

func moneyRow(signed float64, currency string) Row {
	if signed < 0 {
		return totalRow("money_out", locale.New("document.money_out"), locale.Amount(-signed, currency))
	}
	return totalRow("money_in", locale.New("document.money_in"), locale.Amount(signed, currency))
}

func predictPayment(a Action) (p Prediction) {
	isOpen := func(move Record) bool { return move.text("state") == "posted" && dueOf(move) != 0 }
	switch {
	case slices.ContainsFunc(a.Records, func(move Record) bool { return !isInvoice(move.Values) }):
		return Prediction{Unknown: true}
	case !slices.ContainsFunc(a.Records, isOpen):
		return refusal("catalog.nothing_to_pay", "amount_residual")
	case isOnePayment(a.Form):
		return predictOnePayment(a)
	}
	open := slices.DeleteFunc(slices.Clone(a.Records), func(move Record) bool { return !isOpen(move) })
	isUnlike := func(move Record) bool {
		return move.currency() != a.Computed.currency() || dueOf(move)*dueOf(open[0]) < 0
	}
	switch {
	case a.Computed.has("installments_mode") && !slices.ContainsFunc(open, isUnlike):
		// From Odoo 18 the dialog adds up what it will pay, which may be only instalments, or less a discount.
		paid := math.Copysign(a.Computed.number("amount"), dueOf(open[0]))
		return Prediction{Rows: []Row{moneyRow(paid, open[0].currency())}}
	case slices.Contains(list("next overdue before_date"), a.Form.text("installments_mode")),
		slices.ContainsFunc(open, func(move Record) bool { return move.holds(earlyDiscount, true) }):
		return Prediction{Unknown: true}
	}
	return Prediction{Rows: paidInFull(open)}
}

// paidInFull adds up what is due on some documents, by direction and currency.
func paidInFull(moves []Record) (rows []Row) {
	sums := map[string]float64{}
	var first []Record
	key := func(move Record) string { return fmt.Sprint(dueOf(move) < 0, move.currency()) }
	for _, move := range moves {
		if _, seen := sums[key(move)]; !seen {
			first = append(first, move)
		}
		sums[key(move)] += dueOf(move)
	}
	for _, move := range first {
		row := moneyRow(sums[key(move)], move.currency())
		row.Name += "_" + strings.ToLower(move.currency())
		rows = append(rows, row)
	}
	return rows
}

func predictOnePayment(a Action) (p Prediction) {
	form, currency := a.Form, cmp.Or(a.Form.currency(), a.Records[0].currency())
	amount := func(value float64) locale.Message { return roundedAmount(value, currency) }
	var net float64
	for _, move := range a.Records {
		net += dueOf(move)
	}
	// The dialog's difference is to what it expects, in its own currency: that may be only the next instalment.
	due, expected := math.Abs(net), a.Computed.number("amount")+a.Computed.number("payment_difference")
	converted := slices.ContainsFunc(a.Records, func(move Record) bool { return move.currency() != currency })
	switch {
	case a.Computed.currency() != currency && converted:
		return Prediction{Unknown: true}
	case a.Computed.currency() != currency:
		expected = due
	case converted:
		due = expected
	}
	paid, given := form["amount"].(float64)
	if !given {
		paid = due
	}
	p.Rows = []Row{totalRow("due", locale.New("document.due"), amount(due)), moneyRow(math.Copysign(paid, net), currency)}

	difference, remains := locale.RoundAmount(expected-paid, currency), due-paid
	_, account := form.link("writeoff_account_id")
	if form["payment_difference_handling"] == "reconcile" && difference != 0 {
		value := locale.New("document.to_account", amount(difference), account)
		row := totalRow("written_off", locale.New("document.written_off"), value)
		switch {
		case form["early_payment_discount_mode"] == true:
			row.Label, row.Value = locale.New("document.early_payment_discount"), amount(difference)
		case account == "":
			return refusal("catalog.write_off_account", "amount_residual")
		default:
			p.Warnings = append(p.Warnings, locale.New("document.writes_off", amount(math.Abs(difference)), account))
		}
		p.Rows, remains = append(p.Rows, row), remains-difference
	}
	if excess := locale.RoundAmount(-remains, currency); excess > 0 {
		p.Warnings = append(p.Warnings, locale.New("document.overpays", amount(excess)))
		p.Rows = append(p.Rows, totalRow("excess", locale.New("document.excess"), amount(excess)))
	}
	p.Rows = append(p.Rows, totalRow("remains", locale.New("document.remains"), amount(max(remains, 0))))
	return p
}
