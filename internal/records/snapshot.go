package records

import (
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// Snapshot is everything that some records and their lines have stored.
type Snapshot struct {
	Records []odoo.Record
	// Lines are the records behind each one2many.
	Lines map[string][]odoo.Record
}

// maxSnapshotLines bounds the lines whose values are read for one one2many. Of the others, only the ids count.
const maxSnapshotLines = 1000

// Snapshot reads the records and their lines, to tell later whether they have changed.
// It compares values, because write_date misses a change within the same second and one that is only in a line.
func (m *UnfilteredModel) Snapshot(ctx context.Context, ids []int64) (*Snapshot, error) {
	found, err := m.readStored(ctx, ids, true)
	if err != nil {
		return nil, err
	}
	lineIDs := map[*odoo.Field][]int64{}
	for name, field := range m.schema.Fields {
		for _, record := range found {
			if ids := record.IDs(name); field.Type == odoo.One2many && len(ids) > 0 {
				lineIDs[field] = append(lineIDs[field], ids...)
			}
		}
	}
	lists := slices.Collect(maps.Keys(lineIDs))
	lines, err := parallel.Map(ctx, maxParallel, lists, func(list *odoo.Field) ([]odoo.Record, error) {
		return m.readStoredLines(ctx, list, paginate(lineIDs[list], 0, maxSnapshotLines))
	})
	snapshot := &Snapshot{Records: found, Lines: map[string][]odoo.Record{}}
	for i, own := range lines {
		snapshot.Lines[lists[i].Name] = own
	}
	return snapshot, err
}

// readStoredLines reads no lines of a model that Odoo closes to the user.
func (m *Model) readStoredLines(ctx context.Context, list *odoo.Field, ids []int64) (lines []odoo.Record, err error) {
	model, err := m.linked(ctx, list)
	if err == nil {
		lines, err = model.readStored(ctx, ids, false)
	}
	if fault.Is(err, fault.OdooDenied) {
		return nil, nil
	}
	return lines, err
}

// readStored reads the stored fields that Odoo can give this user.
func (m *Model) readStored(ctx context.Context, ids []int64, withLines bool) ([]odoo.Record, error) {
	columns := columnSet{paths: []path{{{m, m.schema.Fields["id"]}}}}
	for _, name := range m.schema.Names {
		if field := m.schema.Fields[name]; isContent(field) && !isSecret(m.schema, field) &&
			(withLines || field.Type != odoo.One2many) {
			columns.paths, columns.optional = append(columns.paths, path{{m, field}}), append(columns.optional, field)
		}
	}
	found, _, err := m.fetchLeniently(ctx, m.byIDs(ids), columns)
	return found, err
}

// isContent reports whether a field is a record's own data, rather than a file, its chatter or the time of its last
// write.
func isContent(field *odoo.Field) bool {
	_, chatter := policy.OwnerField(string(field.Relation))
	return (field.Stored || field.Related != "" && !field.Readonly) && field.Type != odoo.Binary && !chatter &&
		field.Name != "id" && !strings.HasPrefix(field.Name, "write_") && !strings.HasPrefix(field.Name, "message_")
}
