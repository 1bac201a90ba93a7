package catalog

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

// An invoice has a dialog of its own, which can also print it, post it as a letter, or hand it to an e-invoicing
// network. All but the email is switched off.
const (
	invoiceSendUpTo16 = "account.invoice.send"
	invoiceSendIn17   = "account.move.send"
	invoiceSendFrom18 = "account.move.send.wizard"
)

var sendInvoice = sendDocument("posted customer invoice or credit note", sendButton{
	obstacle: func(move Values) locale.Code {
		switch {
		case !strings.HasPrefix(move.text(KindField), "out_"):
			return "send.not_for_customer"
		case move.text("state") != "posted":
			return "send.not_posted"
		}
		return ""
	},
	template: func(move Values, major int) string {
		if move.text(KindField) == "out_refund" && major >= 15 {
			return "account.email_template_edi_credit_note"
		}
		return "account.email_template_edi_invoice"
	},
	open: openInvoiceDialog, complete: completeInvoiceMail,
	sets:    func(Values) Values { return Values{"is_move_sent": true} },
	reads:   "journal_id invoice_pdf_report_id",
	rights:  []Right{{invoiceSendUpTo16, "create"}, {invoiceSendFrom18, "create"}},
	phrases: "send invoice, email invoice, mail invoice, send credit note, email credit note",
})

func openInvoiceDialog(ctx context.Context, env Env, m *documentMail) error {
	if m.action.Major <= 16 {
		m.dialog = mailDialog{model: invoiceSendUpTo16, button: "send_and_print_action"}
		switches := Values{"is_email": true, "is_print": false}
		if env.Has(ctx, invoiceSendUpTo16, "snailmail_is_letter") {
			switches["snailmail_is_letter"] = false
		}
		m.dialog.adapt = func(values Values) Values {
			maps.Copy(values, switches)
			return values
		}
		return m.openDialog(ctx, env, "action_invoice_sent", Values{})
	}
	m.dialog = mailDialog{model: invoiceSendFrom18, button: "action_send_and_print"}
	m.dialog.context = activeContext(m.model, m.document.id())
	switches := Values{
		"sending_method_checkboxes": Values{"email": Values{"checked": true}}, "extra_edi_checkboxes": false,
	}
	if m.action.Major == 17 {
		var err error
		m.dialog.model = invoiceSendIn17
		if switches, err = emailOnlyIn17(ctx, env); err != nil {
			return err
		}
	}
	prefix := "mail_"
	if env.Has(ctx, m.dialog.model, "template_id") { // from Odoo 19
		prefix = ""
	}
	m.dialog.adapt = func(values Values) Values {
		for _, name := range list("template_id subject body") {
			switches[prefix+name] = values[name]
		}
		switches["mail_partner_ids"] = values["partner_ids"]
		return switches
	}
	form, err := env.With(m.dialog.context).Form(ctx, m.dialog.model, Values{}, prefix+"template_id", "move_id",
		"move_ids", "mail_attachments_widget", "sending_method_checkboxes", "extra_edi_checkboxes")
	m.templateID, m.notes = form.ref(prefix+"template_id"), invoiceDialogRows(form)
	return err
}

// emailOnlyIn17 clears the boxes of Odoo 17's dialog, to which each country and network adds one of its own.
func emailOnlyIn17(ctx context.Context, env Env) (Values, error) {
	fields, err := env.Fields(ctx, invoiceSendIn17)
	switches := Values{}
	for _, field := range fields {
		if field.Type == "boolean" && !field.Readonly {
			switches[field.Name] = field.Name == "checkbox_send_mail"
		}
	}
	return switches, err
}

// invoiceDialogRows name the electronic invoices that Odoo attaches, and the other ways that its dialog had ticked.
func invoiceDialogRows(form Values) []Row {
	var files, unused []locale.Message
	for _, item := range form.all("mail_attachments_widget") {
		file, _ := item.(map[string]any)
		if file["mimetype"] != "application/pdf" && file["mail_template_id"] == nil {
			files = append(files, locale.Text(Values(file).text("name")))
		}
	}
	for _, field := range list("sending_method_checkboxes extra_edi_checkboxes") {
		boxes, _ := form[field].(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(boxes)) {
			if box, _ := boxes[name].(map[string]any); name != "email" && box["checked"] == true {
				unused = append(unused, locale.New("send.unused_way", Values(box).text("label")))
			}
		}
	}
	return slices.Concat(listedRow("e_invoice", "send.e_invoice", Plain, files),
		listedRow("unused_ways", "send.email_only", Remark, unused))
}

// completeInvoiceMail adds the PDF, which from Odoo 17 the dialog prints whatever the template says, and the addresses
// to which the journal has Odoo 19 send a copy.
func completeInvoiceMail(ctx context.Context, env Env, m *documentMail) error {
	if m.action.Major <= 16 {
		return nil
	}
	const chosenReport = "invoice_template_pdf_report_id"
	journal, err := readLinked(ctx, env, m.document, "journal_id", "account.journal", chosenReport,
		"incoming_einvoice_notification_email")
	if err != nil {
		return err
	}
	customer, err := readLinked(ctx, env, m.document, "commercial_partner_id", contactModel, chosenReport)
	if err != nil {
		return err
	}
	standard, err := externalID(ctx, env, "account.account_invoices")
	if err != nil {
		return err
	}
	id := cmp.Or(customer.ref(chosenReport), journal.ref(chosenReport), standard)
	reports, err := env.Read(ctx, reportModel, []int64{id}, "report_name")
	m.template.reports = slices.Concat(reports, slices.DeleteFunc(m.template.reports, func(report Values) bool {
		return report.id() == id || report.id() == standard
	}))
	if m.document.has("invoice_pdf_report_id") {
		m.notes = append(m.notes, mailRemark("send.sent_before", "send.saved_pdf"))
	}
	if copies := journal.text("incoming_einvoice_notification_email"); copies != "" {
		m.notes = append(m.notes, listedRow("copies", "send.copies", Notice, []locale.Message{locale.Text(copies)})...)
	}
	return err
}
