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

// periodCondition compares a field with the whole period: "on or before 14 July" includes all of that day.
func periodCondition(field *odoo.Field, operator domain.Operator, p dates.Period) domain.Node {
	bound := func(operator domain.Operator, moment time.Time) domain.Node {
		return domain.Condition{Path: field.Name, Operator: operator, Value: Wire(moment, field.Type)}
	}
	switch operator {
	case domain.Less, domain.GreaterOrEqual:
		return bound(operator, p.Start)
	case domain.LessOrEqual:
		return bound(domain.Less, p.End)
	case domain.Greater:
		return bound(domain.GreaterOrEqual, p.End)
	default:
		return domain.And{bound(domain.GreaterOrEqual, p.Start), bound(domain.Less, p.End)}
	}
}
