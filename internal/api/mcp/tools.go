package mcp

import (
	"context"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/tools"
)

func listTools(_ context.Context, call *tools.Call) (*sdk.ListToolsResult, error) {
	list := &sdk.ListToolsResult{Cacheable: personal, Tools: []*sdk.Tool{}}
	for _, tool := range call.Offered() {
		list.Tools = append(list.Tools, &sdk.Tool{
			Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.InputSchema,
			Annotations: &sdk.ToolAnnotations{
				ReadOnlyHint: !tool.Changes, IdempotentHint: !tool.Changes,
				DestructiveHint: &tool.Destructive, OpenWorldHint: &tool.OpenWorld,
			},
		})
	}
	return list, nil
}

func callTool(x *exchange, request *sdk.CallToolRequest) (sdk.Result, error) {
	name, arguments := request.Params.Name, []byte(request.Params.Arguments)
	if request.Params.RequestState != "" {
		name, arguments = tools.GetProposal, afterElicitation(request.Params)
	}
	result, err := x.visit.CallTool(x.ctx, name, arguments)
	x.notice(err)
	switch {
	case errors.Is(err, tools.ErrUnknown):
		return nil, err
	case err != nil:
		return failed(err), nil
	case result.ApproveURL != "" && opensURLs(request):
		return elicitApproval(result.ApproveURL), nil
	}
	return succeeded(result), nil
}
