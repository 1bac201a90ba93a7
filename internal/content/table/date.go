package table

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/width"
)

// DateOrder is the order of a date's parts.
type DateOrder string

// The orders.
const (
	DayFirst   DateOrder = "day_first"
	MonthFirst DateOrder = "month_first"
	YearFirst  DateOrder = "year_first"
)

// DateOrders lists them.
var DateOrders = []DateOrder{DayFirst, MonthFirst, YearFirst}

var (
	clock = regexp.MustCompile(
		`(?:t|,? (?:at )?)(\d{1,2}):(\d\d)(?::(\d\d))?(?:[.,]\d+)? ?([ap]m)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?$`)
	weekday     = regexp.MustCompile(`^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? `)
	dateFillers = regexp.MustCompile(`(\d)(?:st|nd|rd|th|er)\b| (?:of|de)\b|[年月日년월일]`)
	dateParts   = regexp.MustCompile(`^(\d{1,4}|\pL+)[ ,./-]+(\d{1,2}|\pL+)[ ,./-]+(\d{4}|\d{1,2})[ .]*$`)
	compactDate = regexp.MustCompile(`^((?:19|20)\d\d)(\d\d)(\d\d)$`)
	// serial is a spreadsheet's count of days, from 1927 to 2173. A smaller number is more likely a year.
	serial = regexp.MustCompile(`^[1-9]\d{4}(\.\d+)?$`)
)

// monthNames are in English, French, German, Spanish, Italian, Portuguese and Dutch.
var monthNames = [12]string{
	"january janvier januar jänner enero gennaio janeiro januari",
	"february février fevrier februar febrero febbraio fevereiro februari",
	"march mars märz mrz marzo março maart mrt", "april avril abril aprile", "may mai mayo maggio maio mei",
	"june juin juni junio giugno junho", "july juillet juli julio luglio julho", "august août aout agosto augustus",
	"september septembre septiembre settembre setembro", "october octobre oktober octubre ottobre outubro",
	"november novembre noviembre novembro",
	"december décembre decembre dezember diciembre dicembre dezembro", //nolint:misspell // French
}

// monthNamed reads a month's name or the start of one. It returns 0 unless exactly one month fits.
func monthNamed(word string) (month int) {
	for i, names := range monthNames {
		if len(word) >= 3 && strings.Contains(" "+names, " "+word) {
			if month != 0 {
				return 0
			}
			month = i + 1
		}
	}
	return month
}

// ParseDate respells a date as package dates reads it: 2027-01-31, then any time and offset.
// The order does not matter to one that starts with a year of four digits.
func ParseDate(cell Cell, order DateOrder) (_ string, ok bool) {
	text := strings.ToLower(width.Narrow.String(cell.Text))
	if serial.MatchString(text) {
		days, _ := strconv.ParseFloat(text, 64)            // the pattern has checked it
		moment, _ := excelize.ExcelDateToTime(days, false) // fails only for a negative number
		return strings.TrimSuffix(moment.Round(time.Second).Format(time.DateTime), " 00:00:00"), true
	}
	text, timeOfDay, ok := cutClock(text)
	text = dateFillers.ReplaceAllString(weekday.ReplaceAllString(text, ""), "$1 ")
	parts := dateParts.FindStringSubmatch(compactDate.ReplaceAllString(text, "$1-$2-$3"))
	if parts == nil || !ok {
		return "", false
	}
	year, month, day, ok := arrange(parts[1], parts[2], parts[3], order)
	monthOfYear := time.Month(cmp.Or(monthNamed(month), whole(month)))
	date := time.Date(fullYear(year), monthOfYear, whole(day), 0, 0, 0, 0, time.UTC)
	ok = ok && date.Year() == fullYear(year) && date.Year() >= 1000 && date.Day() == whole(day)
	return date.Format(time.DateOnly) + timeOfDay, ok
}

// arrange says which of a date's parts is which. A month's name, or a year in front, decides whatever the order.
func arrange(first, second, third string, order DateOrder) (year, month, day string, ok bool) {
	switch {
	case monthNamed(first) != 0:
		return third, first, second, true
	case len(first) == 4:
		return first, second, third, len(third) <= 2
	case monthNamed(second) != 0 || order == DayFirst:
		return third, second, first, true
	case order == MonthFirst:
		return third, first, second, true
	}
	return first, second, third, len(third) <= 2
}

// fullYear reads two digits as Go and POSIX do, from 1969 to 2068. It returns 0 for what is no year.
func fullYear(digits string) int {
	year, err := time.Parse(map[int]string{2: "06", 4: "2006"}[len(digits)], digits)
	if err != nil {
		return 0
	}
	return year.Year()
}

// whole reads digits, and gives 0 for anything else.
func whole(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// cutClock splits off the time of day, if there is one, and respells it with a space before it.
func cutClock(text string) (day, timeOfDay string, ok bool) {
	parts := clock.FindStringSubmatch(text)
	if parts == nil {
		return text, "", true
	}
	hour, minute, second, half := whole(parts[1]), whole(parts[2]), whole(parts[3]), parts[4]
	ok = hour < 24 && minute < 60 && second < 60 && (half == "" || hour >= 1 && hour <= 12)
	if half != "" {
		hour = hour%12 + map[string]int{"pm": 12}[half]
	}
	return strings.TrimSuffix(text, parts[0]),
		fmt.Sprintf(" %02d:%02d:%02d%s", hour, minute, second, strings.ToUpper(parts[5])), ok
}
