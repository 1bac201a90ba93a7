package dates

import (
	"testing"
	"time"
)

func zoneNamed(t testing.TB, name string) *time.Location {
	t.Helper()
	zone, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestTimesOfDay(t *testing.T) {
	wednesday := time.Date(2026, time.July, 15, 9, 30, 0, 0, zoneNamed(t, "Europe/Bucharest"))
	check(t, wednesday, CalendarYear, map[string]string{
		"next tuesday 10:00|Next Tuesday, 10 a.m.|10am next tue|July 21st at 10:00": "2026-07-21T10:00:00+03:00",
		"tomorrow at 3pm|3 P.M. tomorrow|tomorrow at 15|tomorrow @ 15h00":           "2026-07-16T15:00:00+03:00",
		"tomorrow afternoon at 3|three o'clock in the afternoon tomorrow":           "2026-07-16T15:00:00+03:00",
		"10:30 on friday|at 10.30 on Friday|in 2 days at 10:30|friday 10.30am":      "2026-07-17T10:30:00+03:00",
		"2 hours before friday 12:30|tomorrow 10:30 + 1 day|2026-07-17T10:30":       "2026-07-17T10:30:00+03:00",
		"noon|midday|today at 12 noon|12pm|july 15 noon|11am + 1 hour":              "2026-07-15T12:00:00+03:00",
		"midnight|12am|today 0:00|yesterday 24:00|last night at 12":                 "2026-07-15T00:00:00+03:00",
		"midnight tonight|tomorrow at midnight":                                     "2026-07-16T00:00:00+03:00",
		"tonight at 8|8 this evening|8 at night":                                    "2026-07-15T20:00:00+03:00",
		"tonight at 2|tomorrow morning at 2":                                        "2026-07-16T02:00:00+03:00",
		"end of month 17:45:30":                                                     "2026-07-31T17:45:30+03:00",
		"tomorrow 3pm UTC|2026-07-16T15:00:00,250Z":                                 "2026-07-16T15:00:00Z",
		"2026-07-16 15:00 -0330|tomorrow 3pm GMT-3:30":                              "2026-07-16T15:00:00-03:30",
	})
}

func TestTimesThatDaylightSavingSkipsOrRepeats(t *testing.T) {
	for _, c := range []struct {
		zone, phrase, want string
		change             ClockChange
	}{
		{"Europe/Bucharest", "2026-03-29 03:30", "2026-03-29T04:30:00+03:00", Skipped},
		{"Europe/Bucharest", "2026-03-29 04:00", "2026-03-29T04:00:00+03:00", 0},
		{"Europe/Bucharest", "2026-10-25 03:30", "2026-10-25T03:30:00+03:00", Repeated},
		{"Europe/Bucharest", "2026-10-25 03:30+02:00", "2026-10-25T03:30:00+02:00", 0},
		{"Europe/Bucharest", "2026-10-25 03:30 + 1 hour", "2026-10-25T03:30:00+02:00", 0},
		{"Europe/Bucharest", "2026-10-24 noon + 1 day", "2026-10-25T12:00:00+02:00", 0},
		{"America/New_York", "march 8 at 2:30am", "2026-03-08T03:30:00-04:00", Skipped},
		{"America/New_York", "1:30am on november 1", "2026-11-01T01:30:00-04:00", Repeated},
		{"Australia/Lord_Howe", "october 4 2:15", "2026-10-04T02:45:00+11:00", Skipped},
		{"America/Santiago", "september 6 midnight", "2026-09-06T01:00:00-03:00", Skipped},
	} {
		span, err := Compute(c.phrase, evening.In(zoneNamed(t, c.zone)), CalendarYear)
		if err != nil || spell(span) != c.want || span.Change != c.change {
			t.Errorf("%q in %s is %s with the change %d (%v), want %s with %d",
				c.phrase, c.zone, spell(span), span.Change, err, c.want, c.change)
		}
	}
}
