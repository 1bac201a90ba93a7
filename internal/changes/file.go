package changes

import (
	"context"
	"encoding/base64"
	"maps"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

func checkFile(data []byte) error {
	if len(data) == 0 || len(data) > MaxFileBytes {
		return fault.New(fault.Invalid, "changes.file_size", MaxFileBytes>>20)
	}
	return nil
}

// shown describes the file as far as it was known when it was proposed.
func (f *File) shown() string {
	if f.Asked() {
		return f.Name + " (you choose the file)"
	}
	return strings.TrimSuffix(f.Name+", "+Size(len(f.Data))+", from "+f.Origin, ", from ")
}

func (p *plan) fileValue(field *odoo.Field, file *File) (any, string, error) {
	if field.Type != odoo.Binary {
		return nil, "", fault.New(fault.Invalid, "changes.not_a_file_field", field.Type)
	}
	respelt := *file
	respelt.Field, p.request.File = field.Name, &respelt
	return file, file.shown(), nil
}

// withFile returns values with the request's file, if it has one, in its field.
func (p *plan) withFile(values Values) Values {
	if file := p.request.File; file != nil {
		values = maps.Clone(values)
		values[file.Field] = base64.StdEncoding.EncodeToString(file.Data)
	}
	return values
}

// attach adds a file to a record. It follows that record's rule, and needs none on ir.attachment.
func (p *plan) attach(ctx context.Context) error {
	model, err := p.oneWritable(ctx, "Attach a file to", nil)
	if err != nil {
		return err
	}
	file := p.request.File
	if file == nil || strings.TrimSpace(file.Name) == "" {
		return fault.New(fault.Invalid, "changes.file_name_missing")
	}
	p.summary.Entries[0].Rows = []Row{{Label: "File", New: new(file.shown())}}
	p.send = func(ctx context.Context) (Outcome, error) {
		values := Values{
			"name": file.Name, "res_model": model.Name(), "res_id": p.request.IDs[0],
			p.conn.Server().Version.AttachmentContent(): base64.StdEncoding.EncodeToString(file.Data),
		}
		ids, err := p.conn.Create(ctx, "ir.attachment", []Values{values}, p.context)
		outcome := p.done()
		outcome.IDs = ids
		return outcome, err
	}
	p.review = func(ctx context.Context, outcome *Outcome) error {
		attachments, err := p.reader.ModelForWrite(ctx, "ir.attachment")
		if err == nil {
			_, err = p.reviewCreate(ctx, outcome, attachments, nil, newSnapshot())
		}
		return err
	}
	return nil
}
