package action

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
)

// ConditionFields finds the fields that decide whether the methods' buttons show. A method that a rule names needs
// no button. A field that policy hides never decides, since a refusal would give its value away.
func ConditionFields(ctx context.Context, model *orm.Model, methods ...Method) ([]*odoo.Field, error) {
	var names []string
	for _, m := range methods {
		if !m.Named {
			names = append(names, form.Names(m.Hidden)...)
		}
	}
	fields, err := model.Visible(ctx, orm.Unique(names))
	// A field that is neither stored nor computed has a value only while a person types.
	return slices.DeleteFunc(fields, func(field *odoo.Field) bool {
		return !field.Stored && !field.Readonly && len(field.Sources()) == 0
	}), err
}

// Shown keeps the methods that may be called on a record as it is now.
func Shown(ctx context.Context, env *orm.Env, model *orm.Model, id int64, methods ...Method) ([]Method, error) {
	fields, err := ConditionFields(ctx, model, methods...)
	if err != nil {
		return nil, err
	}
	found, err := env.Find(ctx, model, []int64{id}, odoo.Names(fields)...)
	if err != nil {
		return nil, err
	}
	values := orm.FormValues(form.Values{}, "", found[0], fields)
	return slices.DeleteFunc(slices.Clone(methods), func(m Method) bool {
		return !m.Named && form.Holds(m.Hidden, values)
	}), nil
}
