package business

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/policy"
)

func operationOf(right catalog.Right) policy.Operation {
	if right.Operation == "unlink" {
		return policy.Delete
	}
	return policy.Operation(right.Operation)
}

// CheckRights refuses an action for which the person lacks a right in Odoo, on some records or else on their model.
func CheckRights(ctx context.Context, env *orm.Env, action *catalog.BusinessAction, model string, ids []int64) error {
	granted, err := parallel.Map(ctx, orm.MaxParallel, action.Rights, func(right catalog.Right) (bool, error) {
		switch {
		case right.Model != "":
			if !NewEnv(env).Has(ctx, right.Model, "") {
				return true, nil
			}
			return env.May(ctx, right.Model, operationOf(right), nil)
		case operationOf(right) == policy.Create:
			return env.May(ctx, model, policy.Create, nil)
		}
		return env.May(ctx, model, operationOf(right), ids)
	})
	if at := slices.Index(granted, false); at >= 0 && err == nil {
		right := action.Rights[at]
		return fault.New(fault.OdooDenied, "changes.odoo_rights", fault.Safe(env.Caller.User.Login),
			fault.Safe(operationOf(right)), fault.Safe(cmp.Or(right.Model, model)))
	}
	return err
}
