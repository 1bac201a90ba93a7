package tools

import (
	"context"

	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

type aggregateArguments struct {
	modelArgument
	GroupBy         []string    `arg:"groupby" help:"Fields; a date takes :day, :week, :month, :quarter or :year"`
	Aggregates      []string    `arg:"aggregates" aliases:"measures fields" help:"__count (default), or field:sum, avg, min, max or count_distinct"`
	Domain          domain.Node `arg:"domain" aliases:"filter filters" help:"As in search_records"`
	Order           sortOrder   `arg:"order" aliases:"order_by orderby sort" help:"Such as amount_total:sum desc"`
	Limit           int         `arg:"limit"`
	Offset          int         `arg:"offset"`
	IncludeArchived bool        `arg:"include_archived"`
	chartArgument
	companyLangArguments
}

var aggregateRecords = define(Tool{
	Name: "aggregate_records", Title: "Total and count records", Portal: true, Charts: true,
	Description: "Count, sum or average records, in all or by group, such as revenue by month. " +
		"Amounts in different currencies are kept apart.",
}, func(ctx context.Context, call *Call, args aggregateArguments) (Result, error) {
	hints, err := call.chartHints(args.chartArgument, args.Offset)
	if err != nil {
		return Result{}, err
	}
	reader, model, err := call.readModel(ctx, args.modelArgument, args.companyLangArguments)
	if err != nil {
		return Result{}, err
	}
	selection := records.Selection{
		Domain: args.Domain, IncludeArchived: args.IncludeArchived, Order: string(args.Order), Limit: args.Limit,
		Offset: args.Offset,
	}
	summary, err := model.Aggregate(ctx, selection, args.GroupBy, args.Aggregates)
	if err != nil {
		return Result{}, err
	}
	result, err := tableOf(&summary.Page, args.Offset, reader.Notes())
	if err != nil {
		return Result{}, err
	}
	result.Currency = summary.Currency
	hints.Headings, hints.Ordered = summary.Headings, args.Order != ""
	return resultWithHints(result, hints)
})
