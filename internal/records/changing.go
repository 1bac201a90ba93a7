package records

import (
	"context"
	"strings"
	"sync"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// This file is what package changes needs in order to check a change and to show it to the person.
// The values that it returns are not fit for an app.

// ModelForWrite returns a model for a change that the caller has been found to be allowed.
// Its fields can be named even where the rule does not allow reading.
func (r *Reader) ModelForWrite(ctx context.Context, name string) (*Model, error) {
	model, err := r.open(ctx, name)
	if err == nil {
		model.namesOnly = false
	}
	return model, err
}

// ModelForLookup returns a model whose records are only to be looked up by id or name, which needs no rule.
func (r *Reader) ModelForLookup(ctx context.Context, name string) (*Model, error) {
	if policy.SecretModel(name) {
		return nil, r.closed(name)
	}
	return r.open(ctx, name)
}

// Schema is the definitions of all of the model's fields, hidden ones included.
func (m *Model) Schema() *odoo.Schema { return m.schema }

// Visible returns those of the named fields that exist and that the caller may see.
func (m *Model) Visible(ctx context.Context, names []string) ([]*odoo.Field, error) {
	return m.visibleAmong(ctx, names, len(names))
}

// ReadUnfiltered returns what the records hold in the fields, as Odoo spells it.
// It leaves out records that do not exist or are out of the caller's sight. Lists leave out archived records, as
// search_read does whatever the context. A write leaves those in the list too.
func (m *Model) ReadUnfiltered(ctx context.Context, ids []int64, fields ...string) ([]odoo.Record, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	search := m.withExcluded().byIDs(ids)
	search.Context = search.Context.WithArchived()
	return m.reader.caller.Odoo.SearchRead(ctx, search, fields)
}

// ReadUnfilteredLeniently is Held for the records' names and those of the fields that Odoo can give this user.
func (m *Model) ReadUnfilteredLeniently(ctx context.Context, ids []int64, fields []*odoo.Field) ([]odoo.Record, error) {
	found, _, err := lenientRead[[]odoo.Record]{
		m,
		func(ctx context.Context, fields []*odoo.Field) ([]odoo.Record, error) {
			return m.ReadUnfiltered(ctx, ids, append(odoo.Names(fields), "display_name")...)
		},
	}.run(ctx, fields)
	return found, err
}

// IsSecret reports whether a field holds a secret or leads to one.
func (m *Model) IsSecret(field *odoo.Field) bool { return secret(m.schema, field) }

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
func (m *Model) Snapshot(ctx context.Context, ids []int64) (*Snapshot, error) {
	found, err := m.stored(ctx, ids, true)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{Records: found, Lines: map[string][]odoo.Record{}}
	var reads parallel.Group
	var mu sync.Mutex
	for _, name := range m.schema.Names {
		field := m.schema.Fields[name]
		var lineIDs []int64
		for _, record := range found {
			lineIDs = append(lineIDs, record.IDs(name)...)
		}
		if field.Type != odoo.One2many || len(lineIDs) == 0 {
			continue
		}
		reads.Go(func() error {
			lines, err := m.storedLines(ctx, field, lineIDs[:min(len(lineIDs), maxSnapshotLines)])
			mu.Lock()
			defer mu.Unlock()
			snapshot.Lines[name] = lines
			return err
		})
	}
	return snapshot, reads.Wait()
}

// storedLines reads no lines of a model that Odoo closes to the user.
func (m *Model) storedLines(ctx context.Context, list *odoo.Field, ids []int64) (lines []odoo.Record, err error) {
	model, err := m.Linked(ctx, list)
	if err == nil {
		lines, err = model.stored(ctx, ids, false)
	}
	if fault.Is(err, fault.OdooDenied) {
		return nil, nil
	}
	return lines, err
}

// stored reads the stored fields that Odoo can give this user.
func (m *Model) stored(ctx context.Context, ids []int64, withLines bool) ([]odoo.Record, error) {
	columns := columnSet{paths: []path{{{m, m.schema.Fields["id"]}}}}
	for _, name := range m.schema.Names {
		if field := m.schema.Fields[name]; isSubstance(field) && !secret(m.schema, field) &&
			(withLines || field.Type != odoo.One2many) {
			columns.paths, columns.optional = append(columns.paths, path{{m, field}}), append(columns.optional, field)
		}
	}
	found, _, err := m.fetchComputable(ctx, m.byIDs(ids), columns)
	return found, err
}

// isSubstance tells a record's own content from its files, its chatter and the stamps that any touch renews.
func isSubstance(field *odoo.Field) bool {
	_, chatter := policy.OwnerField(string(field.Relation))
	return (field.Stored || field.Related != "" && !field.Readonly) && field.Type != odoo.Binary && !chatter &&
		field.Name != "id" && !strings.HasPrefix(field.Name, "write_") && !strings.HasPrefix(field.Name, "message_")
}
