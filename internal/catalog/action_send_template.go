package catalog

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

// This file finds out what a template makes of a document, without storing anything.

const (
	templateModel        = "mail.template"
	templatePreviewModel = "mail.template.preview"
	reportModel          = "ir.actions.report"
)

// mailTemplate is a template with what it attaches.
type mailTemplate struct {
	Values
	reports, files []Values
}

// chooseTemplate puts the caller's in place of Odoo's own. Whoever allows the action accepts what Odoo's own says, but
// an app must not pick one that mails a hidden value to an address of its choice.
func (m *documentMail) chooseTemplate(ctx context.Context, env Env) (err error) {
	own, given := m.templateID, m.action.Form
	m.templateID = cmp.Or(given.ref("template"), own)
	if m.template, err = readTemplate(ctx, env, m.templateID); err != nil {
		return err
	} else if m.template.text("model") != m.model {
		m.refusal = Prediction{Refusal: locale.New("send.wrong_template", m.model)}
		return nil
	} else if m.templateID == own {
		return nil
	}
	var used string
	for parameter, field := range map[string]string{"subject": "subject", "body": "body_html"} {
		if !given.has(parameter) {
			used += m.template.text(field) + " "
		}
	}
	quotes, err := env.QuotesHidden(ctx, m.model, used)
	if quotes {
		m.refusal = refusal("send.template_hidden")
	}
	return err
}

func readTemplate(ctx context.Context, env Env, id int64) (t mailTemplate, _ error) {
	found, err := env.Read(ctx, templateModel, []int64{id}, list(`model lang use_default_to partner_to email_to email_cc
		report_template report_template_ids attachment_ids scheduled_date subject body_html`)...)
	if len(found) == 0 {
		return t, err
	}
	t.Values = found[0]
	reports := t.ids("report_template_ids")
	if t.has("report_template") { // up to Odoo 16
		reports = append(reports, t.ref("report_template"))
	}
	if t.reports, err = env.Read(ctx, reportModel, reports, "report_name"); err != nil {
		return t, err
	}
	t.files, err = env.Read(ctx, "ir.attachment", t.ids("attachment_ids"))
	return t, err
}

func (t mailTemplate) fileRows(document Ref) (rows []Row) {
	for _, report := range t.reports {
		rows = append(rows, Row{
			Name: "pdf " + report.text("report_name"), Label: locale.New("send.pdf"), Value: report.name(),
			Record: document, Report: report.text("report_name"),
		})
	}
	if rows == nil {
		rows = listedRow("pdf", "send.pdf", Notice, []locale.Message{locale.New("send.no_pdf")})
	}
	var names []locale.Message
	for _, file := range t.files {
		names = append(names, file.name())
	}
	return append(rows, listedRow("files", "summary.files", Notice, names)...)
}

var ownContact = regexp.MustCompile(`^\s*(\$\{|\{\{)\s*object\.partner_id\.id\s*\}\}?\s*$`)

// choosesRecipients reports whether it is addressed to others than a document's own contact. To such a contact the
// dialog of Odoo 19 suggests adding the salesperson and whoever wrote last, which is left to the caller.
func (t mailTemplate) choosesRecipients() bool {
	return !t.has("use_default_to") &&
		(t.has("email_to") || t.has("email_cc") || t.has("partner_to") && !ownContact.MatchString(t.text("partner_to")))
}

// render has Odoo fill in the template.
func (m *documentMail) render(ctx context.Context, env Env) error {
	env = env.With(m.dialog.context)
	if m.action.Major <= 16 {
		return m.renderCopy(ctx, env)
	}
	form, err := env.Form(ctx, composerModel, m.composerValues(m.action.Major), list("subject body email_from")...)
	m.subject, m.body, m.from = oneLine(form.text("subject")), form.text("body"), form.text("email_from")
	if err != nil || m.action.Form.has("to") || !m.template.choosesRecipients() {
		return err
	}
	// Unlike the dialog, the preview makes no contacts of unknown addresses.
	preview, err := m.preview(ctx, env, Values{"mail_template_id": m.templateID}, "partner_ids email_to email_cc")
	if err != nil {
		return err
	}
	return m.addressTo(ctx, env, preview.ids("partner_ids"), preview.text("email_to")+","+preview.text("email_cc"))
}

// renderCopy previews an unsaved copy of the template that lacks its report. Up to Odoo 16, whatever renders the
// template itself also prints, and keeps the PDF. Such a copy holds one language, so that is worked out first.
func (m *documentMail) renderCopy(ctx context.Context, env Env) error {
	t := m.template
	header, err := m.preview(ctx, env, Values{"mail_template_id": Values{
		"model": m.model, "email_from": t.text("lang"), "reply_to": t.text("partner_to"),
		"email_to": t.text("email_to") + "," + t.text("email_cc"),
	}}, "email_from reply_to email_to")
	if err != nil {
		return err
	}
	users, err := env.Read(ctx, "res.users", []int64{m.action.User}, "lang")
	if len(users) == 0 {
		return err
	}
	lang := cmp.Or(strings.TrimSpace(header.text("email_from")), users[0].text("lang"))
	env = env.With(Values{"lang": lang})
	sources, err := env.Read(ctx, templateModel, []int64{m.templateID}, "subject", "body_html", "email_from")
	if len(sources) == 0 {
		return err
	}
	text, err := m.preview(ctx, env, Values{"lang": lang, "mail_template_id": Values{
		"model": m.model, "subject": sources[0]["subject"], "body_html": sources[0]["body_html"],
		"email_from": sources[0]["email_from"],
	}}, "subject body_html email_from")
	m.subject, m.body, m.from = oneLine(text.text("subject")), text.text("body_html"), text.text("email_from")
	if err != nil || m.action.Form.has("to") || !t.choosesRecipients() {
		return err
	}
	var contacts []int64
	for number := range strings.SplitSeq(header.text("reply_to"), ",") {
		if id, err := strconv.ParseInt(strings.TrimSpace(number), 10, 64); err == nil {
			contacts = append(contacts, id)
		}
	}
	return m.addressTo(ctx, env, contacts, header.text("email_to"))
}

// preview returns some fields of Odoo's preview of a template, which reports a failure in a field of its own.
func (m *documentMail) preview(ctx context.Context, env Env, typed Values, fields string) (Values, error) {
	typed["resource_ref"] = fmt.Sprint(m.model, ",", m.document.id())
	form, err := env.Form(ctx, templatePreviewModel, typed, list(fields+" error_msg")...)
	if form.has("error_msg") {
		m.refusal = Prediction{Refusal: locale.New("send.broken_template", m.document.name())}
	}
	return form, err
}

var emailAddress = regexp.MustCompile(`[^\s<>,;"]+@[^\s<>,;"]+`)

// addressTo takes the template's own recipients. Odoo's dialog mails only contacts.
func (m *documentMail) addressTo(ctx context.Context, env Env, contacts []int64, addresses string) error {
	for _, address := range emailAddress.FindAllString(strings.ToLower(addresses), -1) {
		found, err := env.Search(ctx, Search{
			Model: contactModel, Order: "id", Limit: 1,
			Where: fieldIs("email_normalized", address),
		})
		if len(found) == 0 {
			m.refusal = Prediction{Refusal: locale.New("send.template_address", m.document.name())}
			return err
		} else if !slices.Contains(contacts, found[0].id()) {
			contacts = append(contacts, found[0].id())
		}
	}
	m.to = contacts
	return nil
}
