package preview

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// edit shows what an edit does to each of its records. Its errors carry their path.
func (p *previewer) edit(ctx context.Context, e *resolve.Edit) ([]change.Entry, error) {
	entries := []change.Entry{{Effect: change.Added}}
	if !e.IsNew() {
		entries = nil
		for _, record := range e.Before {
			entries = append(entries, p.entry(e.Model, record))
		}
	}
	for _, a := range e.Assignments {
		if id, _ := a.Value.(int64); id < 0 && a.Field.Name == "res_id" { // showOwner names the planned record
			continue
		} else if a.List == nil {
			p.value(e, a, entries)
		} else if err := p.list(ctx, e, a, entries); err != nil {
			return nil, err
		}
		p.warnOfRisk(e, a)
	}
	err := cmp.Or(p.showOwner(ctx, e, entries), p.showAssignees(ctx, e, entries), p.showAttendees(ctx, e, entries))
	for i := 0; i < len(entries) && err == nil; i++ {
		err = p.editFigures(ctx, e, e.Before[i].ID(), &entries[i])
	}
	if err == nil {
		err = p.sharedFields(ctx, e)
	}
	if err == nil && p.change.Request.Kind != change.Action { // which can never be undone
		err = p.warnOfUndo(ctx, e)
	}
	return entries, e.Path.Wrap(err)
}

// value adds a row to each record's entry.
func (p *previewer) value(e *resolve.Edit, a *resolve.Assignment, entries []change.Entry) {
	field := a.Field
	for i, record := range e.Before {
		shown := p.show(a)
		if field.Type.IsNumber() { // an amount goes with its currency
			after := orm.Merged(record, p.prediction.Computed, p.prediction.Form, e.AsRead(record))
			shown = *describe.Stored(field, after, time.UTC)
		}
		row, entry := change.Row{Label: describe.Label(field), Field: field.Name, New: &shown}, &entries[i]
		if field.Type == odoo.Many2one && a.Link.ID > 0 {
			row.URL = p.env.Conn.RecordURL(string(field.Relation), a.Link.ID)
			row.Detail = p.prediction.Namesakes[orm.Key{Model: string(field.Relation), ID: a.Link.ID}]
		}
		if !e.IsNew() {
			before := orm.Comparable(field, record)
			row.Old = describe.Stored(field, record, p.env.Caller.User.Zone)
			describe.Contrast(&row, field, before, a.Value)
			if p.dependOn(before); a.Arithmetic != nil { // which only an app may ask for that can read the field
				row.Role = change.Figure
			}
		} else if entry.Name.IsZero() && slices.Contains(catalog.NamingFields, field.Name) {
			entry.Name = shown
		}
		if field.Type == odoo.Binary && odoo.IsFile(record[field.Name]) {
			p.warnIrreversible(locale.New("warning.file_replaced"))
		}
		entry.Rows = append(entry.Rows, row)
	}
}

// show is how a person sees the value of any assignment but a list's.
func (p *previewer) show(a *resolve.Assignment) locale.Message {
	switch text, isText := a.Value.(string); {
	case a.File != nil:
		return describe.File(a.File)
	case a.Link.ID != 0:
		return describe.Link(a.Link)
	case a.Field.Type == odoo.Binary && isText:
		size := base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(text, "=")))
		return locale.New("summary.file_of_size", describe.Size(size))
	}
	return describe.Value(a.Field, a.Value, p.env.Caller.User.Zone)
}

// showOwner names the record that an attachment or a message is created for, or moved to.
func (p *previewer) showOwner(ctx context.Context, e *resolve.Edit, entries []change.Entry) error {
	owner, ok := e.Owner()
	if !ok {
		return nil
	}
	model, err := p.env.UncheckedModel(ctx, owner.Model)
	if err != nil {
		return err
	}
	found, err := p.env.Find(ctx, model, []int64{owner.ID})
	if err != nil {
		return err
	}
	row := change.Row{Label: locale.New("summary.belongs_to"), New: new(describe.Name(found[0]))}
	for i := range entries {
		entries[i].Rows = append(entries[i].Rows, row)
	}
	return nil
}
