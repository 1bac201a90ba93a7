package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/tools"
)

// toolResult is a finished sdk.CallToolResult. That one has the text encoded once and then checked twice more.
type toolResult struct {
	sdk.ResultBase
	Type    string  `json:"resultType"`
	Content []block `json:"content"`
	IsError bool    `json:"isError,omitzero"`
}

type block struct {
	Type      string  `json:"type"`
	Text      *string `json:"text,omitzero"`
	MediaType string  `json:"mimeType,omitzero"`
	Data      []byte  `json:"data,omitzero"`
}

func succeeded(result tools.Result) *toolResult {
	content := []block{{Type: "text", Text: &result.Text}}
	if result.Image != nil {
		content = append(content, block{Type: "image", MediaType: result.Image.MediaType, Data: result.Image.Data})
	}
	return &toolResult{Type: "complete", Content: content}
}

func failed(err error) *toolResult {
	result := succeeded(tools.Result{Text: fault.From(err).Error()})
	result.IsError = true
	return result
}
