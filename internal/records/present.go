package records

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"odoo-mcpd/internal/catalog/linktoken"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// Present turns a value from Odoo into the form that apps get: null for empty,
// [id, name] for a many2one, and a datetime in the user's time zone.
func (r *Reader) Present(field *odoo.Field, value any) any {
	switch value := value.(type) {
	case bool:
		if !value && field.Type != odoo.Boolean {
			return nil
		}
	case float64:
		return roundFloatError(value)
	case string:
		return r.presentText(field, value)
	case []any:
		if len(value) == 0 {
			return nil
		}
		if field.Type == odoo.Many2one && len(value) == 2 && value[1] == false {
			return []any{value[0], nil}
		}
		return policy.Scrubbed(value, policy.SecretMember)
	case map[string]any:
		return policy.Scrubbed(value, policy.SecretMember)
	}
	return value
}

func (r *Reader) presentText(field *odoo.Field, text string) any {
	if text == "" {
		return nil
	}
	if field.Type == odoo.Datetime {
		if moment, err := time.Parse(time.DateTime, text); err == nil {
			return moment.In(r.zone()).Format(TimeLayout)
		}
	}
	return linktoken.Redact(text)
}

// TimeLayout is ISO 8601 with an offset, also for UTC.
const TimeLayout = "2006-01-02T15:04:05-07:00"

// roundFloatError drops the digits that binary fractions add, as in 0.30000000000000004.
func roundFloatError(number float64) float64 {
	if number == math.Trunc(number) {
		return number
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64) // parses what was just formatted
	return rounded
}

// present is Present for a field of a record, whose files become links and whose long lists are cut.
func (m *Model) present(field *odoo.Field, record odoo.Record) any {
	value := m.reader.Present(field, record[field.Name])
	switch {
	case field.Type == odoo.Binary && odoo.IsFile(value):
		return FileURI(m.Name(), record.ID(), field.Name)
	case field.Type.IsMany() && value != nil:
		return m.shownIDs(field, record)
	}
	return value
}

// FileURI names the content of a binary field.
func FileURI(model string, id int64, field string) string {
	return fmt.Sprintf("odoo://record/%s/%d/%s", model, id, field)
}

// shownIDs are the ids in a one2many or many2many, up to the number that is shown.
func (m *Model) shownIDs(field *odoo.Field, record odoo.Record) []int64 {
	ids, limit := record.IDs(field.Name), m.reader.caller.Config.RelatedItems
	if len(ids) > limit {
		m.reader.note("notes.list_cut", field.Name, limit, field.Relation)
		return ids[:limit]
	}
	return ids
}

// optionLabel is what people call a value of a selection field.
func optionLabel(field *odoo.Field, value string) string {
	for _, option := range field.Options {
		if string(option[0]) == value {
			return string(option[1])
		}
	}
	return value
}
