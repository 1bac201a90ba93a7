package catalog

import (
	"context"

	"odoo-mcpd/internal/odoo/domain"
)

func linksTo(path string, ids ...int64) domain.Node { return among(path, domain.In, ids...) }

func idsOfValues(records []Values) (ids []int64) {
	for _, record := range records {
		ids = append(ids, record.id())
	}
	return ids
}

// isHiddenFromApp reports whether policy hides a field of a model that the app may read. A refusal that compares such
// a field with what the app gives would let the app guess it.
func isHiddenFromApp(ctx context.Context, env Env, field Field) bool {
	return env.AppMaySee(ctx, Field{field.Model, "id"}) && !env.AppMaySee(ctx, field)
}
