package changes

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/odoo"
)

// Summary is a change in the words of the person who decides on it.
type Summary struct {
	Title    string   `json:"title"`
	Company  string   `json:"company"`
	Entries  []Entry  `json:"entries"`
	Warnings []string `json:"warnings,omitempty"`
	// Note tells the app of an effect that it would not expect.
	Note string `json:"note,omitzero"`
	// Notified names who gets a message, as far as the app may know it.
	Notified []string `json:"notified,omitempty"`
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
	Name   string `json:"name"`
	URL    string `json:"url,omitzero"`
	Effect Effect `json:"effect,omitzero"`
	Rows   Rows   `json:"rows,omitempty"`
	// Folded are the less telling fields of a record that is deleted, or that Odoo worked out.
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
	Label string  `json:"label"`
	Old   *string `json:"old,omitzero"`
	New   *string `json:"new,omitzero"`
	Lines []Entry `json:"lines,omitempty"`
	// Same is true if the new value is the old one.
	Same bool `json:"same,omitzero"`
}

// contrast notes whether the values differ, and tells apart two linked records of one name.
func (r *Row) contrast(field *odoo.Field, before, after any) {
	if r.Old == nil || r.New == nil || field.Type == odoo.Binary {
		return
	}
	if r.Same = spell(before) == spell(after); !r.Same && *r.Old == *r.New && field.Type == odoo.Many2one {
		r.Old, r.New = new(fmt.Sprintf("%s (#%v)", *r.Old, before)), new(fmt.Sprintf("%s (#%v)", *r.New, after))
	}
}

// Before is the old value, which must be there.
func (r Row) Before() string { return *r.Old }

// After is the new value, which must be there.
func (r Row) After() string { return *r.New }

// reordering matches the invisible characters that make a text read otherwise than it is stored.
var reordering = regexp.MustCompile(`[\x{202A}-\x{202E}\x{2066}-\x{2069}]`)

// encode writes the summary for the store, with such characters spelt out.
func (s Summary) encode() (string, error) {
	text, err := exactjson.Encode(s)
	return reordering.ReplaceAllStringFunc(string(text), func(found string) string {
		return fmt.Sprintf("%U", []rune(found))
	}), err
}

func labelOf(field *odoo.Field) string { return cmp.Or(string(field.Label), field.Name) }

func nameOf(record odoo.Record) string {
	return linkName(odoo.Link{ID: record.ID(), Name: record.Text("display_name")})
}

func linkName(link odoo.Link) string { return cmp.Or(link.Name, fmt.Sprintf("#%d", link.ID)) }

// show spells a value of any field but a list, as Odoo holds it or is sent it.
func show(field *odoo.Field, value any, zone *time.Location) string {
	switch {
	case field.Type == odoo.Boolean && value == true:
		return "Yes"
	case field.Type == odoo.Boolean:
		return "No"
	case value == nil || value == false:
		return ""
	case field.Type == odoo.Many2one:
		return linkName(odoo.LinkOf(value))
	case field.Type == odoo.Binary:
		return "A file"
	}
	switch value := value.(type) {
	case string:
		return showText(field, value, zone)
	case float64:
		return showNumber(field, value)
	}
	return spell(value)
}

// spell writes a value that has no field to explain it.
func spell(value any) string {
	text, err := exactjson.Encode(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(text)
}

func showNumber(field *odoo.Field, number float64) string {
	text := strconv.FormatFloat(number, 'f', -1, 64)
	if _, decimals, _ := strings.Cut(text, "."); len(decimals) > 10 { // the noise of binary fractions
		number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64) // parses what was just formatted
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if _, decimals, _ := strings.Cut(text, "."); field.Type == odoo.Monetary && len(decimals) < 2 {
		return strconv.FormatFloat(number, 'f', 2, 64)
	}
	return text
}

func showText(field *odoo.Field, text string, zone *time.Location) string {
	switch field.Type {
	case odoo.Selection:
		if at := slices.IndexFunc(field.Options, func(option [2]odoo.Text) bool {
			return string(option[0]) == text
		}); at >= 0 {
			return string(field.Options[at][1])
		}
	case odoo.Date:
		if day, err := time.Parse(time.DateOnly, text); err == nil {
			return day.Format("2 Jan 2006")
		}
	case odoo.Datetime:
		if moment, err := time.Parse(time.DateTime, text); err == nil {
			return strings.Replace(moment.In(zone).Format("2 Jan 2006, 15:04:05 MST"), ":00 ", " ", 1)
		}
	case odoo.HTML:
		return showHTML(text)
	}
	return text
}

var paragraphTags = regexp.MustCompile(`(?i)(</?p>)+|<br ?/?>`)

// showHTML gives mere paragraphs as text. Any other markup can hide something, so it is shown as it is.
func showHTML(source string) string {
	text := paragraphTags.ReplaceAllString(source, "\n")
	if strings.Contains(text, "<") {
		return source
	}
	return html.UnescapeString(strings.TrimSpace(text))
}

// showHeld spells what a record holds. The journal is no place for the tokens in its links.
func showHeld(field *odoo.Field, record odoo.Record, zone *time.Location) *string {
	return new(linktoken.Redact(show(field, record[field.Name], zone)))
}

// Size spells the size of a file.
func Size(bytes int) string {
	switch {
	case bytes < 1000:
		return fmt.Sprintf("%d bytes", bytes)
	case bytes < 1000_000:
		return fmt.Sprintf("%.0f KB", float64(bytes)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
