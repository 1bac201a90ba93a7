package records

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/policy"
)

// ReportRequest is a report of the catalog as a caller asks for it. All but the name is optional.
type ReportRequest struct{ Name, Period, CompareTo, GroupBy string }

// Report is a report of one company, with all its rows.
type Report struct {
	catalog.Report
	Company Company
	// Compared is zero without a comparison.
	Period, Compared dates.Span
	ReportTable
	Notes []string
}

// OfferedReports lists the reports whose model a caller may read. Each may need more; see CanReport.
func OfferedReports(caller *identity.Caller) []catalog.Report {
	return slices.DeleteFunc(catalog.Reports(), func(report catalog.Report) bool {
		return !caller.Grant.Allows(report.Model, policy.Read)
	})
}

// CanReport reports whether policy and the person's groups allow a report for today. It reads no record.
func (r *Reader) CanReport(ctx context.Context, report catalog.Report) (bool, error) {
	env := newReader(r.conn, r.caller, r.context).reportEnv() // so that its notes stay its own
	env.onlyChecks = true
	today := dates.Day(r.now())
	_, err := report.Build(ctx, env, catalog.ReportRequest{
		Company: r.caller.User.Company.ID, YearEnd: dates.CalendarYear, Period: today, Today: today,
		GroupBy: report.GroupBy[0],
	})
	if isRefusal(err) {
		return false, nil
	}
	return err == nil, err
}

// isRefusal reports whether a read fails for this caller in this Odoo, however often it is tried.
func isRefusal(err error) bool {
	return fault.Is(err, fault.Invalid, fault.Denied, fault.NotFound, fault.OdooDenied)
}

// MakeReport makes a report of the chosen company or else of the person's own, since accounts, currencies and fiscal
// years differ between companies.
func MakeReport(ctx context.Context, caller *identity.Caller, view CompanyLang, asked ReportRequest) (*Report, error) {
	known, groupBy, err := findReport(asked)
	if err != nil {
		return nil, err
	}
	r, err := Open(ctx, caller, CompanyLang{Lang: view.Lang})
	if err != nil {
		return nil, err
	}
	if _, err := r.Model(ctx, known.Model); err != nil {
		return nil, err
	}
	report := &Report{Report: known}
	if report.Company, err = r.keepToCompany(ctx, strings.TrimSpace(view.Company)); err != nil {
		return nil, fault.Within("company", err)
	}
	if err := r.choosePeriods(report, asked); err != nil {
		return nil, err
	}
	periods, env := []dates.Span{report.Period}, r.reportEnv()
	if !report.Compared.Last.IsZero() {
		periods = append(periods, report.Compared)
	}
	tables, err := parallel.Map(ctx, len(periods), periods, func(period dates.Span) (*catalog.Table, error) {
		return known.Build(ctx, env, catalog.ReportRequest{
			Company: report.Company.ID, Currency: report.Company.Currency, YearEnd: report.Company.yearEnd,
			Period: period, Today: dates.Day(r.now()), GroupBy: groupBy,
		})
	})
	if err != nil {
		return nil, err
	}
	report.ReportTable = layOut(tables, report.Company.Currency)
	for _, table := range tables {
		for _, note := range table.Notes {
			report.Notes = append(report.Notes, note.String())
		}
	}
	report.Notes = withoutRepeats(append(report.Notes, r.Notes()...))
	return report, nil
}

func withoutRepeats(texts []string) (kept []string) {
	for _, text := range texts {
		if !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

var (
	notInName     = regexp.MustCompile(`[^a-z&]+`)
	groupByPrefix = regexp.MustCompile(`^(by_|per_|date_)`)
)

// snakeCase spells "Profit and Loss" as a name, and leaves out a last word that only says what kind of name it is.
func snakeCase(text, suffix string) string {
	text = strings.Trim(notInName.ReplaceAllString(strings.ToLower(text), "_"), "_")
	return strings.TrimSuffix(strings.ReplaceAll(text, "_&_", "_and_"), suffix)
}

func findReport(asked ReportRequest) (report catalog.Report, groupBy string, err error) {
	all, aliases := catalog.Reports(), map[string]string{}
	names := make([]string, len(all))
	for i, report := range all {
		names[i] = report.Name
		for _, alias := range append(report.Aliases, report.Name+"s") {
			aliases[alias] = report.Name
		}
	}
	name, err := choose(snakeCase(asked.Name, "_report"), names, aliases, "report.unknown")
	if err != nil {
		return report, "", fault.Within("report", err)
	}
	report = all[slices.Index(names, name)]
	word := groupByPrefix.ReplaceAllString(snakeCase(asked.GroupBy, "_id"), "")
	word = cmp.Or(catalog.GroupByAliases[word], strings.TrimSuffix(word, "s"), report.GroupBy[0])
	groupBy, ok := suggest.Match(word, report.GroupBy)
	if !ok {
		err = fault.New(fault.Invalid, "report.unknown_grouping", fault.Safe(name), joinNames("notes.or", report.GroupBy))
	}
	return report, groupBy, fault.Within("group_by", err)
}

var asOf = regexp.MustCompile(`(?i)^\s*(as (of|at)|at|up to|until|through)\s+`)

func (r *Reader) choosePeriods(report *Report, asked ReportRequest) (err error) {
	fiscal, phrase := report.Company.yearEnd, strings.TrimSpace(asked.Period)
	if report.Covers != catalog.WholePeriod {
		phrase = asOf.ReplaceAllString(phrase, "")
	}
	defaults := map[catalog.Coverage]string{catalog.WholePeriod: "fiscal year to date", catalog.LastDay: "today"}
	if phrase = cmp.Or(phrase, defaults[report.Covers]); phrase != "" {
		if report.Period, err = dates.Compute(phrase, r.now(), fiscal); err != nil {
			return fault.Within("period", err)
		}
	}
	if both := phrase + " " + asked.CompareTo; fiscal != dates.CalendarYear && !dates.NeedsFiscalYear(both) &&
		strings.Contains(strings.ToLower(phrase), "year") {
		r.note("report.calendar_year", fiscal.Day, fiscal.Month.String())
	}
	switch today := dates.Day(r.now()).Last; {
	case report.Covers == catalog.LastDay && report.Period.Last.After(today):
		r.note("report.day_to_come")
	case report.Covers == catalog.UntilLastDay && phrase != "" && report.Period.Last.Before(today):
		return fault.New(fault.Invalid, "report.looks_ahead", fault.Safe(report.Name))
	}
	if other := strings.TrimSpace(asked.CompareTo); other != "" {
		return r.chooseComparison(report, asOf.ReplaceAllString(other, ""))
	}
	return nil
}

func (r *Reader) chooseComparison(report *Report, phrase string) (err error) {
	if report.Covers == catalog.UntilLastDay {
		return fault.New(fault.Invalid, "report.no_comparison", fault.Safe(report.Name))
	}
	if report.Compared, err = report.Period.ComparedWith(phrase, r.now(), report.Company.yearEnd); err != nil {
		return fault.Within("compare_to", err)
	}
	if report.Covers == catalog.WholePeriod {
		r.warnIfUnequal(report.Period, report.Compared)
	}
	return nil
}

// Dates writes a period of the report: the first and the last day, or only those that it uses.
func (r *Report) Dates(period dates.Span) (first, last string) {
	if r.Covers == catalog.WholePeriod {
		first = period.First.Format(time.DateOnly)
	}
	if !period.Last.IsZero() {
		last = period.Last.Format(time.DateOnly)
	}
	return first, last
}
