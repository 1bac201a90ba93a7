package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

var createCreditNote = &BusinessAction{
	Method: "create_credit_note", Label: "Create a credit note",
	Help: "Make a draft credit note for a posted invoice or bill, whole or for some lines and quantities. " +
		"Post it with action_post, and then settle it with match_payment.",
	Phrases: phrases("credit note, credit invoice, refund, partial refund, reverse invoice, credit memo"),
	Parameters: []Parameter{
		{
			Name: "lines", Aliases: list("invoice_line_ids line_ids"), Type: Lines,
			Help: "The lines to credit. Without it, all are credited.",
			Members: []Parameter{
				{
					Name: "id", Aliases: list("line_id"), Type: Integer, Required: true,
					Help: "One of the invoice's invoice_line_ids",
				},
				{Name: "quantity", Aliases: list("qty"), Type: Float, Help: "By default all of the line"},
			},
		},
		{Name: "reason", Type: Char, Help: "Printed on the credit note"},
		{Name: "date", Aliases: list("invoice_date"), Type: Date, Help: "By default today"},
	},
	Rights: []Right{{reversalDialog, "create"}, {Operation: "write"}, {"account.move", "create"}},
	Fits:   func(move Values) bool { return checkCreditable(move).IsZero() },
	Button: Button{
		Title: "credit.title", Makes: "account.move", Contained: true,
		Reads: []string{discountedTax}, LineReads: list("sequence price_total"),
	},
	Prepare: prepareCreditNotes, Summarizes: true, Undoable: true,
}

const (
	reversalDialog = "account.move.reversal"
	// discountedTax is "mixed" if the payment terms lower the tax. A credit note keeps only such terms.
	discountedTax = "invoice_payment_term_id.early_pay_discount_computation"
)

// creditKinds leaves out receipts, of which Odoo 14 makes a plain journal entry.
var creditKinds = map[string]string{"out_invoice": "out_refund", "in_invoice": "in_refund"}

func checkCreditable(move Values) locale.Message {
	switch {
	case creditKinds[move.text(KindField)] == "":
		return locale.New("credit.not_an_invoice")
	case move.text("state") != "posted":
		return locale.New("credit.not_posted")
	}
	return locale.Message{}
}

func prepareCreditNotes(ctx context.Context, env Env, a Action) (p Prediction, err error) {
	if a.Unsettled {
		return unknownFor(a), nil
	}
	for _, invoice := range a.Records {
		if p.Refusal = checkCreditable(invoice.Values); !p.Refusal.IsZero() {
			return p, nil
		}
	}
	asked, hasQuantity := a.Form.lines("lines"), func(line Values) bool { return line["quantity"] != nil }
	if slices.ContainsFunc(asked, hasQuantity) && env.Hides(ctx, Field{"account.move.line", "quantity"}) {
		return refusal("credit.quantity_hidden"), nil
	}
	if err := roundQuantities(ctx, env, asked); err != nil {
		return p, err
	}
	r := reversal{date: cmp.Or(a.Form.text("date"), a.Today), reason: a.Form.text("reason")}
	if r.credits, p.Refusal = creditsOf(a.Records, asked); !p.Refusal.IsZero() {
		return p, nil
	}
	if slices.ContainsFunc(r.credits, func(c credit) bool { return c.total() < 0 }) {
		if !env.Hides(ctx, Field{"account.move", TotalField}) {
			return refusal("credit.negative", TotalField), nil
		}
		p.Warnings = append(p.Warnings, locale.New("credit.negative"))
	}
	for _, c := range r.credits {
		p.Made = append(p.Made, c.note(r.date, a.Major))
	}
	if r.date > a.Today {
		p.Warnings = append(p.Warnings, locale.New("credit.posts_itself", r.date))
	}
	p.Send, p.RestsOn = r.send, []string{TotalField}
	err = r.showInvoices(ctx, env, &p)
	return p, err
}

// note is the credit note as Odoo will make it. It has no totals unless they are the invoice's, so that Odoo prices it.
func (c credit) note(date string, major int) Record {
	note := Record{maps.Clone(c.invoice.Values), c.lines()}
	maps.Copy(note.Values, Values{
		KindField: creditKinds[c.invoice.text(KindField)], "state": "draft", "name": false, "ref": false,
		"invoice_date": date, "invoice_date_due": nil,
		"reversed_entry_id": []any{c.invoice.Values["id"], c.invoice.text("display_name")},
	})
	if !c.invoice.holds(discountedTax, "mixed") {
		note.Values["invoice_payment_term_id"] = false
	}
	// From Odoo 16, a copy loses the corrections that were made by hand to an invoice's taxes.
	if c.isWhole() && (major < 16 || c.invoice.id() < 0) {
		return note
	}
	for _, total := range list(totals) {
		delete(note.Values, total)
	}
	return note
}

// showInvoices also warns if more is credited of one than was invoiced.
func (r reversal) showInvoices(ctx context.Context, env Env, p *Prediction) error {
	var ids []int64
	for _, c := range r.credits {
		ids = append(ids, c.invoice.id())
	}
	notes, err := env.Search(ctx, Search{
		Model: "account.move", Order: "id",
		Where: domain.And{fieldIn("reversed_entry_id", ids...), differs("state", "cancel")},
	}, "reversed_entry_id", TotalField)
	for _, c := range r.credits {
		var credited float64
		var names []locale.Message
		for _, note := range notes {
			if note.ref("reversed_entry_id") == c.invoice.id() {
				credited, names = credited+note.number(TotalField), append(names, note.name())
			}
		}
		invoiced := c.invoice.number(TotalField)
		entry := moveEntry(c.invoice,
			Row{Name: "invoiced", Label: locale.New("credit.invoiced"), Value: c.amount(invoiced)})
		if names != nil { // an earlier step may add one, and the warning binds
			entry.Rows = append(entry.Rows, Row{
				Name: "credited", Label: locale.New("credit.earlier"), Role: Remark,
				From:  fieldsOf("account.move", totals),
				Value: locale.New("credit.in_notes", c.amount(credited), locale.Join(", ", names...)),
			})
		}
		if r.reason != "" {
			entry.Rows = append(entry.Rows,
				Row{Name: "reason", Label: locale.New("credit.reason"), Value: locale.Text(r.reason)})
		}
		if p.Entries = append(p.Entries, entry); credited+c.total() > invoiced+c.tolerance() {
			p.Warnings = append(p.Warnings, c.excess(credited))
		}
	}
	return err
}

// excess does not name the invoice, since it must read the same once an earlier step has given that its number.
func (c credit) excess(credited float64) locale.Message {
	invoiced := c.amount(c.invoice.number(TotalField))
	if credited == 0 { // a discount or a down payment is left out
		return locale.New("credit.exceeds", invoiced)
	}
	return locale.New("credit.exceeds_with_earlier", invoiced, c.amount(credited))
}
