package table

import "slices"

// Reading is how the cells of a column are to be read, where there are several ways: with a decimal point or a comma,
// or with the day or the month first.
type Reading[Way comparable] struct {
	// Way is the only one that the cells allow, or the first if it does not matter.
	Way Way
	// Unsure, unless it is empty, is a cell that two of Ways read differently, while the other cells do not decide.
	Unsure Cell
	Ways   []Way
}

// ReadingOf finds out in which of some ways a column is written. One cell that allows a single way, such as 31/01/2027,
// decides for the others. If cells speak for different ways, nothing is decided.
func ReadingOf[Way, Value comparable](cells []Cell, ways []Way, parse func(Cell, Way) (Value, bool)) Reading[Way] {
	possible := slices.Clone(ways)
	var unclear []Cell
	for _, cell := range cells {
		if !isFilled(cell) {
			continue
		}
		allowed, differ := waysOf(cell, ways, parse)
		if differ {
			unclear = append(unclear, cell)
		}
		if allowed != nil {
			possible = slices.DeleteFunc(possible, func(way Way) bool { return !slices.Contains(allowed, way) })
		}
	}
	if len(possible) == 0 {
		possible = ways
	}
	for _, cell := range unclear {
		if allowed, differ := waysOf(cell, possible, parse); differ {
			return Reading[Way]{Way: allowed[0], Unsure: cell, Ways: allowed}
		}
	}
	return Reading[Way]{Way: possible[0]}
}

// waysOf lists the ways in which a cell can be read, and reports whether they give different values.
func waysOf[Way, Value comparable](
	cell Cell, ways []Way, parse func(Cell, Way) (Value, bool),
) (allowed []Way, differ bool) {
	var first Value
	for _, way := range ways {
		if value, ok := parse(cell, way); ok {
			if allowed == nil {
				first = value
			}
			allowed, differ = append(allowed, way), differ || value != first
		}
	}
	return allowed, differ
}

// Parse reads a cell in the column's way or else, in a column that mixes them, in the only way that the cell allows.
func Parse[Way, Value comparable](
	cell Cell, way Way, ways []Way, parse func(Cell, Way) (Value, bool),
) (value Value, ok bool) {
	if value, ok = parse(cell, way); ok {
		return value, true
	}
	if allowed, differ := waysOf(cell, ways, parse); allowed != nil && !differ {
		return parse(cell, allowed[0])
	}
	return value, false
}
