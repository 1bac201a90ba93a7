package preview

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// This file adds the rows that a person must have seen: who gets mail, and which records a new one duplicates.

// maxDuplicates bounds those that are shown for one record.
const maxDuplicates = 3

// showDuplicates adds to the entries of the change's own records.
func (p *previewer) showDuplicates(ctx context.Context) {
	model := p.change.Model
	for _, i := range slices.Sorted(maps.Keys(p.prediction.Duplicates)) {
		duplicates, entry := p.prediction.Duplicates[i], &p.prepared.Summary.Entries[i]
		for n, duplicate := range duplicates[:min(len(duplicates), maxDuplicates)] {
			var labels []locale.Message
			for _, field := range duplicate.Fields {
				if field.Type != odoo.Selection {
					labels = append(labels, describe.Label(field))
				}
			}
			name, same := describe.Name(duplicate.Record), locale.Join(", ", labels...)
			entry.Rows = slices.Insert(entry.Rows, n, change.Row{
				Label: locale.New("summary.duplicates"), Field: fmt.Sprint("duplicate_", duplicate.Record.ID()),
				New: &name, URL: model.URL(duplicate.Record.ID()), Role: change.Notice, Hidden: true,
			})
			p.tell(locale.New("warning.duplicate", name, duplicate.Record.ID(), same), p.appMaySee(ctx, model, "display_name"))
		}
	}
}

// showAssignees names the users whom Odoo notifies because an edit assigns its record to them.
func (p *previewer) showAssignees(ctx context.Context, e *resolve.Edit, entries []change.Entry) error {
	for _, name := range catalog.For(e.Model.Name()).Assignees {
		a := e.Assignment(name)
		if a == nil || a.Field.Relation != "res.users" || !e.Model.HasChatter() && !orm.HasOwner(e.Model.Name()) {
			continue
		}
		users, err := e.Model.Linked(ctx, a.Field)
		if err != nil {
			return err
		}
		for i, before := range e.Before {
			ids := orm.Without(e.AsRead(before).IDs(name), append(before.IDs(name), p.env.Caller.User.ID))
			found, err := p.env.Read(ctx, users, ids)
			if err != nil {
				return err
			}
			var names []locale.Message
			for _, user := range found {
				names = append(names, describe.Name(user))
				p.tell(locale.New("warning.assigned", describe.Name(user)), true)
			}
			if names != nil {
				row := listRow("summary.notifies", names)
				row.Field, row.Role, row.Hidden = "notifies_"+name, change.Notice, true
				entries[i].Rows = append(entries[i].Rows, row)
			}
		}
	}
	return nil
}
