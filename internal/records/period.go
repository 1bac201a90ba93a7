package records

import (
	"fmt"
	"time"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Period reads a value for a date or datetime field, in figures or in words such as "last quarter".
func (r *Reader) Period(field *odoo.Field, value any) (dates.Period, error) {
	if field.Type == odoo.Date {
		return dates.ParseDate(fmt.Sprint(value), r.now())
	}
	return dates.ParseDatetime(fmt.Sprint(value), r.now())
}

// Moment reads a date or a time in the user's time zone. A date stands for its start.
func (r *Reader) Moment(text string) (time.Time, error) {
	period, err := dates.ParseDatetime(text, r.now())
	return period.Start.In(r.zone()), err
}

func (r *Reader) now() time.Time { return time.Now().In(r.zone()) }

// Wire formats a time as Odoo stores a field of that type.
func Wire(moment time.Time, fieldType odoo.FieldType) string {
	if moment = moment.UTC(); moment.Year() > 9999 { // the end of the last day there is
		moment = time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)
	}
	if fieldType == odoo.Date {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime)
}

// matching returns the time that compares with a whole period as the operator says: "on or before 14 July" includes all
// of that day. An open side has the zero time.
func matching(operator domain.Operator, p dates.Period) dates.Period {
	switch operator {
	case domain.Less:
		return dates.Period{End: p.Start}
	case domain.LessOrEqual:
		return dates.Period{End: p.End}
	case domain.GreaterOrEqual:
		return dates.Period{Start: p.Start}
	case domain.Greater:
		return dates.Period{Start: p.End}
	default:
		return p
	}
}

// periodCondition compares a field with a whole period.
func periodCondition(field *odoo.Field, operator domain.Operator, p dates.Period) domain.Node {
	p = matching(operator, p)
	from := domain.Condition{Path: field.Name, Operator: domain.GreaterOrEqual, Value: Wire(p.Start, field.Type)}
	before := domain.Condition{Path: field.Name, Operator: domain.Less, Value: Wire(p.End, field.Type)}
	switch {
	case p.Start.IsZero():
		return before
	case p.End.IsZero():
		return from
	}
	return domain.And{from, before}
}
