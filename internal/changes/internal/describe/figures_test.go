package describe

import (
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
)

func TestChangedFigures(t *testing.T) {
	row := func(role change.Role, field, value string) change.Row {
		return change.Row{Label: locale.Text(field), Field: field, Role: role, New: new(locale.Text(value))}
	}
	of := func(rows ...change.Row) []change.Entry { return []change.Entry{{Rows: rows}} }
	lines := func(prices ...string) []change.Entry {
		list := change.Row{Label: locale.Text("lines"), Field: "lines"}
		for _, price := range prices {
			list.Lines = append(list.Lines, of(row(change.Figure, "price", price))...)
		}
		return of(list)
	}
	total := row(change.Total, "total", "5")
	for name, test := range map[string]struct {
		approved, now []change.Entry
		want          string
	}{
		"the same":                   {of(total), of(total), ""},
		"another total":              {of(total), of(row(change.Total, "total", "50")), "total 5>50"},
		"a total that is now absent": {of(total), of(), "total 5>"},
		"a row without a role":       {of(row("", "note", "a")), of(row("", "note", "b")), ""},
		"a figure that is now known": {of(), of(total), ""},
		"a new notice":               {of(), of(row(change.Notice, "mails", "Ann")), "mails >Ann"},
		"one more document":          {of(total), append(of(total), of(total)...), "total >5"},
		"one document fewer":         {append(of(total), of(total)...), of(total), "total 5>"},
		"another price":              {lines("1", "2"), lines("1", "3"), "price 2>3"},
		"one more line":              {lines("1"), lines("1", "2"), "price >2"},
	} {
		if got := differences(ChangedFigures(test.approved, test.now)); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func differences(entries []change.Entry) string {
	var all []string
	for _, entry := range entries {
		for _, row := range entry.Rows {
			if row.Lines != nil {
				all = append(all, differences(row.Lines))
			} else {
				all = append(all, fmt.Sprintf("%s %s>%s", row.Label, row.Old, row.New))
			}
		}
	}
	return strings.Join(all, ", ")
}
