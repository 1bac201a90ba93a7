package tools

import (
	"context"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/policy"
)

type deleteRecordArguments struct {
	modelArgument
	recordArguments
	changeArguments
}

func deleteRecord(service *changes.Service) *Tool {
	return define(Tool{
		Name: "delete_record", Title: "Delete records", Changes: true, Destructive: true,
		withheld:    needsRule(policy.CanDelete, policy.Delete),
		Description: "Propose to delete records for good. Archiving (update active to false) can be undone.",
	}, func(ctx context.Context, call *Call, args deleteRecordArguments) (Result, error) {
		return call.propose(ctx, service, change.Request{Kind: change.Delete, Model: args.Model, IDs: args.ids()},
			args.changeArguments)
	})
}
