package approvals

import (
	"cmp"
	"maps"
	"slices"

	"golang.org/x/text/language"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
)

// This file lays out entries, and puts them into the reader's words.

// Entries become one table from minTabled on, if they have at most maxColumns fields between them.
const (
	minTabled  = 3
	maxColumns = 4
)

// entryList is some records, either one after another or as a table.
type entryList struct {
	Entries []entry
	Table   *table
}

// entry is a record or a line.
type entry struct {
	Name, Detail, URL string
	Effect            change.Effect
	// Rows come first, then a document's Lines, and then its Totals.
	Rows, Totals, Folded, Computed rows
	Lines                          *table
}

// row is one field. A value is nil if there is none to show.
type row struct {
	Label, Detail, URL string
	Old, New           *string
	Same, Notice       bool
	Lines              entryList
}

type rows []row

// HasBoth reports whether any row has an old and a new value.
func (all rows) HasBoth() bool {
	return slices.ContainsFunc(all, func(r row) bool { return r.Old != nil && r.New != nil })
}

// table has a row for each entry.
type table struct {
	Label   string
	Columns []string
	Rows    []tableRow
	// Numeric is true for the lines of a document, and Folded if an earlier step has shown them.
	Numeric, Folded bool
}

// Mixed reports whether the table has both new records and others, which a badge then tells apart.
func (t *table) Mixed() bool {
	return slices.ContainsFunc(t.Rows, func(r tableRow) bool { return r.Effect != change.Added })
}

// tableRow has a cell for each column. The entry keeps its other rows.
type tableRow struct {
	entry
	Cells []*row
}

// reader is the person who reads a page.
type reader struct{ language language.Tag }

func (r reader) say(message locale.Message) string { return message.In(r.language) }

func (r reader) sayAll(messages []locale.Message) (words []string) {
	for _, message := range messages {
		words = append(words, r.say(message))
	}
	return words
}

func (r reader) list(entries []change.Entry) (list entryList) {
	if areAlike(entries) {
		list.Table = r.table(entries, func(change.Row) bool { return true })
		return list
	}
	for _, e := range entries {
		list.Entries = append(list.Entries, r.entry(e))
	}
	return list
}

// areAlike reports whether entries are many, and have few and plain fields.
func areAlike(entries []change.Entry) bool {
	labels := map[string]int{}
	for _, e := range entries {
		if e.Rows == nil || e.Effect != entries[0].Effect || e.Folded != nil || e.Computed != nil {
			return false
		}
		own := map[string]bool{}
		for _, row := range e.Rows {
			label := row.Label.String()
			if row.Old == nil && row.New == nil || own[label] {
				return false
			}
			if own[label] = true; !repeatsName(e, row) && row.Role != change.Notice {
				labels[label]++
			}
		}
	}
	isShared := func(count int) bool { return count*2 > len(entries) }
	return len(entries) >= minTabled && len(labels) <= maxColumns &&
		(len(labels) == 0 || slices.ContainsFunc(slices.Collect(maps.Values(labels)), isShared))
}

// repeatsName reports whether a row of a new record says no more than the record's name does.
func repeatsName(e change.Entry, row change.Row) bool {
	return row.Old == nil && row.New != nil && row.New.String() == e.Name.String() && row.Detail.IsZero()
}

func (r reader) entry(e change.Entry) entry {
	shown := entry{
		Name: r.say(e.Name), Detail: r.say(e.Detail), URL: e.URL, Effect: e.Effect,
		Folded: r.rows(e.Folded), Computed: r.rows(e.Computed),
	}
	isColumn := func(row change.Row) bool { return row.Column }
	hasColumns := func(line change.Entry) bool { return slices.ContainsFunc(line.Rows, isColumn) }
	for _, row := range e.Rows {
		switch {
		case row.Role == change.Total:
			shown.Totals = append(shown.Totals, r.row(row))
		case shown.Lines == nil && slices.ContainsFunc(row.Lines, hasColumns):
			shown.Lines = r.table(row.Lines, isColumn)
			shown.Lines.Label, shown.Lines.Numeric = r.say(row.Label), true
		default:
			shown.Rows = append(shown.Rows, r.row(row))
		}
	}
	return shown
}

func (r reader) rows(all change.Rows) (shown rows) {
	for _, row := range all {
		shown = append(shown, r.row(row))
	}
	return shown
}

func (r reader) row(from change.Row) row {
	value := func(message *locale.Message) *string {
		if message == nil {
			return nil
		}
		return new(r.say(*message))
	}
	return row{
		Label: r.say(from.Label), Detail: r.say(from.Detail), URL: from.URL, Old: value(from.Old), New: value(from.New),
		Same: from.Same, Notice: from.Role == change.Notice, Lines: r.list(from.Lines),
	}
}

// table gives a column to the rows that pass a test, in the order in which the entries have them.
func (r reader) table(entries []change.Entry, isColumn func(change.Row) bool) *table {
	t := &table{}
	inColumn := func(e change.Entry, row change.Row) bool {
		return isColumn(row) && row.Role != change.Notice && !repeatsName(e, row)
	}
	for _, e := range entries {
		next := 0
		for _, row := range e.Rows {
			if at := slices.Index(t.Columns, r.say(row.Label)); inColumn(e, row) && at >= 0 {
				next = at + 1
			} else if inColumn(e, row) {
				t.Columns = slices.Insert(t.Columns, next, r.say(row.Label))
				next++
			}
		}
	}
	for _, e := range entries {
		cells, rest := make([]*row, len(t.Columns)), e
		rest.Rows = nil
		for _, row := range e.Rows {
			switch at := slices.Index(t.Columns, r.say(row.Label)); {
			case inColumn(e, row) && cells[at] == nil:
				cells[at] = new(r.row(row))
			case repeatsName(e, row):
				rest.URL = cmp.Or(rest.URL, row.URL)
			default:
				rest.Rows = append(rest.Rows, row)
			}
		}
		t.Rows = append(t.Rows, tableRow{r.entry(rest), cells})
	}
	return t
}
