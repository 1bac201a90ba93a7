package readback

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/odoo"
)

// sideEffects compares the snapshot with what its records hold now, and adds to the deltas what Odoo changed by
// itself. It returns the journal's entries for the records that are not among the named ones.
func (r *reader) sideEffects(ctx context.Context, named []*written) (entries []change.Entry, err error) {
	after, err := r.before.Retake(ctx)
	if err != nil {
		return nil, err
	}
	byKey := map[orm.Key]*written{}
	for _, w := range named {
		byKey[w.key()] = w
	}
	prefetch := r.env.NewPrefetch()
	var compared []*written
	for i, was := range r.before.Records {
		now := after.Records[i].Values
		if was.Values == nil || now == nil {
			continue
		}
		if writer := now.Link("write_uid"); writer != was.Values.Link("write_uid") && !r.env.IsOwnUser(writer) {
			r.interfered = true
		}
		w := byKey[was.Key()]
		if w == nil {
			delta := &change.Delta{Model: was.Model.Name(), ID: was.ID, Follows: was.Follows}
			if r.change.Request.InBulk {
				delta.Of = was.Origins(r.outcome.IDs)
			}
			w = &written{Delta: delta, model: was.Model}
		}
		w.before = was.Values
		for _, field := range w.addEffects(was, now) {
			prefetch.Members(ctx, was.Model, field, slices.Concat(was.Values.IDs(field.Name), now.IDs(field.Name)))
		}
		if compared = append(compared, w); w.edit == nil && len(w.Fields) > 0 {
			r.reversal.Affected = append(r.reversal.Affected, w.Delta)
		}
	}
	if err := prefetch.Run(ctx); err != nil {
		return nil, err
	}
	for _, w := range compared {
		if w.effects, err = r.describeEffects(ctx, w, after.Get(w.model.Name(), w.ID).Values); err != nil {
			return nil, err
		}
		if w.edit == nil && len(w.effects.Rows) > 0 {
			entries = append(entries, w.effects)
		}
	}
	return entries, nil
}

// addEffects adds the fields that were not sent, but have changed or are guarded. It returns those that have changed.
func (w *written) addEffects(was *snapshot.Record, now odoo.Record) (changed []*odoo.Field) {
	for _, field := range was.Fields {
		if was.Values[field.Name] == nil || now[field.Name] == nil || w.Field(field.Name) != nil {
			continue
		}
		delta := &change.FieldDelta{
			Name: field.Name, Derived: true,
			Before: orm.Comparable(field, was.Values), After: orm.Comparable(field, now),
		}
		guarded := slices.Contains(was.Guarded, field.Name)
		switch {
		case w.edit != nil && orm.HasAny(w.edit.Values, catalog.For(w.model.Name()).InStepWith(field.Name)):
			delta.Derived = false // a debit goes back only together with its credit
		case snapshot.Changed(delta) && (guarded || snapshot.IsRestorable(w.model, field) || snapshot.IsTotal(field)):
			changed = append(changed, field)
		case !guarded:
			continue
		}
		w.Fields = append(w.Fields, delta)
	}
	return changed
}

// describeEffects shows what Odoo changed in a record by itself. The amounts that merely follow are folded away.
func (r *reader) describeEffects(ctx context.Context, w *written, now odoo.Record) (change.Entry, error) {
	var names []string
	for _, field := range w.Fields {
		if field.Derived && snapshot.Changed(field) {
			names = append(names, field.Name)
		}
	}
	fields, err := w.model.Visible(ctx, names)
	if err != nil {
		return change.Entry{}, err
	}
	describe.SortFields(fields)
	all, err := describe.Diff(ctx, r.env, w.model, fields, w.before, now)
	entry := describe.Entry(w.model, now)
	for i, row := range all.Rows {
		if describe.IsMinor(fields[i]) && !snapshot.IsRestorable(w.model, fields[i]) {
			entry.Folded = append(entry.Folded, row)
		} else {
			entry.Rows = append(entry.Rows, row)
		}
	}
	return entry, err
}
