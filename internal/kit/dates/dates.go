// Package dates reads dates, times and periods, in figures or in phrases such as "last quarter". It does no I/O.
package dates

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

const maxPhraseBytes = 200

// Span is the days from First to Last, each as its midnight in UTC.
type Span struct {
	First, Last time.Time
	// Moment is set if the phrase names a time rather than whole days.
	Moment time.Time
	// Change is set if daylight saving skips or repeats the time that the phrase names.
	Change ClockChange
}

func (s Span) isOneDay() bool { return s.First.Equal(s.Last) && s.Moment.IsZero() }

func single(d time.Time) Span { return Span{First: d, Last: d} }

func instant(moment time.Time) Span {
	d := date(moment.Date())
	return Span{First: d, Last: d, Moment: moment}
}

// Compute reads an English phrase as of now, in now's time zone.
func Compute(phrase string, now time.Time, fiscal YearEnd) (Span, error) {
	if len(phrase) > maxPhraseBytes {
		return Span{}, fault.New(fault.Invalid, "dates.too_long", maxPhraseBytes)
	}
	span, ok := calendar{now: now, today: date(now.Date()), fiscal: fiscal}.read(normalize(phrase))
	switch {
	case !ok:
		return Span{}, fault.New(fault.Invalid, "dates.unclear", phrase)
	case span.Last.Before(span.First):
		return Span{}, fault.New(fault.Invalid, "dates.ends_before_start", phrase)
	case span.First.Year() < 1000 || span.Last.Year() > 9999:
		return Span{}, fault.New(fault.Invalid, "dates.out_of_range", phrase)
	}
	return span, nil
}

// NeedsFiscalYear reports whether a phrase's meaning depends on the company.
func NeedsFiscalYear(phrase string) bool { return strings.Contains(normalize(phrase), "fiscal") }

var (
	synonyms = map[string]string{
		"the": "", "on": "", "current": "this", "previous": "last", "prior": "last", "coming": "next",
		"upcoming": "next", "following": "next",
		"beginning": "start", "financial": "fiscal", "fy": "fiscal year", "business": "working", "work": "working",
		"workday": "working day", "workdays": "working days", "weekdays": "working days", "until": "to", "till": "to",
		"through": "to", "plus": "+", "minus": "-",
		"ytd": "year to date", "qtd": "quarter to date", "mtd": "month to date", "wtd": "week to date",
		"eom": "end of month", "eoq": "end of quarter", "eoy": "end of year", "eow": "end of week",
		"a": "1", "an": "1", "one": "1", "two": "2", "three": "3", "four": "4", "five": "5", "six": "6",
		"seven": "7", "eight": "8", "nine": "9", "ten": "10", "eleven": "11", "twelve": "12",
	}
	punctuation = strings.NewReplacer("_", " ", ",", " ", "−", "-", "–", " to ")
	wordJoiner  = regexp.MustCompile(`([a-z])-([a-z])`)
	fiscalYear  = regexp.MustCompile(`\bfy(\d)`)
	// isoJoiner is the T of a timestamp, and fraction the part of a second that no field of Odoo keeps.
	isoJoiner = regexp.MustCompile(`(\d)t ?(\d)`)
	fraction  = regexp.MustCompile(`(\d:\d\d:\d\d)[.,]\d+`)
)

// normalize settles letter case, spacing and synonyms.
func normalize(phrase string) string {
	phrase = strings.Trim(strings.ToLower(phrase), " \t\n.?\"'")
	phrase = punctuation.Replace(fraction.ReplaceAllString(isoJoiner.ReplaceAllString(phrase, "$1 $2"), "$1"))
	words := strings.Fields(fiscalYear.ReplaceAllString(wordJoiner.ReplaceAllString(phrase, "$1 $2"), "fy $1"))
	for i, word := range words {
		if synonym, ok := synonyms[word]; ok {
			words[i] = synonym
		}
	}
	return strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ")
}

// calendar is the current time and the fiscal year, against which a phrase is read.
type calendar struct {
	now, today time.Time
	fiscal     YearEnd
	// depth counts the phrases around this one.
	depth int
	// wholeDays is set inside a phrase that has a time of day already.
	wholeDays bool
}

// read reads a range between two phrases, or one phrase.
func (c calendar) read(phrase string) (Span, bool) {
	if span, ok := c.phrase(phrase); ok {
		return span, true
	}
	if rest, ok := strings.CutPrefix(phrase, "since "); ok {
		phrase = rest + " to today"
	} else if rest, ok := strings.CutPrefix(phrase, "between "); ok {
		phrase = strings.Replace(rest, " and ", " to ", 1)
	}
	from, to, _ := strings.Cut(strings.TrimPrefix(phrase, "from "), " to ")
	first, ok := c.phrase(from)
	last, alsoOK := c.phrase(to)
	// Hours have no place in a range of days, and a year on one side only could be meant for both.
	wholeDays := first.Moment.IsZero() && (last.Moment.IsZero() || to == "now")
	clearYear := !withoutYear.MatchString(from) || !anyYear.MatchString(to) || first.First.Year() == last.Last.Year()
	return Span{First: first.First, Last: last.Last}, ok && alsoOK && wholeDays && clearYear
}

func (c calendar) phrase(phrase string) (Span, bool) {
	for _, rule := range grammar() {
		if parts := rule.pattern.FindStringSubmatch(phrase); parts != nil {
			if span, ok := rule.read(c, parts); ok {
				return span, true
			}
		}
	}
	return Span{}, false
}
