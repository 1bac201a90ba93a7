package describe

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Entry starts the entry of a record.
func Entry(model *orm.Model, record odoo.Record) change.Entry {
	if record.ID() < 0 {
		return change.Entry{Name: Name(record)}
	}
	return change.Entry{Name: Name(record), URL: model.URL(record.ID())}
}

// Contrast notes whether a row's comparable values differ, and tells apart two linked records of one name.
func Contrast(row *change.Row, field *odoo.Field, before, after any) {
	if row.Old == nil || row.New == nil || field.Type == odoo.Binary {
		return
	}
	if row.Same = orm.Equal(before, after); !row.Same && row.Old.Equal(*row.New) && field.Type == odoo.Many2one {
		row.Old = new(locale.New("summary.name_with_id", *row.Old, before))
		row.New = new(locale.New("summary.name_with_id", *row.New, after))
	}
}

// Diff makes an entry with a row for each field. before is nil for a new record, and after for a deleted one.
func Diff(
	ctx context.Context, env *orm.Env, model *orm.Model, fields []*odoo.Field, before, after odoo.Record,
) (change.Entry, error) {
	entry, zone := Entry(model, after), env.Caller.User.Zone
	if after == nil {
		entry = Entry(model, before)
	}
	for _, field := range fields {
		row := change.Row{Label: Label(field), Field: field.Name}
		if field.Type.IsMany() {
			comodel, err := model.Linked(ctx, field)
			if err == nil {
				row.Lines, err = ListDiff(ctx, env, comodel, before.IDs(field.Name), after.IDs(field.Name))
			}
			if err != nil {
				return entry, err
			}
		} else {
			if before != nil {
				row.Old = Stored(field, before, zone)
			}
			if after != nil {
				row.New = Stored(field, after, zone)
			}
			Contrast(&row, field, orm.Comparable(field, before), orm.Comparable(field, after))
		}
		entry.Rows = append(entry.Rows, row)
	}
	return entry, nil
}

// ListDiff names the records that leave a list, then those that join it.
func ListDiff(ctx context.Context, env *orm.Env, model *orm.Model, before, after []int64) ([]change.Entry, error) {
	removed, err := names(ctx, env, model, orm.Without(before, after), change.Removed)
	if err != nil {
		return nil, err
	}
	added, err := names(ctx, env, model, orm.Without(after, before), change.Added)
	return append(removed, added...), err
}

// names makes an entry without rows of each record. One that has just been deleted goes by the name that it had,
// and one that the caller may not see by its id.
func names(
	ctx context.Context, env *orm.Env, model *orm.Model, ids []int64, effect change.Effect,
) ([]change.Entry, error) {
	found, err := env.Read(ctx, model, ids[:min(len(ids), orm.MaxTouched)])
	if err != nil && !fault.Is(err, fault.OdooDenied) {
		return nil, err
	}
	byID := map[int64]string{}
	for _, record := range found {
		byID[record.ID()] = record.Text("display_name")
	}
	entries := make([]change.Entry, len(ids))
	for i, id := range ids {
		name := cmp.Or(byID[id], env.FormerName(model.Name(), id))
		entries[i] = change.Entry{Name: Link(odoo.Link{ID: id, Name: name}), Effect: effect}
	}
	return entries, nil
}

// Records makes an entry of each record that was Added or is to be Deleted, with those of the fields that hold
// something.
func Records(
	ctx context.Context, env *orm.Env, model *orm.Model, ids []int64, fields []*odoo.Field, effect change.Effect,
) ([]change.Entry, error) {
	found, err := env.Find(ctx, model, ids, odoo.Names(fields)...)
	if err != nil {
		return nil, err
	}
	prefetch := env.NewPrefetch()
	for _, record := range found {
		for _, field := range fields {
			prefetch.Members(ctx, model, field, record.IDs(field.Name))
		}
	}
	if err := prefetch.Run(ctx); err != nil {
		return nil, err
	}
	entries := make([]change.Entry, len(found))
	for i, record := range found {
		before, after := record, odoo.Record(nil)
		if effect == change.Added {
			before, after = after, before
		}
		filled := slices.DeleteFunc(slices.Clone(fields), func(field *odoo.Field) bool {
			return orm.IsEmpty(record[field.Name])
		})
		SortFields(filled)
		entry, err := Diff(ctx, env, model, filled, before, after)
		if err != nil {
			return nil, err
		}
		if leading := slices.IndexFunc(filled, IsMinor); effect == change.Deleted && leading >= 0 {
			entry.Rows, entry.Folded = entry.Rows[:leading], entry.Rows[leading:]
		}
		entry.Effect = effect
		entries[i] = entry
	}
	return entries, nil
}
