package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/htmltext"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file shows a mail about a document, sends it through one of Odoo's dialogs, and finds out what became of it.

const composerModel = "mail.compose.message"

// outgoingMail is a message in a document's chatter that goes to some contacts, and to the document's followers.
type outgoingMail struct {
	model    string
	document Values
	to       []int64
	// body is HTML.
	subject, body string
	templateID    int64
	dialog        mailDialog
	// recipients are filled in by addressMails, and so is whether a rule hides their addresses.
	recipients     []Recipient
	hidesAddresses bool
}

// mailDialog is the dialog that sends a mail. Without a model it is Odoo's general one.
type mailDialog struct {
	model, button string
	context       Values
	// adapt turns the values for the general dialog into its own.
	adapt func(Values) Values
}

// openDialog presses a document's button, and notes the context and the template of the dialog that it answers with.
func (m *outgoingMail) openDialog(ctx context.Context, env Env, button string, keys Values) error {
	keys["discard_logo_check"] = true // or an administrator is first asked to design the company's documents
	answer, err := env.Ask(ctx, Call{Model: m.model, Method: button, IDs: []int64{m.document.id()}, Context: keys})
	action, _ := answer.(map[string]any)
	given, _ := action["context"].(map[string]any)
	m.templateID = int64(Values(given).number("default_template_id"))
	m.dialog.context = activeContext(m.model, m.document.id())
	for key, value := range given {
		if !slices.Contains(list("allowed_company_ids lang tz"), key) { // a button may echo those of the call
			m.dialog.context[key] = value
		}
	}
	return err
}

// composerValues are those that tie the general dialog to the document and the template.
func (m *outgoingMail) composerValues(major int) Values {
	values := Values{"composition_mode": "comment", "model": m.model}
	if major <= 16 {
		values["res_id"] = m.document.id()
	} else {
		values["res_ids"] = fmt.Sprint([]int64{m.document.id()})
	}
	if m.templateID != 0 {
		values["template_id"] = m.templateID
	}
	return values
}

// lacksSender reports whether Odoo would refuse a mail from the person, as it does up to 18 if they have no address.
func lacksSender(ctx context.Context, env Env, a Action) (bool, error) {
	if a.Major > 18 {
		return false, nil
	}
	users, err := env.Read(ctx, "res.users", []int64{a.User}, "email")
	return len(users) > 0 && !users[0].has("email"), err
}

// textRows never reach the app, since a template may quote any field.
func (m *outgoingMail) textRows(given Values) (rows []Row) {
	if m.subject != "" {
		rows = append(rows, Row{
			Name: "subject", Label: locale.New("send.subject"), Value: locale.Text(m.subject),
			Given: given.has("subject"),
		})
	}
	if text := htmltext.Read(m.body); text != "" {
		rows = append(rows, Row{
			Name: "text", Label: locale.New("summary.message"), Value: locale.Text(text), Given: given.has("body"),
		})
	}
	return rows
}

func mailRemark(label, text locale.Code) Row {
	return Row{Name: string(text), Label: locale.New(label), Value: locale.New(text), Role: Remark}
}

// fillDialog saves the dialog, which prints the template's reports, and returns the call that sends the mail.
func (m *outgoingMail) fillDialog(ctx context.Context, env Env, major int) (Call, error) {
	env = env.With(m.dialog.context)
	values := m.composerValues(major)
	if major <= 16 && m.templateID != 0 { // only the form applies a template
		form, err := env.Form(ctx, composerModel, values, list("attachment_ids email_from reply_to mail_server_id")...)
		if err != nil {
			return Call{}, err
		}
		values["attachment_ids"] = []any{setCommand(form.ids("attachment_ids"))}
		values["email_from"], values["reply_to"] = form["email_from"], form["reply_to"]
		if form.has("mail_server_id") {
			values["mail_server_id"] = form.ref("mail_server_id")
		}
	}
	maps.Copy(values, Values{"subject": m.subject, "body": m.body, "partner_ids": []any{setCommand(m.to)}})
	send := Call{Model: composerModel, Method: "action_send_mail", Context: m.dialog.context}
	if m.dialog.model != "" {
		send.Model, send.Method, values = m.dialog.model, m.dialog.button, m.dialog.adapt(values)
	}
	return saveDialog(ctx, env, send, values)
}

// What becomes of a mail, from the best to the worst.
const (
	mailSent   = "sent"
	mailQueued = "queued"
	mailFailed = "failed"
)

// sendMails sends nothing until all the dialogs are filled in. It prints one document at a time, since each takes two
// of Odoo's workers.
func sendMails(ctx context.Context, sender Sender, a Action, mails []*outgoingMail) (done Outcome, err error) {
	calls := make([]Call, len(mails))
	for i, m := range mails {
		if calls[i], err = m.fillDialog(ctx, sender, a.Major); err != nil {
			return done, err
		}
	}
	latest := Search{Model: "mail.message", Where: postedBy(a, mails), Order: "id desc", Limit: 1}
	last, err := sender.Search(ctx, latest)
	if err != nil {
		return done, err
	}
	for i, call := range calls {
		if _, err = sender.Send(ctx, call); err != nil {
			mails = mails[:i]
			break
		}
	}
	if len(mails) == 0 {
		return done, err
	}
	fresh := postedBy(a, mails)
	if len(last) > 0 {
		fresh = append(fresh, domain.Condition{Path: "id", Operator: domain.Greater, Value: last[0].id()})
	}
	return reportMails(ctx, sender, mails, fresh), err
}

// postedBy selects the person's messages on the documents of some mails.
func postedBy(a Action, mails []*outgoingMail) domain.And {
	return domain.And{
		fieldIs("model", a.Model), fieldIn("res_id", mailedDocuments(mails)...), fieldIs("message_type", "comment"),
		fieldIs("create_uid", a.User),
	}
}

func mailedDocuments(mails []*outgoingMail) (ids []int64) {
	for _, m := range mails {
		ids = append(ids, m.document.id())
	}
	return ids
}

// reportMails tells the status of each mail by its message's notifications, which anyone may read, unlike the mail.
func reportMails(ctx context.Context, env Env, mails []*outgoingMail, posted domain.Node) (done Outcome) {
	messages, err := env.Search(ctx, Search{Model: "mail.message", Where: posted}, "res_id")
	var notifications []Values
	documentOf := map[int64]int64{}
	for _, message := range messages {
		documentOf[message.id()] = int64(message.number("res_id"))
	}
	if err == nil {
		where := fieldIn("mail_message_id", recordIDs(messages)...)
		notifications, err = env.Search(ctx, Search{Model: "mail.notification", Where: where},
			"mail_message_id", "res_partner_id", "notification_status")
	}
	if err != nil {
		return Outcome{Result: Values{"mail": "unknown"}, Problem: locale.New("send.status_unknown")}
	}
	var each []Values
	var statuses []string
	var problems []locale.Message
	for _, m := range mails {
		status := m.status(slices.DeleteFunc(slices.Clone(notifications), func(n Values) bool {
			return documentOf[n.ref("mail_message_id")] != m.document.id()
		}))
		each, statuses = append(each, Values{"record_id": m.document.id(), "mail": status}), append(statuses, status)
		done.Entries = append(done.Entries, Entry{
			Name: m.document.name(), Record: Ref{m.model, m.document.id()},
			Rows: []Row{{Name: "mail", Label: locale.New("send.email"), Value: locale.New(mailStatusTexts[status])}},
		})
		if status == mailFailed {
			problems = append(problems, locale.New("send.failed", m.document.name()))
		}
	}
	done.Result, done.Problem = Values{"mail": worstStatus(statuses)}, locale.Join(" ", problems...)
	if len(each) > 1 {
		done.Result["mails"] = each
	}
	return done
}

var mailStatusTexts = map[string]locale.Code{
	mailSent: "send.status_sent", mailQueued: "send.status_queued", mailFailed: "send.status_failed",
}

// status is the worst among those who were to be reached. A mail that its template puts off has no notification yet.
func (m *outgoingMail) status(notifications []Values) string {
	var statuses []string
	for _, r := range m.recipients {
		at := slices.IndexFunc(notifications, func(n Values) bool { return n.ref("res_partner_id") == r.ID })
		switch {
		case r.Obstacle != "" || at < 0 && !r.Named:
		case at < 0:
			statuses = append(statuses, mailQueued)
		case notifications[at].text("notification_status") == "sent":
			statuses = append(statuses, mailSent)
		case slices.Contains(list("exception bounce canceled"), notifications[at].text("notification_status")):
			statuses = append(statuses, mailFailed)
		default:
			statuses = append(statuses, mailQueued)
		}
	}
	return worstStatus(statuses)
}

func worstStatus(statuses []string) string {
	for _, status := range []string{mailFailed, mailQueued} {
		if slices.Contains(statuses, status) {
			return status
		}
	}
	return mailSent
}
