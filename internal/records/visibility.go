package records

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// alwaysVisible reports whether a field identifies its record, and so shows wherever the record does.
func alwaysVisible(field string) bool { return field == "id" || field == "display_name" }

// isSecret reports whether a field holds a secret, is computed from one, or links to a model of secrets.
func isSecret(schema *odoo.Schema, field *odoo.Field) bool {
	if field.Type.IsLink() {
		return policy.SecretModel(string(field.Relation))
	}
	return holdsSecret(schema, field, maxPathSteps)
}

func holdsSecret(schema *odoo.Schema, field *odoo.Field, depth int) bool {
	if field == nil || depth == 0 || alwaysVisible(field.Name) ||
		!field.Type.IsText() && field.Type != odoo.Binary && field.Type != odoo.JSON {
		return false
	}
	return policy.SecretName(field.Name) || slices.ContainsFunc(field.Sources(), func(source string) bool {
		if source == trackingField { // a text made of tracked changes tells of every field of every model
			return true
		}
		if own, ok := schema.Fields[source]; ok {
			return holdsSecret(schema, own, depth-1)
		}
		// A field of another model, or one that Odoo does not show to this user, is known only by its name.
		last := source[strings.LastIndexByte(source, '.')+1:]
		return !strings.HasSuffix(last, "_id") && !strings.HasSuffix(last, "_ids") && policy.SecretName(last)
	})
}

// hidesDirectly is the part of a field's visibility that needs no other schema.
func (r *Reader) hidesDirectly(schema *odoo.Schema, field *odoo.Field) bool {
	return isSecret(schema, field) || r.hides(schema.Model, field.Name) ||
		r.caller.Grant.HidesFigure(schema.Model, field.Name)
}

func (r *Reader) hides(model, field string) bool {
	return !alwaysVisible(field) && r.caller.Grant.Hides(model, field)
}

// hidesOn reports whether a rule hides a field of the model, or a figure that one may hold.
func (r *Reader) hidesOn(model string) bool {
	return r.caller.Grant.HidesOn(model) || r.caller.Grant.HidesFigureOn(model)
}
