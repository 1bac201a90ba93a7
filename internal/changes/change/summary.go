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
	// AppTitle is a title that names no record, so the app may know it.
	AppTitle locale.Message `json:"app_title,omitzero"`
	// AppWarnings are those of the warnings that policy lets the app know.
	AppWarnings []locale.Message `json:"app_warnings,omitempty"`
	// Irreversible is true if it cannot be undone from the page.
	Irreversible bool `json:"irreversible,omitzero"`
	// StepsDone is how many steps of its plan had run when it was made. Dependent is true if those that had not may
	// change what it rests on.
	StepsDone int  `json:"steps_done,omitzero"`
	Dependent bool `json:"dependent,omitzero"`
	// Binds is false for a summary of store format 3 or earlier, which has no figures.
	Binds bool `json:"binds,omitzero"`
	// Note tells the app of an effect that it would not expect.
	Note locale.Message `json:"note,omitzero"`
	// Notified names who gets a message, as far as the app may know it.
	Notified []locale.Message `json:"notified,omitempty"`
	// Condition is the domain that selected the records of an update, in words.
	Condition locale.Message `json:"condition,omitzero"`
	// NewestID is the highest id that the model of an import had before the rows were matched.
	NewestID int64 `json:"newest_id,omitzero"`
	// Bulk is set for a bulk step, whose Entries are only samples.
	Bulk *BulkSummary `json:"bulk,omitzero"`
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
	// Detail tells the record from its namesakes.
	Detail locale.Message `json:"detail,omitzero"`
	Rows   Rows           `json:"rows,omitempty"`
	// Folded are the less important fields of a record that is deleted, or that Odoo computed.
	// Nothing that is sent is ever among them.
	Folded Rows `json:"folded,omitempty"`
	// Computed are the other fields that Odoo is expected to fill in or to recompute.
	Computed Rows `json:"computed,omitempty"`
}

// Rows is the fields of an entry.
type Rows []Row

// Find returns the row of a field, or the zero Row.
func (rows Rows) Find(field string) Row {
	if at := slices.IndexFunc(rows, func(row Row) bool { return row.Field == field }); at >= 0 {
		return rows[at]
	}
	return Row{}
}

// Has reports whether a field has a row.
func (rows Rows) Has(field string) bool { return rows.Find(field).Field != "" }

// HasRole reports whether some row of the entries, apart from those of their lines, has a role.
func HasRole(entries []Entry, role Role) bool {
	return slices.ContainsFunc(entries, func(entry Entry) bool {
		return slices.ContainsFunc(entry.Rows, func(row Row) bool { return row.Role == role })
	})
}

// Role is the part that a row has in a decision. A row with a role binds: if it would be another when the change is
// sent, the change is not sent.
type Role string

// The roles.
const (
	Figure Role = "figure" // an amount, a quantity, a date or a party
	Total  Role = "total"  // an amount that sums up
	Notice Role = "notice" // recipients or a duplicate, which also count if they are new
)

// Row is one field. Old is nil for a new record, New for a deleted one, and both for a list, which has Lines.
type Row struct {
	Label locale.Message  `json:"label"`
	Old   *locale.Message `json:"old"` // omitzero would also drop an empty value
	New   *locale.Message `json:"new"`
	Lines []Entry         `json:"lines,omitempty"`
	// URL leads to the record that the new value names, if it is a link.
	URL string `json:"url,omitzero"`
	// Field is the field's name, or the catalog's for a figure that no field holds.
	Field string `json:"field,omitzero"`
	Role  Role   `json:"role,omitzero"`
	// Hidden is true for a row with a role that the app is not told.
	Hidden bool `json:"hidden,omitzero"`
	// Column is true if it is one of the columns of a document's lines.
	Column bool `json:"column,omitzero"`
	// Detail follows the value: a quantity's unit, or what tells a record from its namesakes.
	Detail locale.Message `json:"detail,omitzero"`
	// Same is true if the new value is the old one.
	Same bool `json:"same,omitzero"`
}
