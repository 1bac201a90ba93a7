package resolve

import (
	"context"

	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
)

// Writable refuses a field that no update may set, whatever the record.
func Writable(ctx context.Context, env *orm.Env, model *orm.Model, field *odoo.Field) error {
	return checkWritable(ctx, env, &Edit{Model: model, IDs: []int64{0}}, field)
}
