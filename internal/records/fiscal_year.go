package records

import (
	"context"
	"strconv"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/dates"
)

// FiscalYearEnd is that of the chosen company, or else of the user's own.
// Like the companies themselves, it needs no rule.
func (r *Reader) FiscalYearEnd(ctx context.Context) (dates.YearEnd, error) {
	const dayField, monthField = catalog.FiscalYearDayField, catalog.FiscalYearMonthField
	schema, err := r.schema(ctx, "res.company")
	if err != nil {
		return dates.YearEnd{}, err
	}
	if schema.Fields[dayField] == nil || schema.Fields[monthField] == nil {
		r.note("notes.no_fiscal_year")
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
