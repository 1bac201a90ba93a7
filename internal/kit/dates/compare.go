package dates

import (
	"regexp"
	"strings"
	"time"
)

// relativeTo matches the phrases that count back from another span, and not from today. Its groups name the unit.
var relativeTo = regexp.MustCompile(`^(?:the )?(?:` +
	`(?:previous|prior|preceding)(?: (?:fiscal )?(period|year|quarter|month|week|day))?|last (period)|` +
	`(?:same|this) \w+ (?:of |in )?(?:the )?(?:last|previous|prior|a) (year|quarter|month|week)(?: ago| earlier)?|` +
	`(?:a |one |1 )?(period|year|quarter|month|week|day) (?:before|earlier|over \w+)|([yqm])o[yqm])$`)

// ComparedWith reads a phrase for what the span is compared with. "previous period", "previous month" and "same period
// last year" count back from the span. Any other phrase is read as Compute does.
func (s Span) ComparedWith(phrase string, now time.Time, fiscal YearEnd) (Span, error) {
	parts := countsBack(phrase)
	if parts == nil {
		return Compute(phrase, now, fiscal)
	}
	name := strings.Join(parts[1:], "")
	back, named := units[name]
	if name == "q" {
		back = quarter
	} else if !named {
		back = s.length()
	}
	last := back.shift(s.Last, -1)
	if back.months > 0 && isMonthEnd(s.Last) {
		last = date(last.Year(), last.Month()+1, 0)
	}
	return Span{First: back.shift(s.First, -1), Last: last}, nil
}

// countsBack returns the groups of relativeTo, or nil for any other phrase.
func countsBack(phrase string) []string {
	words := strings.Fields(strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(phrase)))
	return relativeTo.FindStringSubmatch(strings.Join(words, " "))
}

// Days counts the span's days.
func (s Span) Days() int { return int((s.Last.Unix()-s.First.Unix())/(24*60*60)) + 1 }

// length is in months if the span is made of whole ones.
func (s Span) length() unit {
	if s.First.Day() == 1 && isMonthEnd(s.Last) {
		return unit{months: 12*(s.Last.Year()-s.First.Year()) + int(s.Last.Month()-s.First.Month()) + 1}
	}
	return unit{days: s.Days()}
}

func isMonthEnd(d time.Time) bool { return d.AddDate(0, 0, 1).Day() == 1 }

// Around is the fiscal year that holds a day.
func (e YearEnd) Around(held time.Time) Span { return periodNamed("fiscal year").around(held, 0, e) }
