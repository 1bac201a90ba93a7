package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

// This file decides which payment settles an invoice.

// choose returns the payment for an invoice, or else a refusal.
func (l *ledger) choose(ctx context.Context, invoice Record) (*payment, Prediction) {
	candidates := l.candidates(invoice)
	name := invoice.name()
	refuse := func(why locale.Message) (*payment, Prediction) {
		return nil, Prediction{Refusal: why, RestsOn: list("name payment_state commercial_partner_id")}
	}
	switch {
	case len(candidates) == 1 && l.matchedByPlan(invoice, candidates[0]) != nil:
		return candidates[0], Prediction{}
	case invoice.number("amount_residual") == 0:
		return refuse(locale.New("match.nothing_due", name))
	case len(candidates) > 1 && l.named == "":
		return refuse(locale.New("match.several", name, l.listOf(ctx, candidates)))
	case len(candidates) > 1:
		return refuse(locale.New("match.ambiguous", l.named, l.listOf(ctx, candidates)))
	case len(candidates) == 0 && l.named == "":
		return refuse(locale.New("match.none", name))
	case len(l.payments) == 0:
		return refuse(locale.New("match.not_found", l.named))
	}
	chosen := append(candidates, l.payments...)[0]
	if why := l.whyUnfit(invoice, chosen); why != "" {
		return refuse(locale.New(why, name))
	}
	return chosen, Prediction{}
}

// candidates are the payments that fit. Of those that a name or an id may mean, they are all that are the customer's:
// if the payment 12 is used up, the credit note 12 must not be taken in its place.
func (l *ledger) candidates(invoice Record) []*payment {
	return slices.DeleteFunc(slices.Clone(l.payments), func(p *payment) bool {
		if l.named == "" {
			return l.whyUnfit(invoice, p) != "" && l.matchedByPlan(invoice, p) == nil
		}
		return !slices.ContainsFunc(p.items, func(item *journalItem) bool {
			return item.isInCompanyOf(invoice) && item.isOfPartnerOf(invoice) && item.opposes(invoice)
		})
	})
}

// whyUnfit returns "" if a payment can settle an invoice. The message takes the invoice's name.
func (l *ledger) whyUnfit(invoice Record, p *payment) locale.Code {
	if !p.isPosted() {
		return "match.payment_not_posted"
	}
	_, why := l.matchableItems(invoice, p)
	return why
}

func (l *ledger) fitting(invoice Record, p *payment) []*journalItem {
	items, _ := l.matchableItems(invoice, p)
	return items
}

// matchableItems returns those of a payment's items that Odoo offers on an invoice's form, or else why there are none.
func (l *ledger) matchableItems(invoice Record, p *payment) ([]*journalItem, locale.Code) {
	items, own := slices.Clone(p.items), l.itemsOf(invoice)
	for _, test := range []struct {
		passes func(*journalItem) bool
		fails  locale.Code
	}{
		{func(item *journalItem) bool { return item.isInCompanyOf(invoice) }, "match.other_company"},
		{func(item *journalItem) bool { return item.isOfPartnerOf(invoice) }, "match.other_partner"},
		{func(item *journalItem) bool { return item.opposes(invoice) }, "match.same_direction"},
		{func(item *journalItem) bool { return item.open != 0 }, "match.used_up"},
		{func(item *journalItem) bool { return item.isOnAccountOf(own, invoice) }, "match.other_account"},
	} {
		items = slices.DeleteFunc(items, func(item *journalItem) bool { return !test.passes(item) })
		if len(items) == 0 {
			return nil, test.fails
		}
	}
	return items, ""
}

func (l *ledger) itemsOf(invoice Record) []*journalItem {
	return slices.DeleteFunc(slices.Clone(l.items), func(item *journalItem) bool {
		return item.ref("move_id") != invoice.id()
	})
}

// matchedByPlan returns the partial reconciliations between an invoice and a payment of one of the plan's earlier
// steps. From Odoo 16, posting a credit note matches it with its invoice.
func (l *ledger) matchedByPlan(invoice Record, p *payment) (shared []int64) {
	if !slices.Contains(l.action.Earlier, p.Ref) || p.move == invoice.id() {
		return nil
	}
	own := partialsOf(l.itemsOf(invoice))
	for _, partial := range partialsOf(p.items) {
		if slices.Contains(own, partial) {
			shared = append(shared, partial)
		}
	}
	return shared
}

func partialsOf(items []*journalItem) (ids []int64) {
	for _, item := range items {
		ids = slices.Concat(ids, item.ids("matched_debit_ids"), item.ids("matched_credit_ids"))
	}
	return ids
}

// listOf names some payments, with as much as the app may know of them.
func (l *ledger) listOf(ctx context.Context, payments []*payment) locale.Message {
	var named []locale.Message
	for _, p := range payments {
		var facts []locale.Message
		if l.env.AppMaySee(ctx, Field{"account.move", "date"}) {
			facts = append(facts, locale.Text(p.items[0].text("date")))
		}
		if l.env.AppMaySee(ctx, Field{"account.move", "amount_residual"}) {
			facts = append(facts, locale.New("match.open", roundedAmount(p.open(), p.currency())))
		}
		name := p.row().Value
		if facts != nil {
			name = locale.New("match.candidate", name, locale.Join(", ", facts...))
		}
		named = append(named, name)
	}
	return firstFew(named)
}

// isInCompanyOf is true of a planned record whose company is not known yet.
func (item *journalItem) isInCompanyOf(invoice Record) bool {
	own, other := item.ref("company_id"), invoice.ref("company_id")
	return own == other || own == 0 || other == 0
}

func (item *journalItem) isOfPartnerOf(invoice Record) bool {
	return item.ref("partner_id") == invoice.ref("commercial_partner_id")
}

func (item *journalItem) opposes(invoice Record) bool {
	return item.number("balance") < 0 == isOwedToUs(invoice.Values) || item.number("balance") == 0
}

// isOnAccountOf is true if either is planned, and has no account yet.
func (item *journalItem) isOnAccountOf(own []*journalItem, invoice Record) bool {
	sharesAccount := func(other *journalItem) bool { return other.ref("account_id") == item.ref("account_id") }
	return item.id() == 0 || invoice.id() < 0 || slices.ContainsFunc(own, sharesAccount)
}
