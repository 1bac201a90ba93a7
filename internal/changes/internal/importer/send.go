package importer

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/bulk"
	"odoo-mcpd/internal/changes/internal/check"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// addBatch bounds the records whose checks are in memory at once.
const addBatch = 2000

// match settles every row, and adds those that change something to the step.
func (m *importer) match(ctx context.Context, keys *keySet) error {
	keys.sortAnchors(m.rows)
	x := newMatcher(keys, m.mapped(), m.known, m.options.Skip)
	for range maxDepth {
		level := nextLevel(m.rows)
		if level == nil {
			break
		}
		x.markDuplicates(level)
		if err := m.loadRecords(ctx, x, level); err != nil {
			return err
		}
		if err := x.match(level); err != nil {
			return err
		}
		for batch := range slices.Chunk(level, addBatch) {
			if err := m.add(ctx, x.mapped, batch); err != nil {
				return err
			}
		}
	}
	for _, r := range m.rows {
		if !r.settled {
			r.refuse(fault.New(fault.Invalid, "import.links_in_circle"))
		}
	}
	m.warnOfOverruled(x.overruled)
	return nil
}

// add hands the step the rows that change something, and notes which of them are refused.
func (m *importer) add(ctx context.Context, mapped []*odoo.Field, rows []*row) error {
	var list []bulk.Record
	byNumber := map[int]*row{}
	for _, r := range rows {
		fields := r.changed
		if r.isOpen() {
			fields = mapped
		}
		if r.problem != nil || fields == nil {
			continue
		}
		record := r.asRecord(fields)
		m.addFollowers(record)
		if err := m.checkAhead(ctx, record); fault.IsRefusal(err) {
			r.refuse(err)
		} else if err != nil {
			return err
		} else {
			list, byNumber[r.Number] = append(list, record), r
		}
	}
	if list == nil {
		return nil
	}
	refused, err := m.work.Add(ctx, list)
	for _, refusal := range refused {
		byNumber[refusal.Row].refuse(refusal.Err)
	}
	return err
}

// addFollowers gives a new record the values that follow from its others.
func (m *importer) addFollowers(record bulk.Record) {
	for name, leader := range m.known.Import.Follows {
		isOpen := record.ID == 0 && m.fields.byName[name] != nil && record.Values[name] == nil
		if isOpen && record.Values[leader] != nil {
			record.Values[name] = record.Values[leader]
		}
	}
}

// checkAhead refuses what may be wrong with thousands of rows at once. The step would have to find those one by one.
func (m *importer) checkAhead(ctx context.Context, record bulk.Record) error {
	op, name := policy.Write, m.model.Name()
	if record.ID == 0 {
		op = policy.Create
	}
	if !m.env.Caller.Grant.Allows(name, op) {
		return m.env.Denial(name, op)
	} else if op == policy.Write {
		return nil
	}
	if len(record.Values)+len(record.Links) == 0 {
		return fault.New(fault.Invalid, "import.no_values")
	}
	values := record.Values
	if record.Links != nil {
		values = orm.Merged(values)
		for field, number := range record.Links {
			values[field] = int64(-number)
		}
	}
	return check.Complete(ctx, m.env, m.model, values)
}

// asRecord returns what a row has for some fields, as create_record and update_record take it.
func (r *row) asRecord(fields []*odoo.Field) bulk.Record {
	record := bulk.Record{Row: r.Number, Values: change.Values{}}
	if r.record != nil {
		record.ID = r.record.ID()
	} else {
		record.ExternalID = r.values.Text(externalID.Name)
	}
	for _, field := range fields {
		name := field.Name
		switch value, linked := r.values[name], r.values.Link(name).ID; {
		case r.steps[name] != "":
			record.Values[name] = r.steps[name]
		case value == nil:
		case field.Type == odoo.Many2one && linked < 0:
			record.Links = orMap(record.Links)
			record.Links[name] = int(-linked)
		case field.Type == odoo.Many2one:
			record.Values[name] = linked
		case field.Type == odoo.Many2many:
			record.Values[name] = []any{odoo.SetCommand(r.values.IDs(name))}
		case field.Type == odoo.Datetime:
			record.Values[name] = r.values.Text(name) + "Z"
		default:
			record.Values[name] = value
		}
	}
	return record
}

func (m *importer) warnOfOverruled(byLink map[string]*overruled) {
	for _, name := range m.model.Schema().Names {
		if lost := byLink[name]; lost != nil {
			m.warn(locale.New("import.overruled", labels(lost.fields), lost.rows, label(m.model.Schema().Fields[name])))
		}
	}
}
