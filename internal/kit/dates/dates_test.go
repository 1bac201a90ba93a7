package dates

import (
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

func spell(span Span) string {
	switch {
	case !span.Moment.IsZero():
		return span.Moment.Format(time.RFC3339)
	case span.First.Equal(span.Last):
		return span.First.Format(time.DateOnly)
	}
	return span.First.Format(time.DateOnly) + " " + span.Last.Format(time.DateOnly)
}

func check(t *testing.T, now time.Time, fiscal YearEnd, cases map[string]string) {
	t.Helper()
	for phrases, want := range cases {
		for phrase := range strings.SplitSeq(phrases, "|") {
			if span, err := Compute(phrase, now, fiscal); err != nil || spell(span) != want {
				t.Errorf("%q as of %s is %s (%v), want %s", phrase, now, spell(span), err, want)
			}
		}
	}
}

func TestPhrases(t *testing.T) {
	wednesday := time.Date(2026, time.July, 15, 9, 30, 0, 0, time.UTC)
	check(t, wednesday, YearEnd{time.March, 31}, map[string]string{
		"today| Today. |wednesday|this wed":                              "2026-07-15",
		"yesterday|-1 day|a day ago|last working day":                    "2026-07-14",
		"the day after tomorrow|next friday|Friday|this Fri|in two days": "2026-07-17",
		"next wednesday|+1w|a week from now|in 5 business days":          "2026-07-22",
		"last wednesday":                                                    "2026-07-08",
		"last friday|friday last week":                                      "2026-07-10",
		"friday of next week|next week friday":                              "2026-07-24",
		"this monday|start of week|beginning of the week":                   "2026-07-13",
		"+45 days|+45d|45 days|in 45 days|today + 45 days|45 days later":    "2026-08-29",
		"end of next month|last day of next month|next month end|31 August": "2026-08-31",
		"end of month + 10 days|10 days after EOM|August 10th, 2026":        "2026-08-10",
		"2026-01-31 + 1 month|end of february":                              "2026-02-28",
		"2024-02-29 +1y":                                                    "2025-02-28",
		"end of 30 days from now - 1 day":                                   "2026-08-13",
		"last quarter|previous quarter|last_quarter|Q2|2026-Q2|q2 2026":     "2026-04-01 2026-06-30",
		"fourth quarter of last year":                                       "2025-10-01 2025-12-31",
		"H2|second half of 2026":                                            "2026-07-01 2026-12-31",
		"last week|week 28":                                                 "2026-07-06 2026-07-12",
		"week 1 2026":                                                       "2025-12-29 2026-01-04",
		"last year|2025":                                                    "2025-01-01 2025-12-31",
		"last july|July 2025|2025-07":                                       "2025-07-01 2025-07-31",
		"next march":                                                        "2027-03-01 2027-03-31",
		"last 7 days|past week":                                             "2026-07-09 2026-07-15",
		"next 7 days":                                                       "2026-07-15 2026-07-21",
		"last 3 months":                                                     "2026-04-16 2026-07-15",
		"last 2 full months|may to june|between May 1 and June 30":          "2026-05-01 2026-06-30",
		"YTD|year-to-date|since january|from 2026-01-01 until today":        "2026-01-01 2026-07-15",
		"this fiscal year|current financial year|FY2027|fiscal year 2027":   "2026-04-01 2027-03-31",
		"last fiscal year":                                                  "2025-04-01 2026-03-31",
		"fiscal year to date":                                               "2026-04-01 2026-07-15",
		"now":                                                               "2026-07-15T09:30:00Z",
		"90 minutes ago":                                                    "2026-07-15T08:00:00Z",
	})
}

func TestFiscalYears(t *testing.T) {
	check(t, date(2024, time.February, 29), YearEnd{time.February, 28}, map[string]string{
		"this fiscal year": "2023-03-01 2024-02-29", "next fiscal quarter": "2024-03-01 2024-05-31",
	})
	check(t, date(2026, time.April, 5), YearEnd{time.April, 5}, map[string]string{
		"this fiscal year": "2025-04-06 2026-04-05", "this fiscal quarter": "2026-01-06 2026-04-05",
		"this year": "2026-01-01 2026-12-31",
	})
}

func TestDaylightSaving(t *testing.T) {
	zone := zoneNamed(t, "Europe/Bucharest")
	check(t, time.Date(2026, time.March, 28, 23, 30, 0, 0, zone), CalendarYear, map[string]string{
		"+1 day": "2026-03-29", "+24 hours": "2026-03-30T00:30:00+03:00",
	})
	check(t, time.Date(2026, time.January, 1, 0, 30, 0, 0, zone), CalendarYear, map[string]string{
		"today": "2026-01-01", "last quarter": "2025-10-01 2025-12-31",
	})
}

func TestUnclearPhrasesAreRefused(t *testing.T) {
	for code, phrases := range map[locale.Code][]string{
		"dates.unclear": {
			"", "soon", "01/02/2026", "2026-02-30", "2026-13", "31 june", "week 54", "last month + 1 day",
			"today + 3 hours", "march to may 2027", "last 3 hours", "1.5 months",
			"tomorrow at 3", "tomorrow 15", "next week 10:00", "25:00", "24:01", "10:60", "13am", "10.03", "noon noon",
			"tomorrow morning", "2 hours ago at noon", "3pm cet", "today 9:00 to 17:00", "at 14-15", "10:00-11:00",
			strings.Repeat("end of ", 20) + "today",
		},
		"dates.ends_before_start": {"june to may", "last 0 days"},
		"dates.out_of_range":      {"+99999 years"},
		"dates.too_long":          {strings.Repeat("x", 201)},
	} {
		for _, phrase := range phrases {
			span, err := Compute(phrase, date(2026, time.July, 15), CalendarYear)
			if !fault.Is(err, fault.Invalid) || !fault.Has(err, code) {
				t.Errorf("%q gave %s, %v, want %s", phrase, spell(span), err, code)
			}
		}
	}
}

func TestPeriodsLeaveNoGap(t *testing.T) {
	for today := date(2023, time.December, 1); today.Year() < 2025; today = today.AddDate(0, 0, 1) {
		for _, end := range []YearEnd{CalendarYear, {time.February, 28}, {time.May, 30}} {
			for _, name := range []string{"week", "month", "quarter", "year", "fiscal quarter", "fiscal year"} {
				this, next := periodNamed(name).around(today, 0, end), periodNamed(name).around(today, 1, end)
				if today.Before(this.First) || today.After(this.Last) || !next.First.Equal(this.Last.AddDate(0, 0, 1)) {
					t.Fatalf("on %s, with %v, this %s is %s and the next %s", today, end, name, spell(this),
						spell(next))
				}
			}
		}
	}
}

func FuzzCompute(f *testing.F) {
	for _, phrase := range []string{
		"end of next month - 3 working days", "q1 to week 20 of next year", "2 weeks before start of fy2027",
		"last 12 full months", "2 hours before 3.30 p.m. on friday", "tonight at 12", "2026-03-29T03:30:00.5+05:30",
		"tomorrow 03:30 + 1 week",
	} {
		f.Add(phrase, uint16(9000))
	}
	zone := zoneNamed(f, "Europe/Bucharest")
	f.Fuzz(func(t *testing.T, phrase string, days uint16) {
		now := date(2000, time.January, int(days)).In(zone)
		span, err := Compute(phrase, now, YearEnd{time.June, 30})
		if err != nil {
			if !fault.Is(err, fault.Invalid) {
				t.Fatalf("%q: %v", phrase, err)
			}
			return
		}
		// Whatever is understood can be said again in plain dates.
		plain := span.First.Format(time.DateOnly) + " to " + span.Last.Format(time.DateOnly)
		if again, err := Compute(plain, time.Time{}, CalendarYear); err != nil || !again.First.Equal(span.First) ||
			!again.Last.Equal(span.Last) {
			t.Fatalf("%q is %s, which reads as %s, %v", phrase, plain, spell(again), err)
		}
		// And a time as a timestamp.
		if moment := span.Moment.UTC(); moment.Year() >= 1000 && moment.Year() <= 9999 {
			if again, err := Compute(moment.Format(time.RFC3339), now, CalendarYear); !again.Moment.Equal(moment) {
				t.Fatalf("%q is %s, which reads as %s, %v", phrase, moment, spell(again), err)
			}
		}
	})
}
