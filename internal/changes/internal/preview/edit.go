package preview

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// edit shows what an edit does to each of its records. Its errors carry their path.
func (p *planner) edit(ctx context.Context, e *resolve.Edit) ([]change.Entry, error) {
	entries := []change.Entry{{Effect: change.Added}}
	if !e.IsNew() {
		entries = nil
		for _, record := range e.Before {
			entries = append(entries, describe.Entry(e.Model, record))
		}
	}
	for _, a := range e.Assignments {
		if a.List == nil {
			p.value(e, a, entries)
		} else if err := p.list(ctx, e, a, entries); err != nil {
			return nil, err
		}
		p.warnOfRisk(e, a)
	}
	err := p.showOwner(ctx, e, entries)
	if err == nil {
		err = p.sharedFields(ctx, e)
	}
	if err == nil && p.change.Request.Kind != change.Action { // which can never be undone
		err = p.warnOfUndo(ctx, e)
	}
	return entries, e.Path.Wrap(err)
}

// value adds a row to each record's entry.
func (p *planner) value(e *resolve.Edit, a *resolve.Assignment, entries []change.Entry) {
	field, shown := a.Field, p.show(a)
	for i, record := range e.Before {
		row, entry := change.Row{Label: describe.Label(field), New: &shown}, &entries[i]
		if field.Type == odoo.Many2one && a.Link.ID != 0 {
			row.URL = p.env.Conn.RecordURL(string(field.Relation), a.Link.ID)
		}
		if !e.IsNew() {
			before := orm.Comparable(field, record)
			row.Old = describe.Stored(field, record, p.env.Caller.User.Zone)
			describe.Contrast(&row, field, before, a.Value)
			p.dependOn(before)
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
func (p *planner) show(a *resolve.Assignment) locale.Message {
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
func (p *planner) showOwner(ctx context.Context, e *resolve.Edit, entries []change.Entry) error {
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
