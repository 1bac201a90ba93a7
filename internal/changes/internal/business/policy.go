package business

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// This file tells an action what policy keeps from the app.

// AppMaySee implements catalog.Env.
func (e Env) AppMaySee(ctx context.Context, fields ...catalog.Field) bool {
	grant := e.env.Caller.Grant
	return !slices.ContainsFunc(fields, func(field catalog.Field) bool {
		if !grant.Allows(field.Model, policy.Read) && !grant.Allows(catalog.For(field.Model).Twin, policy.Read) {
			return true
		}
		_, err := e.env.UncheckedModel(ctx, field.Model)
		return err != nil
	}) && !e.leavesOut(ctx, fields, visibleToApp)
}

// Hides implements catalog.Env.
func (e Env) Hides(ctx context.Context, fields ...catalog.Field) bool {
	return e.env.Caller.Grant.HidesAnything() && e.leavesOut(ctx, fields, visibleToApp)
}

// HidesFromPage implements catalog.Env.
func (e Env) HidesFromPage(ctx context.Context, fields ...catalog.Field) bool {
	return e.env.Caller.Grant.HidesAnything() && e.leavesOut(ctx, fields, describe.ForPerson)
}

// QuotesHidden implements catalog.Env.
func (e Env) QuotesHidden(ctx context.Context, name, template string) (bool, error) {
	model, err := e.env.UncheckedModel(ctx, name)
	if err != nil || !e.env.Caller.Grant.HidesAnything() {
		return false, err
	}
	return model.QuotesHidden(ctx, template)
}

// fieldFilter returns those of some fields of a model that someone may see.
type fieldFilter func(context.Context, *orm.Env, *orm.Model, []string) ([]*odoo.Field, error)

func visibleToApp(ctx context.Context, _ *orm.Env, model *orm.Model, names []string) ([]*odoo.Field, error) {
	return model.Visible(ctx, names)
}

// leavesOut reports whether a filter drops one of some fields that this Odoo has. If Odoo cannot be asked, it says yes.
func (e Env) leavesOut(ctx context.Context, fields []catalog.Field, filter fieldFilter) bool {
	return slices.ContainsFunc(fields, func(field catalog.Field) bool {
		model, err := e.env.UncheckedModel(ctx, field.Model)
		if err != nil || model.Schema().Fields[field.Name] == nil {
			return orm.UnlessRefusal(err) != nil
		}
		kept, err := filter(ctx, e.env, model, []string{field.Name})
		return err != nil || len(kept) == 0
	})
}
