package odoo

import (
	"context"
	"errors"
	"strconv"
	"strings"
)

// Invoicing adds a field to messages that spells out their tracked changes, for whoever may read the
// message and the changed field. From Odoo 18 it is all that an ordinary user's API key gets of them.
const (
	auditPreview = "account_audit_log_preview"
	auditArrow   = " ⇨ "
)

func (c *Conn) previewedChanges(
	ctx context.Context, schema *Schema, messageIDs []int64, in Context,
) (map[int64][]TrackedChange, error) {
	messages, err := c.Read(ctx, "mail.message", messageIDs, []string{"message_type", auditPreview}, in)
	if errors.Is(err, pythonError("ValueError")) {
		return nil, ErrNoTracking
	}
	changes := map[int64][]TrackedChange{}
	for _, message := range messages {
		preview := message.Text(auditPreview)
		if preview == "" && message.Text("message_type") == "notification" {
			return nil, ErrNoTracking // this version fills it in only for audited records
		}
		changes[message.ID()] = parsePreview(schema, preview)
	}
	return changes, err
}

// parsePreview reads a title, and below it lines of "old ⇨ new (label)". If a value holds a line break or an arrow,
// nobody can tell whose text is whose: the result is then one change without a label, like that of an unknown field.
func parsePreview(schema *Schema, preview string) (changes []TrackedChange) {
	_, lines, _ := strings.Cut(preview, "\n")
	for line := range strings.Lines(lines) {
		values := strings.Split(strings.TrimSuffix(line, "\n"), auditArrow)
		if len(values) != 2 || !strings.HasSuffix(values[1], ")") {
			return []TrackedChange{{}}
		}
		var change TrackedChange
		for _, name := range schema.Names {
			field := schema.Fields[name]
			value, labelled := strings.CutSuffix(values[1], " ("+string(field.Label)+")")
			if labelled && len(field.Label) > len(change.Label) {
				change = TrackedChange{
					string(field.Label), field.Type, previewedValue(values[0], field.Type), previewedValue(value,
						field.Type), true,
				}
			}
		}
		changes = append(changes, change)
	}
	return changes
}

// previewedValue reads a value as Python prints it.
func previewedValue(text string, fieldType FieldType) any {
	if number, err := strconv.ParseFloat(text, 64); err == nil && fieldType.IsNumber() {
		return number
	}
	switch {
	case text == "False" || fieldType == Boolean:
		return text == "True"
	case fieldType == Datetime:
		return strings.TrimSuffix(text, "Z")
	}
	return text
}
