package records

import (
	"context"
	"strconv"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/odoo"
)

// FiscalYearFor is FiscalYearEnd if a phrase depends on it. For any other phrase it saves the call.
func (r *Reader) FiscalYearFor(ctx context.Context, phrase string) (dates.YearEnd, error) {
	if !dates.NeedsFiscalYear(phrase) {
		return dates.CalendarYear, nil
	}
	return r.FiscalYearEnd(ctx)
}

// FiscalYearEnd is that of the chosen company, or else of the user's own.
// Like the companies themselves, it needs no rule.
func (r *Reader) FiscalYearEnd(ctx context.Context) (dates.YearEnd, error) {
	fields, err := r.fiscalYearFields(ctx)
	if err != nil {
		return dates.YearEnd{}, err
	} else if fields == nil {
		r.note("notes.no_fiscal_year")
		return dates.CalendarYear, nil
	}
	company := r.caller.User.Company.ID
	if len(r.context.Companies) > 0 {
		company = r.context.Companies[0]
	}
	found, err := r.conn.Read(ctx, "res.company", []int64{company}, fields, r.context)
	if err != nil || len(found) == 0 {
		return dates.CalendarYear, err
	}
	return yearEndOf(found[0]), nil
}

// PlainPeriod writes a period so that a domain can take it: a fiscal one by its days, and any other as it is.
func (r *Reader) PlainPeriod(ctx context.Context, phrase string) (string, error) {
	if !dates.NeedsFiscalYear(phrase) {
		return phrase, nil
	}
	fiscal, err := r.FiscalYearEnd(ctx)
	if err != nil {
		return "", err
	}
	span, err := dates.Compute(phrase, r.now(), fiscal)
	return span.First.Format(time.DateOnly) + " to " + span.Last.Format(time.DateOnly), err
}

// fiscalYearFields is nil if this Odoo's companies have no fiscal year.
func (r *Reader) fiscalYearFields(ctx context.Context) ([]string, error) {
	const dayField, monthField = catalog.FiscalYearDayField, catalog.FiscalYearMonthField
	schema, err := r.schema(ctx, "res.company")
	if err != nil || schema.Fields[dayField] == nil || schema.Fields[monthField] == nil {
		return nil, err
	}
	return []string{dayField, monthField}, nil
}

func yearEndOf(company odoo.Record) dates.YearEnd {
	day, _ := company[catalog.FiscalYearDayField].(float64)
	month, err := strconv.Atoi(company.Text(catalog.FiscalYearMonthField))
	if err != nil { // it was not read
		return dates.CalendarYear
	}
	return dates.YearEnd{Month: time.Month(month), Day: int(day)}
}
