package tools

import (
	"context"

	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

type searchArguments struct {
	modelArgument
	Domain          domain.Node `arg:"domain" aliases:"filter filters" help:"Such as [[\"state\",\"=\",\"sale\"],[\"date_order\",\"=\",\"last month\"],[\"user_id\",\"=\",\"me\"]]"`
	Query           string      `arg:"query" help:"Part of a name or code"`
	Fields          []string    `arg:"fields" aliases:"field_names" help:"Default: the most telling"`
	Order           sortOrder   `arg:"order" aliases:"order_by orderby sort" help:"Such as amount_total desc"`
	Limit           int         `arg:"limit"`
	Offset          int         `arg:"offset"`
	Count           bool        `arg:"count" help:"Also count all matches"`
	IncludeArchived bool        `arg:"include_archived"`
	companyLangArguments
}

var searchRecords = define(Tool{
	Name: "search_records", Title: "Search records", Portal: true,
	Description: "Find records and read their fields. A linked record is [id, name].",
}, func(ctx context.Context, call *Call, args searchArguments) (*table, error) {
	reader, model, err := call.readModel(ctx, args.modelArgument, args.companyLangArguments)
	if err != nil {
		return nil, err
	}
	page, err := model.Find(ctx, records.Selection{
		Domain: args.Domain, Name: args.Query, IncludeArchived: args.IncludeArchived,
		Order: string(args.Order), Limit: args.Limit, Offset: args.Offset,
	}, args.Fields, args.Count)
	if err != nil {
		return nil, err
	}
	result, err := tableOf(page, args.Offset, reader.Notes())
	if err == nil && len(result.Rows) > 0 {
		call.RecordIDs, result.URL = page.IDs[:len(result.Rows)], model.URLPattern()
	}
	return result, err
})
