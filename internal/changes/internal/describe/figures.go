package describe

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// ChangedFigures compares the figures that were approved with those that a change would come to now.
// It returns the rows that differ, each with the approved figure as its old value.
//
// A figure that only the later entries have does not count, since a prediction may leave out what it cannot know.
// A notice does.
func ChangedFigures(approved, now []change.Entry) (changed []change.Entry) {
	for i := range max(len(approved), len(now)) {
		then, is := entryAt(approved, i), entryAt(now, i)
		if rows := changedFigures(then.Rows, is.Rows, i >= len(approved)); rows != nil {
			changed = append(changed, change.Entry{Name: cmpName(is.Name, then.Name), URL: is.URL, Rows: rows})
		}
	}
	return changed
}

func entryAt(entries []change.Entry, i int) change.Entry {
	if i < len(entries) {
		return entries[i]
	}
	return change.Entry{}
}

func cmpName(name, otherwise locale.Message) locale.Message {
	if name.IsZero() {
		return otherwise
	}
	return name
}

// changedFigures compares the rows of one entry. If that is new, all of its figures count.
func changedFigures(approved, now change.Rows, isNew bool) (rows change.Rows) {
	for _, was := range approved {
		is := now.Find(was.Field)
		switch {
		case was.Field == "":
		case was.Lines != nil:
			if lines := ChangedFigures(was.Lines, is.Lines); lines != nil {
				rows = append(rows, change.Row{Label: was.Label, Lines: lines})
			}
		case was.Role != "" && !isSameFigure(was, is):
			value := cmp.Or(is.New, &locale.Message{})
			rows = append(rows, change.Row{Label: was.Label, Old: was.New, New: value, URL: is.URL, Detail: is.Detail})
		}
	}
	for _, is := range now {
		if (is.Role == change.Notice || is.Role != "" && isNew) && !approved.Has(is.Field) {
			rows = append(rows, change.Row{Label: is.Label, Old: &locale.Message{}, New: is.New, URL: is.URL})
		}
	}
	return rows
}

// isSameFigure does not take a record for its namesake. One that was only planned had no URL.
func isSameFigure(was, is change.Row) bool {
	return is.New != nil && is.New.String() == was.New.String() && (was.URL == "" || was.URL == is.URL)
}

// ForPerson returns those of the named fields that exist and that a page may show.
func ForPerson(ctx context.Context, env *orm.Env, model *orm.Model, names []string) (fields []*odoo.Field, err error) {
	shown, err := orm.Memoize(env, "for the person "+model.Name(), func() ([]*odoo.Field, error) {
		return model.FieldsForPerson(ctx)
	})
	for _, name := range names {
		if field := model.Schema().Fields[name]; field != nil && slices.Contains(shown, field) {
			fields = append(fields, field)
		}
	}
	return fields, err
}

// Whole is Stored for any field. A list is shown as the names of its records.
func Whole(
	ctx context.Context, env *orm.Env, model *orm.Model, field *odoo.Field, record odoo.Record,
) (*locale.Message, error) {
	if !field.Type.IsMany() {
		return Stored(field, record, env.Caller.User.Zone), nil
	}
	comodel, err := model.Linked(ctx, field)
	if err != nil {
		return nil, err
	}
	entries, err := ListDiff(ctx, env, comodel, nil, record.IDs(field.Name))
	names := make([]locale.Message, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name
	}
	return new(locale.Join(", ", names...)), err
}
