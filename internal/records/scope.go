package records

import (
	"context"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

// ownerLists are the fields through which a record shows what belongs to it. Hiding one hides those records.
var ownerLists = map[string]string{
	messageModel:     "message_ids",
	activityModel:    "activity_ids",
	"mail.followers": "message_follower_ids",
	attachmentModel:  "attachment_ids",
}

// scope is the condition that policy puts on the model's records:
// attachments, messages and their like show only where they belong to a readable model.
func (m *Model) scope() domain.And {
	ownerField, owned := policy.OwnerField(m.Name())
	if !owned {
		return nil
	}
	scope := domain.And{domain.Condition{Path: ownerField, Operator: domain.In, Value: m.reader.ownersOf(m.Name())}}
	if m.Name() == activityModel {
		// A to-do without a record is under no other model's rule. Odoo shows it only to its assignee.
		scope[0] = domain.Or{
			scope[0], domain.And{odoo.Equal(ownerField, false), odoo.Equal("user_id", m.reader.caller.User.ID)},
		}
	}
	if m.schema.Fields["res_field"] != nil {
		// Such an attachment is the value of a binary field, which may be hidden.
		scope = append(scope, odoo.Equal("res_field", false))
	}
	if m.Name() == messageModel && m.reader.caller.Grant.HidesAnything() {
		m.reader.note("notes.system_messages")
		scope = append(scope, personalMessages())
	}
	return scope
}

// ownersOf lists the models whose attachments, messages or the like the caller may see.
func (r *Reader) ownersOf(owned string) []any {
	owners := []any{}
	for _, model := range r.caller.Grant.Readable() {
		if _, alsoOwned := policy.OwnerField(model); !alsoOwned && !r.hides(model, ownerLists[owned]) {
			owners = append(owners, model)
		}
	}
	return owners
}

// noteScope says what scope leaves out of a search. It adds the note even if nothing was left out, because otherwise
// the note would reveal that such records match.
func (m *Model) noteScope() {
	if _, owned := policy.OwnerField(m.Name()); !owned {
		return
	}
	without := locale.New("notes.unowned_left_out")
	if m.Name() == activityModel {
		without = locale.New("notes.own_todos_included")
	}
	m.reader.note("notes.owners_closed", m.Name(), without)
}

// Odoo checks access to messages, activities and attachments in Python, after SQL has applied the limit. Older versions
// do not check at all when grouping. So only a search without a limit says which of them a user may see.

const maxOwnedIDs = 50_000

// accessibleIDs lists, in order, all the records that a search selects and that Odoo lets the user see.
func (m *Model) accessibleIDs(ctx context.Context, search odoo.Search) ([]int64, error) {
	search.Limit, search.Offset = 0, 0
	ids, err := m.reader.conn.SearchIDs(ctx, search)
	if len(ids) > maxOwnedIDs {
		return nil, fault.New(fault.Invalid, "records.too_many_owned", maxOwnedIDs, m.Name())
	}
	return ids, err
}

// restrictToAccessible returns a search that is safe to group.
func (m *Model) restrictToAccessible(ctx context.Context, search odoo.Search) (odoo.Search, error) {
	if m.scope() == nil {
		return search, nil
	}
	ids, err := m.accessibleIDs(ctx, search)
	search.Where = m.byIDs(ids).Where
	return search, err
}
