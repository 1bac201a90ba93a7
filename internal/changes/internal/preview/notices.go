package preview

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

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
				if field.Type != odoo.Selection && field.Type != odoo.Many2one { // its kind and party go without saying
					labels = append(labels, describe.Label(field))
				}
			}
			name, same := describe.Name(duplicate.Record), locale.Join(", ", labels...)
			entry.Rows = slices.Insert(entry.Rows, n, change.Row{
				Label: locale.New("summary.duplicates"), Field: fmt.Sprint("duplicate_", duplicate.Record.ID()),
				New: &name, URL: model.URL(duplicate.Record.ID()), Role: change.Notice, Hidden: true,
			})
			// A match on a hidden field would let an app try values of it.
			mayKnow := !p.prediction.Withheld &&
				p.appMaySee(ctx, model, append(odoo.Names(duplicate.Fields), "display_name")...)
			p.tell(locale.New("warning.duplicate", name, duplicate.Record.ID(), same), mayKnow)
		}
	}
}

// showAssignees names the users whom Odoo notifies because an edit assigns its record to them.
func (p *previewer) showAssignees(ctx context.Context, e *resolve.Edit, entries []change.Entry) error {
	known := catalog.For(e.Model.Name())
	if !e.Model.HasChatter() && !orm.HasOwner(e.Model.Name()) {
		return nil
	}
	for _, name := range known.Assignees {
		a := e.Assignment(name)
		if a == nil || a.Field.Relation != "res.users" || slices.Contains(known.Unnotified, name) {
			continue
		}
		if p.change.Request.InBulk {
			p.tell(locale.New("bulk.not_notified"), true)
			continue
		}
		users, err := e.Model.Linked(ctx, a.Field)
		if err != nil {
			return err
		}
		for i, before := range e.Before {
			ids := orm.Without(e.AsRead(before).IDs(name), []int64{p.env.Caller.User.ID})
			if a.Field.Type.IsMany() || !e.Model.HasChatter() { // otherwise Odoo notifies the same user again
				ids = orm.Without(ids, before.IDs(name))
			}
			found, err := p.env.Read(ctx, users, ids)
			if err != nil {
				return err
			}
			var names []locale.Message
			for _, user := range found {
				names = append(names, describe.Name(user))
				p.tell(locale.New("warning.assigned", describe.Name(user)), true)
			}
			addNotified(&entries[i], name, names)
		}
	}
	return nil
}

func addNotified(entry *change.Entry, field string, names []locale.Message) {
	if names != nil {
		row := listRow("summary.notifies", names)
		row.Field, row.Role, row.Hidden = "notifies_"+field, change.Notice, true
		entry.Rows = append(entry.Rows, row)
	}
}

// showAttendees names the contacts whom Odoo mails because an edit invites them to a meeting, or moves it.
func (p *previewer) showAttendees(ctx context.Context, e *resolve.Edit, entries []change.Entry) error {
	known := catalog.For(e.Model.Name())
	list := e.Model.Schema().Fields[known.Attendees]
	if list == nil || e.Values[list.Name] == nil && !orm.HasAny(e.Values, known.Starts) {
		return nil
	}
	if p.change.Request.InBulk {
		p.tell(locale.New("bulk.not_notified"), true)
		return nil
	}
	contacts, err := p.env.Comodel(ctx, list)
	if err != nil {
		return err
	}
	if _, err := p.env.Read(ctx, e.Model, e.IDs, list.Name); err != nil {
		return err
	}
	for i, record := range e.Before {
		before := orm.Merged(p.env.Cached(e.Model.Name(), record.ID())...)
		mailed := e.AsRead(before).IDs(list.Name)
		if e.Values[list.Name] == nil {
			mailed = before.IDs(list.Name)
		}
		if !startsLater(e, known.Starts) { // of a meeting in the past, only those hear who join it afterwards
			if mailed = orm.Without(mailed, before.IDs(list.Name)); e.IsNew() {
				mailed = nil
			}
		}
		found, err := p.env.Read(ctx, contacts, mailed, "email", "user_ids")
		if err != nil {
			return err
		}
		var names []locale.Message
		for _, contact := range found {
			if contact.Text("email") != "" && !slices.Contains(contact.IDs("user_ids"), p.env.Caller.User.ID) {
				names = append(names, describe.Name(contact))
			}
		}
		addNotified(&entries[i], list.Name, names)
	}
	return nil
}

// startsLater reports whether an edit sets one of some dates or times to the future. As Odoo writes them, they
// sort as text.
func startsLater(e *resolve.Edit, starts []string) bool {
	return slices.ContainsFunc(starts, func(name string) bool {
		start, _ := e.Values[name].(string)
		return start > time.Now().UTC().Format(time.DateTime)
	})
}
