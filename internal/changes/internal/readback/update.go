package readback

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// written is an existing record that a change wrote to, or that Odoo changed with it.
type written struct {
	*change.Delta
	model  *orm.Model
	before odoo.Record
	// edit is nil if the change did not name the record. Its fields come first in the delta.
	edit *resolve.Edit
	// lines has, by list, the records in it that were updated.
	lines map[string][]*written
	// effects shows what Odoo changed besides.
	effects change.Entry
}

func (w *written) key() orm.Key { return orm.Key{Model: w.model.Name(), ID: w.ID} }

// writtenBy starts the delta of each record that some updating edits name.
func writtenBy(edits []*resolve.Edit) (all []*written) {
	for _, e := range edits {
		for _, before := range e.Before {
			w := &written{
				Delta: &change.Delta{ID: before.ID()}, model: e.Model, before: before, edit: e,
				lines: map[string][]*written{},
			}
			for _, a := range e.Assignments {
				field := &change.FieldDelta{Name: a.Field.Name, Before: orm.Comparable(a.Field, before)}
				if a.List != nil {
					w.lines[field.Name] = writtenBy(a.List.Lines(odoo.CommandUpdate))
					field.Lines = deltas(w.lines[field.Name])
				}
				w.Fields = append(w.Fields, field)
			}
			all = append(all, w)
		}
	}
	return all
}

func deltas(records []*written) (deltas []*change.Delta) {
	for _, w := range records {
		deltas = append(deltas, w.Delta)
	}
	return deltas
}

// withLines lists named records, each followed by its lines.
func withLines(records []*written) (all []*written) {
	for _, w := range records {
		all = append(all, w)
		for _, a := range w.edit.Assignments {
			all = append(all, withLines(w.lines[a.Field.Name])...)
		}
	}
	return all
}

func (r *reader) update(ctx context.Context) error {
	defer r.tellDifferences()
	model := r.change.Model
	records := writtenBy(r.change.Edits)[:len(r.outcome.IDs)] // fewer if it stopped halfway
	r.reversal.Model, r.reversal.Updated = model.Name(), deltas(records)
	all := withLines(records)

	var effects []change.Entry
	prefetch := r.env.NewPrefetch()
	prefetch.May(model.Name(), policy.Write, r.outcome.IDs)
	err := prefetch.RunBeside(ctx, func() (err error) {
		effects, err = r.sideEffects(ctx, all)
		return err
	})
	if err == nil {
		err = r.readNewLines(ctx, all)
	}
	if err == nil {
		err = r.prefetchSent(ctx, all)
	}
	if err != nil {
		return err
	}
	journal, err := r.completeDeltas(ctx, records)
	if err == nil {
		r.outcome.Journal = slices.Concat(journal, effects)
	}
	return err
}

func (r *reader) readNewLines(ctx context.Context, all []*written) error {
	made := snapshot.New(r.env)
	for _, w := range all {
		if at := slices.Index(r.outcome.IDs, w.ID); at >= 0 && w.model == r.change.Model { // its lines follow it
			made.For(at)
		}
		for _, after := range r.env.Cached(w.model.Name(), w.ID) {
			if err := r.addNewLines(ctx, made, w.model, w.before, after, []*resolve.Edit{w.edit}); err != nil {
				return err
			}
		}
	}
	return made.Take(ctx)
}

// prefetchSent reads the fields that were sent, and then the names of the records that left or joined a list.
func (r *reader) prefetchSent(ctx context.Context, all []*written) error {
	prefetch := r.env.NewPrefetch()
	for _, w := range all {
		prefetch.Read(w.model, []int64{w.ID}, odoo.Names(w.edit.Fields())...)
		prefetch.Then(func() {
			for _, record := range r.env.Cached(w.model.Name(), w.ID) {
				for _, field := range w.edit.Fields() {
					before, after := w.before.IDs(field.Name), record.IDs(field.Name)
					prefetch.Members(ctx, w.model, field, orm.Without(after, before))
					prefetch.Members(ctx, w.model, field, orm.Without(before, after))
				}
			}
		})
	}
	return prefetch.Run(ctx)
}

// completeDeltas notes what the fields that were sent hold now, and returns the journal's entries.
func (r *reader) completeDeltas(ctx context.Context, records []*written) (entries []change.Entry, err error) {
	for _, w := range records {
		fields := w.edit.Fields()
		found, err := r.env.Find(ctx, w.model, []int64{w.ID}, odoo.Names(fields)...)
		if err != nil {
			return nil, err
		}
		entry, err := describe.Diff(ctx, r.env, w.model, fields, w.before, found[0])
		if err != nil {
			return nil, err
		}
		for i, field := range fields {
			w.Fields[i].After = orm.Comparable(field, found[0])
			lines, err := r.completeDeltas(ctx, w.lines[field.Name])
			if err != nil {
				return nil, err
			}
			entry.Rows[i].Lines = append(entry.Rows[i].Lines, lines...)
		}
		entry.Rows, entry.Folded = append(entry.Rows, w.effects.Rows...), w.effects.Folded
		entries = append(entries, entry)
	}
	return entries, nil
}
