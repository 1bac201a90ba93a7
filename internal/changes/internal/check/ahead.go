package check

import (
	"context"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/odoo"
)

// An import makes these checks before it has a change, so that it can leave out a column or a row.

// Settable refuses a field that no update may set, whatever the record, or that Odoo stores where policy forbids.
func Settable(ctx context.Context, env *orm.Env, model *orm.Model, field *odoo.Field) error {
	if err := resolve.Writable(ctx, env, model, field); err != nil {
		return err
	}
	return related(ctx, env, modelField{model.Schema(), field}, maxHops)
}

// Complete refuses the values of a new record if it surely lacks one.
func Complete(ctx context.Context, env *orm.Env, model *orm.Model, values change.Values) error {
	k := &checker{env: env, change: &resolve.Change{Context: env.Context}}
	return k.required(ctx, &resolve.Edit{Model: model, Values: values})
}
