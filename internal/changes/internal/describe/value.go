// Package describe shows records and their values to the person, before a change and after it.
package describe

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// Label is a field's label.
func Label(field *odoo.Field) locale.Message {
	return locale.Text(cmp.Or(string(field.Label), field.Name))
}

// Name is a record's name.
func Name(record odoo.Record) locale.Message {
	return Link(odoo.Link{ID: record.ID(), Name: record.Text("display_name")})
}

// Link is the name of a linked record, or its id if it has none.
func Link(link odoo.Link) locale.Message {
	if step, _, isPlanned := change.PlannedBy(link.ID); isPlanned && link.Name == "" {
		return locale.New("summary.of_step", step+1)
	}
	return locale.Text(cmp.Or(link.Name, fmt.Sprintf("#%d", link.ID)))
}

// Companies names those that some records belong to. The one that Odoo acts in is still named: a value that is kept
// per company, such as a cost price, is set for that one.
func Companies(acting string, owners []string) locale.Message {
	if names := strings.Join(owners, ", "); names != "" && names != acting {
		return locale.New("summary.working_as", names, acting)
	}
	return locale.Text(acting)
}

// Value shows a value of any field but a list, as Odoo holds it or is sent it.
func Value(field *odoo.Field, value any, zone *time.Location) locale.Message {
	switch {
	case field.Type == odoo.Boolean && value == true:
		return locale.New("summary.value_yes")
	case field.Type == odoo.Boolean:
		return locale.New("summary.value_no")
	case value == nil || value == false:
		return locale.Message{}
	case field.Type == odoo.Many2one:
		return Link(odoo.LinkOf(value))
	case field.Type == odoo.Binary:
		return locale.New("summary.a_file")
	}
	switch value := value.(type) {
	case string:
		return locale.Text(text(field, value, zone))
	case float64:
		return number(field, value, "")
	}
	return locale.Text(orm.JSON(value))
}

// Stored shows what a record holds in a field, without the tokens in its links, which the journal must not keep.
func Stored(field *odoo.Field, record odoo.Record, zone *time.Location) *locale.Message {
	if value, isNumber := record[field.Name].(float64); isNumber {
		return new(number(field, value, record.Link(cmp.Or(string(field.CurrencyField), catalog.CurrencyField)).Name))
	}
	return new(WithoutTokens(Value(field, record[field.Name], zone)))
}

// WithoutTokens blanks the tokens in the links of a text.
func WithoutTokens(shown locale.Message) locale.Message {
	if cleaned := linktoken.Redact(shown.String()); cleaned != shown.String() {
		return locale.Text(cleaned)
	}
	return shown
}

// number shows an amount with its currency, if that is known. A whole number may be a year or an id.
func number(field *odoo.Field, value float64, currency string) locale.Message {
	switch {
	case field.Type == odoo.Monetary || catalog.IsPlainAmount(field.Name):
		return locale.Amount(value, currency)
	case field.Type == odoo.Float:
		return locale.Number(value, 0)
	}
	return locale.Text(strconv.FormatFloat(value, 'f', -1, 64))
}

func text(field *odoo.Field, value string, zone *time.Location) string {
	switch field.Type {
	case odoo.Selection:
		for _, option := range field.Options {
			if string(option[0]) == value {
				return string(option[1])
			}
		}
	case odoo.Date:
		if day, err := time.Parse(time.DateOnly, value); err == nil {
			return day.Format("2 Jan 2006")
		}
	case odoo.Datetime:
		if moment, err := time.Parse(time.DateTime, value); err == nil {
			return strings.Replace(moment.In(zone).Format("2 Jan 2006, 15:04:05 MST"), ":00 ", " ", 1)
		}
	case odoo.HTML:
		return HTML(value)
	}
	return value
}

var paragraphTags = regexp.MustCompile(`(?i)(</?p>)+|<br ?/?>`)

// HTML gives mere paragraphs as text. Any other markup can hide something, so it is shown as it is.
func HTML(source string) string {
	text := paragraphTags.ReplaceAllString(source, "\n")
	if strings.Contains(text, "<") {
		return source
	}
	return html.UnescapeString(strings.TrimSpace(text))
}

// File shows a file as far as it was known when it was proposed.
func File(file *change.File) locale.Message {
	switch {
	case file.Asked():
		return locale.New("summary.file_asked", file.Name)
	case file.Origin != "":
		return locale.New("summary.file_from", file.Name, Size(len(file.Data)), file.Origin)
	}
	return locale.Join(", ", locale.Text(file.Name), Size(len(file.Data)))
}

// Size shows the size of a file.
func Size(bytes int) locale.Message {
	switch {
	case bytes < 1000:
		return locale.New("summary.bytes", bytes)
	case bytes < 1000_000:
		return locale.New("summary.kilobytes", strconv.FormatFloat(float64(bytes)/1e3, 'f', 0, 64))
	}
	return locale.New("summary.megabytes", strconv.FormatFloat(float64(bytes)/1e6, 'f', 1, 64))
}
