package dates

import (
	"testing"
	"time"
)

func TestComparedPeriodsKeepTheirTimesOfDay(t *testing.T) {
	now := time.Date(2026, time.May, 20, 9, 0, 0, 0, zoneNamed(t, "Europe/Bucharest"))
	between := func(from, before string) Period {
		start, _ := ParseDatetime(from, now)
		end, _ := ParseDatetime(before, now)
		return Period{start.Start, end.Start}
	}
	for _, c := range []struct{ from, before, phrase, wantFrom, wantBefore string }{
		{"april 1", "may 1", "previous period", "march 1", "april 1"}, // whose clocks go forward
		{"april 1 02:00", "may 1 02:00", "previous period", "march 1 02:00", "april 1 02:00"},
		{"may 1", "now", "previous month", "april 1", "april 20 09:00"},
		{"february 1", "february 28 23:59", "previous period", "january 1", "january 31 23:59"},
		{"24 hours ago", "09:00:01", "previous period", "may 18 09:00", "yesterday 09:00:01"},
		{"may 1", "now", "april", "april 1", "may 1"},
	} {
		got, err := between(c.from, c.before).ComparedWith(c.phrase, now, CalendarYear)
		if want := between(c.wantFrom, c.wantBefore); err != nil || !got.Equal(want) {
			t.Errorf("%s to %s against %s is %v (%v), want %v", c.from, c.before, c.phrase, got, err, want)
		}
	}
}

func TestCounterparts(t *testing.T) {
	span := func(phrase string) Span {
		span, err := Compute(phrase, evening, CalendarYear)
		if err != nil {
			t.Fatal(err)
		}
		return span
	}
	for _, c := range []struct{ of, in, granularity, start, want string }{
		{"2026-Q1", "2025-Q4", "month", "2026-02-01", "2025-11-01"},
		{"2026-Q1", "2025-12", "month", "2026-02-01", ""},
		{"2026-02-10 to 2026-08-01", "2025-H2", "quarter", "2026-04-01", "2025-10-01"},
		{"2026", "2023", "year", "2026-01-01", "2023-01-01"},
		{"2025", "2024", "day", "2025-03-01", "2024-03-01"},
		{"2024", "2025", "day", "2024-02-29", ""},
		{"2026-03", "2026-02", "day", "2026-03-29", ""},
		{"2026-04-20 to 2026-05-20", "2026-03-20 to 2026-04-19", "day", "2026-05-20", "2026-04-19"},
		{"2026", "2025", "week", "2025-12-29", "2024-12-30"},
		{"2026", "2025", "week", "2026-01-04", "2025-01-05"}, // in a language whose weeks start on Sunday
	} {
		start := span(c.start).First
		got, ok := span(c.of).Counterpart(start, c.granularity, span(c.in))
		if ok != (c.want != "") || ok && got.Format(time.DateOnly) != c.want {
			t.Errorf("the %s %s of %s is %s (%t) in %s, want %q", c.granularity, c.start, c.of, got, ok, c.in, c.want)
		} else if back, _ := span(c.in).Counterpart(got, c.granularity, span(c.of)); ok && !back.Equal(start) {
			t.Errorf("the %s %s of %s comes back as %s", c.granularity, c.start, c.of, back)
		}
	}
}
