package mcp

import (
	"context"
	"encoding/json"
	"errors"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/tools"
)

func listTools(_ context.Context, call *tools.Call) (*sdk.ListToolsResult, error) {
	list := &sdk.ListToolsResult{Cacheable: privateCache, Tools: []*sdk.Tool{}}
	for _, tool := range call.Offered() {
		list.Tools = append(list.Tools, &sdk.Tool{
			Name: tool.Name, Title: tool.Title, Description: tool.DescriptionFor(call.Caller),
			InputSchema: tool.InputSchema, Meta: toolMeta(tool),
			Annotations: &sdk.ToolAnnotations{
				ReadOnlyHint: !tool.Changes, IdempotentHint: !tool.Changes,
				DestructiveHint: &tool.Destructive, OpenWorldHint: &tool.OpenWorld,
			},
		})
		if tool.OutputSchema != nil {
			list.Tools[len(list.Tools)-1].OutputSchema = tool.OutputSchema
		}
	}
	return list, nil
}

func callTool(x *exchange, request *sdk.CallToolRequest) (sdk.Result, error) {
	name, arguments := request.Params.Name, []byte(request.Params.Arguments)
	if request.Params.RequestState != "" {
		name, arguments = tools.GetProposal, afterElicitation(request.Params)
	}
	result, err := x.request.CallTool(x.ctx, name, arguments)
	x.response.refuseIf(err, fault.Unauthenticated, fault.Barred) // a paused caller gets a tool error
	switch {
	case errors.Is(err, tools.ErrUnknown):
		return nil, err
	case err != nil:
		return errorResult(err), nil
	case result.ApproveURL != "" && opensURLs(request):
		return elicitApproval(result.ApproveURL), nil
	}
	return successResult(result), nil
}

// toolResult has the JSON of an sdk.CallToolResult. The SDK's own type is slower: it encodes the text once and then
// validates it twice.
type toolResult struct {
	sdk.ResultBase
	Type       string          `json:"resultType"`
	Content    []contentBlock  `json:"content"`
	Structured json.RawMessage `json:"structuredContent,omitzero"`
	IsError    bool            `json:"isError,omitzero"`
}

type contentBlock struct {
	Type      string  `json:"type"`
	Text      *string `json:"text,omitzero"`
	MediaType string  `json:"mimeType,omitzero"`
	Data      []byte  `json:"data,omitzero"`
}

func successResult(result tools.Result) *toolResult {
	content := []contentBlock{{Type: "text", Text: &result.Text}}
	if result.Image != nil {
		content = append(content, contentBlock{
			Type: "image", MediaType: result.Image.MediaType, Data: result.Image.Data,
		})
	}
	answer := &toolResult{ResultBase: sdk.ResultBase{Meta: resultMeta(result)}, Type: "complete", Content: content}
	if result.Structured {
		answer.Structured = json.RawMessage(result.Text)
	}
	return answer
}

func errorResult(err error) *toolResult {
	result := successResult(tools.Result{Text: fault.From(err).Error()})
	result.IsError = true
	return result
}
