package records

import (
	"context"
	"slices"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

// The messages that Odoo writes itself repeat a record's values: a merge lists a lead's phone number, and the subtype
// "Opportunity Won" reveals the stage. Odoo does not say which fields a message quotes. So if a record has hidden
// fields, only the messages that people wrote are shown.

// personalTypes are the types of message that a person writes.
var personalTypes = []any{"comment", "email"}

const activityTypeField = "mail_activity_type_id"

// writtenByPerson reports whether a person wrote a message. That includes the feedback on a finished activity.
func writtenByPerson(message odoo.Record) bool {
	return slices.Contains(personalTypes, message["message_type"]) || message.Link(activityTypeField).ID != 0
}

// personalMessages is writtenByPerson as a condition.
func personalMessages() domain.Node {
	return domain.Or{
		domain.Condition{Path: "message_type", Operator: domain.In, Value: personalTypes},
		domain.Condition{Path: activityTypeField, Operator: domain.NotEqual, Value: false},
	}
}

// storesHidden reports whether the model's records, or their lines, keep a value that is hidden.
func (m *Model) storesHidden(ctx context.Context) (bool, error) {
	grant := m.reader.caller.Grant
	if !grant.HidesAnything() || grant.HidesOn(m.Name()) {
		return grant.HidesAnything(), nil
	}
	for _, name := range m.schema.Names {
		field := m.schema.Fields[name]
		if _, owned := policy.OwnerField(string(field.Relation)); owned || !field.Stored && field.Related == "" {
			continue
		}
		if field.Type == odoo.One2many && grant.HidesOn(string(field.Relation)) {
			return true, nil
		}
		if state, err := m.reader.visibilityOf(ctx, m.schema, field); state == hiddenField || err != nil {
			return true, err
		}
	}
	return false, nil
}
