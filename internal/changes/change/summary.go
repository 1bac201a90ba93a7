package change

import (
	"fmt"
	"regexp"
	"slices"

	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/locale"
)

// Summary is a change as the person sees it who decides on it.
type Summary struct {
	Title    locale.Message   `json:"title"`
	Company  locale.Message   `json:"company"`
	Entries  []Entry          `json:"entries"`
	Warnings []locale.Message `json:"warnings,omitempty"`
	// Note tells the app of an effect that it would not expect.
	Note locale.Message `json:"note,omitzero"`
	// Notified names who gets a message, as far as the app may know it.
	Notified []locale.Message `json:"notified,omitempty"`
}

// bidiControls matches the invisible characters that make a text read otherwise than it is stored.
var bidiControls = regexp.MustCompile(`[\x{202A}-\x{202E}\x{2066}-\x{2069}]`)

// Encode writes the summary for the store, with such characters spelt out.
func (s Summary) Encode() (string, error) {
	text, err := exactjson.Encode(s)
	return bidiControls.ReplaceAllStringFunc(string(text), func(found string) string {
		return fmt.Sprintf("%U", []rune(found))
	}), err
}

// Effect is what happens to the record of an entry.
type Effect string

// The effects. An entry without one is changed, or only named.
const (
	Added   Effect = "added"
	Removed Effect = "removed"
	Deleted Effect = "deleted"
)

// Entry is one record of a change, or one line of such a record.
type Entry struct {
	Name   locale.Message `json:"name"`
	URL    string         `json:"url,omitzero"`
	Effect Effect         `json:"effect,omitzero"`
	Rows   Rows           `json:"rows,omitempty"`
	// Folded are the less important fields of a record that is deleted, or that Odoo computed.
	// Nothing that is sent is ever among them.
	Folded Rows `json:"folded,omitempty"`
}

// Rows is the fields of an entry.
type Rows []Row

// HasBoth reports whether any row has an old and a new value.
func (rows Rows) HasBoth() bool {
	return slices.ContainsFunc(rows, func(row Row) bool { return row.Old != nil && row.New != nil })
}

// Row is one field. Old is nil for a new record, New for a deleted one, and both for a list, which has Lines.
type Row struct {
	Label locale.Message  `json:"label"`
	Old   *locale.Message `json:"old"` // omitzero would also drop an empty value
	New   *locale.Message `json:"new"`
	Lines []Entry         `json:"lines,omitempty"`
	// URL leads to the record that the new value names, if it is a link.
	URL string `json:"url,omitzero"`
	// Same is true if the new value is the old one.
	Same bool `json:"same,omitzero"`
}
