package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// Report is a standard business report, such as the profit and loss. It is of one company.
type Report struct {
	// Name is its name for apps, Title its name for people, and Help tells an app what it gives.
	Name, Help string
	Title      locale.Code
	Sequence   Sequence
	// Aliases are other names that apps give it.
	Aliases []string
	// Phrases lead search_docs to it, as those of a Recipe do.
	Phrases []string
	Covers  Coverage
	Shape   Shape
	// GroupBy lists what its rows may stand for, the default first.
	GroupBy []string
	// Build makes the report for one period. To compare two, it runs twice.
	Build func(context.Context, ReportEnv, ReportRequest) (*Table, error)
	// Model has the records that it sums. The catalog fills it in.
	Model string
}

// Reports lists those of all models, in order.
func Reports() []Report { return slices.Clone(load().reports) }

// GroupByAliases has other words for those in Report.GroupBy.
var GroupByAliases = map[string]string{
	"customer": "partner", "customers": "partner", "vendor": "partner", "vendors": "partner", "supplier": "partner",
	"suppliers": "partner", "contact": "partner", "monthly": "month", "quarterly": "quarter", "bill": "invoice",
	"move": "invoice", "categ": "category", "categories": "category", "product_category": "category", "taxes": "tax",
}

// Coverage is how a report uses its period.
type Coverage int

// The kinds of coverage.
const (
	// WholePeriod is by default the fiscal year to date.
	WholePeriod Coverage = iota
	// LastDay is by default today.
	LastDay
	// UntilLastDay starts today, and has by default no end.
	UntilLastDay
)

// Shape is how a view first shows a report.
type Shape int

// The shapes.
const (
	// Charted is a bar for each row, or a line over time.
	Charted Shape = iota
	// Stacked is for a figure that is the sum of the other amounts.
	Stacked
	// Tabular is for rows that are looked up rather than compared, or whose units differ.
	Tabular
)

// ReportRequest is what a report is built for.
type ReportRequest struct {
	Company  int64
	Currency string
	YearEnd  dates.YearEnd
	Period   dates.Span
	// Today is the person's, as a day of a Span is.
	Today   dates.Span
	GroupBy string
}

// ReportEnv is Odoo as a report reads it: as the person, within policy, and with archived records. A read gives all the
// records that it selects, or fails. Equal reads are sent once. It is safe for concurrent use.
type ReportEnv interface {
	// Has reports whether this Odoo shows the person a field, whatever policy says of it.
	Has(ctx context.Context, model, field string) bool
	CanGroup(ctx context.Context, model, field string) bool
	// OptionLabel is what the person calls a value of a selection field.
	OptionLabel(ctx context.Context, field Field, value string) string
	// Sums has Odoo add up some fields by group. A date in by has its granularity, as in "date:month".
	Sums(ctx context.Context, model string, where domain.Node, by []string, fields ...string) ([]Values, error)
	Search(ctx context.Context, model string, where domain.Node, fields ...string) ([]Values, error)
	Read(ctx context.Context, model string, ids []int64, fields ...string) ([]Values, error)
	// With returns the Env whose context has one more value.
	With(key string, value any) ReportEnv
	// EndOf returns the Env whose context has the last moment of the period under a key.
	EndOf(period dates.Span, key string) ReportEnv
}
