package records

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// maxLinkedRecords bounds the records that are read behind one link.
const maxLinkedRecords = 10_000

// fetch reads the first field of each column.
func (m *Model) fetch(ctx context.Context, search odoo.Search, columns []path) ([]odoo.Record, error) {
	var fields []string
	for _, column := range columns {
		if name := column[0].field.Name; name != "id" && !slices.Contains(fields, name) {
			fields = append(fields, name)
		}
	}
	computed := func(column path) bool { return !column[0].field.Stored && column[0].field.Name != "display_name" }
	if !slices.ContainsFunc(columns, computed) {
		search.Context = search.Context.WithoutPrefetch()
	}
	return m.reader.conn.SearchRead(ctx, search, fields)
}

// rows presents fetched records. Each link that dotted columns pass through costs one more read, for all rows together.
func (m *Model) rows(ctx context.Context, records []odoo.Record, columns []path) ([][]any, error) {
	rows := make([][]any, len(records))
	for i := range rows {
		rows[i] = make([]any, len(columns))
	}
	byLink := map[string][]int{} // by link, the columns that pass through it
	for at, column := range columns {
		first := column[0].field
		if len(column) > 1 && !insideLink(column) {
			byLink[first.Name] = append(byLink[first.Name], at)
			continue
		}
		for i, record := range records {
			rows[i][at] = m.present(first, record)
			if pair, ok := rows[i][at].([]any); ok && len(column) > 1 {
				rows[i][at] = pair[slices.Index(linkParts, column.last().Name)]
			}
		}
	}
	return rows, parallel.Each(ctx, maxParallel, slices.Collect(maps.Values(byLink)), func(places []int) error {
		return m.fillLinked(ctx, records, columns, places, rows)
	})
}

// linkParts are the fields of a linked record that a many2one value already holds.
var linkParts = []string{"id", "display_name"}

func insideLink(column path) bool {
	return len(column) == 2 && column[0].field.Type == odoo.Many2one && slices.Contains(linkParts, column.last().Name)
}

// fillLinked fills the columns at places, which all start with the same link.
func (m *Model) fillLinked(
	ctx context.Context, records []odoo.Record, columns []path, places []int, rows [][]any,
) error {
	link, target := columns[places[0]][0].field, columns[places[0]][1].model
	linked := make([][]int64, len(records))
	for i, record := range records {
		if link.Type.IsMany() {
			linked[i] = m.shownIDs(link, record)
		} else if id := record.Link(link.Name).ID; id != 0 {
			linked[i] = []int64{id}
		}
	}
	rest := make([]path, len(places))
	for i, at := range places {
		rest[i] = columns[at][1:]
	}
	values, err := target.rowsByID(ctx, slices.Concat(linked...), rest)
	if err != nil {
		return err
	}
	for i, ids := range linked {
		for j, at := range places {
			cells := make([]any, len(ids))
			for k, id := range ids {
				if row, ok := values[id]; ok {
					cells[k] = row[j]
				}
			}
			if link.Type.IsMany() && len(cells) > 0 {
				rows[i][at] = cells
			} else if len(cells) > 0 {
				rows[i][at] = cells[0]
			}
		}
	}
	return nil
}

func (m *Model) rowsByID(ctx context.Context, ids []int64, columns []path) (map[int64][]any, error) {
	slices.Sort(ids)
	if ids = slices.Compact(ids); len(ids) > maxLinkedRecords {
		return nil, fault.New(fault.Invalid, "records.too_many_linked", maxLinkedRecords, m.Name())
	}
	byID := make(map[int64][]any, len(ids))
	if len(ids) == 0 {
		return byID, nil
	}
	found, err := m.fetch(ctx, m.byIDs(ids), columns)
	if err != nil {
		return nil, err
	}
	if len(found) < len(ids) {
		m.reader.note("notes.linked_records_closed", m.Name())
	}
	rows, err := m.rows(ctx, found, columns)
	for i, record := range found {
		byID[record.ID()] = rows[i]
	}
	return byID, err
}
