package changes

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/changes/internal/execute"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/settings"
)

// This file has what is asked about actions without proposing one.

// Offers lists what the caller may call on a model or, if id is not 0, on a record as it is now.
func Offers(
	ctx context.Context, caller *identity.Caller, model string, id int64, view records.CompanyLang,
) ([]change.Offer, error) {
	p, err := newPipeline(ctx, caller, &orm.Plan{}, change.Request{Kind: change.Action, Model: model, View: view})
	if err != nil {
		return nil, err
	}
	return action.Offers(ctx, p.env, p.request.Model, id)
}

// FormButtons lists the buttons of a model's form that a rule can allow, which are those that "*" stands for.
func FormButtons(ctx context.Context, handle odoo.Handle, model string, in odoo.Context) ([]form.Button, error) {
	loaded, err := odoo.Open[orm.Conn](handle).LoadForm(ctx, model, in)
	if err != nil {
		return nil, err
	}
	return action.Buttons(loaded), nil
}

// CustomToolDenial says why a caller may not use a custom tool. It is nil if they may.
func CustomToolDenial(caller *identity.Caller, tool *settings.CustomTool) error {
	return action.CustomToolDenial(caller, tool)
}

// RunReadOnlyAction runs a custom tool that only reads, without a proposal, and returns its result as JSON.
func RunReadOnlyAction(ctx context.Context, caller *identity.Caller, request change.Request) (jsontext.Value, error) {
	p, err := newPipeline(ctx, caller, &orm.Plan{}, request)
	if err != nil {
		return nil, err
	}
	if err := p.runStages(ctx); err != nil {
		return nil, p.env.Redact(ctx, err)
	}
	if tool := p.resolved.Tool; tool == nil || !tool.ReadOnly {
		return nil, fault.New(fault.Denied, "changes.custom_tool_gone", request.Method)
	}
	outcome, err := execute.Run(ctx, p.env, p.prepared)
	if err == nil && outcome.Status == change.NeedsInput {
		err = fault.New(fault.OdooRefused, "changes.action_opened_dialog")
	}
	return outcome.Result, p.env.Redact(ctx, err)
}

// BusinessOffer describes a business action that a rule allows, if the caller could run it.
func BusinessOffer(
	ctx context.Context, caller *identity.Caller, model string, known *catalog.BusinessAction,
) (offer change.Offer, usable bool, err error) {
	env, err := orm.Open(ctx, caller, records.CompanyLang{})
	if err != nil {
		return offer, false, err
	}
	return action.BusinessOffer(ctx, env, model, known)
}

// May reports whether both policy and Odoo let a caller do an operation on some of a model's records.
func May(ctx context.Context, caller *identity.Caller, model string, op policy.Operation) (bool, error) {
	env, err := orm.Open(ctx, caller, records.CompanyLang{})
	if err != nil || !caller.Grant.Allows(model, op) {
		return false, err
	}
	return env.May(ctx, model, op, nil)
}
