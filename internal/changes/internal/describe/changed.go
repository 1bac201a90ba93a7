package describe

import (
	"cmp"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
)

// Changed compares the entries of two summaries of one request. It keeps the rows that differ, each with what it
// showed then as its old value, and what it shows now as its new one.
func Changed(then, now []change.Entry) (changed []change.Entry) {
	for i := range min(len(then), len(now)) {
		if rows := changedRows(then[i], now[i]); rows != nil {
			changed = append(changed, change.Entry{Name: then[i].Name, URL: then[i].URL, Rows: rows})
		}
	}
	return changed
}

func changedRows(then, now change.Entry) (rows change.Rows) {
	add := func(label locale.Message, was, is change.Row) {
		// Words are compared, since a summary of store format 2 has no codes.
		if before, after := shownIn(was), shownIn(is); before.String() != after.String() {
			rows = append(rows, change.Row{Label: label, Old: &before, New: &after})
		} else if lines := Changed(was.Lines, is.Lines); lines != nil {
			rows = append(rows, change.Row{Label: label, Lines: lines})
		}
	}
	unmatched := slices.Concat(now.Rows, now.Folded)
	for _, was := range slices.Concat(then.Rows, then.Folded) {
		var is change.Row
		sameLabel := func(row change.Row) bool { return row.Label.String() == was.Label.String() }
		if at := slices.IndexFunc(unmatched, sameLabel); at >= 0 {
			is = unmatched[at]
			unmatched = slices.Delete(unmatched, at, at+1)
		}
		add(was.Label, was, is)
	}
	for _, is := range unmatched {
		add(is.Label, change.Row{}, is)
	}
	return rows
}

// shownIn is the part of a row that comes from Odoo: what a record holds, or else what it is to get. Of a list, that
// is the existing records which leave or join it.
func shownIn(row change.Row) locale.Message {
	if value := cmp.Or(row.Old, row.New); value != nil {
		return *value
	}
	var moved []locale.Message
	for _, line := range row.Lines {
		if line.Effect == change.Removed {
			moved = append(moved, locale.New("stale.removes", line.Name))
		} else if line.Effect == change.Added && line.Rows == nil {
			moved = append(moved, locale.New("stale.adds", line.Name))
		}
	}
	return locale.Join("\n", moved...)
}

// NameAt finds among some entries the name of the record at an address in Odoo. It is empty if there is none.
func NameAt(entries []change.Entry, url string) locale.Message {
	for _, entry := range entries {
		if entry.URL == url {
			return entry.Name
		}
		for _, row := range entry.Rows {
			if row.URL == url {
				return *row.New
			}
			if name := NameAt(row.Lines, url); !name.IsZero() {
				return name
			}
		}
	}
	return locale.Message{}
}
