package records

import (
	"math"

	"odoo-mcpd/internal/kit/dates"
)

// lengthTolerance is the days by which two months or quarters can differ.
const lengthTolerance = 3

// comparisonColumns name what a comparison adds to a figure: its value in the other period, how much it has risen
// since, and that as a percentage.
func comparisonColumns(figure string) []string {
	return []string{figure + "_compared", figure + "_difference", figure + "_percent"}
}

// comparisonValues are the values of comparisonColumns. There is no percentage of zero. A loss that halves is +50.
func comparisonValues(value, other float64) []any {
	const places = 1e6 // more than any currency or unit has
	difference := math.Round((value-other)*places) / places
	if other == 0 {
		return []any{0.0, difference + 0, nil}
	}
	return []any{other, difference + 0, math.Round(difference/math.Abs(other)*1000)/10 + 0} // adding 0 turns -0 into 0
}

// warnIfUnequal adds a note if a period has more or fewer days than the one that it is compared with, or will have.
func (r *Reader) warnIfUnequal(own, other dates.Span) {
	if difference := own.Days() - other.Days(); max(difference, -difference) > lengthTolerance {
		r.note("totals.lengths_differ", own.Days(), other.Days())
	}
	if today := dates.Day(r.now()).Last; !own.First.After(today) && own.Last.After(today) {
		r.note("totals.period_not_over")
	}
}
