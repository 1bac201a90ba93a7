package records

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// When Odoo emails a quotation or an invoice, it attaches the printed PDF, and perhaps an electronic invoice. The
// gateway cannot redact either.

var printTypes = []any{"application/pdf", "application/xml", "text/xml"}

// printsHidden reports whether Odoo's print of a model's records shows a hidden field.
func (r *Reader) printsHidden(ctx context.Context, model string) (bool, error) {
	paths := catalog.For(model).Printed
	if paths == nil || !r.caller.Grant.HidesAnything() {
		return false, nil
	}
	schema, err := r.schema(ctx, model)
	if fault.Is(err, fault.OdooDenied, fault.NotFound) { // then Odoo shows none of its files either
		return false, nil
	} else if err != nil {
		return false, err
	}
	return r.walk().anyPathHasHidden(ctx, schema, paths)
}

// printExclusions keeps the files that may be such prints out of searches. read_attachment checks each file by itself.
func (r *Reader) printExclusions(ctx context.Context) ([]exclusion, error) {
	var printed []any
	for _, model := range r.caller.Grant.Readable() {
		if hidden, err := r.printsHidden(ctx, model); err != nil {
			return nil, err
		} else if hidden {
			printed = append(printed, model)
		}
	}
	if printed == nil {
		return nil, nil
	}
	return []exclusion{{
		keep: domain.Or{notIn("res_model", printed), notIn("mimetype", printTypes)},
		note: locale.New("notes.prints_left_out"),
	}}, nil
}

// checkPrinted refuses an attachment of one of the model's records if it is a print that shows a hidden field.
// Odoo does not mark its prints, but it names them after their record, or sends them with an email.
func (m *Model) checkPrinted(ctx context.Context, id int64, file *File) error {
	mayBePrint := slices.Contains(printTypes, any(file.MediaType)) || strings.HasSuffix(file.Name, ".xml")
	if !mayBePrint || !m.reader.caller.Grant.HidesAnything() {
		return nil
	}
	printed, err := m.isHiddenPrint(ctx, id, file)
	if printed {
		return fault.New(fault.Denied, "records.print_shows_hidden")
	}
	return err
}

func (m *Model) isHiddenPrint(ctx context.Context, id int64, file *File) (bool, error) {
	r := m.reader
	// The file need not belong to the record that it was mailed from: Odoo 19 gives each message its own copy of an
	// invoice.
	messages, err := r.conn.SearchRead(ctx, odoo.Search{
		Model: messageModel, Where: odoo.In("attachment_ids", []int64{id}), Context: r.context,
	}, []string{"model", "subject", "message_type"})
	if err != nil {
		return false, err
	}
	for _, message := range messages {
		if hidden, err := r.printsHidden(ctx, message.Text("model")); hidden && isSentMail(message) || err != nil {
			return hidden, err
		}
	}
	if hidden, err := r.printsHidden(ctx, m.Name()); !hidden {
		return false, err
	}
	record, err := m.readOne(ctx, file.RecordID, "name")
	name := alphanumeric(record.Text("name"))
	return name != "" && strings.Contains(alphanumeric(file.Name), name), err
}

func alphanumeric(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "")
}
