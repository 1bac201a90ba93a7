package dates

import (
	"time"

	"odoo-mcpd/internal/kit/fault"
)

// Period is the time from Start up to, but without, End.
type Period struct{ Start, End time.Time }

// ParseDate reads the value of a date field as Compute does. Of a time, only the day counts. The period is whole days
// in UTC, since a date is never shifted.
func ParseDate(text string, now time.Time) (Period, error) {
	span, err := computeValue(text, now)
	return span.In(time.UTC), err
}

// ParseDatetime reads the value of a datetime field as Compute does. The period is one second, or whole days. Days, and
// a time without an offset, are in now's time zone.
func ParseDatetime(text string, now time.Time) (Period, error) {
	span, err := computeValue(text, now)
	if err != nil {
		return Period{}, err
	}
	if span.Moment.IsZero() {
		return span.In(now.Location()), nil
	}
	second := span.Moment.Truncate(time.Second)
	return Period{second, second.Add(time.Second)}, nil
}

// computeValue is Compute for a field's value, which may not depend on the fiscal year.
func computeValue(text string, now time.Time) (Span, error) {
	if NeedsFiscalYear(text) {
		return Span{}, fault.New(fault.Invalid, "dates.depends_on_company", text)
	}
	span, err := Compute(text, now, CalendarYear)
	if err != nil {
		return Span{}, fault.New(fault.Invalid, "dates.unclear_value", text)
	}
	return span, nil
}

// In returns the time that the span's whole days take in a time zone.
func (s Span) In(zone *time.Location) Period {
	start, _ := fromWall(s.First, zone)
	end, _ := fromWall(s.Last.AddDate(0, 0, 1), zone)
	return Period{start, end}
}
