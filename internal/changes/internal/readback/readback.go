// Package readback is the last stage of a change. It reads what Odoo holds afterwards, and completes the outcome
// with the journal, with what the app is told, and with what an undo needs.
package readback

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/odoo"
)

// reader reads back one change.
type reader struct {
	env     *orm.Env
	change  *resolve.Change
	before  *snapshot.Snapshot
	outcome *change.Outcome

	reversal change.Reversal
	// interfered is true if somebody else wrote to the records between the reads before and after the change.
	interfered bool
}

// Needed reports whether a change leaves anything to read back.
func Needed(c *resolve.Change) bool {
	switch c.Request.Kind {
	case change.Create, change.Update, change.Attach:
		return true
	case change.Action, change.Custom:
		return c.Contents != nil
	}
	return false
}

// Change completes the outcome of a change that has been sent. before is the snapshot that its preview took.
// After an error the outcome holds what was learnt up to then, and no undo.
func Change(
	ctx context.Context, env *orm.Env, c *resolve.Change, prepared *change.Prepared, before *snapshot.Snapshot,
	outcome *change.Outcome,
) (err error) {
	env.Invalidate()
	r := &reader{env: env, change: c, before: before, outcome: outcome}
	switch c.Request.Kind {
	case change.Create:
		err = r.create(ctx)
	case change.Attach:
		err = r.attach(ctx)
	case change.Update:
		err = r.update(ctx)
	default:
		err = cmp.Or(r.action(ctx), r.made(ctx, !prepared.Summary.Irreversible))
	}
	if err != nil || prepared.Summary.Irreversible || outcome.Status != change.Applied || r.reversal.Model == "" {
		return err
	}
	return r.offerUndo(ctx)
}

// made starts the journal with the documents that an action made, and what they come to.
func (r *reader) made(ctx context.Context, undoable bool) error {
	made := r.outcome.Made
	if len(made.IDs) == 0 {
		return nil
	}
	model, err := r.env.UncheckedModel(ctx, made.Model)
	if err != nil {
		return err
	}
	var unread error
	if undoable {
		_, unread = r.newRecords(ctx, model)
	}
	entries, err := r.describeNew(ctx, model, made.IDs, nil)
	for i, entry := range entries {
		isAt := func(id int64) bool { return r.env.Conn.RecordURL(made.Model, id) == entry.URL }
		if slices.ContainsFunc(r.outcome.Reused, isAt) {
			entries[i].Effect = ""
		}
	}
	r.outcome.Journal = slices.Concat(entries, r.outcome.Journal)
	if slices.Equal(made.IDs, r.outcome.IDs) {
		r.tellNamesOf(ctx, model)
	}
	return cmp.Or(unread, err)
}

// describeNew shows some fields of new records and, if they are documents, their party and their totals.
func (r *reader) describeNew(
	ctx context.Context, model *orm.Model, ids []int64, fields []*odoo.Field,
) ([]change.Entry, error) {
	known := cmp.Or(catalog.For(model.Name()).Document, &catalog.Document{})
	figures, err := describe.ForPerson(ctx, r.env, model,
		slices.Concat([]string{known.Party}, known.Facts, known.Totals))
	if err != nil {
		return nil, err
	}
	entries, err := describe.Records(ctx, r.env, model, ids, orm.Unique(slices.Concat(fields, figures)), change.Added)
	for _, entry := range entries {
		position := func(row change.Row) int { return slices.Index(known.Totals, row.Field) }
		slices.SortStableFunc(entry.Rows, func(a, b change.Row) int { return cmp.Compare(position(a), position(b)) })
		for i, row := range entry.Rows {
			if position(row) >= 0 {
				entry.Rows[i].Role = change.Total
			}
		}
	}
	if err != nil {
		return nil, err
	}
	return entries, orm.UnlessRefusal(r.priceLines(ctx, model, known, ids, entries))
}

// action has the journal say which fields of its records an action changed.
func (r *reader) action(ctx context.Context) error {
	c := r.change
	fields, err := describe.ContentFields(ctx, c.Model, c.Contents)
	if err == nil {
		_, err = r.env.Read(ctx, c.Model, c.Request.IDs, odoo.Names(fields)...)
	}
	if err != nil {
		return err
	}
	for _, before := range c.Contents.Records {
		after := r.env.Cached(c.Model.Name(), before.ID())
		if len(after) == 0 {
			name := describe.Name(c.Records[slices.Index(c.Request.IDs, before.ID())])
			r.outcome.Journal = append(r.outcome.Journal, change.Entry{Name: name, Effect: change.Deleted})
			continue
		}
		changed := slices.DeleteFunc(slices.Clone(fields), func(field *odoo.Field) bool {
			return orm.Equal(orm.Comparable(field, before), orm.Comparable(field, after[0]))
		})
		entry, err := describe.Diff(ctx, r.env, c.Model, changed, before, after[0])
		if err != nil {
			return err
		}
		if len(entry.Rows) > 0 {
			r.outcome.Journal = append(r.outcome.Journal, entry)
		}
	}
	if made := r.outcome.Made.IDs; made == nil || !slices.Equal(made, r.outcome.IDs) {
		r.tellNames(ctx)
	}
	return nil
}
