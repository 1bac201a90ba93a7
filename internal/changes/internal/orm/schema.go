package orm

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// The models of Odoo's framework that changes have rules about.
const (
	ContactModel    = "res.partner"
	AttachmentModel = "ir.attachment"
)

// LogAccessFields tell who made a record and when, and who last wrote to it.
var LogAccessFields = []string{"create_uid", "create_date", "write_uid", "write_date"}

// IsAutomatic reports whether a field is one that Odoo alone sets, on every model.
func IsAutomatic(name string) bool {
	return slices.Contains(LogAccessFields, name) ||
		slices.Contains([]string{"id", "display_name", "parent_path", "__last_update"}, name)
}

// ActiveField names the field that says whether a model's records are archived. It is empty if there is none.
func ActiveField(model *Model) []string {
	for _, name := range []string{"active", "x_active"} {
		if field := model.Schema().Fields[name]; field != nil && field.Stored {
			return []string{name}
		}
	}
	return nil
}

// DocumentModel names the model whose lines a model holds, going by its name.
func DocumentModel(model string) (document string, isLine bool) {
	return strings.CutSuffix(model, ".line")
}

// DocumentLink is the field that leads from a line to its document, or nil.
func DocumentLink(schema *odoo.Schema) *odoo.Field {
	document, isLine := DocumentModel(schema.Model)
	if !isLine {
		return nil
	}
	for _, name := range schema.Names {
		if field := schema.Fields[name]; field.Type == odoo.Many2one && field.Required &&
			string(field.Relation) == document {
			return field
		}
	}
	return nil
}

// FieldsWhere lists the fields that pass a test, in the schema's order.
func FieldsWhere(schema *odoo.Schema, test func(*odoo.Field) bool) (fields []*odoo.Field) {
	for _, name := range schema.Names {
		if field := schema.Fields[name]; test(field) {
			fields = append(fields, field)
		}
	}
	return fields
}

// LineLists are the stored lists in which a document has its lines.
func LineLists(schema *odoo.Schema) []*odoo.Field {
	return FieldsWhere(schema, func(field *odoo.Field) bool {
		document, isLine := DocumentModel(string(field.Relation))
		return isLine && document == schema.Model && field.Type == odoo.One2many && field.Stored
	})
}

// Delegation returns the link through which a model has a field as its own, as a product has its template's price,
// or nil. Odoo does not say which fields those are: they are the related ones that keep their name, behind a
// required link.
func Delegation(schema *odoo.Schema, field *odoo.Field) *odoo.Field {
	name, rest, _ := strings.Cut(string(field.Related), ".")
	if link := schema.Fields[name]; link != nil && rest == field.Name && link.Type == odoo.Many2one && link.Required {
		return link
	}
	return nil
}

// IsDelegate reports whether a link leads to the record that holds the model's own name,
// which Odoo creates along with it.
func IsDelegate(schema *odoo.Schema, link *odoo.Field) bool {
	name := schema.Fields["name"]
	return name != nil && Delegation(schema, name) == link
}

// HasOwner reports whether a model's records are part of another record, as attachments and messages are.
func HasOwner(model string) bool {
	_, owned := policy.OwnerField(model)
	return owned
}
