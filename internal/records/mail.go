package records

import (
	"context"
	"html"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Odoo stores mail that it made from a template as a comment of whoever sent it, and a reply quotes that mail.
// Only the subject sets both apart from what a person types into the chatter.

// isMail counts in a message whose subject was not read, since a rule hides it.
func isMail(message odoo.Record) bool {
	_, read := message["subject"]
	return !read || message.Text("subject") != ""
}

func isSentMail(message odoo.Record) bool {
	return isMail(message) && message["message_type"] != "email"
}

// mailExclusions leaves the mail that may quote hidden values to get_messages, which can blank them.
func (r *Reader) mailExclusions(ctx context.Context) ([]exclusion, error) {
	readable := r.caller.Grant.Readable()
	quoted, err := r.mailQuotes(ctx, readable)
	quoting := slices.DeleteFunc(slices.Clone(readable), func(model string) bool { return quoted[model] == 0 })
	if len(quoting) == 0 {
		return nil, err
	}
	return []exclusion{{
		keep: domain.Or{
			otherThan("model", anys(quoting)),
			domain.Condition{Path: "subject", Operator: domain.In, Value: []any{false, ""}},
			domain.Condition{Path: "body", Operator: domain.In, Value: []any{false, ""}},
		},
		note: locale.New("notes.emails_left_out"),
	}}, nil
}

// mailCensor takes hidden values out of one record's mail.
type mailCensor struct {
	reader *Reader
	quotes quotes
	// texts are the hidden ones that the record, and those that it links to, hold now.
	texts []string
}

// mailCensor asks Odoo nothing unless there is mail among the messages, and something to hide.
func (m *Model) mailCensor(ctx context.Context, id int64, messages []odoo.Record) (*mailCensor, error) {
	censor := &mailCensor{reader: m.reader}
	if !m.reader.caller.Grant.HidesAnything() || !slices.ContainsFunc(messages, isMail) {
		return censor, nil
	}
	quoted, err := m.reader.mailQuotes(ctx, []string{m.Name()})
	if err != nil {
		return nil, err
	}
	var hidden hiddenValues
	err = hidden.collect(ctx, &UnfilteredModel{m}, []int64{id}, true)
	censor.quotes = quoted[m.Name()]
	for _, text := range hidden.texts {
		censor.texts = append(censor.texts, text, html.EscapeString(text))
	}
	return censor, err
}

// apply returns what may be shown of a message.
func (c *mailCensor) apply(message odoo.Record) (subject, body string) {
	subject, body = message.Text("subject"), message.Text("body")
	switch {
	case !isMail(message):
		return subject, body
	case c.quotes&quotesOthers != 0 && isSentMail(message):
		c.reader.note("notes.email_text")
		return "", ""
	}
	return c.blank(subject), c.blank(body)
}

func (c *mailCensor) blank(text string) string {
	if c.quotes&quotesAmounts != 0 {
		c.reader.note("notes.email_amounts", hiddenMark)
		text = blankAmounts(text)
	}
	blanked := blankTexts(text, c.texts)
	if blanked != text {
		c.reader.note("notes.email_values", hiddenMark)
	}
	return blanked
}
