package records

import "context"

// MatchingIDs returns the ids of the selected records in ascending order, up to the selection's limit, which may be
// more than a page's.
func (m *Model) MatchingIDs(ctx context.Context, selection Selection) ([]int64, error) {
	search, err := m.Select(ctx, selection)
	if err == nil {
		search, err = m.restrictToAccessible(ctx, search)
	}
	if err != nil {
		return nil, err
	}
	search.Order, search.Limit = "id", selection.Limit
	return m.reader.conn.SearchIDs(ctx, search)
}
