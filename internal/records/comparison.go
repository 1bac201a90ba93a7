package records

import "math"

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
