package undo

import (
	"cmp"
	"context"
	"slices"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/check"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// compare decides what a record is to hold: what it holds now, but for what the change did to it.
// A value that is back already, from an undo that stopped halfway, is no later work.
func (u *Undo) compare(ctx context.Context, r *snapshot.Record) error {
	named := u.updates(r.Key())
	if r.Values == nil && named {
		_, denied := u.env.Read(ctx, r.Model, []int64{r.ID})
		return cmp.Or(denied, errGone())
	} else if r.Values == nil {
		return nil
	}
	wanted := change.Values{}
	for _, field := range r.Fields {
		if r.Values[field.Name] == nil || field.Type == odoo.One2many {
			continue
		}
		now, delta := orm.Comparable(field, r.Values), u.fieldDelta(r, field)
		switch restorable := snapshot.IsRestorable(r.Model, field); {
		case delta == nil && restorable:
			wanted[field.Name] = now
		case delta == nil:
		case !orm.Equal(now, delta.After) && !orm.Equal(now, delta.Before):
			if !delta.Derived || !snapshot.IsTotal(field) || restorable { // a total also moves with the other lines
				u.later.changed(r.Model, field, r.Values)
			}
		case field.Type == odoo.Binary && delta.Before != false: // only its size is known
		case !delta.Derived || restorable || snapshot.IsTotal(field):
			wanted[field.Name] = delta.Before
		}
	}
	if u.wanted[r.Key()] = wanted; named {
		field, _, err := check.Locked(ctx, u.env, r.Model, []int64{r.ID}, u.deltas[r.Key()].sent)
		if err != nil {
			return err
		} else if field != nil {
			u.later.add(locale.New("undo.read_only", describe.Label(field), describe.Name(r.Values)), r.Model, r.ID)
		}
	}
	return u.checkEmails(ctx, r)
}

// checkEmails refuses to set back the email of a contact that has since been given a user.
func (u *Undo) checkEmails(ctx context.Context, r *snapshot.Record) error {
	fields := u.differing(r, r.Values)
	edit := &resolve.Edit{Model: r.Model, IDs: []int64{r.ID}, Values: change.Values{}}
	for _, field := range fields {
		value := u.wanted[r.Key()][field.Name]
		if id, isID := records.ParseID(value); isID && field.Type == odoo.Many2one {
			value = id
		}
		edit.Values[field.Name] = value
	}
	for _, field := range fields {
		if _, err := check.Email(ctx, u.env, edit, field); err != nil {
			return err
		}
	}
	return nil
}

// differing lists the fields in which a record, as it was read at some time, does not hold what is wanted.
func (u *Undo) differing(r *snapshot.Record, read odoo.Record) []*odoo.Field {
	return slices.DeleteFunc(slices.Clone(r.Fields), func(field *odoo.Field) bool {
		wanted := u.wanted[r.Key()][field.Name]
		return wanted == nil || read[field.Name] == nil || orm.Equal(wanted, orm.Comparable(field, read))
	})
}

// assumeWorst makes up for a reversal that has only the values that were sent: any later write counts as later work,
// and so does any field that Odoo may have computed from those values.
func (u *Undo) assumeWorst(applied time.Time) {
	addNew := func(model string, ids []int64) {
		for _, id := range ids {
			u.reversal.New = append(u.reversal.New, change.NewRecord{Model: model, ID: id})
		}
	}
	addNew(u.reversal.Model, u.reversal.Created)
	for _, d := range u.named {
		for _, field := range d.sent {
			if field.Type == odoo.One2many {
				addNew(string(field.Relation), added(d.Field(field.Name)))
			}
		}
		for _, field := range dependents(d.model, d.sent) {
			u.later.add(locale.New("undo.not_recorded", describe.Label(field)), d.model, d.ID)
		}
	}
	for _, r := range u.now.Records {
		if written, _ := time.Parse(time.DateTime, r.Values.Text("write_date")); written.After(applied) {
			u.later.writtenTo(r.Model, r.Values)
		}
	}
}
