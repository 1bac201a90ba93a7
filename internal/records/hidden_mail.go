package records

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records/redact"
)

// Odoo stores an email that it made from a template as a comment by the sender, and a reply quotes that email. Both
// have a subject, and a note that a person types into the chatter has none.

// isMail reports whether a message has a subject. If a rule hides the subject, every message counts as an email.
func isMail(message odoo.Record) bool {
	_, read := message["subject"]
	return !read || message.Text("subject") != ""
}

func isSentMail(message odoo.Record) bool {
	return isMail(message) && message["message_type"] != "email"
}

// mailExclusions keeps the emails that may quote hidden values out of searches. get_messages shows them redacted.
func (r *Reader) mailExclusions(ctx context.Context) ([]exclusion, error) {
	readable := r.caller.Grant.Readable()
	exposed, err := r.mailExposures(ctx, readable)
	exposing := slices.DeleteFunc(slices.Clone(readable), func(model string) bool { return exposed[model] == 0 })
	if len(exposing) == 0 {
		return nil, err
	}
	return []exclusion{{
		keep: domain.Or{
			notIn("model", toAnySlice(exposing)),
			domain.Condition{Path: "subject", Operator: domain.In, Value: []any{false, ""}},
			domain.Condition{Path: "body", Operator: domain.In, Value: []any{false, ""}},
		},
		note: locale.New("notes.emails_left_out"),
	}}, nil
}

// mailRedactor takes hidden values out of one record's mail.
type mailRedactor struct {
	reader   *Reader
	exposure exposure
	// values are the hidden ones that the record, and those that it links to, hold now.
	values redact.Values
}

// mailRedactor asks Odoo nothing unless there is mail among the messages, and something to hide.
func (m *Model) mailRedactor(ctx context.Context, id int64, messages []odoo.Record) (*mailRedactor, error) {
	redactor := &mailRedactor{reader: m.reader}
	if !m.reader.caller.Grant.HidesAnything() || !slices.ContainsFunc(messages, isMail) {
		return redactor, nil
	}
	exposed, err := m.reader.mailExposures(ctx, []string{m.Name()})
	if err != nil {
		return nil, err
	}
	redactor.exposure = exposed[m.Name()]
	err = (&UnfilteredModel{m}).collectHidden(ctx, &redactor.values, []int64{id}, true)
	return redactor, err
}

// apply returns what may be shown of a message.
func (r *mailRedactor) apply(message odoo.Record) (subject, body string) {
	subject, body = message.Text("subject"), message.Text("body")
	switch {
	case !isMail(message):
		return subject, body
	case r.exposure&exposesOthers != 0 && isSentMail(message):
		r.reader.note("notes.email_text")
		return "", ""
	}
	return r.redactText(subject), r.redactText(body)
}

func (r *mailRedactor) redactText(text string) string {
	if r.exposure&exposesAmounts != 0 {
		r.reader.note("notes.email_amounts", redact.Mark)
		text = redact.Amounts(text)
	}
	redacted := r.values.TextsInHTML(text)
	if redacted != text {
		r.reader.note("notes.email_values", redact.Mark)
	}
	return redacted
}
