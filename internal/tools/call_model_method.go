package tools

import (
	"context"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/policy"
)

type callModelMethodArguments struct {
	modelArgument
	Method       string      `arg:"method,required" aliases:"method_name"`
	RecordIDs    []int64     `arg:"record_ids" aliases:"record_id ids id"`
	Arguments    anyValues   `arg:"arguments" aliases:"args" help:"JSON list"`
	Keywords     namedValues `arg:"keyword_arguments" aliases:"kwargs values" help:"Also a dialog's values"`
	Wizard       string      `arg:"wizard" help:"After needs_input: the dialog's model"`
	WizardMethod string      `arg:"wizard_method"`
	changeArguments
}

func callModelMethod(service *changes.Service) *Tool {
	return define(Tool{
		Name: "call_model_method", Title: "Run an action", Changes: true, Destructive: true,
		withheld:    func(caller *identity.Caller) error { return checkCapability(caller, policy.CanAct) },
		Description: "Propose to press a button on records: confirm, cancel, post, invoice, pay. See list_actions.",
		addition:    describeBusinessActions,
	}, func(ctx context.Context, call *Call, args callModelMethodArguments) (Result, error) {
		return call.propose(ctx, service, change.Request{
			Kind: change.Action, Model: args.Model, Method: args.Method, IDs: args.RecordIDs,
			Arguments: args.Arguments, Keywords: args.Keywords, Wizard: args.Wizard, WizardMethod: args.WizardMethod,
		}, args.changeArguments)
	})
}
