package dates

import (
	"testing"
	"time"
)

func TestComparedWith(t *testing.T) {
	now, june := time.Date(2027, time.May, 20, 9, 0, 0, 0, time.UTC), YearEnd{time.June, 30}
	for _, c := range []struct{ period, phrase, want string }{
		{"march", "previous period", "2027-02-01 2027-02-28"},
		{"february", "Previous month", "2027-01-01 2027-01-31"},
		{"q1", "previous", "2026-10-01 2026-12-31"},
		{"q1", "QoQ", "2026-10-01 2026-12-31"},
		{"last 7 days", "the period before", "2027-05-07 2027-05-13"},
		{"february 2025", "same_period_last_year", "2024-02-01 2024-02-29"},
		{"year to date", "previous year", "2026-01-01 2026-05-20"},
		{"month to date", "same time last month", "2027-04-01 2027-04-20"},
		{"this fiscal year", "prior fiscal year", "2025-07-01 2026-06-30"},
		{"2027-03-31", "a month earlier", "2027-02-28 2027-02-28"},
		{"q1", "year-over-year", "2026-01-01 2026-03-31"},
		{"march", "last month", "2027-04-01 2027-04-30"},
		{"today", "last fiscal year", "2025-07-01 2026-06-30"},
	} {
		period, err := Compute(c.period, now, june)
		if err != nil {
			t.Fatal(err)
		}
		other, err := period.ComparedWith(c.phrase, now, june)
		if got := other.First.Format(time.DateOnly) + " " + other.Last.Format(time.DateOnly); got != c.want {
			t.Errorf("%s against %s: got %s (%v), want %s", c.period, c.phrase, got, err, c.want)
		}
	}
}
