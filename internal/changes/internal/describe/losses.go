package describe

import (
	"odoo-mcpd/internal/changes/change"
)

// ChangedLosses compares what a change was shown to overwrite or take away in existing records with what it would now.
// It returns the rows that differ, as ChangedFigures does.
func ChangedLosses(approved, now []change.Entry) (changed []change.Entry) {
	for i, is := range now {
		then := entryAt(approved, i)
		var rows change.Rows
		for _, row := range is.Rows {
			switch was := then.Rows.Find(row.Field); {
			case row.Field == "":
			case losses(row.Lines) > losses(was.Lines):
				rows = append(rows, change.Row{Label: row.Label, Old: new(shownIn(was)), New: new(shownIn(row))})
			case row.Lines != nil:
				if lines := ChangedLosses(was.Lines, row.Lines); lines != nil {
					rows = append(rows, change.Row{Label: row.Label, Lines: lines})
				}
			// What a record that was only planned holds by default is nobody's work.
			case then.URL != "" && was.Old != nil && was.New != nil && row.Old != nil &&
				was.Role == "" && was.Old.String() != row.Old.String():
				rows = append(rows, change.Row{Label: row.Label, Old: was.Old, New: row.Old})
			}
		}
		if rows != nil {
			changed = append(changed, change.Entry{Name: is.Name, URL: is.URL, Rows: rows})
		}
	}
	return changed
}

func losses(lines []change.Entry) (count int) {
	for _, line := range lines {
		if line.Effect == change.Removed || line.Effect == change.Deleted {
			count++
		}
	}
	return count
}
