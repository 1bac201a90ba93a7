package check

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// required refuses a new record that surely lacks a value. Where Odoo might fill one in, it is left to Odoo.
func (k *checker) required(ctx context.Context, e *resolve.Edit) error {
	missing := missingValues(e)
	if len(missing) == 0 {
		return nil
	}
	defaults, err := k.env.Defaults(ctx, e.Model.Name(), missing, k.change.Context)
	missing = slices.DeleteFunc(missing, func(name string) bool { return !orm.IsEmpty(defaults[name]) })
	if err != nil || len(missing) == 0 {
		return err
	}
	return fault.New(fault.Invalid, "changes.required_missing", e.Model.Name(), strings.Join(missing, ", "))
}

// missingValues names the fields that an edit's record must have a default for.
func missingValues(e *resolve.Edit) []string {
	if !e.IsNew() || e.IsWizard || e.CopyOf != nil {
		return nil
	}
	schema := e.Model.Schema()
	return odoo.Names(orm.FieldsWhere(schema, func(field *odoo.Field) bool {
		_, given := e.Values[field.Name]
		return !given && field.Name != e.Inverse && needsValue(schema, field, e.Values)
	}))
}

func needsValue(schema *odoo.Schema, field *odoo.Field, given change.Values) bool {
	known := catalog.For(schema.Model)
	switch required := known.RequiredIf[field.Name]; {
	case required != nil:
		return required(given)
	case !field.Required || len(field.Sources()) > 0 && orm.Delegation(schema, field) == nil:
		return false
	case field.Type == odoo.Many2one:
		return slices.Contains(known.ChosenLinks, field.Name) && given[catalog.SectionField] == nil &&
			!orm.IsDelegate(schema, field)
	}
	return (field.Type.IsText() || field.Type.IsTime()) && !orm.HasAny(given, known.FilledFrom)
}
