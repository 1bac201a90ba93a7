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
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

func (r *reader) create(ctx context.Context) error {
	c := r.change
	effects, unread := r.newRecords(ctx, c.Model)
	var fields []*odoo.Field
	for _, e := range c.Edits {
		fields = append(fields, e.Fields()...)
	}
	journal, err := r.describeNew(ctx, c.Model, r.outcome.IDs, fields)
	r.outcome.Journal = slices.Concat(journal, effects)
	r.tellNames(ctx)
	r.tellDifferences()
	return cmp.Or(unread, err)
}

func (r *reader) attach(ctx context.Context) error {
	if file := r.change.Request.File; file.Asked() { // only now is it known which file that is
		entry := describe.Entry(r.change.Model, r.change.Records[0])
		stored := locale.Join(", ", locale.Text(file.UploadName), describe.Size(len(file.Data)))
		entry.Rows = change.Rows{{Label: locale.New("summary.file"), New: &stored}}
		r.outcome.Journal = []change.Entry{entry}
	}
	attachments, err := r.env.UncheckedModel(ctx, orm.AttachmentModel)
	if err == nil {
		_, err = r.newRecords(ctx, attachments)
	}
	return err
}

// newRecords adds to the reversal the outcome's new records, and what Odoo changed around them.
// It returns the journal's entries for the latter.
func (r *reader) newRecords(ctx context.Context, model *orm.Model) ([]change.Entry, error) {
	r.reversal.Model, r.reversal.Created = model.Name(), r.outcome.IDs
	made := snapshot.New(r.env)
	for i, id := range r.outcome.IDs {
		made.For(i)
		r.addNew(made, model, id, r.change.Edits, false)
	}
	prefetch := r.env.NewPrefetch()
	prefetch.May(model.Name(), policy.Delete, r.outcome.IDs)
	if err := prefetch.RunBeside(ctx, func() error { return made.Take(ctx) }); err != nil {
		return nil, err
	}
	entries, err := r.sideEffects(ctx, nil)
	if err != nil {
		return nil, err
	}
	// Nobody's later work rests on values that the new records did not change, but on the state of their document.
	r.reversal.Affected = slices.DeleteFunc(r.reversal.Affected, func(delta *change.Delta) bool {
		delta.Fields = slices.DeleteFunc(delta.Fields, func(field *change.FieldDelta) bool {
			return !snapshot.Changed(field) && !slices.Contains(catalog.For(delta.Model).Progress, field.Name)
		})
		return len(delta.Fields) == 0
	})
	if made.TooLarge() || slices.ContainsFunc(made.Records, func(r *snapshot.Record) bool { return r.Values == nil }) {
		return entries, fault.New(fault.NotFound, "changes.new_record_invisible")
	}
	return entries, nil
}

// addNew adds a record that one of some edits made. Once it is read, it joins the reversal, and so do its new lines.
func (r *reader) addNew(made *snapshot.Snapshot, model *orm.Model, id int64, edits []*resolve.Edit, cascades bool) {
	if made.Get(model.Name(), id) != nil {
		return
	}
	fields := snapshot.EditedFields(r.env, model)
	names := slices.Concat(odoo.Names(fields), odoo.Names(creatingLists(edits)), orm.LogAccessFields)
	added := made.Add(model, id, append(names, "message_ids")...)
	added.Then(func(ctx context.Context) error {
		if added.Values == nil {
			return nil
		}
		record := change.NewRecord{
			Model: model.Name(), ID: id, Digests: map[string]string{}, Cascades: cascades,
			LastMessage: slices.Max(append(added.Values.IDs("message_ids"), 0)),
		}
		if r.change.Request.InBulk {
			record.Of = added.Origins(r.outcome.IDs)
		}
		for _, field := range fields {
			if digest := snapshot.Digest(field, added.Values); digest != "" {
				record.Digests[field.Name] = digest
			}
		}
		if writer := added.Values.Link("write_uid"); writer.ID != 0 && !r.env.IsOwnUser(writer) {
			r.interfered = true
		}
		r.reversal.New = append(r.reversal.New, record)
		return r.addNewLines(ctx, made, model, nil, added.Values, edits)
	})
}

// addNewLines adds the records that were made in a record's lists. before is nil if that record is new too.
func (r *reader) addNewLines(
	ctx context.Context, made *snapshot.Snapshot, model *orm.Model, before, after odoo.Record, edits []*resolve.Edit,
) error {
	var ownLines []*odoo.Field
	if before == nil {
		ownLines = orm.LineLists(model.Schema()) // Odoo adds some itself, such as an invoice's taxes
	}
	for _, list := range slices.Concat(creatingLists(edits), ownLines) {
		lines, err := r.env.Comodel(ctx, list)
		if err != nil {
			return err
		}
		created, linked := sentIn(list, edits)
		for _, id := range orm.Without(after.IDs(list.Name), slices.Concat(before.IDs(list.Name), linked)) {
			r.addNew(made, lines, id, created, slices.Contains(odoo.Names(ownLines), list.Name))
		}
	}
	return nil
}

// creatingLists finds the lists in which some edits create records.
func creatingLists(edits []*resolve.Edit) (lists []*odoo.Field) {
	for _, e := range edits {
		for _, a := range e.Assignments {
			if a.List != nil && a.List.Lines(odoo.CommandCreate) != nil {
				lists = append(lists, a.Field)
			}
		}
	}
	return orm.Unique(lists)
}

// sentIn finds what some edits create in a list, and which existing records they put in it.
func sentIn(list *odoo.Field, edits []*resolve.Edit) (created []*resolve.Edit, linked []int64) {
	for _, e := range edits {
		a := e.Assignment(list.Name)
		if a == nil {
			continue
		}
		created = append(created, a.List.Lines(odoo.CommandCreate)...)
		for _, c := range a.List.Commands {
			if c.Kind == odoo.CommandLink || c.Kind == odoo.CommandSet {
				linked = append(linked, c.IDs()...)
			}
		}
	}
	return created, linked
}
