package preview

import (
	"cmp"
	"context"
	"maps"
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

func (p *planner) create(ctx context.Context) error {
	c := p.change
	step := change.Step{Op: change.OpCreate, Model: c.Model.Name(), Context: c.Context}
	var companies []string
	for _, e := range c.Edits {
		entries, err := p.edit(ctx, e)
		if err == nil {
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
		values := maps.Clone(e.Values)
		if c.Context.Extra[resolve.DefaultOwnerKey] != nil { // Odoo computes res_model_id only from the default
			delete(values, "res_model")
		}
		companies, step.Values = append(companies, company.Name), append(step.Values, values)
	}
	p.nameCompanies(companies)
	p.addStep(step)
	if err := p.takeBefore(ctx); err != nil {
		return err
	}
	return p.title(ctx, "summary.create")
}

func (p *planner) update(ctx context.Context) (err error) {
	c := p.change
	step := change.Step{Op: change.OpWrite, Model: c.Model.Name(), IDs: c.Request.IDs, Context: c.Context}
	if file := c.Request.File; file != nil {
		step.FileField = file.Field
	}
	p.plan.Summary.Entries = nil
	for _, e := range c.Edits {
		entries, err := p.edit(ctx, e)
		if err != nil {
			return err
		}
		p.addEntries(entries...)
		step.Writes = append(step.Writes, odoo.Write{IDs: e.IDs, Values: e.Values})
	}
	if step.Writes, err = p.translations.Rewrite(ctx, c.Model, step.Writes); err != nil {
		return err
	}
	for _, write := range step.Writes {
		if write.Terms != nil {
			p.dependOn(write.Terms)
		}
	}
	p.addStep(step)
	for e := range c.AllEdits() {
		for _, id := range e.IDs {
			if err := p.before.AddWritten(ctx, e.Model, id, e.Values); err != nil {
				return err
			}
		}
	}
	if err := p.takeBefore(ctx); err != nil {
		return err
	}
	if !p.env.Conn.WritesAtOnce(step.Writes) {
		p.warn(locale.New("warning.one_after_another"))
	}
	return p.title(ctx, "summary.update")
}

// takeBefore completes the snapshot that the records will be compared with afterwards.
func (p *planner) takeBefore(ctx context.Context) error {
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

func (p *planner) delete(ctx context.Context) (err error) {
	c := p.change
	if err := p.title(ctx, "summary.delete"); err != nil {
		return err
	}
	p.addStep(change.Step{Op: change.OpUnlink, Model: c.Model.Name(), IDs: c.Request.IDs, Context: c.Context})
	p.plan.Summary.Entries, err = p.deleted(ctx, c.Model, c.Request.IDs)
	return err
}

// deleted shows what would be lost with some records.
func (p *planner) deleted(ctx context.Context, model *orm.Model, ids []int64) ([]change.Entry, error) {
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
	p.plan.Risky = true
	p.warnIrreversible(locale.New("warning.delete"))
	return describe.Records(ctx, p.env, model, ids, fields, change.Deleted)
}

// dependOnContents makes the proposal stale on any change to some records or their lines.
func (p *planner) dependOnContents(ctx context.Context, model *orm.Model, ids []int64) (*records.Snapshot, error) {
	contents, err := p.env.Contents(ctx, model, ids)
	if err == nil && len(contents.Records) > 0 {
		p.dependOn(contents)
	}
	return contents, err
}

func (p *planner) attach(ctx context.Context) error {
	c := p.change
	file := c.Request.File
	p.plan.Summary.Entries[0].Rows = change.Rows{{Label: locale.New("summary.file"), New: new(describe.File(file))}}
	name := cmp.Or(file.UploadName, file.Name)
	p.addStep(change.Step{
		Op: change.OpCreate, Model: orm.AttachmentModel, Context: c.Context,
		Values:    []change.Values{{"name": name, "res_model": c.Model.Name(), "res_id": c.Request.IDs[0]}},
		FileField: p.env.Conn.Server().Version.AttachmentContent(),
	})
	return p.title(ctx, "summary.attach")
}
