package tools

import (
	"context"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/policy"
)

type createRecordArguments struct {
	modelArgument
	Values  fieldValues  `arg:"values" aliases:"vals vals_list data fields"`
	Records recordValues `arg:"records" help:"Or several, made all or none"`
	changeArguments
}

func createRecord(service *changes.Service) *Tool {
	return define(Tool{
		Name: "create_record", Title: "Create records", Changes: true,
		withheld: needsRule(policy.CanWrite, policy.Create),
		Description: `Propose new records. Give a link by id or exact name, and lines as objects: ` +
			`{"partner_id":"Acme","order_line":[{"product_id":7,"product_uom_qty":2}]}.`,
	}, func(ctx context.Context, call *Call, args createRecordArguments) (Result, error) {
		values, err := valuesOrRecords(args.Values, args.Records)
		if err != nil {
			return Result{}, err
		}
		return call.propose(ctx, service, change.Request{Kind: change.Create, Model: args.Model, Values: values},
			args.changeArguments)
	})
}
