package download

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/records"
)

// prepareReport makes a business report into a sheet for people: with labels, each subtotal under its rows, and at the
// end the totals and what the report is of.
func prepareReport(ctx context.Context, caller *identity.Caller, request Request) (*File, error) {
	report, err := records.MakeReport(ctx, caller, request.View, *request.BusinessReport)
	if err != nil {
		return nil, err
	}
	period := strings.Trim(strings.Join(datesOf(report, false), " "), " ")
	file := &File{
		Name:  fileName(report.Title.Format()+" "+period) + "." + string(request.Format),
		Model: report.Model, Format: request.Format, Records: len(report.Rows), Notes: report.Notes,
	}
	for _, column := range report.Columns {
		file.Columns = append(file.Columns, column.Label.String())
	}
	sheet := slices.Concat(reportRows(report), [][]any{nil})
	for _, total := range report.Totals {
		sheet = append(sheet, []any{total.Label.String(), total.Value})
	}
	sheet = append(sheet, nil, []any{report.Title.Format(), report.Company.Name},
		[]any{locale.New("report.currency").String(), report.Company.Currency})
	for i, label := range []locale.Code{"report.period", "report.other_period"} {
		if days := slices.DeleteFunc(datesOf(report, i > 0), func(day string) bool { return day == "" }); len(days) > 0 {
			sheet = append(sheet, []any{label.Format(), strings.Join(days, " – ")})
		}
	}
	for _, note := range report.Notes {
		sheet = append(sheet, []any{note})
	}
	file.writes(func(_ context.Context, each func([]any) error) error {
		for _, row := range sheet {
			if err := each(append(row, make([]any, max(0, len(file.Columns)-len(row)))...)); err != nil {
				return err
			}
		}
		return nil
	})
	return file, nil
}

func datesOf(report *records.Report, compared bool) []string {
	period := report.Period
	if compared {
		period = report.Compared
	}
	if period.Last.IsZero() {
		return nil
	}
	first, last := report.Dates(period)
	return []string{first, last}
}

func reportRows(report *records.Report) (rows [][]any) {
	isHeading := func(c records.ReportColumn) bool { return c.Kind == catalog.Heading }
	headings := len(slices.DeleteFunc(slices.Clone(report.Columns), func(c records.ReportColumn) bool { return !isHeading(c) }))
	nameAt := slices.IndexFunc(report.Columns, func(c records.ReportColumn) bool { return c.Kind == catalog.Key })
	subtotals := report.Subtotals
	for i, row := range report.Rows {
		rows = append(rows, reportCells(report, row))
		if headings > 0 && (i == len(report.Rows)-1 || !slices.Equal(row[:headings], report.Rows[i+1][:headings])) {
			subtotal := reportCells(report, subtotals[0])
			subtotal[nameAt] = locale.New("report.subtotal", subtotal[headings-1]).String()
			rows, subtotals = append(rows, subtotal), subtotals[1:]
		}
	}
	return rows
}

func reportCells(report *records.Report, row []any) []any {
	cells := slices.Clone(row)
	for i, value := range cells {
		if link, isLink := value.([]any); isLink {
			cells[i] = link[1]
		} else if text, isText := value.(string); isText && report.Columns[i].Kind == catalog.Heading {
			cells[i] = report.SectionLabel(text)
		}
	}
	return cells
}
