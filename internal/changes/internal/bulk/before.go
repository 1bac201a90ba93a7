package bulk

import (
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/odoo"
)

// This file tells whether a record still holds what it did when its step was proposed.

// maxKeptText is the length from which only a text's digest is kept.
const maxKeptText = 200

// editOf returns the edit of a change's nth record, and what that record holds.
func editOf(c *resolve.Change, n int) (*resolve.Edit, odoo.Record) {
	if len(c.Edits) == 1 {
		return c.Edits[0], c.Edits[0].Before[n]
	}
	return c.Edits[n], c.Edits[n].Before[0]
}

// overwritten returns what a record holds in the fields whose value an edit replaces. To add or remove a tag replaces
// nothing.
func overwritten(e *resolve.Edit, record odoo.Record) change.Values {
	if e.IsNew() {
		return nil
	}
	replaces := func(c *resolve.Command) bool { return c.Kind == odoo.CommandSet }
	values := change.Values{}
	for _, a := range e.Assignments {
		if lines := overwrittenInLines(a); lines != nil {
			values[linesKey(a.Field)] = lines
		}
		if a.List != nil && !slices.ContainsFunc(a.List.Commands, replaces) {
			continue
		}
		value := orm.Comparable(a.Field, record)
		if text, isText := value.(string); isText && len(text) > maxKeptText {
			value = change.Digest([]byte(text))
		}
		values[a.Field.Name] = value
	}
	return values
}

// linesKey is no field's name.
func linesKey(list *odoo.Field) string { return list.Name + ".lines" }

// overwrittenInLines is overwritten for each of the lines that an assignment updates.
func overwrittenInLines(a *resolve.Assignment) (lines []any) {
	if a.List != nil {
		for _, line := range a.List.Lines(odoo.CommandUpdate) {
			lines = append(lines, overwritten(line, line.Before[0]))
		}
	}
	return lines
}

// changedField returns a field of the change's nth record that holds neither what it did nor what it is to, or nil.
// The latter is no surprise: Odoo copies some values from the records of an earlier chunk.
func changedField(c *resolve.Change, n int, item change.Item) *odoo.Field {
	e, record := editOf(c, n)
	now, wanted := overwritten(e, record), overwritten(e, e.AsRead(record))
	for _, field := range e.Fields() {
		held, replaced := now[field.Name]
		if replaced && !orm.Equal(held, item.Before[field.Name]) && !orm.Equal(held, wanted[field.Name]) ||
			!orm.Equal(now[linesKey(field)], item.Before[linesKey(field)]) {
			return field
		}
	}
	return nil
}
