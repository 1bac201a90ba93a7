package table

import (
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/content/extract"
)

// maxTopRows is how far down the header may stand, not counting empty rows.
const maxTopRows = 20

// header is a row that may be the header.
type header struct {
	index int
	// known counts the headers that the caller expects, data the cells that look like values, and filled all.
	known, data, filled int
}

func (h header) beats(other header) bool {
	if own, others := h.known-h.data, other.known-other.data; own != others && max(h.known, other.known) > 0 {
		return own > others
	}
	// A title or a note is narrower than the table. A header may lack a cell that the rows under it have.
	return h.filled > other.filled && (h.known > 0 || other.filled <= 2 && h.data == 0 || h.filled > 2*other.filled)
}

// dataCell matches a number, a date, a phone number or an email address.
var dataCell = regexp.MustCompile(`^[\d\s.,:/()+-]+$|\S@\S`)

// findHeader picks the header among the first rows, of which there must be one.
func findHeader(rows []Row, known func(string) bool) (best header) {
	for i, row := range rows[:min(len(rows), maxTopRows)] {
		this := header{index: i}
		for _, cell := range row.Cells {
			switch {
			case !isFilled(cell):
				continue
			case dataCell.MatchString(cell.Text):
				this.data++
			case known != nil && known(cell.Text):
				this.known++
			}
			this.filled++
		}
		if i == 0 || this.beats(best) {
			best = this
		}
	}
	return best
}

// HasRowsAbove reports whether a row above the header is as full as that, and so may be no title.
func (t *Table) HasRowsAbove() bool {
	filled := func(row Row) int { return findHeader([]Row{row}, nil).filled }
	return slices.ContainsFunc(t.Top, func(row Row) bool {
		return row.Number < t.Header.Number && filled(row) >= filled(t.Header)
	})
}

// RepeatsHeader reports whether a row is the header again, as in files that were joined.
func (t *Table) RepeatsHeader(row Row) bool {
	return slices.EqualFunc(row.Cells, t.Header.Cells, func(a, b Cell) bool { return strings.EqualFold(a.Text, b.Text) })
}

var totalWord = regexp.MustCompile(`(?i)^((grand|sub) ?)?(totals?|sum|summe|gesamt|totaal|totale|totaux|somme):?$`)

// IsTotal reports whether a row only sums up others: it has a word such as "Total", and otherwise numbers.
func IsTotal(row Row) bool {
	var words, numbers int
	for _, cell := range row.Cells {
		switch {
		case !isFilled(cell):
		case words == 0 && totalWord.MatchString(cell.Text):
			words++
		case words == 1 && (cell.Kind == extract.ErrorCell || isNumber(cell)):
			numbers++
		default:
			return false
		}
	}
	return numbers > 0
}
