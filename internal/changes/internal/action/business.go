package action

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/business"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// CheckBusinessAction refuses a business action that a rule names, but that this model or this policy does not have.
func CheckBusinessAction(ctx context.Context, env *orm.Env, name string, action *catalog.BusinessAction) error {
	model, err := env.UncheckedModel(ctx, name)
	switch {
	case err != nil:
		return err
	case action.Requires != "" && model.Schema().Fields[action.Requires] == nil:
		return fault.New(fault.Invalid, "actions.not_on_model", action.Method, fault.Name(name))
	case !action.Creates():
		return nil
	case orm.HasOwner(name) || orm.DocumentLink(model.Schema()) != nil: // the checks of a create need all of its values
		return fault.New(fault.Invalid, "actions.part_of_record", action.Method, fault.Name(name))
	}
	_, err = env.Allowed(ctx, name, policy.Create)
	return err
}

// isUsable reports whether the person could run a business action on some record.
func isUsable(ctx context.Context, env *orm.Env, model string, action *catalog.BusinessAction) (bool, error) {
	if action.Prints && len(env.Caller.Grant.Reports(model)) == 0 {
		return false, nil
	}
	err := CheckBusinessAction(ctx, env, model, action)
	if err == nil {
		err = business.CheckRights(ctx, env, action, model, nil)
	}
	return err == nil, orm.UnlessRefusal(err)
}

// BusinessOffer describes a business action, if the person could run it.
func BusinessOffer(
	ctx context.Context, env *orm.Env, model string, action *catalog.BusinessAction,
) (offer change.Offer, usable bool, err error) {
	usable, err = isUsable(ctx, env, model, action)
	return offerOf(action), usable, err
}

func offerOf(action *catalog.BusinessAction) change.Offer {
	return change.Offer{
		Method: action.Method, Label: action.Label, Help: action.Help, Fields: offerFields(action.Parameters),
	}
}

func offerFields(parameters []catalog.Parameter) (fields []change.OfferField) {
	for _, p := range parameters {
		field := change.OfferField{
			Name: p.Name, Label: p.Help, Type: string(p.Type), Required: p.Required, Fields: offerFields(p.Members),
		}
		if len(p.Relations) == 1 {
			field.Relation = p.Relations[0]
		}
		fields = append(fields, field)
	}
	return fields
}

// fitting leaves out the business actions that do not fit a record as it is now. If policy hides what one goes by,
// it stays, since its absence would tell.
func fitting(ctx context.Context, env *orm.Env, model *orm.Model, id int64, methods []Method) ([]Method, error) {
	var unfit []string
	for _, m := range methods {
		if m.Business == nil || m.Business.Fits == nil {
			continue
		}
		names := slices.DeleteFunc(m.Business.FitsBy(model.Name()), func(name string) bool {
			return model.Schema().Fields[name] == nil
		})
		visible, err := model.Visible(ctx, names)
		if err != nil {
			return nil, err
		}
		found, err := env.Find(ctx, model, []int64{id}, odoo.Names(visible)...)
		if err != nil {
			return nil, err
		}
		if len(visible) == len(names) && !m.Business.Fits(catalog.Values(found[0])) {
			unfit = append(unfit, m.Method)
		}
	}
	return slices.DeleteFunc(methods, func(m Method) bool { return slices.Contains(unfit, m.Method) }), nil
}
