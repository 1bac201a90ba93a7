package tools

import (
	"cmp"
	"context"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// defaultReportRows holds the accounts of most companies.
const defaultReportRows = 50

type getReportArguments struct {
	Report    string `arg:"report,required" aliases:"name report_name"`
	Period    string `arg:"period" aliases:"date as_of" help:"Default: fiscal year to date, or today"`
	CompareTo string `arg:"compare_to" aliases:"compare"`
	GroupBy   string `arg:"group_by" aliases:"groupby" help:"Such as month or partner"`
	Limit     int    `arg:"limit"`
	Offset    int    `arg:"offset"`
	Company   string `arg:"company" aliases:"company_id"`
	Lang      string `arg:"lang" aliases:"language"`
	chartArgument
}

type reportResult struct {
	Report     string        `json:"report"`
	Company    string        `json:"company"`
	Period     *reportPeriod `json:"period,omitzero"`
	ComparedTo *reportPeriod `json:"compared_to,omitzero"`
	table
	Subtotals [][]any    `json:"subtotals,omitempty"`
	Totals    object     `json:"totals"`
	DrillDown *drillDown `json:"drill_down,omitzero"`
}

type reportPeriod struct {
	Start string `json:"start,omitzero"`
	End   string `json:"end"`
}

type drillDown struct {
	Model  string   `json:"model"`
	Domain []any    `json:"domain"`
	By     []string `json:"add_row_value_of"`
}

var getReport = define(Tool{
	Name: "get_report", Title: "Get a business report", Charts: true,
	Description: "One company's figures from posted entries or stock.",
	withheld:    needsBusinessReports, addition: describeReports,
}, func(ctx context.Context, call *Call, args getReportArguments) (Result, error) {
	hints, err := call.chartHints(args.chartArgument, args.Offset)
	if err != nil {
		return Result{}, err
	}
	report, err := records.MakeReport(ctx, call.Caller, records.CompanyLang{Company: args.Company, Lang: args.Lang},
		records.ReportRequest{Name: args.Report, Period: args.Period, CompareTo: args.CompareTo, GroupBy: args.GroupBy})
	if err != nil {
		return Result{}, err
	}
	call.Model, call.Detail = report.Model, report.Name
	page := report.Page(args.Offset, min(cmp.Or(args.Limit, defaultReportRows), call.Config.MaxLimit))
	rows, err := tableOf(page, args.Offset, report.Notes)
	if err != nil {
		return Result{}, err
	}
	result := &reportResult{
		Report: report.Name, Company: report.Company.Name, table: *rows, Subtotals: report.Subtotals,
		Period: periodOf(report, report.Period), ComparedTo: periodOf(report, report.Compared),
	}
	result.Currency = report.Company.Currency
	for _, total := range report.Totals {
		result.Totals = append(result.Totals, member{total.Name, total.Value})
	}
	if report.DrillDown != nil {
		result.DrillDown = &drillDown{report.Model, domain.Encode(report.DrillDown), report.DrillBy}
	}
	if hints.Headings = report.Headings(); report.Shape == catalog.Tabular {
		hints.Chart = cmp.Or(hints.Chart, "table")
	}
	return resultWithHints(result, hints)
})

func periodOf(report *records.Report, period dates.Span) *reportPeriod {
	if period.Last.IsZero() {
		return nil
	}
	start, end := report.Dates(period)
	return &reportPeriod{start, end}
}

func needsBusinessReports(caller *identity.Caller) error {
	if len(records.OfferedReports(caller)) == 0 {
		need := needError{Model: catalog.Reports()[0].Model, Operation: policy.Read}
		return fault.New(fault.Denied, "report.none_allowed").Because(need)
	}
	return nil
}

func describeReports(caller *identity.Caller) string {
	var names []string
	for _, report := range records.OfferedReports(caller) {
		names = append(names, report.Name)
	}
	return " report: " + strings.Join(names, ", ") + "."
}
