package catalog

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file reads the open items of some customers.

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
	if err != nil {
		return nil, err
	}
	payments, err := readUnbookedPayments(ctx, env, customers)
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
		for _, payment := range linkedTo(payments, "company_id", account.company) {
			if payment.linked("partner_id").ref("commercial_partner_id") == account.customer {
				items = append(items, openItem{
					move: payment, due: payment.text("date"), amount: -payment.number("amount"),
					currency: payment.currency(),
				})
			}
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

// readUnbookedPayments returns those that some customers have made for no invoice in particular, and that have no
// journal entry. From Odoo 18, a payment may get none until its bank statement comes.
func readUnbookedPayments(ctx context.Context, env Env, customers []int64) ([]Values, error) {
	const model, customer = "account.payment", "partner_id.commercial_partner_id"
	if !env.Has(ctx, model, "invoice_ids") {
		return nil, nil
	}
	payments, err := env.Search(ctx, Search{Model: model, Order: "id", Where: domain.And{
		fieldIn(customer, customers...), fieldIs("partner_type", "customer"), fieldIs("payment_type", "inbound"),
		fieldIs("state", "in_process"), unset("move_id"), unset("invoice_ids"),
	}}, list("name date amount currency_id partner_id company_id")...)
	if err != nil {
		return nil, err
	}
	return payments, readPaths(ctx, env, pathLink{payments, "partner_id", contactModel, []string{customer}})
}

func openItemOf(line, move Values) openItem {
	return openItem{
		move: move, due: cmp.Or(line.text("date_maturity"), line.text("date")),
		amount: line.number("amount_residual_currency"), currency: line.currency(),
		// A payment that has no journal entry leaves its invoice's items open, and does not say how much of them it
		// pays. Odoo calls that invoice paid or in payment, even if it is so only in part.
		onHold: line.has("blocked") || line.has("no_followup") ||
			slices.Contains(list("blocked in_payment paid"), move.text("payment_state")),
	}
}
