package tools

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

type aggregateArguments struct {
	modelArgument
	GroupBy         []string    `arg:"groupby" help:"Fields, or date:month and the like"`
	Aggregates      []string    `arg:"aggregates" aliases:"measures fields" help:"__count (default), or field:sum, avg, min, max or count_distinct"`
	Domain          domain.Node `arg:"domain" aliases:"filter filters"`
	Having          groupFilter `arg:"having" help:"Such as amount_total:sum > 1000"`
	CompareTo       string      `arg:"compare_to" aliases:"compare" help:"With the domain's period: previous year"`
	Order           sortOrder   `arg:"order" aliases:"order_by orderby sort"`
	Limit           int         `arg:"limit"`
	Offset          int         `arg:"offset"`
	IncludeArchived bool        `arg:"include_archived"`
	chartArgument
	companyLangArguments
}

// groupFilter is conditions on aggregates.
type groupFilter struct{ domain.Node }

func (groupFilter) argumentKind() argumentKind {
	return kind("string", "", func(value jsontext.Value) (groupFilter, error) {
		having, err := domain.ParseHaving(content(value))
		if err != nil {
			return groupFilter{}, fault.New(fault.Invalid, "fault.verbatim", err)
		}
		return groupFilter{having}, nil
	})
}

type aggregateResult struct {
	Period     reportPeriod `json:"period,omitzero"`
	ComparedTo reportPeriod `json:"compared_to,omitzero"`
	table
	Totals object `json:"totals"`
}

var aggregateRecords = define(Tool{
	Name: "aggregate_records", Title: "Total and count records", Portal: true, Charts: true,
	Description: "Count, sum or average records, in all or by group.",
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
	summary, err := model.Aggregate(ctx, selection, records.Aggregation{
		GroupBy: args.GroupBy, Aggregates: args.Aggregates, Having: args.Having.Node, CompareTo: args.CompareTo,
	})
	if err != nil {
		return Result{}, err
	}
	result, err := aggregateResultOf(summary, args.Offset, reader.Notes())
	if err != nil {
		return Result{}, err
	}
	hints.Headings, hints.Ordered, hints.Sifted = summary.Headings, args.Order != "", args.Having.Node != nil
	return resultWithHints(result, hints)
})

func aggregateResultOf(summary *records.Summary, offset int, notes []string) (*aggregateResult, error) {
	result := &aggregateResult{Period: reportPeriod(summary.Period), ComparedTo: reportPeriod(summary.ComparedTo)}
	for _, total := range summary.Totals {
		result.Totals = append(result.Totals, member{total.Name, total.Value})
	}
	totals, err := exactjson.Encode(result.Totals)
	if err != nil {
		return nil, err
	}
	rows, err := tableBeside(len(totals), &summary.Page, offset, notes)
	if err != nil {
		return nil, err
	}
	result.table = *rows
	result.Currency = summary.Currency
	return result, nil
}
