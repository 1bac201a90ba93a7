package dates

import "time"

// unit is a kind of period: a number of days or of months.
// Days here are midnights in UTC, which daylight saving cannot move.
type unit struct {
	days, months int
	// fiscal periods are counted from the start of the fiscal year.
	fiscal bool
}

var (
	day     = unit{days: 1}
	week    = unit{days: 7}
	month   = unit{months: 1}
	quarter = unit{months: 3}
	half    = unit{months: 6}
	year    = unit{months: 12}
)

func date(y int, m time.Month, d int) time.Time { return time.Date(y, m, d, 0, 0, 0, 0, time.UTC) }

// clamped is a day of a month, or its last day if the month is too short.
func clamped(y int, m time.Month, d int) time.Time { return date(y, m, min(d, date(y, m+1, 0).Day())) }

// shift moves a day by n units. A month after 31 January is the last day of February.
func (u unit) shift(from time.Time, n int) time.Time {
	return clamped(from.Year(), from.Month()+time.Month(n*u.months), from.Day()).AddDate(0, 0, n*u.days)
}

// YearEnd is the last day of a fiscal year.
type YearEnd struct {
	Month time.Month
	Day   int
}

// CalendarYear is the year that ends on 31 December.
var CalendarYear = YearEnd{time.December, 31}

// after is the last day of the period that ends some months after the end of a fiscal year.
func (e YearEnd) after(y, months int) time.Time {
	if e.Day >= date(1, e.Month+1, 0).Day() { // the end of a month, also 28 February in a leap year
		return date(y, e.Month+time.Month(months)+1, 0)
	}
	return clamped(y, e.Month+time.Month(months), e.Day)
}

// around is the nth whole period after the one that holds a day. Weeks start on Monday.
func (u unit) around(held time.Time, n int, end YearEnd) Span {
	switch u {
	case day:
		return single(held.AddDate(0, 0, n))
	case week:
		monday := held.AddDate(0, 0, 7*n-sinceMonday(held.Weekday()))
		return Span{First: monday, Last: monday.AddDate(0, 0, 6)}
	}
	if !u.fiscal {
		end = CalendarYear
	}
	months := 0
	for end.after(held.Year()-1, months).Before(held) {
		months += u.months
	}
	months += n * u.months
	return Span{
		First: end.after(held.Year()-1, months-u.months).AddDate(0, 0, 1), Last: end.after(held.Year()-1, months),
	}
}

func sinceMonday(weekday time.Weekday) int { return (int(weekday) + 6) % 7 }

// shiftWorkdays moves by days from Monday to Friday.
func shiftWorkdays(from time.Time, n int) time.Time {
	step := 1
	if n < 0 {
		step, n = -1, -n
	}
	for n > 0 {
		if from = from.AddDate(0, 0, step); sinceMonday(from.Weekday()) < 5 {
			n--
		}
	}
	return from
}
