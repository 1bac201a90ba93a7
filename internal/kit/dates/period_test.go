package dates

import (
	"testing"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// evening is 23:00 on Tuesday in Bucharest, and already Wednesday in Auckland.
var evening = time.Date(2026, 7, 14, 20, 0, 0, 500, time.UTC)

type parser = func(string, time.Time) (Period, error)

func TestParseValues(t *testing.T) {
	const bucharest, auckland = "Europe/Bucharest", "Pacific/Auckland"
	for _, c := range []struct {
		parse      parser
		zone, text string
		start      string // in UTC
		length     time.Duration
	}{
		{ParseDatetime, bucharest, "2026-07-14T12:00:00+02:00", "2026-07-14 10:00:00", time.Second},
		{ParseDatetime, bucharest, "2026-07-14t12:00:00.250z", "2026-07-14 12:00:00", time.Second},
		{ParseDatetime, bucharest, "2026-7-4 9:30 +0530", "2026-07-04 04:00:00", time.Second},
		{ParseDatetime, bucharest, " 2026-01-14 12:00 ", "2026-01-14 10:00:00", time.Second},
		{ParseDatetime, bucharest, "NOW", "2026-07-14 20:00:00", time.Second},
		{ParseDatetime, bucharest, "24 hours ago", "2026-07-13 20:00:00", time.Second},
		{ParseDatetime, bucharest, "next friday", "2026-07-16 21:00:00", 24 * time.Hour},
		{ParseDatetime, bucharest, "2026-03-29", "2026-03-28 22:00:00", 23 * time.Hour},
		{ParseDatetime, "America/Santiago", "2026-09-06", "2026-09-06 04:00:00", 23 * time.Hour}, // has no midnight
		{ParseDatetime, "UTC", "9999-12-31", "9999-12-31 00:00:00", 24 * time.Hour},
		{ParseDate, auckland, "2026-07-14T23:30:00-08:00", "2026-07-14 00:00:00", 24 * time.Hour},
		{ParseDatetime, auckland, "tomorrow at 3pm", "2026-07-16 03:00:00", time.Second},
		{ParseDate, auckland, "tomorrow at 1am", "2026-07-16 00:00:00", 24 * time.Hour},
		{ParseDate, auckland, "Today", "2026-07-15 00:00:00", 24 * time.Hour},
		{ParseDate, auckland, "24 hours ago", "2026-07-14 00:00:00", 24 * time.Hour},
		{ParseDate, auckland, "end of next month", "2026-08-31 00:00:00", 24 * time.Hour},
		{ParseDate, "UTC", "2026/12", "2026-12-01 00:00:00", 31 * 24 * time.Hour},
		{ParseDate, "UTC", "2026", "2026-01-01 00:00:00", 365 * 24 * time.Hour},
	} {
		got, err := c.parse(c.text, evening.In(zoneNamed(t, c.zone)))
		if err != nil || got.Start.UTC().Format("2006-01-02 15:04:05.999999999") != c.start ||
			got.End.Sub(got.Start) != c.length {
			t.Errorf("%q in %s is %v (%v), want %s from %s", c.text, c.zone, got, err, c.length, c.start)
		}
	}
}

func TestParseRefusesValues(t *testing.T) {
	for _, c := range []struct {
		parse parser
		text  string
		want  locale.Code
	}{
		{ParseDate, "2026-02-30", "dates.unclear_value"},
		{ParseDate, "01/02/2026", "dates.unclear_value"},
		{ParseDate, "0999-01-01", "dates.unclear_value"},
		{ParseDate, "soon", "dates.unclear_value"},
		{ParseDatetime, "2026-07-14 25:00", "dates.unclear_value"},
		{ParseDatetime, "2026-02-30 12:00", "dates.unclear_value"},
		{ParseDate, "this fiscal year", "dates.depends_on_company"},
		{ParseDatetime, "FY2026", "dates.depends_on_company"},
	} {
		if got, err := c.parse(c.text, evening); !fault.Has(err, c.want) {
			t.Errorf("%q is %v (%v), want %s", c.text, got, err, c.want)
		}
	}
}

func FuzzParseDatetime(f *testing.F) {
	f.Add("2026-07-14T12:00:00+02:00")
	f.Add("2026.7")
	f.Add("10:30 on friday")
	f.Fuzz(func(t *testing.T, text string) {
		if period, err := ParseDatetime(text, evening); err == nil && !period.Start.Before(period.End) {
			t.Errorf("%q ends before it starts: %v", text, period)
		}
	})
}
