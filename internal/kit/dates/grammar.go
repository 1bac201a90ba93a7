package dates

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	periodWord  = `((?:fiscal )?(?:year|quarter)|month|week|day)`
	amountWords = `(\d{1,5}) ?(working days?|days?|d|weeks?|w|fortnights?|months?|m|quarters?|years?|y|` +
		`hours?|h|minutes?|mins?)`
	weekdayWord = `(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|r|rs|rsday|urday)?`
	monthWord   = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?`
	dayNumber   = `(\d{1,2})(?:st|nd|rd|th)?`
	yearWords   = `(?: (?:of )?(\d{4}|(?:this|last|next) year))?`
	// maxSteps bounds the phrases inside one another.
	maxSteps = 6
)

var (
	units = map[string]unit{
		"day": day, "d": day, "week": week, "w": week, "fortnight": {days: 14}, "month": month, "m": month,
		"quarter": quarter, "year": year, "y": year,
	}
	clockUnits = map[string]time.Duration{"hour": time.Hour, "h": time.Hour, "minute": time.Minute, "min": time.Minute}
	directions = map[string]int{"last": -1, "past": -1, "next": 1, "yesterday": -1, "tomorrow": 1}
	weekdays   = strings.Fields("mon tue wed thu fri sat sun")
	months     = strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")
	ordinals   = strings.Fields("first second third fourth")

	withoutYear = regexp.MustCompile(`^(\d{1,2}\w* )?(of )?(` + monthWord + `|[qh]\d)( \d{1,2}\w{0,2})?$`)
	anyYear     = regexp.MustCompile(`\d{4}|year`)
)

type rule struct {
	pattern *regexp.Regexp
	read    func(c calendar, parts []string) (Span, bool)
}

var compiled struct {
	sync.Once
	rules []rule
}

// grammar lists the forms of phrase. It is compiled on first use, to keep the program's start short.
func grammar() []rule {
	compiled.Do(func() {
		add := func(pattern string, read func(calendar, []string) (Span, bool)) {
			compiled.rules = append(compiled.rules, rule{regexp.MustCompile("^(?:" + pattern + ")$"), read})
		}
		add(`now`, func(c calendar, _ []string) (Span, bool) { return instant(c.now), true })
		add(`(day (?:after|before) )?(today|tomorrow|yesterday)`, calendar.nearDay)
		add(`(\d{4})(?:[-/.](\d{1,2})(?:[-/.](\d{1,2}))?)?`, calendar.numeric)
		add(`.*(?:\d[:.h]\d|[ap]\.?m|at \d|@|clock|noon|midday|morning|evening|night).*`, calendar.timed)
		add(`(?:(this|last|next) )?`+periodWord, calendar.period)
		add(`(?:this )?`+periodWord+` to date`, calendar.toDate)
		add(`(last|past|next) `+amountWords, calendar.window)
		add(`past (week|month|quarter|year)`, func(c calendar, p []string) (Span, bool) {
			return c.window([]string{"", "past", "1", p[1]})
		})
		add(`(last|past|next) (\d{1,4}) (?:full|whole|complete|calendar) `+periodWord+`s?`, calendar.wholePeriods)
		add(`(last|next) working day`, func(c calendar, p []string) (Span, bool) {
			return single(shiftWorkdays(c.today, directions[p[1]])), true
		})
		add(`(?:(this|last|next) )?`+weekdayWord, calendar.weekday)
		add(weekdayWord+` (?:of )?(this|last|next) week`, func(c calendar, p []string) (Span, bool) {
			return c.dayOfWeek(p[1], p[2])
		})
		add(`(this|last|next) week `+weekdayWord, func(c calendar, p []string) (Span, bool) {
			return c.dayOfWeek(p[2], p[1])
		})
		add(`(this|last|next) `+monthWord, calendar.nearMonth)
		add(`(?:`+dayNumber+` (?:of )?)?`+monthWord+`(?: `+dayNumber+`)?`+yearWords, calendar.named)
		add(`(q[1-4]|h[12])`+yearWords, func(c calendar, p []string) (Span, bool) { return c.part(p[1], p[2]) })
		add(`(\d{4})[- ]?(q[1-4]|h[12])`, func(c calendar, p []string) (Span, bool) { return c.part(p[2], p[1]) })
		add(`(first|second|third|fourth) (quarter|half)`+yearWords, func(c calendar, p []string) (Span, bool) {
			return c.part(p[2][:1]+strconv.Itoa(slices.Index(ordinals, p[1])+1), p[3])
		})
		add(`week (\d{1,2})`+yearWords, calendar.numberedWeek)
		add(`fiscal year (\d{4})`, func(c calendar, p []string) (Span, bool) {
			return periodNamed("fiscal year").around(c.fiscal.after(number(p[1]), 0), 0, c.fiscal), true
		})
		add(`(?:in |\+ ?)?`+amountWords+`(?: later| hence)?`, func(c calendar, p []string) (Span, bool) {
			return c.offset("", "+", p[1], p[2])
		})
		add(amountWords+` ago`, func(c calendar, p []string) (Span, bool) { return c.offset("", "-", p[1], p[2]) })
		// An offset at the end applies to all before it: "end of month + 10 days".
		add(`(.*?) ?([+-]) ?`+amountWords, func(c calendar, p []string) (Span, bool) {
			return c.offset(p[1], p[2], p[3], p[4])
		})
		add(`(?:in )?`+amountWords+` (after|from|before) (.+)`, func(c calendar, p []string) (Span, bool) {
			return c.offset(p[4], p[3], p[1], p[2])
		})
		add(`(start|first day|first|end|last day) of (.+)`,
			func(c calendar, p []string) (Span, bool) { return c.edge(p[1], p[2]) })
		add(`(.*`+periodWord+`) (start|end)`, func(c calendar, p []string) (Span, bool) { return c.edge(p[3], p[1]) })
	})
	return compiled.rules
}

// number reads digits that a pattern has bounded; none are 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func periodNamed(name string) unit {
	name, fiscal := strings.CutPrefix(name, "fiscal ")
	period := units[name]
	period.fiscal = fiscal
	return period
}

func (c calendar) year(words string) int {
	direction, _, _ := strings.Cut(words, " ")
	return cmp.Or(number(words), c.today.Year()+directions[direction])
}

func (c calendar) nearDay(p []string) (Span, bool) {
	return single(c.today.AddDate(0, 0, directions[p[2]]+map[string]int{"day after ": 1, "day before ": -1}[p[1]])),
		true
}

func (c calendar) numeric(p []string) (Span, bool) {
	if p[2] == "" {
		return year.around(date(number(p[1]), 1, 1), 0, CalendarYear), true
	}
	return monthOrDay(number(p[1]), time.Month(number(p[2])), p[3])
}

func monthOrDay(y int, m time.Month, digits string) (Span, bool) {
	if digits == "" {
		return month.around(date(y, m, 1), 0, CalendarYear), m >= time.January && m <= time.December
	}
	d := date(y, m, number(digits))
	return single(d), d.Month() == m && d.Day() == number(digits)
}

func (c calendar) period(p []string) (Span, bool) {
	return periodNamed(p[2]).around(c.today, directions[p[1]], c.fiscal), true
}

func (c calendar) toDate(p []string) (Span, bool) {
	return Span{First: periodNamed(p[1]).around(c.today, 0, c.fiscal).First, Last: c.today}, true
}

// window is a stretch that ends or starts with today: the last 7 days are today and the six before it.
func (c calendar) window(p []string) (Span, bool) {
	length, ok := units[strings.TrimSuffix(p[3], "s")]
	if p[1] == "next" {
		return Span{First: c.today, Last: length.shift(c.today, number(p[2])).AddDate(0, 0, -1)}, ok
	}
	return Span{First: length.shift(c.today, -number(p[2])).AddDate(0, 0, 1), Last: c.today}, ok
}

func (c calendar) wholePeriods(p []string) (Span, bool) {
	period, first, last := periodNamed(p[3]), 1, number(p[2])
	if p[1] != "next" {
		first, last = -last, -1
	}
	return Span{
		First: period.around(c.today, first, c.fiscal).First, Last: period.around(c.today, last, c.fiscal).Last,
	}, true
}

// weekday reads "next friday" as the first one after today, "last friday" as the
// latest before today, "this friday" as this week's, and "friday" as today or the next.
func (c calendar) weekday(p []string) (Span, bool) {
	ahead := (slices.Index(weekdays, p[2]) - sinceMonday(c.today.Weekday()) + 7) % 7
	switch p[1] {
	case "this":
		return c.dayOfWeek(p[2], p[1])
	case "last":
		ahead -= 7
	case "next":
		ahead = cmp.Or(ahead, 7)
	}
	return single(c.today.AddDate(0, 0, ahead)), true
}

func (c calendar) dayOfWeek(weekday, direction string) (Span, bool) {
	return single(week.around(c.today, directions[direction], c.fiscal).First.AddDate(0, 0,
		slices.Index(weekdays, weekday))), true
}

func monthNamed(name string) time.Month { return time.Month(slices.Index(months, name) + 1) }

func (c calendar) nearMonth(p []string) (Span, bool) {
	y, m := c.today.Year(), monthNamed(p[2])
	if p[1] == "last" && m >= c.today.Month() || p[1] == "next" && m <= c.today.Month() {
		y += directions[p[1]]
	}
	return monthOrDay(y, m, "")
}

func (c calendar) named(p []string) (Span, bool) {
	span, ok := monthOrDay(c.year(p[4]), monthNamed(p[2]), p[1]+p[3])
	return span, ok && (p[1] == "" || p[3] == "")
}

// part reads q3 or h1.
func (c calendar) part(name, yearWords string) (Span, bool) {
	length, index := quarter, number(name[1:])-1
	if name[0] == 'h' {
		length = half
	}
	return length.around(date(c.year(yearWords), 1, 1), index, CalendarYear), index*length.months < year.months
}

func (c calendar) numberedWeek(p []string) (Span, bool) {
	// ISO 8601's first week holds 4 January
	span := week.around(date(c.year(p[2]), time.January, 4), number(p[1])-1, CalendarYear)
	_, got := span.First.ISOWeek()
	return span, got == number(p[1])
}

func (c calendar) edge(side, of string) (Span, bool) {
	span, ok := c.within(of)
	if side == "end" || side == "last day" {
		return single(span.Last), ok
	}
	return single(span.First), ok
}

// within reads a part of a phrase. Rules overlap, so the depth is bounded to keep the search short.
func (c calendar) within(part string) (Span, bool) {
	if c.depth++; c.depth > maxSteps {
		return Span{}, false
	}
	return c.phrase(part)
}

// offset moves a moment by hours or minutes that really pass. Days and months leave a time of day as it is.
func (c calendar) offset(origin, sign, digits, unitWord string) (Span, bool) {
	n, unitWord := number(digits), strings.TrimSuffix(unitWord, "s")
	if sign == "-" || sign == "before" {
		n = -n
	}
	length, onClock := clockUnits[unitWord]
	if origin == "" || origin == "now" {
		origin = map[bool]string{true: "now", false: "today"}[onClock]
	}
	from, ok := c.within(origin)
	switch {
	case !ok || !from.First.Equal(from.Last) || onClock && from.Moment.IsZero():
		return Span{}, false
	case onClock:
		return instant(from.Moment.Add(time.Duration(n) * length)), true
	}
	moved := units[unitWord].shift(from.First, n)
	if unitWord == "working day" {
		moved = shiftWorkdays(from.First, n)
	}
	if from.Moment.IsZero() {
		return single(moved), true
	}
	return clock{sinceMidnight: wall(from.Moment).Sub(from.First)}.on(moved, from.Moment.Location()), true
}
