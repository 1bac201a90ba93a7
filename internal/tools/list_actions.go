package tools

import (
	"context"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

type listActionsArguments struct {
	modelArgument
	RecordID int64 `arg:"record_id" aliases:"id" help:"Only what this record offers now"`
	companyLangArguments
}

type actionList struct {
	Actions []change.Offer `json:"actions"`
}

var listActions = define(Tool{
	Name: "list_actions", Title: "List actions", withheld: needsToPropose(policy.CanAct),
	Description: "List a model's methods for call_model_method, with their values.",
}, func(ctx context.Context, call *Call, args listActionsArguments) (actionList, error) {
	call.Model = args.Model
	offers, err := changes.Offers(ctx, call.Caller, args.Model, args.RecordID,
		records.CompanyLang(args.companyLangArguments))
	return actionList{offers}, err
})
