package mcp

import (
	"context"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/tools"
)

// requestArgument lets the person say, with the prompt, what it is to be used for.
const requestArgument = "request"

func listPrompts(_ context.Context, call *tools.Call) (*sdk.ListPromptsResult, error) {
	list := &sdk.ListPromptsResult{Cacheable: privateCache, Prompts: []*sdk.Prompt{}}
	for _, skill := range call.Skills() {
		list.Prompts = append(list.Prompts, &sdk.Prompt{
			Name: skill.Name, Description: skill.Description,
			Arguments: []*sdk.PromptArgument{
				{Name: requestArgument, Description: "Details, such as a customer or a period"},
			},
		})
	}
	return list, nil
}

func getPrompt(x *exchange, params *sdk.GetPromptParams) (*sdk.GetPromptResult, error) {
	task := gateway.Task{Name: "prompts/get", Event: audit.ResourceRetrieval, ReadOnly: true}
	return run(x, task, func(_ context.Context, call *tools.Call) (*sdk.GetPromptResult, error) {
		skill, err := call.Skill(params.Name)
		if err != nil {
			return nil, err
		}
		text := skill.Instructions
		if request := params.Arguments[requestArgument]; request != "" {
			text += "\n\nMy request: " + request
		}
		return &sdk.GetPromptResult{
			Description: skill.Description,
			Messages:    []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: text}}},
		}, nil
	})
}
