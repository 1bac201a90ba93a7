package catalog

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/htmltext"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
)

// maxSentDocuments is low because Odoo takes seconds to print each.
const maxSentDocuments = 20

var (
	sendOrder = sendDocument("quotation or order", sendButton{
		obstacle: func(order Values) locale.Code { return unlessState(order, "draft sent sale done") },
		template: func(order Values, _ int) string {
			if order.text("state") == "sale" {
				return "sale.mail_template_sale_confirmation"
			}
			return "sale.email_template_edi_sale"
		},
		open: func(ctx context.Context, env Env, m *documentMail) error {
			return m.openDialog(ctx, env, "action_quotation_send", Values{"validate_analytic": true})
		},
		sets: markAsSent, rights: []Right{{Operation: "write"}},
		phrases: "send quotation, email quotation, send quote, email quote, send order, email order, send offer",
	})

	sendPurchaseOrder = sendDocument("request for quotation or order", sendButton{
		obstacle: func(order Values) locale.Code { return unlessState(order, "draft sent purchase done") },
		template: func(order Values, _ int) string {
			if isRequestForQuotation(order) {
				return "purchase.email_template_edi_purchase"
			}
			return "purchase.email_template_edi_purchase_done"
		},
		open: func(ctx context.Context, env Env, m *documentMail) error {
			return m.openDialog(ctx, env, "action_rfq_send", Values{"send_rfq": isRequestForQuotation(m.document)})
		},
		sets: markAsSent, rights: []Right{{Operation: "write"}},
		phrases: "send purchase order, email purchase order, send rfq, email rfq, send request quotation, email vendor",
	})
)

func unlessState(order Values, states string) locale.Code {
	if slices.Contains(list(states), order.text("state")) {
		return ""
	}
	return "send.wrong_state"
}

func isRequestForQuotation(order Values) bool {
	return slices.Contains(list("draft sent"), order.text("state"))
}

func markAsSent(order Values) Values {
	if order.text("state") == "draft" {
		return Values{"state": "sent"}
	}
	return Values{}
}

// sendButton is what is known of the Send button of one kind of document.
type sendButton struct {
	// obstacle says why a document cannot be sent, if there is a reason. The message takes its name.
	obstacle func(document Values) locale.Code
	// template is the external id of the one that Odoo would choose, for when it cannot be asked yet.
	template func(document Values, major int) string
	// open presses the button, which only opens a dialog, and notes that dialog and its template.
	open func(context.Context, Env, *documentMail) error
	// complete, if set, adds what the dialog sends whatever its template says.
	complete func(context.Context, Env, *documentMail) error
	// sets are the values that sending gives a document.
	sets    func(document Values) Values
	reads   string
	rights  []Right
	phrases string
}

func sendDocument(noun string, button sendButton) *BusinessAction {
	return &BusinessAction{
		Method: "send_document", Label: "Send by email",
		Help:    "Emails each " + noun + " with Odoo's template and its PDF, and marks it as sent.",
		Phrases: phrases(button.phrases),
		Parameters: []Parameter{
			{
				Name: "to", Aliases: list("recipients partner_ids email_to"),
				Type: Links, Relations: []string{contactModel},
				Help: "Contacts by id, name or email address. By default, its own contact",
			},
			{Name: "subject", Type: Char, Help: "Replaces the template's"},
			{Name: "body", Aliases: list("message text"), Type: Char, Help: "Plain text that replaces the template's"},
			{
				Name: "template", Aliases: list("template_id"), Type: Link, Relations: list(templateModel),
				Help: "By default, the one that Odoo chooses",
			},
		},
		Rights: button.rights, Prints: true,
		Fits:    func(document Values) bool { return button.obstacle(document) == "" },
		Button:  Button{Title: "send.title", Reads: list("company_id " + button.reads), Contained: true},
		Prepare: button.prepare,
	}
}

// documentMail is the mail for one document.
type documentMail struct {
	outgoingMail
	action   Action
	template mailTemplate
	from     string
	// notes are further rows for the page.
	notes []Row
	// refusal is set if it cannot be sent.
	refusal Prediction
}

func (b sendButton) prepare(ctx context.Context, env Env, a Action) (p Prediction, _ error) {
	if len(a.Records) > maxSentDocuments {
		return Prediction{Refusal: locale.New("send.too_many", maxSentDocuments)}, nil
	}
	for _, document := range a.Records {
		if obstacle := b.obstacle(document.Values); obstacle != "" && !a.Unsettled {
			return Prediction{Refusal: locale.New(obstacle, document.name())}, nil
		}
	}
	mails, err := parallel.Map(ctx, 2, a.Records, func(document Record) (*documentMail, error) {
		m := &documentMail{outgoingMail: outgoingMail{model: a.Model, document: document.Values}, action: a}
		return m, b.write(ctx, env, m)
	})
	if err != nil {
		return p, err
	}
	var outgoing []*outgoingMail
	for _, m := range mails {
		if outgoing = append(outgoing, &m.outgoingMail); !m.refusal.Refusal.IsZero() {
			return m.refusal, nil
		}
	}
	if err := addressMails(ctx, env, a.User, outgoing); err != nil {
		return p, err
	}
	for _, m := range mails {
		if refused := m.checkRecipients(); !refused.Refusal.IsZero() {
			return refused, nil
		}
		p.Entries, p.Sets = append(p.Entries, m.entry()), append(p.Sets, b.sets(m.document))
		p.Basis = append(p.Basis, m.hiddenAddresses()...)
	}
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) { return sendMails(ctx, sender, a, outgoing) }
	return p, nil
}

// write fills in all but the addresses.
func (b sendButton) write(ctx context.Context, env Env, m *documentMail) (err error) {
	a := m.action
	if !a.Planned {
		if err := b.open(ctx, env, m); err != nil {
			return err
		}
	}
	if m.templateID == 0 {
		if m.templateID, err = externalID(ctx, env, b.template(m.document, a.Major)); err != nil {
			return err
		}
	}
	if err := m.chooseTemplate(ctx, env); err != nil || !m.refusal.Refusal.IsZero() {
		return err
	}
	if b.complete != nil {
		if err := b.complete(ctx, env, m); err != nil {
			return err
		}
	}
	return m.compose(ctx, env)
}

// compose takes the recipients, the subject and the text from the caller or else from the template. Odoo renders no
// template in a dialog for one record, so the caller's stay text.
func (m *documentMail) compose(ctx context.Context, env Env) error {
	given := m.action.Form
	if m.to = given.ids("to"); m.to == nil && m.document.has("partner_id") {
		m.to = []int64{m.document.ref("partner_id")}
	}
	if !m.action.Planned {
		if err := m.render(ctx, env); err != nil {
			return err
		}
		if lacks, err := lacksSender(ctx, env, m.action); err != nil {
			return err
		} else if lacks && m.from == "" {
			m.refusal = refusal("send.no_sender")
		}
	}
	if given.has("subject") {
		m.subject = oneLine(given.text("subject"))
	}
	if given.has("body") {
		m.body = htmltext.Paragraphs(given.text("body"))
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// checkRecipients refuses a mail that would miss someone whom it is meant for. Followers are no substitute.
func (m *documentMail) checkRecipients() Prediction {
	if m.to == nil {
		return Prediction{Refusal: locale.New("send.no_contact", m.document.name()), RestsOn: list("partner_id")}
	}
	for _, r := range m.recipients {
		if r.Named && r.Obstacle != "" {
			return Prediction{
				Refusal: locale.New("send.unreachable", m.document.name(), r.Name, r.Obstacle.Message()),
				RestsOn: list("partner_id"), DrawsOn: fieldsOf(contactModel, "email active"),
			}
		}
	}
	return Prediction{}
}

func (m *documentMail) entry() Entry {
	rows := m.recipientRows()
	if m.from != "" && !m.hidesAddresses {
		rows = append(rows, Row{Name: "from", Label: locale.New("send.from"), Value: locale.Text(m.from)})
	}
	rows = append(rows, Row{Name: "template", Label: locale.New("send.template"), Value: m.template.name()})
	rows = slices.Concat(rows, m.textRows(m.action.Form), m.template.fileRows(Ref{m.model, m.document.id()}), m.notes)
	if m.action.Planned && (m.subject == "" || m.body == "") {
		rows = append(rows, mailRemark("summary.message", "send.written_later"))
	}
	if m.template.has("scheduled_date") && m.action.Major >= 17 {
		rows = append(rows, mailRemark("send.when", "send.scheduled"))
	}
	rows = append(rows, mailRemark("send.added", "send.layout"))
	if len(m.action.Records) == 1 {
		return Entry{Name: locale.New("send.email"), Rows: rows}
	}
	return Entry{Name: locale.New("send.email_for", m.document.name()), Rows: rows}
}
