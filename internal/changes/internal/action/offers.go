package action

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/policy"
)

// Offers lists what the caller may call on a model or, if id is not 0, on a record as it is now.
func Offers(ctx context.Context, env *orm.Env, model string, id int64) ([]change.Offer, error) {
	grant := env.Caller.Grant
	if err := CheckNotDialog(model); err != nil {
		return nil, err
	}
	if !slices.Contains(grant.Models(), model) {
		refusal := fault.New(fault.Denied, "changes.no_rule", model, suggest.Hint(model, grant.Models()))
		return nil, grant.Advise(refusal, policy.Need{Model: model, Operation: policy.Read})
	}
	methods, err := offered(ctx, env, model, id)
	if err != nil {
		return nil, err
	}
	offers := []change.Offer{}
	for _, m := range methods {
		offer := change.Offer{Method: m.Method, Label: m.Label, TakesArguments: !m.OnForm}
		if m.Business != nil {
			offer = offerOf(m.Business)
		}
		offers = append(offers, offer)
	}
	for _, dialog := range Dialogs(grant, model) {
		fields, err := dialogFields(ctx, env, dialog)
		if fault.Is(err, fault.NotFound, fault.OdooDenied) {
			continue
		} else if err != nil {
			return nil, err
		}
		offers = append(offers, change.Offer{
			Method: dialog.Method, Label: dialog.Label, Dialog: dialog.Model, Fields: fields,
		})
	}
	return offers, nil
}

// Hint names the methods that may be called on a record as it is now. It is empty if there are none.
func Hint(ctx context.Context, env *orm.Env, model string, id int64) locale.Message {
	methods, _ := offered(ctx, env, model, id) // only a hint is lost
	if len(methods) == 0 {
		return locale.Message{}
	}
	return locale.New("changes.hint_callable", strings.Join(names(methods), ", "))
}

// navigation matches the buttons that only lead to another page.
var navigation = regexp.MustCompile(`^(action_)?(view|open|preview)_`)

// offered lists the methods that are worth an approval, on a record if id is not 0.
func offered(ctx context.Context, env *orm.Env, name string, id int64) ([]Method, error) {
	methods, err := Methods(ctx, env, name)
	if err != nil {
		return nil, err
	}
	methods = slices.DeleteFunc(methods, func(m Method) bool { return leadsNowhere(env.Caller.Grant, name, m) })
	if methods, err = withinRights(ctx, env, name, methods); err == nil {
		methods, err = existing(ctx, env, name, methods)
	}
	if err != nil || id == 0 || len(methods) == 0 {
		return methods, err
	}
	model, err := env.Reader.Model(ctx, name)
	if err != nil {
		return nil, err
	}
	for i, m := range methods { // a button that the record hides is of no use, though naming it allows the call
		methods[i].Named = m.Named && !m.OnForm
	}
	if methods, err = Shown(ctx, env, model, id, methods...); err != nil {
		return nil, err
	}
	return fitting(ctx, env, model, id, methods)
}

// leadsNowhere reports whether a button only opens a page, or a dialog that is offered by itself or cannot be answered.
func leadsNowhere(grant *policy.Grant, model string, m Method) bool {
	opensDialog := slices.ContainsFunc(Dialogs(grant, model), func(d catalog.Dialog) bool {
		return d.Opener == m.Method
	})
	question := cmp.Or(catalog.For(model).Buttons[m.Method], &catalog.Button{}).Asks
	unanswerable := question.About != "" && !MayAnswer(grant, question)
	return opensDialog || unanswerable || !m.Named && navigation.MatchString(m.Method)
}

// withinRights leaves out the buttons that the catalog knows to change a record, if Odoo lets the person change none.
// A rule may name a button that the person's form lacks for that very reason.
func withinRights(ctx context.Context, env *orm.Env, model string, methods []Method) ([]Method, error) {
	inDoubt := func(m Method) bool { return !m.OnForm && catalog.For(model).Buttons[m.Method] != nil }
	if !slices.ContainsFunc(methods, inDoubt) {
		return methods, nil
	}
	if may, err := env.May(ctx, model, policy.Write, nil); may || orm.UnlessRefusal(err) != nil {
		return methods, err
	}
	return slices.DeleteFunc(methods, inDoubt), nil
}

func dialogFields(ctx context.Context, env *orm.Env, dialog catalog.Dialog) (offered []change.OfferField, err error) {
	model, err := env.UncheckedModel(ctx, dialog.Model)
	if err != nil {
		return nil, err
	}
	fields, err := model.Fields(ctx)
	for _, field := range fields {
		if field.Readonly || !field.Stored || field.Type.IsMany() {
			continue
		}
		described := change.OfferField{
			Name: field.Name, Label: describe.Label(field).String(),
			Type: string(field.Type), Relation: string(field.Relation),
		}
		for _, option := range field.Options {
			described.Values = append(described.Values, string(option[0]))
		}
		offered = append(offered, described)
	}
	return offered, err
}
