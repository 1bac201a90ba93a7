package preview

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

func (p *previewer) create(ctx context.Context) error {
	c := p.change
	call := change.Call{Op: change.OpCreate, Model: c.Model.Name(), Context: c.Context}
	var companies []string
	for i, e := range c.Edits {
		entries, err := p.edit(ctx, e)
		if p.before.For(i); err == nil {
			err = p.before.AddWritten(ctx, e.Model, 0, e.Values)
		}
		if err != nil {
			return err
		}
		p.addEntries(entries...)
		company := c.Company
		if chosen := e.Assignment("company_id"); chosen != nil && chosen.Link.ID != 0 {
			company = chosen.Link
		}
		values := e.ValuesWith(p.prediction.Filled)
		if c.Context.Extra[resolve.DefaultOwnerKey] != nil { // Odoo computes res_model_id only from the default
			delete(values, "res_model")
		}
		if ids := c.Request.ExternalIDs; len(ids) > 0 && ids[i] != "" {
			values["id"] = ids[i]
		}
		companies, call.Values = append(companies, company.Name), append(call.Values, values)
	}
	p.nameCompanies(companies)
	p.addCall(call)
	if err := cmp.Or(p.showComputed(ctx), p.takeBefore(ctx)); err != nil {
		return err
	}
	return p.title(ctx, "summary.create")
}

func (p *previewer) update(ctx context.Context) (err error) {
	c := p.change
	call := change.Call{Op: change.OpWrite, Model: c.Model.Name(), IDs: c.Request.IDs, Context: c.Context}
	if file := c.Request.File; file != nil {
		call.FileField = file.Field
	}
	p.prepared.Summary.Entries = nil
	for _, e := range c.Edits {
		entries, err := p.edit(ctx, e)
		if err != nil {
			return err
		}
		p.addEntries(entries...)
		call.Writes = append(call.Writes, odoo.Write{IDs: e.IDs, Values: p.written(e)})
	}
	if call.Writes, err = p.translations.Rewrite(ctx, c.Model, call.Writes); err != nil {
		return err
	}
	for _, write := range call.Writes {
		if write.Terms != nil {
			p.dependOn(write.Terms)
		}
	}
	p.addCall(call)
	for e := range c.AllEdits() {
		for _, id := range e.IDs {
			if at := slices.Index(c.Request.IDs, id); at >= 0 && e.Model == c.Model { // its lines follow it
				p.before.For(at)
			}
			if err := p.before.AddWritten(ctx, e.Model, id, e.Values); err != nil {
				return err
			}
		}
	}
	if err := cmp.Or(p.showComputed(ctx), p.takeBefore(ctx)); err != nil {
		return err
	}
	if !p.env.Conn.WritesAtOnce(call.Writes) {
		p.warn(locale.New("warning.one_after_another"))
	}
	return p.title(ctx, "summary.update")
}

// written returns the values to write for an edit. Where only the form applies an invoice's dates to its journal
// items, a write does so if it also has the lines.
func (p *previewer) written(e *resolve.Edit) change.Values {
	values := e.ValuesWith(p.prediction.Filled)
	for _, d := range p.prediction.Documents {
		if d.Edit == e && (d.Repriced || d.Redated) && d.IsComputedByForm() && p.change.Request.AsForm &&
			values[d.List.Name] == nil {
			values[d.List.Name] = []any{}
		}
	}
	return values
}

// takeBefore completes the snapshot that the records will be compared with afterwards.
func (p *previewer) takeBefore(ctx context.Context) error {
	if err := p.before.AddCascades(ctx); err != nil {
		return err
	}
	if err := p.before.Take(ctx); err != nil {
		return err
	}
	if p.before.TooLarge() {
		p.warnIrreversible(locale.New("warning.too_many_lines", snapshot.MaxRecords))
	} else {
		p.warnOverwritten()
	}
	return nil
}

func (p *previewer) delete(ctx context.Context) (err error) {
	c := p.change
	if err := p.title(ctx, "summary.delete"); err != nil {
		return err
	}
	p.addCall(change.Call{Op: change.OpUnlink, Model: c.Model.Name(), IDs: c.Request.IDs, Context: c.Context})
	p.prepared.Summary.Entries, err = p.deleted(ctx, c.Model, c.Request.IDs)
	return err
}

// deleted shows what would be lost with some records.
func (p *previewer) deleted(ctx context.Context, model *orm.Model, ids []int64) ([]change.Entry, error) {
	contents, err := p.dependOnContents(ctx, model, ids)
	if err != nil {
		return nil, err
	}
	fields, err := describe.ContentFields(ctx, model, contents)
	if err != nil {
		return nil, err
	}
	// What is lost is what a person typed or would miss: neither blanks nor Odoo's own bookkeeping.
	fields = slices.DeleteFunc(fields, func(field *odoo.Field) bool {
		bookkeeping := field.Readonly && !field.DependsOnState() && field.Type != odoo.Monetary &&
			field.Name != "state" && field.Name != "name"
		return bookkeeping || !slices.ContainsFunc(contents.Records, func(record odoo.Record) bool {
			return !orm.IsEmpty(record[field.Name])
		})
	})
	p.prepared.Risky = true
	p.warnIrreversible(locale.New("warning.delete"))
	return describe.Records(ctx, p.env, model, ids, fields, change.Deleted)
}

// dependOnContents makes the proposal stale on any change to some records or their lines.
func (p *previewer) dependOnContents(ctx context.Context, model *orm.Model, ids []int64) (*records.Snapshot, error) {
	contents, err := p.env.Contents(ctx, model, ids)
	if err == nil && len(contents.Records) > 0 {
		p.dependOn(contents)
	}
	return contents, err
}

func (p *previewer) attach(ctx context.Context) error {
	c := p.change
	file := c.Request.File
	p.prepared.Summary.Entries[0].Rows = change.Rows{{Label: locale.New("summary.file"), New: new(describe.File(file))}}
	name := cmp.Or(file.UploadName, file.Name)
	p.addCall(change.Call{
		Op: change.OpCreate, Model: orm.AttachmentModel, Context: c.Context,
		Values:    []change.Values{{"name": name, "res_model": c.Model.Name(), "res_id": c.Request.IDs[0]}},
		FileField: p.env.Conn.Server().Version.AttachmentContent(),
	})
	return p.title(ctx, "summary.attach")
}
