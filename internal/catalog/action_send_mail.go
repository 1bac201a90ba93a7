package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/htmltext"
	"odoo-mcpd/internal/kit/locale"
)

// This file shows a mail about a document, and fills in the dialog that sends it.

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
