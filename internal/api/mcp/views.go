package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/tools"
	"odoo-mcpd/internal/tools/views"
)

// The extension MCP Apps is all in _meta, which a client without it ignores.

var extensions = map[string]any{
	"io.modelcontextprotocol/ui": map[string][]string{"mimeTypes": {views.MediaType}},
}

// toolMeta names a tool's view, if it has one.
func toolMeta(tool *tools.Tool) sdk.Meta {
	view := tool.View()
	if view == nil {
		return nil
	}
	return sdk.Meta{"ui": map[string]string{"resourceUri": view.URI}}
}

// contentMeta asks for no network and no permission. A view draws its own border, so that one which shows nothing
// takes no room.
func contentMeta(content tools.Content) sdk.Meta {
	if !content.IsView {
		return nil
	}
	return sdk.Meta{"ui": map[string]bool{"prefersBorder": false}}
}

func resultMeta(result tools.Result) sdk.Meta {
	if result.Hints == nil {
		return nil
	}
	return sdk.Meta{"odoo-mcpd/view": result.Hints}
}
