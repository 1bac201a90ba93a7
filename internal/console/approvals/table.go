package approvals

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
)

// This file makes tables of a document's lines, of similar records, and of many documents.
// A field that gets no column stays with its entry, so that a table loses no value.

// Entries become one table from minTabled on. Records may have at most maxColumns fields between them.
const (
	minTabled  = 3
	maxColumns = 4
)

// table has a row for each record or line.
type table struct {
	Label   string
	Columns []string
	Groups  []rowGroup
	// Numeric is true for the lines of documents.
	Numeric bool
}

// Width counts the columns, with that of the names.
func (t *table) Width() int { return 1 + len(t.Columns) }

// Mixed reports whether the table has rows that are not new, from which a badge then tells the new ones.
func (t *table) Mixed() bool {
	return slices.ContainsFunc(t.Groups, func(group rowGroup) bool {
		return slices.ContainsFunc(group.Rows, func(r tableRow) bool { return r.Effect != change.Added })
	})
}

// rowGroup is all of a table's rows or, if it has a Document, the lines and totals of that one.
type rowGroup struct {
	Document *entry
	Rows     []tableRow
	Totals   rows
}

// tableRow has a cell for each column. The entry keeps its other rows.
type tableRow struct {
	entry
	Cells []*row
}

// linesAt is the position of a document's lines among an entry's rows, or -1.
func linesAt(e change.Entry) int {
	return slices.IndexFunc(e.Rows, func(list change.Row) bool {
		return slices.ContainsFunc(list.Lines, func(line change.Entry) bool {
			return slices.ContainsFunc(line.Rows, isLineColumn)
		})
	})
}

func isLineColumn(row change.Row) bool { return row.Column }

// areDocuments reports whether entries are many, and all have lines. The title says what happens to them.
func areDocuments(entries []change.Entry) bool {
	isOther := func(e change.Entry) bool { return linesAt(e) < 0 || e.Effect != entries[0].Effect }
	return len(entries) >= minTabled && !slices.ContainsFunc(entries, isOther)
}

// areAlike reports whether entries are many, and have few and plain fields, of which most have one in common.
func areAlike(entries []change.Entry) bool {
	labels := map[string]int{}
	for _, e := range entries {
		if e.Rows == nil || e.Effect != entries[0].Effect || e.Folded != nil {
			return false
		}
		own := map[string]bool{}
		for _, row := range e.Rows {
			label := row.Label.String()
			if row.Old == nil && row.New == nil || own[label] {
				return false
			}
			if own[label] = true; fitsCell(e, row) {
				labels[label]++
			}
		}
	}
	isShared := func(count int) bool { return count*2 > len(entries) }
	return len(entries) >= minTabled && len(labels) <= maxColumns &&
		(len(labels) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(labels)), isShared))
}

// fitsCell reports whether a row is a plain value that is worth a cell.
func fitsCell(e change.Entry, row change.Row) bool {
	return (row.Old != nil || row.New != nil) && row.Role != change.Notice && !repeatsName(e, row)
}

// onlyValue is the value of a row that has just one, and else "".
func onlyValue(row change.Row) string {
	if (row.Old == nil) == (row.New == nil) {
		return ""
	}
	return cmp.Or(row.Old, row.New).String()
}

// repeatsName reports whether a row says no more than the name of its entry does.
func repeatsName(e change.Entry, row change.Row) bool {
	value := onlyValue(row)
	return value != "" && value == e.Name.String() && row.Detail.IsZero() && row.Role != change.Notice && !row.Column
}

// withoutNameRow drops the first row that repeats an entry's name, and keeps its link. Any other field that is sent
// with the same text still shows.
func withoutNameRow(e change.Entry) change.Entry {
	if at := slices.IndexFunc(e.Rows, func(row change.Row) bool { return repeatsName(e, row) }); at >= 0 {
		e.URL = cmp.Or(e.URL, e.Rows[at].URL)
		e.Rows = slices.Delete(slices.Clone(e.Rows), at, at+1)
	}
	return e
}

// namedByProduct shortens the name that Odoo gives a stored line, "S00042 - Desk (Acme)", to that of its product.
func namedByProduct(line change.Entry) change.Entry {
	product := line.Rows.Find(catalog.ProductField)
	if name := onlyValue(product); name != "" && strings.Contains(line.Name.String(), name) {
		line.Name = *cmp.Or(product.Old, product.New)
	}
	return line
}

func (r reader) recordsTable(entries []change.Entry) *table {
	t := &table{Columns: r.columns(entries, func(change.Row) bool { return true })}
	t.Groups = []rowGroup{{Rows: r.tableRows(entries, t.Columns)}}
	return t
}

func (r reader) linesTable(list change.Row) *table {
	t := &table{Label: r.say(list.Label), Columns: r.columns(list.Lines, isLineColumn), Numeric: true}
	t.Groups = []rowGroup{{Rows: r.lineRows(list.Lines, t.Columns)}}
	return t
}

// documentsTable puts the lines of all documents under one head.
func (r reader) documentsTable(documents []change.Entry) *table {
	var all change.Row
	for _, e := range documents {
		list := e.Rows[linesAt(e)]
		all.Label, all.Lines = list.Label, append(all.Lines, list.Lines...)
	}
	t := &table{Label: r.say(all.Label), Columns: r.columns(all.Lines, isLineColumn), Numeric: true}
	for _, e := range documents {
		document, lines := r.entry(withoutNameRow(e)), r.lineRows(e.Rows[linesAt(e)].Lines, t.Columns)
		t.Groups = append(t.Groups, rowGroup{&document, lines, document.Totals})
		document.Lines, document.Totals = nil, nil
	}
	return t
}

// columns labels the rows that pass a test, in the order in which the entries have them.
func (r reader) columns(entries []change.Entry, isColumn func(change.Row) bool) (labels []string) {
	for _, e := range entries {
		next := 0
		for _, row := range e.Rows {
			if !isColumn(row) || !fitsCell(e, row) {
				continue
			}
			if at := slices.Index(labels, r.say(row.Label)); at >= 0 {
				next = at + 1
			} else {
				labels = slices.Insert(labels, next, r.say(row.Label))
				next++
			}
		}
	}
	return labels
}

func (r reader) lineRows(lines []change.Entry, columns []string) []tableRow {
	named := make([]change.Entry, len(lines))
	for i, line := range lines {
		if line = namedByProduct(line); line.Effect == change.Deleted { // its cells say enough
			line.Rows, line.Folded = nil, slices.Concat(withoutNameRow(line).Rows, line.Folded)
		}
		named[i] = line
	}
	return r.tableRows(named, columns)
}

func (r reader) tableRows(entries []change.Entry, columns []string) (shown []tableRow) {
	for _, e := range entries {
		e, cells := withoutNameRow(e), make([]*row, len(columns))
		fill := func(all change.Rows) (rest change.Rows) {
			for _, row := range all {
				at := slices.Index(columns, r.say(row.Label))
				if at >= 0 && cells[at] == nil && (row.Old != nil || row.New != nil) && row.Role != change.Notice {
					cells[at] = new(r.row(row))
				} else {
					rest = append(rest, row)
				}
			}
			return rest
		}
		e.Rows, e.Folded = fill(e.Rows), fill(e.Folded)
		shown = append(shown, tableRow{r.entry(e), cells})
	}
	return shown
}
