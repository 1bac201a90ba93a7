package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

// maxReminders keeps the page readable.
const maxReminders = 50

var sendReminder = &BusinessAction{
	Method: "send_reminder", Label: "Send a payment reminder",
	Help: "Emails each customer of these overdue invoices once, in their language, a list of all their overdue " +
		"invoices, net of credit notes and payments.",
	Phrases: phrases("payment reminder, send reminder, remind customer, remind overdue, chase payment, " +
		"chase invoice, dunning"),
	Parameters: []Parameter{
		{Name: "subject", Type: Char, Help: "By default, \"Payment reminder\" in the customer's language"},
		{Name: "body", Aliases: list("message text"), Type: Char, Help: "Plain text that goes before the list"},
	},
	Rights: []Right{{Operation: "write"}, {"account.move.line", "read"}},
	Fits: func(move Values) bool {
		return isClaim(move) && move.text("state") == "posted" && move.number("amount_residual") > 0
	},
	Button:  Button{Title: "reminder.title", Reads: list("company_id amount_residual"), Contained: true},
	Prepare: prepareReminders, Summarizes: true,
}

// reminder is the mail to one customer of one company.
type reminder struct {
	outgoingMail
	*customerAccount
	// lang is the recipient's language, and inEnglish is true if that has no wording here.
	lang      string
	inEnglish bool
}

// debtFields are those of an invoice that a reminder gives away.
const debtFields = "amount_residual invoice_date_due partner_id name"

// debtSources are those that its page gives away.
var debtSources = fieldsOf("account.move", debtFields+" payment_state")

func prepareReminders(ctx context.Context, env Env, a Action) (Prediction, error) {
	p, err := checkReminding(ctx, env, a)
	if err != nil || !p.Refusal.IsZero() {
		return p, err
	}
	accounts, err := readCustomerAccounts(ctx, env, a)
	if err != nil {
		return p, err
	} else if len(accounts) > maxReminders {
		return Prediction{Refusal: locale.New("reminder.too_many", maxReminders)}, nil
	}
	reminders, err := chooseReminders(ctx, env, a, accounts, &p)
	if err != nil || reminders == nil && a.Unsettled {
		return p, err
	} else if reminders == nil {
		return Prediction{Refusal: locale.Join(" ", p.Warnings...), DrawsOn: p.DrawsOn}, nil
	}
	var mails []*outgoingMail
	for _, r := range reminders {
		mails = append(mails, &r.outgoingMail)
	}
	if err := cmp.Or(addressMails(ctx, env, a.User, mails), writeReminders(ctx, env, a, reminders)); err != nil {
		return p, err
	}
	for _, r := range reminders {
		p.Entries, p.Basis = append(p.Entries, r.entry(a)), append(p.Basis, r.hiddenAddresses()...)
	}
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) { return sendMails(ctx, sender, a, mails) }
	return p, nil
}

// checkReminding has the refusals that do not depend on what anyone owes.
func checkReminding(ctx context.Context, env Env, a Action) (Prediction, error) {
	for _, move := range a.Records {
		if !strings.HasPrefix(move.text(KindField), "out_") {
			return Prediction{Refusal: locale.New("send.not_for_customer", move.name())}, nil
		}
	}
	// Odoo shows a salesperson some invoices but not the payments, so they would ask for money that has been paid.
	if seesAll, err := env.HasGroup(ctx, "account.group_account_invoice"); !seesAll {
		return refusal("reminder.needs_invoicing"), err
	}
	// As with a report, a mail must not carry off what a rule hides.
	if env.Hides(ctx, fieldsOf(a.Model, debtFields+" "+totals)...) {
		return refusal("reminder.hidden"), nil
	}
	if lacks, err := lacksSender(ctx, env, a); lacks || err != nil {
		return refusal("send.no_sender"), err
	}
	return Prediction{}, nil
}

// chooseReminders returns those that can be sent, and warns of each customer who is skipped.
func chooseReminders(
	ctx context.Context, env Env, a Action, accounts []*customerAccount, p *Prediction,
) (reminders []*reminder, _ error) {
	var ids []int64
	for _, account := range accounts {
		ids = append(ids, account.contacts()...)
	}
	contacts, err := env.Read(ctx, contactModel, ids, "email", "active", "lang")
	for _, account := range accounts {
		r := &reminder{customerAccount: account}
		skipped := account.whyNotDue()
		if skipped == "" && !r.address(a.Model, contacts) {
			skipped, p.DrawsOn = "reminder.unreachable", append(p.DrawsOn, fieldsOf(contactModel, "email active")...)
		}
		if skipped == "" {
			reminders = append(reminders, r)
		} else {
			p.Warnings = append(p.Warnings, locale.New(skipped, account.name))
			p.DrawsOn = append(p.DrawsOn, debtSources...)
		}
	}
	return reminders, err
}

// address chooses the contact of the oldest invoice who can be reached, or else the customer itself. The mail is logged
// on that invoice.
func (r *reminder) address(model string, contacts []Values) bool {
	overdue := r.overdue()
	for i, id := range r.contacts() {
		at := slices.IndexFunc(contacts, func(contact Values) bool { return contact.id() == id })
		if at >= 0 && ObstacleOf(contacts[at], false) == "" {
			r.lang = cmp.Or(contacts[at].text("lang"), "en_US")
			r.model, r.to, r.document = model, []int64{id}, overdue[i%len(overdue)].move
			return true
		}
	}
	return false
}

func (r *reminder) entry(a Action) Entry {
	var amounts, setAside []locale.Message
	for _, b := range r.balances {
		if b.total() > 0 {
			amounts = append(amounts, locale.Amount(b.total(), b.currency))
		} else if b.total() < 0 {
			setAside = append(setAside, locale.Amount(-b.total(), b.currency))
		}
	}
	others := slices.DeleteFunc(r.overdue(), func(item openItem) bool { return item.named })
	// As a notice, an amount that a plan could not foresee is put to the person again.
	figures := slices.Concat(listedRow("overdue", "reminder.overdue", Notice, amounts),
		listedRow("other_invoices", "reminder.other_invoices", Plain, invoiceNames(others)),
		listedRow("left_out", "reminder.on_hold", Plain, invoiceNames(r.onHold())),
		listedRow("credit_not_deducted", "reminder.set_aside", Notice, setAside))
	for i := range figures {
		figures[i].From = debtSources
	}
	rows := slices.Concat(r.recipientRows(), figures)
	if r.inEnglish {
		rows = append(rows, mailRemark("reminder.language", "reminder.in_english"))
	}
	if rows = append(rows, r.textRows(a.Form)...); a.Planned {
		rows[len(rows)-1].Role = Remark // the text lacks its list so far
		rows = append(rows, mailRemark("reminder.list", "reminder.written_later"))
	} else {
		rows = append(rows, Row{
			Name: "logged_on", Label: locale.New("reminder.logged_on"), Value: r.document.name(),
			Record: Ref{r.model, r.document.id()}, From: debtSources,
		})
	}
	rows = append(rows, mailRemark("send.added", "reminder.layout"))
	return Entry{Name: r.name, Record: Ref{contactModel, r.customer}, Rows: rows}
}

// invoiceNames names the invoices of some instalments, each once.
func invoiceNames(items []openItem) (names []locale.Message) {
	for _, item := range items {
		if name := item.move.name(); !slices.ContainsFunc(names, name.Equal) {
			names = append(names, name)
		}
	}
	return names
}
