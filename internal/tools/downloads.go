package tools

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
	"odoo-mcpd/internal/records/download"
)

type downloadLink struct {
	URL       string   `json:"url"`
	Filename  string   `json:"filename"`
	Records   int      `json:"records"`
	Columns   []string `json:"columns,omitempty"`
	ExpiresAt string   `json:"expires_at"`
	Note      string   `json:"note"`
}

// link checks a request now, so that a link that is handed out opens.
func (c *Call) link(ctx context.Context, links download.Links, request download.Request) (*downloadLink, error) {
	c.Model, c.RecordIDs = request.Model, request.IDs
	file, err := download.Prepare(ctx, c.Caller, request)
	if err != nil {
		return nil, err
	}
	c.Model = file.Model
	address, expires, err := links.Issue(ctx, c.User.ID, request)
	return &downloadLink{
		URL: address, Filename: file.Name, Records: file.Records, Columns: file.Columns,
		ExpiresAt: expires.In(c.User.Zone).Format(records.TimeLayout),
		Note:      noteOf(append([]string{"Give the person this link. It opens only for them."}, file.Notes...)),
	}, err
}

type printReportArguments struct {
	modelArgument
	RecordIDs []int64 `arg:"record_ids,required" aliases:"record_id ids id"`
	Report    string  `arg:"report" aliases:"report_name"`
	companyLangArguments
}

func printReport(links download.Links) *Tool {
	return define(Tool{
		Name: "print_report", Title: "Print a report",
		Description: "Get a link to Odoo's PDF of records, such as an invoice.",
		withheld:    needsReports,
	}, func(ctx context.Context, call *Call, args printReportArguments) (*downloadLink, error) {
		return call.link(ctx, links, download.Request{
			Format: download.PDF, Model: args.Model, View: records.CompanyLang(args.companyLangArguments),
			Report: strings.TrimSpace(args.Report), IDs: args.RecordIDs,
		})
	})
}

func needsReports(caller *identity.Caller) error {
	hasReport := func(model string) bool { return len(caller.Grant.Reports(model)) > 0 }
	switch {
	case !slices.ContainsFunc(caller.Grant.Readable(), hasReport):
		return fault.New(fault.Denied, "tools.no_report").Because(needError{Report: policy.AnyReport})
	case !records.CanPrint(caller):
		return fault.New(fault.Denied, "tools.print_needs_session")
	}
	return nil
}

type exportArguments struct {
	Model           string      `arg:"model" aliases:"model_name"`
	Domain          domain.Node `arg:"domain" aliases:"filter filters"`
	Query           string      `arg:"query"`
	Fields          []string    `arg:"fields" aliases:"field_names"`
	Format          string      `arg:"format,required" help:"csv or xlsx"`
	Order           sortOrder   `arg:"order" aliases:"order_by orderby sort"`
	IncludeArchived bool        `arg:"include_archived"`
	Labels          bool        `arg:"labels"`
	Report          string      `arg:"report"`
	Period          string      `arg:"period"`
	CompareTo       string      `arg:"compare_to"`
	GroupBy         string      `arg:"group_by" aliases:"groupby"`
	companyLangArguments
}

var exportFormats = map[string]download.Format{"csv": download.CSV, "xlsx": download.XLSX, "excel": download.XLSX}

func exportRecords(links download.Links) *Tool {
	return define(Tool{
		Name: "export_records", Title: "Export records",
		Description: "Get a link to a spreadsheet of records as in search_records, or of a report as in get_report. " +
			"For people, set labels.",
		withheld: needsModels,
	}, func(ctx context.Context, call *Call, args exportArguments) (*downloadLink, error) {
		format, ok := exportFormats[strings.ToLower(strings.Trim(args.Format, " ."))]
		if !ok {
			return nil, fault.New(fault.Invalid, "tools.bad_format", args.Format)
		}
		filter, err := exactjson.Encode(domain.Encode(args.Domain))
		if err != nil {
			return nil, err
		}
		request := download.Request{
			Format: format, Model: args.Model, View: records.CompanyLang(args.companyLangArguments),
			Domain: string(filter), Query: args.Query, Fields: args.Fields, Order: string(args.Order),
			IncludeArchived: args.IncludeArchived, Labels: args.Labels,
		}
		report := records.ReportRequest{
			Name: args.Report, Period: args.Period, CompareTo: args.CompareTo, GroupBy: args.GroupBy,
		}
		if report != (records.ReportRequest{}) {
			request.BusinessReport = &report
		}
		ofRecords := args.Model+args.Query+string(args.Order) != "" || len(args.Fields)+len(domain.Encode(args.Domain)) > 0
		if args.Model+args.Report == "" || ofRecords && request.BusinessReport != nil {
			return nil, fault.New(fault.Invalid, "report.model_or_report")
		}
		return call.link(ctx, links, request)
	})
}
