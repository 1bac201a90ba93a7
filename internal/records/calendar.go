package records

import (
	"context"
	"strconv"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/odoo"
)

// Moment reads a date or a time in the user's time zone. A date stands for its start.
func (r *Reader) Moment(text string) (time.Time, error) {
	period, err := r.Period(&odoo.Field{Type: odoo.Datetime}, text)
	return period.Start.In(r.zone()), err
}

// Days is the time that whole days take in the user's time zone.
func (r *Reader) Days(span dates.Span) Period { return wholeDays(span, r.zone()) }

// FiscalYearEnd is that of the chosen company, or else of the user's own.
// Like the companies themselves, it needs no rule.
func (r *Reader) FiscalYearEnd(ctx context.Context) (dates.YearEnd, error) {
	const dayField, monthField = catalog.FiscalYearDayField, catalog.FiscalYearMonthField
	schema, err := r.schema(ctx, "res.company")
	if err != nil {
		return dates.YearEnd{}, err
	}
	if schema.Fields[dayField] == nil || schema.Fields[monthField] == nil {
		r.note("Odoo has no fiscal year without its accounting app, so the calendar year is used.")
		return dates.CalendarYear, nil
	}
	company := r.caller.User.Company.ID
	if len(r.context.Companies) > 0 {
		company = r.context.Companies[0]
	}
	found, err := r.conn.Read(ctx, "res.company", []int64{company}, []string{dayField, monthField}, r.context)
	if err != nil || len(found) == 0 {
		return dates.CalendarYear, err
	}
	day, _ := found[0][dayField].(float64)
	month, err := strconv.Atoi(found[0].Text(monthField))
	return dates.YearEnd{Month: time.Month(month), Day: int(day)}, err
}
