// Package undo takes a change back: it deletes what the change made and restores what it overwrote, unless later work
// rests on either.
package undo

import (
	"cmp"
	"context"
	"slices"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/check"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/changes/internal/translation"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// Undo is a reversal that has been checked against Odoo as it is now.
type Undo struct {
	env      *orm.Env
	reversal change.Reversal
	// now is the records that the undo can reach, and wanted what their fields are to hold after it.
	now    *snapshot.Snapshot
	wanted map[orm.Key]change.Values
	// deltas has that of each record which the change named or affected, and named lists the former.
	deltas map[orm.Key]*delta
	named  []*delta

	later laterWork
	// missing are the new records that are gone, or that the person cannot see.
	missing      map[orm.Key]bool
	translations *translation.Guard
	writes       []odoo.Write
}

// delta is a stored delta with its model, and those of its fields that were sent.
type delta struct {
	*change.Delta
	model *orm.Model
	sent  []*odoo.Field
}

// Prepare checks that the change of a request, which was applied at some time, can be undone, and plans the writes.
func Prepare(
	ctx context.Context, env *orm.Env, request change.Request, reversal change.Reversal, applied time.Time,
) (*Undo, error) {
	u := newUndo(env, request, reversal)
	return u, u.prepare(ctx, applied)
}

func newUndo(env *orm.Env, request change.Request, reversal change.Reversal) *Undo {
	return &Undo{
		env: env, reversal: reversal, now: snapshot.New(env),
		wanted: map[orm.Key]change.Values{}, deltas: map[orm.Key]*delta{},
		// A text that filled an empty field filled it in all languages.
		translations: &translation.Guard{Env: env, Translates: func(value any) bool {
			return !orm.IsEmpty(value) && translation.Intended(env, request)
		}},
	}
}

func (u *Undo) prepare(ctx context.Context, applied time.Time) error {
	model, err := u.env.UncheckedModel(ctx, u.reversal.Model)
	if err != nil {
		return err
	}
	if err := u.read(ctx, model); err != nil {
		return err
	}
	if !u.reversal.Complete {
		u.assumeWorst(applied)
	}
	for _, r := range u.now.Records {
		if err := u.compare(ctx, r); err != nil {
			return err
		}
	}
	u.missing, err = checkDeletion(ctx, u)
	if err = cmp.Or(err, u.later.refusal()); err != nil {
		return err
	}
	for _, id := range u.reversal.Created {
		if u.missing[orm.Key{Model: u.reversal.Model, ID: id}] {
			return errGone()
		}
	}
	if err = u.planWrites(ctx, model); fault.Is(err, fault.Invalid) { // its advice is for an app
		err = fault.New(fault.Invalid, "changes.undo_translated_since")
	}
	return err
}

func errGone() error { return fault.New(fault.NotFound, "changes.undo_record_gone") }

// read finds the models and fields of the stored deltas, and reads their records.
func (u *Undo) read(ctx context.Context, model *orm.Model) error {
	for _, stored := range u.reversal.Updated {
		if err := u.load(ctx, model, stored); err != nil {
			return err
		}
	}
	prefetch := u.env.NewPrefetch()
	for _, d := range u.named {
		if u.now.AddWhole(d.model, d.ID); d.Field("email") != nil {
			prefetch.ContactsWithUser(d.model, []int64{d.ID})
		}
		if err := check.PrefetchLocks(ctx, u.env, d.model, []int64{d.ID}, d.sent, prefetch); err != nil {
			return err
		}
	}
	for _, stored := range u.reversal.Affected {
		affected, err := u.env.UncheckedModel(ctx, stored.Model)
		if err == nil {
			err = u.load(ctx, affected, stored)
		}
		if err != nil {
			return err
		}
	}
	if err := u.now.Take(ctx); err != nil {
		return err
	}
	if u.now.TooLarge() {
		return fault.New(fault.Invalid, "changes.undo_too_many_lines", snapshot.MaxRecords)
	}
	return prefetch.Run(ctx)
}

// load adds a stored delta and those of its lines.
func (u *Undo) load(ctx context.Context, model *orm.Model, stored *change.Delta) error {
	d := &delta{Delta: stored, model: model}
	if u.deltas[orm.Key{Model: model.Name(), ID: d.ID}] = d; d.Model == "" {
		u.named = append(u.named, d)
	}
	for _, changed := range d.Fields {
		field := model.Schema().Fields[changed.Name]
		if field == nil {
			return fault.New(fault.NotFound, "changes.undo_field_gone", changed.Name)
		}
		if u.now.Add(model, d.ID, field.Name); !changed.Derived {
			d.sent = append(d.sent, field)
		}
		// Format 2 also has deltas of the lines that were created.
		changed.Lines = slices.DeleteFunc(changed.Lines, func(line *change.Delta) bool {
			return !slices.Contains(orm.IDsIn(changed.Before), line.ID)
		})
		for _, line := range changed.Lines {
			lines, err := u.env.Comodel(ctx, field)
			if err == nil {
				err = u.load(ctx, lines, line)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// updates reports whether the change named an existing record.
func (u *Undo) updates(key orm.Key) bool { return u.deltas[key] != nil && u.deltas[key].Model == "" }

// fieldDelta is nil if the change did nothing to a record's field.
func (u *Undo) fieldDelta(r *snapshot.Record, field *odoo.Field) *change.FieldDelta {
	if d := u.deltas[r.Key()]; d != nil {
		return d.Field(field.Name)
	}
	return nil
}

// added lists the records that joined a list.
func added(list *change.FieldDelta) []int64 {
	return orm.Without(orm.IDsIn(list.After), orm.IDsIn(list.Before))
}

// Archive archives the records that a change made, which harms no later work as deleting them may.
func Archive(ctx context.Context, env *orm.Env, reversal change.Reversal) error {
	model, err := env.UncheckedModel(ctx, reversal.Model)
	if err != nil {
		return err
	}
	active := orm.ActiveField(model)
	if !reversal.Archivable || active == nil {
		return fault.New(fault.Invalid, "changes.not_archivable")
	}
	return env.Conn.Write(ctx, model.Name(), reversal.Created, change.Values{active[0]: false}, env.Context)
}
