package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/tools"
)

// maxCompletions is the most that the protocol allows.
const maxCompletions = 100

func complete(x *exchange, params *sdk.CompleteParams) (*sdk.CompleteResult, error) {
	task := gateway.Task{Name: "completion/complete", Event: audit.ResourceRetrieval, ReadOnly: true}
	values, err := run(x, task, func(ctx context.Context, call *tools.Call) ([]string, error) {
		return completionsFor(ctx, call, params)
	})
	return &sdk.CompleteResult{Completion: sdk.CompletionResultDetails{
		Values: append([]string{}, values[:min(maxCompletions, len(values))]...),
		Total:  len(values), HasMore: len(values) > maxCompletions,
	}}, err
}

func completionsFor(ctx context.Context, call *tools.Call, params *sdk.CompleteParams) ([]string, error) {
	if params == nil || params.Ref == nil {
		return nil, fault.New(fault.Invalid, "tools.argument_required", "ref")
	}
	argument := params.Argument
	if params.Ref.Type == "ref/prompt" {
		if _, err := call.Skill(params.Ref.Name); err != nil || argument.Name != requestArgument {
			return nil, err
		}
		return call.CompleteRequest(ctx, argument.Value)
	}
	var model string
	if params.Context != nil {
		model = params.Context.Arguments["model"]
	}
	return call.CompleteResource(ctx, params.Ref.URI, argument.Name, argument.Value, model)
}
