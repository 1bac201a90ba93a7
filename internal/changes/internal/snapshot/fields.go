package snapshot

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
)

// This file says which fields of a record an undo cares about.

// tracked names what AddWhole reads.
func tracked(model *orm.Model) []string {
	known := catalog.For(model.Name())
	names := slices.Concat(known.Progress, odoo.Names(documentFields(model.Schema())))
	names = append(names, "write_uid", "write_date")
	for _, sync := range known.Syncs {
		names = append(names, sync.List)
	}
	return append(names, odoo.Names(orm.FieldsWhere(model.Schema(), func(field *odoo.Field) bool {
		return IsRestorable(model, field) || IsTotal(field) || known.InStepWith(field.Name) != nil
	}))...)
}

// documentFields are those that lead from a document to its lines, and from a line to its document.
func documentFields(schema *odoo.Schema) []*odoo.Field {
	fields := orm.LineLists(schema)
	if names := catalog.For(schema.Model).LineLists; names != nil {
		fields = nil
		for _, name := range names {
			if field := schema.Fields[name]; field != nil {
				fields = append(fields, field)
			}
		}
	}
	if link := orm.DocumentLink(schema); link != nil {
		return append(fields, link)
	}
	return fields
}

// isContent tells a record's own values from its lists of other records, its chatter, its secrets and what Odoo sets
// on every record.
func isContent(model *orm.Model, field *odoo.Field) bool {
	stored := field.Related == "" && (field.Stored || field.CompanyDependent) ||
		orm.Delegation(model.Schema(), field) != nil
	return stored && field.Type != odoo.One2many && !orm.HasOwner(string(field.Relation)) && !model.IsSecret(field) &&
		!orm.IsAutomatic(field.Name) && !strings.HasPrefix(field.Name, "message_")
}

// IsRestorable reports whether a write can set a field back.
func IsRestorable(model *orm.Model, field *odoo.Field) bool {
	known := catalog.For(model.Name())
	writable := !field.Readonly || field.DependsOnState() || slices.Contains(known.Dated, field.Name)
	return writable && isContent(model, field) && field.Type != odoo.Binary &&
		!slices.Contains(known.ActionFields, field.Name) && known.InStepWith(field.Name) == nil
}

// IsTotal reports whether a field is an amount that Odoo computes, and so tells whether an undo has worked.
func IsTotal(field *odoo.Field) bool {
	return field.Type == odoo.Monetary && field.Stored && field.Readonly
}

// EditedFields lists the fields that change only when somebody works on a record: not those that Odoo computes from
// others. A new record keeps a Digest of each.
func EditedFields(env *orm.Env, model *orm.Model) []*odoo.Field {
	fields, _ := orm.Memoize(env, "edited "+model.Name(), func() ([]*odoo.Field, error) {
		progress := catalog.For(model.Name()).Progress
		return append(orm.LineLists(model.Schema()), orm.FieldsWhere(model.Schema(), func(field *odoo.Field) bool {
			entered := isContent(model, field) && field.Stored && len(field.Sources()) == 0
			return entered || IsRestorable(model, field) || slices.Contains(progress, field.Name)
		})...), nil
	})
	return fields
}

// Digest stands for a record's value in a field, which may be a long text. It is "" for an empty one.
func Digest(field *odoo.Field, record odoo.Record) string {
	if orm.IsEmpty(record[field.Name]) {
		return ""
	}
	return change.Digest([]byte(orm.JSON(orm.Comparable(field, record))))[:16]
}

// Changed reports whether a field holds something else after a change than before it.
func Changed(delta *change.FieldDelta) bool { return !orm.Equal(delta.Before, delta.After) }
