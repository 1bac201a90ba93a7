package importer

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/records"
)

const (
	readBatch     = 1000
	parallelReads = 2
)

// readAll reads some fields of any number of records. It leaves out those that the user or the app may not see.
func readAll(ctx context.Context, model *orm.Model, ids []int64, fields []string, visit func(odoo.Record)) error {
	batches := slices.Collect(slices.Chunk(orm.Unique(ids), readBatch))
	read, err := parallel.Map(ctx, parallelReads, batches, func(batch []int64) (found []odoo.Record, err error) {
		err = model.Scan(ctx, odoo.In("id", batch), fields, func(record odoo.Record) { found = append(found, record) })
		return found, err
	})
	for _, record := range slices.Concat(read...) {
		visit(record)
	}
	return err
}

func (m *importer) lookUpExternalIDs(ctx context.Context, model *orm.Model, names []string) (map[string]int64, error) {
	conn := odoo.Open[interface {
		ExternalIDs(ctx context.Context, model string, names []string, in odoo.Context) (map[string]int64, error)
	}](m.env.Caller.Odoo)
	return conn.ExternalIDs(ctx, model.Name(), names, m.env.Context)
}

// loadRecords gives the matcher every record that one of some rows may match.
func (m *importer) loadRecords(ctx context.Context, x *matcher, rows []*row) error {
	var ids []int64
	var names []string
	for _, r := range rows {
		if name := r.values.Text(externalID.Name); name != "" && r.isOpen() {
			names = append(names, name)
		}
	}
	found, err := m.lookUpExternalIDs(ctx, m.model, names)
	if err != nil {
		return err
	}
	x.externalIDs = found
	wanted := map[*key]map[string]odoo.Record{}
	for _, r := range rows {
		if id, ok := x.idOf(r); ok {
			ids = append(ids, id)
		}
		for _, k := range slices.Concat(x.keys, x.unique, []*key{x.anchor(r)}) {
			if k == nil || !r.isOpen() || x.value(k, r.values) == "" {
				continue
			} else if wanted[k] == nil {
				wanted[k] = map[string]odoo.Record{}
			}
			wanted[k][x.value(k, r.values)] = r.values
		}
	}
	holders, err := m.findHolders(ctx, x, wanted)
	if err != nil {
		return err
	}
	fields, err := m.fieldsToCompare(ctx, x)
	if err != nil {
		return err
	}
	unread := slices.DeleteFunc(append(ids, holders...), func(id int64) bool { return x.records[id] != nil })
	if unread = orm.Unique(unread); len(x.records)+len(unread) > maxCandidates {
		return errTooAlike()
	}
	return readAll(ctx, m.model, unread, fields, x.add)
}

// findHolders finds the records that have one of the wanted values in a key. Each value comes with a row that has it.
func (m *importer) findHolders(
	ctx context.Context, x *matcher, wanted map[*key]map[string]odoo.Record,
) (ids []int64, err error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	var anyOf domain.Or
	var fields []string
	for k, rows := range wanted {
		for _, field := range k.fields {
			fields = append(fields, field.Name)
		}
		anyOf = append(anyOf, x.mayHold(k, slices.Collect(maps.Values(rows)))...)
	}
	err = m.model.Scan(ctx, anyOf, orm.Unique(fields), func(record odoo.Record) {
		for k, rows := range wanted {
			if rows[x.value(k, record)] != nil {
				ids = append(ids, record.ID())
			}
		}
	})
	return ids, err
}

// mayHold selects at least the records that have the key of one of some rows, going by the first field that each fills.
func (x *matcher) mayHold(k *key, rows []odoo.Record) (anyOf domain.Or) {
	for _, field := range k.fields {
		var texts []string
		var exact []any
		rows = slices.DeleteFunc(rows, func(values odoo.Record) bool {
			text := x.text(field, values)
			if text != "" {
				texts, exact = append(texts, text), append(exact, orm.Comparable(field, values))
			}
			return text != ""
		})
		switch {
		case texts == nil:
		case field.Type == odoo.Float || field.Type == odoo.Monetary || x.known.Canonical[field.Name] != nil:
			anyOf = append(anyOf, records.MayHold(field, nil))
		case field.Type.IsText():
			anyOf = append(anyOf, records.MayHold(field, orm.Unique(texts)))
		default:
			anyOf = append(anyOf, domain.Condition{Path: field.Name, Operator: domain.In, Value: orm.Unique(exact)})
		}
	}
	return anyOf
}

// fieldsToCompare names those of the columns, and the visible ones that say how a record takes them.
func (m *importer) fieldsToCompare(ctx context.Context, x *matcher) ([]string, error) {
	facts := []string{"active"}
	for _, sync := range x.syncs {
		facts = slices.Concat(facts, sync.Facts, []string{sync.Link})
	}
	for _, k := range x.keys {
		facts = append(facts, k.unless)
	}
	visible, err := m.model.Visible(ctx, orm.Unique(facts))
	names := odoo.Names(slices.Concat(x.mapped, visible))
	return orm.Unique(append(names, m.model.CurrencyFields(names)...)), err
}

// NewestID returns the highest id among the records that the user may see, or 0. It shows whether there are new ones.
func NewestID(ctx context.Context, env *orm.Env, model string) (int64, error) {
	search := odoo.Search{Model: model, Order: "id desc", Limit: 1, Context: env.Context.WithArchived()}
	ids, err := env.Conn.SearchIDs(ctx, search)
	if len(ids) == 0 {
		return 0, err
	}
	return ids[0], err
}
