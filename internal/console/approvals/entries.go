package approvals

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/language"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
)

// This file lays out entries, and puts them into the reader's words.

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
	// Repeated is true for a document whose lines an earlier step has shown. Only its last total is left unfolded.
	Repeated bool
}

// HasFields reports whether there is more to the entry than its name.
func (e entry) HasFields() bool {
	return e.Rows != nil || e.Totals != nil || e.Folded != nil || e.Computed != nil || e.Lines != nil
}

// row is one field. A value is nil if there is none to show.
type row struct {
	Label, Detail, URL string
	Old, New           *string
	Same, Notice       bool
	Lines              entryList
	// Among the fields of a record, a row that StartsLine names one of its lines, and those OfLine follow it.
	StartsLine, OfLine bool
}

// Changes reports whether the field goes from one value to another.
func (r row) Changes() bool { return r.Old != nil && r.New != nil && !r.Same }

// IsLong reports whether the value needs the whole width of a phone, as the text of a mail does.
func (r row) IsLong() bool {
	const column = 40
	return r.Old == nil && r.New != nil && utf8.RuneCountInString(*r.New) > column
}

type rows []row

// HasBoth reports whether any row has an old and a new value.
func (all rows) HasBoth() bool {
	return slices.ContainsFunc(all, func(r row) bool { return r.Old != nil && r.New != nil })
}

// Last is the last row alone. Of a document's totals, it is the one that sums up the others.
func (all rows) Last() rows { return all[len(all.ButLast()):] }

// ButLast is the rows before the last.
func (all rows) ButLast() rows { return all[:max(len(all)-1, 0)] }

// reader is the person who reads a page.
type reader struct{ language language.Tag }

func (r reader) say(message locale.Message) string { return message.In(r.language) }

func (r reader) list(entries []change.Entry) (list entryList) {
	switch {
	case areDocuments(entries):
		list.Table = r.documentsTable(entries)
	case areAlike(entries):
		list.Table = r.recordsTable(entries)
	default:
		for _, e := range entries {
			list.Entries = append(list.Entries, r.entry(e))
		}
	}
	return list
}

func (r reader) entry(e change.Entry) entry {
	shown := entry{
		Name: r.say(e.Name), Detail: r.say(e.Detail), URL: e.URL, Effect: e.Effect,
		Folded: r.rows(e.Folded), Computed: r.rows(e.Computed),
	}
	lines := linesAt(e)
	for i, row := range e.Rows {
		switch {
		case row.Role == change.Total:
			shown.Totals = append(shown.Totals, r.row(row))
		case i == lines:
			shown.Lines = r.linesTable(row)
		default:
			shown.Rows = append(shown.Rows, r.row(row))
		}
	}
	if e.URL == "" && e.Effect == "" && shown.Rows != nil && shown.Rows[0].Label == shown.Name {
		shown.Name = "" // a dialog whose first field is called as it is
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

// differences lays out what has changed since a proposal. The fields of a record's lines stand among its own.
func (r reader) differences(entries []change.Entry) (list entryList) {
	for _, e := range entries {
		list.Entries = append(list.Entries, entry{Name: r.say(e.Name), URL: e.URL, Rows: r.flatRows(e.Rows, false)})
	}
	return list
}

func (r reader) flatRows(all change.Rows, ofLine bool) (flat rows) {
	for _, from := range all {
		if from.Lines == nil {
			shown := r.row(from)
			shown.OfLine = ofLine
			flat = append(flat, shown)
		}
		for _, line := range from.Lines {
			flat = append(flat, row{Label: cmp.Or(r.say(line.Name), r.say(from.Label)), StartsLine: true})
			flat = append(flat, r.flatRows(line.Rows, true)...)
		}
	}
	return flat
}

// outline names and links the records of a journal, each with its last total.
func (r reader) outline(journal []change.Entry) (outline []entry) {
	for _, e := range journal {
		whole := r.entry(e)
		outline = append(outline, entry{Name: whole.Name, URL: e.URL, Effect: e.Effect, Totals: whole.Totals.Last()})
	}
	return outline
}
