package records

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

var technicalField = regexp.MustCompile(
	`^(id|display_name|complete_name|sequence|color|active|parent_path|(create|write)_(uid|date))$` +
		`|^(message|activity|website_message|rating|alias|access|signup|my_activity|__)_?` +
		`|_(normalized|sanitized|bounce)$`,
)

// defaultNames lists the fields to show when a caller names none, the most useful first. A single record gets more
// fields than a row of a list.
func (m *Model) defaultNames(single bool) []string {
	known := catalog.For(m.Name())
	names := slices.Clone(known.ListFields)
	if single {
		names = append(names, known.DetailFields...)
	}
	if known.ListFields == nil && m.schema.Fields["name"] == nil {
		names = append(names, "display_name")
	}
	if known.ListFields == nil || single && known.DetailFields == nil {
		others := slices.DeleteFunc(slices.Clone(m.schema.Names), func(name string) bool {
			return slices.Contains(names, name) || !isDefaultCandidate(m.schema.Fields[name], single)
		})
		slices.SortStableFunc(others, func(a, b string) int {
			return cmp.Compare(displayPriority(m.schema.Fields[a]), displayPriority(m.schema.Fields[b]))
		})
		names = append(names, others...)
	}
	if !m.reader.seesSeveralCompanies() { // two companies can each have an INV/2026/00001
		names = slices.DeleteFunc(names, func(name string) bool { return name == "company_id" })
	}
	return names
}

// lineColumns shows what is on a document's lines, if they are among its shown fields and policy lets them be read.
func (m *Model) lineColumns(ctx context.Context, shown []*odoo.Field) ([]path, error) {
	names := catalog.For(m.Name()).LineFields
	at := slices.IndexFunc(shown, func(field *odoo.Field) bool { return field.Type == odoo.One2many })
	if len(names) == 0 || at < 0 || !m.reader.caller.Grant.Allows(string(shown[at].Relation), policy.Read) {
		return nil, nil
	}
	lines, err := m.linked(ctx, shown[at])
	if err != nil {
		return nil, err
	}
	fields, err := lines.visibleAmong(ctx, names, len(names))
	columns := make([]path, len(fields))
	for i, field := range fields {
		columns[i] = path{{m, shown[at]}, {lines, field}}
	}
	return columns, err
}

// isDefaultCandidate reports whether a field is short and stored, so that it is cheap to read and to show.
func isDefaultCandidate(field *odoo.Field, single bool) bool {
	if field.Name == "name" {
		return true
	}
	short := slices.Contains([]odoo.FieldType{odoo.Char, odoo.Selection, odoo.Many2one, odoo.Boolean}, field.Type) ||
		field.Type.IsNumber() || field.Type.IsTime()
	long := single && slices.Contains(catalog.KeyFields, field.Name)
	return field.Stored && (short || long) && !technicalField.MatchString(field.Name)
}

func displayPriority(field *odoo.Field) int {
	if i := slices.Index(catalog.KeyFields, field.Name); i >= 0 {
		return i - len(catalog.KeyFields)
	}
	switch {
	case field.Type == odoo.Monetary || field.Type.IsTime():
		return 0
	case field.Required && field.Type != odoo.Selection:
		return 1
	case field.Type == odoo.Boolean || field.Type == odoo.Integer:
		return 4
	case len(field.Depends) > 0 || field.Type == odoo.Selection:
		return 3
	}
	return 2
}
