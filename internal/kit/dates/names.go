package dates

import (
	"fmt"
	"time"
)

// PeriodName names the period that begins at start. A week goes by its first day, which depends on the language.
func PeriodName(start time.Time, granularity string) string {
	switch granularity {
	case "year":
		return start.Format("2006")
	case "quarter":
		return fmt.Sprintf("%d-Q%d", start.Year(), (start.Month()+2)/3)
	case "month":
		return start.Format("2006-01")
	}
	return start.Format(time.DateOnly)
}

// Day is the day on which a moment falls in its own time zone.
func Day(moment time.Time) Span { return single(date(moment.Date())) }
