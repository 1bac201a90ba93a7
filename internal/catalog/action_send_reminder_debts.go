package catalog

import (
	"cmp"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// This file works out what customers owe past its date. It goes by journal items, because an invoice shows only the
// date of its last instalment, and nothing of the payments that have not been matched.

// openItem is what remains of an instalment, a credit note, a payment or another entry on a customer's account.
type openItem struct {
	move Values
	due  string
	// amount is negative if it is in the customer's favour.
	amount   float64
	currency string
	// named is true if the caller named its invoice, and onHold if it is not to be chased.
	named, onHold bool
}

// isClaim reports whether an entry asks a customer for money.
func isClaim(move Values) bool {
	return slices.Contains(list("out_invoice out_receipt"), move.text(KindField))
}

// customerAccount is what one customer owes one company.
type customerAccount struct {
	customer, company int64
	name              locale.Message
	balances          []balance
}

// balance is the part of an account in one currency.
type balance struct {
	currency string
	// overdue are instalments, the oldest first. credits are the unmatched entries that lower their sum.
	overdue, credits []openItem
	// onHold are the overdue instalments that are left out.
	onHold []openItem
}

func (b balance) total() float64 {
	return locale.RoundAmount(sumOfItems(b.overdue)+sumOfItems(b.credits), b.currency)
}

func sumOfItems(items []openItem) (sum float64) {
	for _, item := range items {
		sum += item.amount
	}
	return sum
}

// balancesOf sorts a customer's items by currency. An entry that is no invoice is never asked for, but it does offset
// a credit, as a refund does the credit note that it pays out.
func balancesOf(items []openItem, today string) (balances []balance) {
	slices.SortStableFunc(items, func(a, b openItem) int { return cmp.Compare(a.due, b.due) })
	for _, item := range items {
		at := slices.IndexFunc(balances, func(b balance) bool { return b.currency == item.currency })
		if at < 0 {
			at, balances = len(balances), append(balances, balance{currency: item.currency})
		}
		switch b := &balances[at]; {
		case item.amount == 0:
		case !isClaim(item.move) || item.amount < 0:
			b.credits = append(b.credits, item)
		case item.due >= today:
		case item.onHold:
			b.onHold = append(b.onHold, item)
		default:
			b.overdue = append(b.overdue, item)
		}
	}
	for i, b := range balances {
		if locale.RoundAmount(sumOfItems(b.credits), b.currency) >= 0 {
			balances[i].credits = nil
		}
	}
	return balances
}

// overdue lists the instalments that a reminder asks for.
func (c *customerAccount) overdue() (items []openItem) {
	for _, b := range c.balances {
		if b.total() > 0 {
			items = append(items, b.overdue...)
		}
	}
	return items
}

func (c *customerAccount) onHold() (items []openItem) {
	for _, b := range c.balances {
		items = append(items, b.onHold...)
	}
	return items
}

// contacts has the contact of each of those instalments, and then the customer.
func (c *customerAccount) contacts() (ids []int64) {
	for _, item := range c.overdue() {
		ids = append(ids, item.move.ref("partner_id"))
	}
	return append(ids, c.customer)
}

// whyNotDue is empty if one of the invoices that the caller named is to be asked for. The message takes the customer.
func (c *customerAccount) whyNotDue() locale.Code {
	isNamed := func(item openItem) bool { return item.named }
	switch {
	case slices.ContainsFunc(c.overdue(), isNamed):
		return ""
	case slices.ContainsFunc(c.balances, func(b balance) bool { return slices.ContainsFunc(b.overdue, isNamed) }):
		return "reminder.covered"
	case slices.ContainsFunc(c.onHold(), isNamed):
		return "reminder.all_on_hold"
	}
	return "reminder.nothing_overdue"
}

// withNamedInvoice marks the items of an invoice. In a plan, it brings them into line with what the earlier steps will
// leave of it: they may post it, or pay its oldest instalments.
func withNamedInvoice(items []openItem, invoice Values, planned bool) []openItem {
	var open float64
	for i, item := range slices.Backward(items) {
		if item.move.id() == invoice.id() {
			if items[i].named = true; planned && isClaim(invoice) {
				items[i].amount = min(item.amount, invoice.number("amount_residual")-open)
			}
			open += items[i].amount
		}
	}
	willBePosted := planned && open == 0 && invoice.text("state") == "posted"
	if willBePosted && isClaim(invoice) && invoice.has("invoice_date_due") {
		items = append(items, openItem{
			move: invoice, due: invoice.text("invoice_date_due"), amount: invoice.number("amount_residual"),
			currency: invoice.currency(), named: true,
		})
	}
	return items
}
