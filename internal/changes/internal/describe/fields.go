package describe

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// SortFields puts first the fields that tell most about a record, and lists last.
func SortFields(fields []*odoo.Field) {
	slices.SortStableFunc(fields, func(a, b *odoo.Field) int { return cmp.Compare(rank(a), rank(b)) })
}

func rank(field *odoo.Field) int {
	switch at := slices.Index(catalog.LeadingFields, field.Name); {
	case at >= 0:
		return at
	case field.Type.IsMany():
		return len(catalog.LeadingFields) + 1
	}
	return len(catalog.LeadingFields)
}

// IsMinor reports whether a field is not among those that come first.
func IsMinor(field *odoo.Field) bool { return !slices.Contains(catalog.LeadingFields, field.Name) }

// ContentFields lists, sorted, the fields among the contents of some records that the person may be shown.
func ContentFields(ctx context.Context, model *orm.Model, contents *records.Snapshot) ([]*odoo.Field, error) {
	if len(contents.Records) == 0 {
		return nil, nil
	}
	fields, err := model.FieldsForPerson(ctx)
	fields = slices.DeleteFunc(fields, func(field *odoo.Field) bool {
		_, read := contents.Records[0][field.Name]
		return !read || field.Name == "id" || field.Name == "display_name"
	})
	SortFields(fields)
	return fields, err
}
