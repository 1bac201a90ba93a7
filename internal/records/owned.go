package records

import (
	"context"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// Odoo checks access to messages, activities and attachments in Python, after SQL has cut the page, and older
// versions not at all when grouping. Only a search without a limit tells truly which of them a user may see.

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
