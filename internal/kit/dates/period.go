package dates

import (
	"cmp"
	"regexp"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

// Period is the time from Start up to, but without, End.
type Period struct{ Start, End time.Time }

// timestamp is a day, hours and minutes, and optionally seconds and an offset.
var timestamp = regexp.MustCompile(
	`^(\d{4}[-/.]\d{1,2}[-/.]\d{1,2})[T ]+(\d{1,2}:\d\d)(:\d\d)?(?:[.,]\d+)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$`,
)

// ParseDate reads the value of a date field: a phrase that Compute reads, or a timestamp, of which only the day
// counts. The period is whole days in UTC, since a date is never shifted.
func ParseDate(text string, now time.Time) (Period, error) {
	day, _ := cutClock(text)
	span, err := computeValue(day, text, now)
	return span.In(time.UTC), err
}

// ParseDatetime reads the value of a datetime field: a phrase that Compute reads, or a timestamp. The period is one
// second, or whole days. Days, and a timestamp without an offset, are in now's time zone.
func ParseDatetime(text string, now time.Time) (Period, error) {
	day, clock := cutClock(text)
	span, err := computeValue(day, text, now)
	if err != nil {
		return Period{}, err
	}
	if clock != nil {
		if span.Moment, err = clock.on(span.First, now.Location()); err != nil {
			return Period{}, unclearValue(text)
		}
	}
	if span.Moment.IsZero() {
		return span.In(now.Location()), nil
	}
	second := span.Moment.Truncate(time.Second)
	return Period{second, second.Add(time.Second)}, nil
}

// computeValue is Compute for a field's value, which may not depend on the fiscal year. A failure quotes given.
func computeValue(phrase, given string, now time.Time) (Span, error) {
	if NeedsFiscalYear(phrase) {
		return Span{}, fault.New(fault.Invalid, "dates.depends_on_company", given)
	}
	span, err := Compute(phrase, now, CalendarYear)
	if err != nil {
		return Span{}, unclearValue(given)
	}
	return span, nil
}

func unclearValue(given string) error { return fault.New(fault.Invalid, "dates.unclear_value", given) }

// In returns the time that the span's whole days take in a time zone.
func (s Span) In(zone *time.Location) Period {
	return Period{startOfDay(s.First, zone), startOfDay(s.Last.AddDate(0, 0, 1), zone)}
}

// startOfDay is the first moment of a day, also where daylight saving skips its midnight.
func startOfDay(day time.Time, zone *time.Location) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if start.Day() != day.Day() {
		_, start = start.ZoneBounds()
	}
	return start
}

// clock is the part of a timestamp that follows the day.
type clock struct{ time, offset string }

// cutClock splits a timestamp into its day and its clock. Any other text has no clock.
func cutClock(text string) (string, *clock) {
	text = strings.TrimSpace(text)
	parts := timestamp.FindStringSubmatch(strings.ToUpper(text))
	if parts == nil {
		return text, nil
	}
	return parts[1], &clock{parts[2] + cmp.Or(parts[3], ":00"), parts[4]}
}

// on returns the clock's moment on a day. The zone applies unless the clock has an offset.
func (c *clock) on(day time.Time, zone *time.Location) (time.Time, error) {
	layout, text := time.DateTime, day.Format(time.DateOnly)+" "+c.time
	if c.offset == "Z" || c.offset == "UTC" {
		zone = time.UTC
	} else if c.offset != "" {
		layout, text = layout+"-0700", text+(strings.ReplaceAll(c.offset, ":", "") + "00")[:5]
	}
	return time.ParseInLocation(layout, text, zone)
}
