package catalog

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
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
	// named is true if the caller named its invoice, and onHold if someone has kept it from being chased.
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
		case item.due < today && !item.onHold:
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
	}
	return "reminder.nothing_overdue"
}

// readCustomerAccounts returns those of the invoices' customers, in the order of the invoices.
func readCustomerAccounts(ctx context.Context, env Env, a Action) (accounts []*customerAccount, _ error) {
	var customers []int64
	invoices := map[*customerAccount][]Values{}
	for _, move := range a.Records {
		link := "commercial_partner_id"
		if !move.has(link) {
			link = "partner_id"
		}
		_, name := move.link(link)
		account := customerAccount{
			customer: move.ref(link), company: cmp.Or(move.ref("company_id"), a.Company),
			name: locale.Text(cmp.Or(name, move.text("display_name"))),
		}
		at := slices.IndexFunc(accounts, func(other *customerAccount) bool {
			return other.customer == account.customer && other.company == account.company
		})
		if at < 0 {
			at, accounts, customers = len(accounts), append(accounts, &account), append(customers, account.customer)
		}
		invoices[accounts[at]] = append(invoices[accounts[at]], move.Values)
	}
	lines, moves, err := readReceivables(ctx, env, customers)
	for _, account := range accounts {
		var items []openItem
		for _, line := range lines {
			if line.ref("partner_id") == account.customer && line.ref("company_id") == account.company {
				items = append(items, openItemOf(line, moves[line.ref("move_id")]))
			}
		}
		for _, invoice := range invoices[account] {
			items = withNamedInvoice(items, invoice, a.Planned)
		}
		account.balances = balancesOf(items, a.Today)
	}
	return accounts, err
}

// readReceivables returns some customers' open journal items, and their entries by id.
func readReceivables(ctx context.Context, env Env, customers []int64) ([]Values, map[int64]Values, error) {
	receivable := fieldIs("account_id.internal_type", "receivable")
	if env.Has(ctx, "account.move.line", "account_type") { // from Odoo 16
		receivable = fieldIs("account_type", "asset_receivable")
	}
	lines, err := env.Search(ctx, Search{Model: "account.move.line", Order: "id", Where: domain.And{
		fieldIn("partner_id", customers...), fieldIs("parent_state", "posted"), unset("reconciled"),
		receivable,
	}}, list(`move_id partner_id company_id date date_maturity amount_residual_currency currency_id blocked
		no_followup`)...)
	if err != nil {
		return nil, nil, err
	}
	var ids []int64
	for _, line := range lines {
		ids = append(ids, line.ref("move_id"))
	}
	found, err := env.Read(ctx, "account.move", ids, list("name move_type partner_id payment_state")...)
	moves := map[int64]Values{}
	for _, move := range found {
		moves[move.id()] = move
	}
	return lines, moves, err
}

func openItemOf(line, move Values) openItem {
	return openItem{
		move: move, due: cmp.Or(line.text("date_maturity"), line.text("date")),
		amount: line.number("amount_residual_currency"), currency: line.currency(),
		// From Odoo 18, a payment that waits for its bank statement may leave the invoice's items open.
		onHold: line.has("blocked") || line.has("no_followup") ||
			slices.Contains(list("blocked in_payment"), move.text("payment_state")),
	}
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
