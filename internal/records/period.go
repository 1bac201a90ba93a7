package records

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/dates"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Period is the time that a caller's value stands for: from Start up to, but without, End.
// That is a second, a day, a month or a year.
type Period struct{ Start, End time.Time }

var (
	calendarValue = regexp.MustCompile(`^(\d{4})(?:[-/.](\d{1,2})(?:[-/.](\d{1,2}))?)?$`)
	clockValue    = regexp.MustCompile(
		`^(\d{4}[-/.]\d{1,2}[-/.]\d{1,2})[T ]+(\d{1,2}:\d\d)(:\d\d)?(?:[.,]\d+)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$`,
	)
	daysFromToday = map[string]int{"YESTERDAY": -1, "TODAY": 0, "TOMORROW": 1}
)

// Period reads a value for a date or datetime field, in figures or in words such as "last quarter".
// A time without an offset is in the user's time zone; a date is never shifted.
func (r *Reader) Period(field *odoo.Field, value any) (Period, error) {
	return periodOf(value, field.Type, time.Now().In(r.zone()))
}

func periodOf(value any, fieldType odoo.FieldType, now time.Time) (Period, error) {
	period, err := parsePeriod(fmt.Sprint(value), fieldType, now)
	phrase, isText := value.(string)
	if err == nil || !isText {
		return period, err
	}
	if dates.NeedsFiscalYear(phrase) {
		return Period{}, fault.New(fault.Invalid, "records.date_depends_on_company", phrase)
	}
	span, unclear := dates.Compute(phrase, now, dates.CalendarYear)
	switch {
	case unclear != nil:
		return Period{}, err
	case fieldType == odoo.Date:
		return wholeDays(span, time.UTC), nil
	case span.Moment.IsZero():
		return wholeDays(span, now.Location()), nil
	}
	moment := span.Moment.Truncate(time.Second)
	return Period{moment, moment.Add(time.Second)}, nil
}

func wholeDays(span dates.Span, zone *time.Location) Period {
	return Period{startOfDay(span.First, zone), startOfDay(span.Last.AddDate(0, 0, 1), zone)}
}

func parsePeriod(given string, fieldType odoo.FieldType, now time.Time) (Period, error) {
	text, zone := strings.ToUpper(strings.TrimSpace(given)), now.Location()
	if days, ok := daysFromToday[text]; ok {
		text = time.Date(now.Year(), now.Month(), now.Day()+days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	} else if text == "NOW" {
		text = now.Format(time.RFC3339)
	}
	if fieldType == odoo.Date {
		zone = time.UTC
	}
	clock := clockValue.FindStringSubmatch(text)
	if clock != nil {
		text = clock[1]
	}
	period, ok := calendarPeriod(text)
	if ok && clock != nil && fieldType == odoo.Datetime {
		period.Start, ok = clockTime(period.Start, clock[2], clock[3], clock[4], zone)
		period.End = period.Start.Add(time.Second)
	} else if ok {
		period = Period{startOfDay(period.Start, zone), startOfDay(period.End, zone)}
	}
	if !ok {
		return Period{}, fault.New(fault.Invalid, "records.unclear_date", given)
	}
	return period, nil
}

// calendarPeriod reads a year, a month or a day, in UTC.
func calendarPeriod(text string) (Period, bool) {
	parts := calendarValue.FindStringSubmatch(text)
	if parts == nil {
		return Period{}, false
	}
	var years, months, days int
	switch {
	case parts[2] == "":
		parts[2], parts[3], years = "1", "1", 1
	case parts[3] == "":
		parts[3], months = "1", 1
	default:
		days = 1
	}
	start, err := time.Parse("2006-1-2", strings.Join(parts[1:], "-"))
	return Period{start, start.AddDate(years, months, days)}, err == nil && start.Year() >= 1000
}

// startOfDay is the first moment of a day, also where daylight saving skips its midnight.
func startOfDay(day time.Time, zone *time.Location) time.Time {
	start := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if start.Day() != day.Day() {
		_, start = start.ZoneBounds()
	}
	return start
}

func clockTime(day time.Time, hoursAndMinutes, seconds, offset string, zone *time.Location) (time.Time, bool) {
	if seconds == "" {
		seconds = ":00"
	}
	layout, text := time.DateTime, day.Format(time.DateOnly)+" "+hoursAndMinutes+seconds
	if offset == "Z" || offset == "UTC" {
		zone = time.UTC
	} else if offset != "" {
		layout, text = layout+"-0700", text+(strings.ReplaceAll(offset, ":", "") + "00")[:5]
	}
	moment, err := time.ParseInLocation(layout, text, zone)
	return moment, err == nil
}

// Wire spells a moment as Odoo stores a field of that type.
func Wire(moment time.Time, fieldType odoo.FieldType) string {
	if moment = moment.UTC(); moment.Year() > 9999 { // the end of the last day there is
		moment = time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)
	}
	if fieldType == odoo.Date {
		return moment.Format(time.DateOnly)
	}
	return moment.Format(time.DateTime)
}

// condition compares a field with the whole period: "on or before 14 July" includes all of that day.
func (p Period) condition(field *odoo.Field, operator domain.Operator) domain.Node {
	bound := func(operator domain.Operator, moment time.Time) domain.Node {
		return domain.Condition{Path: field.Name, Operator: operator, Value: Wire(moment, field.Type)}
	}
	switch operator {
	case domain.Less, domain.GreaterOrEqual:
		return bound(operator, p.Start)
	case domain.LessOrEqual:
		return bound(domain.Less, p.End)
	case domain.Greater:
		return bound(domain.GreaterOrEqual, p.End)
	default:
		return domain.And{bound(domain.GreaterOrEqual, p.Start), bound(domain.Less, p.End)}
	}
}
