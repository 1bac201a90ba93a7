package mcp

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/tools"
)

func listResources(ctx context.Context, call *tools.Call) (*sdk.ListResourcesResult, error) {
	resources, err := call.Resources(ctx)
	list := &sdk.ListResourcesResult{Cacheable: privateCache, Resources: []*sdk.Resource{}}
	for _, r := range resources {
		list.Resources = append(list.Resources, &sdk.Resource{
			URI: r.URI, Name: r.Name, Description: r.Description, MIMEType: r.MediaType,
		})
	}
	return list, err
}

func listResourceTemplates(_ context.Context, call *tools.Call) (*sdk.ListResourceTemplatesResult, error) {
	list := &sdk.ListResourceTemplatesResult{Cacheable: privateCache, ResourceTemplates: []*sdk.ResourceTemplate{}}
	for _, r := range call.ResourceTemplates() {
		list.ResourceTemplates = append(list.ResourceTemplates,
			&sdk.ResourceTemplate{URITemplate: r.URI, Name: r.Name, Description: r.Description, MIMEType: r.MediaType})
	}
	return list, nil
}

func readResource(x *exchange, uri string) (sdk.Result, error) {
	task := gateway.Task{Name: "resources/read", Event: audit.ResourceRetrieval, ReadOnly: true}
	content, err := run(x, task, func(ctx context.Context, call *tools.Call) (tools.Content, error) {
		return call.ReadResource(ctx, uri)
	})
	if err != nil {
		// The protocol wants the URI beside the code for invalid parameters.
		failure := protocolError(err)
		// Text always encodes.
		failure.Data, _ = json.Marshal(map[string]string{"uri": uri}, jsontext.AllowInvalidUTF8(true))
		return nil, failure
	}
	return &sdk.ReadResourceResult{Cacheable: privateCache, Contents: []*sdk.ResourceContents{
		{URI: uri, MIMEType: content.MediaType, Text: content.Text, Blob: content.Blob, Meta: contentMeta(content)},
	}}, nil
}
