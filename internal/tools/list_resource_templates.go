package tools

import (
	"context"

	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

var listResourceTemplates = define(Tool{
	Name: "list_resource_templates", Title: "List resource URIs",
	Description: "List the odoo:// URIs of resources.",
	withheld:    needsModels,
}, func(_ context.Context, call *Call, _ struct{}) (object, error) {
	return object{{"templates", call.ResourceTemplates()}}, nil
})

type countArguments struct {
	modelArgument
	Domain domain.Node `arg:"domain"`
	companyLangArguments
}

// countRecords serves odoo://{model}/count. It is not offered as a tool, since search_records counts too.
var countRecords = define(Tool{}, func(ctx context.Context, call *Call, args countArguments) (object, error) {
	_, model, err := call.readModel(ctx, args.modelArgument, args.companyLangArguments)
	if err != nil {
		return nil, err
	}
	page, err := model.Search(ctx, records.Selection{Domain: args.Domain, Limit: 1}, []string{"id"}, true)
	if err != nil {
		return nil, err
	}
	return object{{"count", page.Total}}, nil
})
