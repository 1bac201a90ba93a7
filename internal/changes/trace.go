package changes

import (
	"context"
	"iter"
	"slices"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// Trace is what a change did to one existing record, in Odoo's own values.
type Trace struct {
	// Model is set only if the change did not name the record.
	Model  string         `json:"model,omitzero"`
	ID     int64          `json:"id"`
	Fields []*TracedField `json:"fields"`
	// Follows is true if the record is never written by itself; see snapshotRecord.
	Follows bool `json:"follows,omitzero"`

	model  *records.UnfilteredModel
	before odoo.Record
	// fields are those that were sent, and come first in Fields. sent has their values.
	fields []*odoo.Field
	sent   Values
	// effects shows what Odoo changed besides.
	effects Entry
}

// TracedField is one field of a trace.
type TracedField struct {
	Name   string `json:"name"`
	Before any    `json:"before"`
	After  any    `json:"after"`
	// Derived is true if the field was not sent. Odoo changed it, or its later change stops an undo.
	Derived bool `json:"derived,omitzero"`
	// Lines are those of a list's records that the update changed.
	Lines []*Trace `json:"lines,omitempty"`
}

func newTrace(model *records.UnfilteredModel, record odoo.Record, done *edited) *Trace {
	trace := &Trace{ID: record.ID(), model: model, before: record, fields: done.fields, sent: done.values}
	for _, field := range done.fields {
		trace.Fields = append(trace.Fields, &TracedField{
			Name: field.Name, Before: substance(field.Type, record[field.Name]),
		})
	}
	return trace
}

// field is nil if the field, or the record, is not traced.
func (t *Trace) field(name string) *TracedField {
	if t != nil {
		if at := slices.IndexFunc(t.Fields, func(field *TracedField) bool { return field.Name == name }); at >= 0 {
			return t.Fields[at]
		}
	}
	return nil
}

// walk yields the traces, each followed by those of its lines.
func walk(traces []*Trace) iter.Seq[*Trace] {
	return func(yield func(*Trace) bool) {
		for _, trace := range traces {
			if !yield(trace) {
				return
			}
			for _, field := range trace.Fields {
				for line := range walk(field.Lines) {
					if !yield(line) {
						return
					}
				}
			}
		}
	}
}

func (f *TracedField) changed() bool { return spell(f.Before) != spell(f.After) }

// added lists the records that joined a list.
func (f *TracedField) added() []int64 { return without(idsIn(f.After), idsIn(f.Before)) }

// idsIn reads the substance of a list, also once it has been stored.
func idsIn(value any) []int64 {
	if ids, ok := value.([]int64); ok {
		return ids
	}
	return odoo.IDsOf(value)
}

// substance is a value without what can differ while it stays the same: a linked record's name,
// and the order of a list.
func substance(fieldType odoo.FieldType, value any) any {
	switch {
	case fieldType.IsMany():
		return without(odoo.IDsOf(value), nil)
	case fieldType == odoo.Many2one && value != false:
		return odoo.LinkOf(value).ID
	}
	return value
}

// retrace completes the traces of an update, and returns the journal's entries.
func (p *plan) retrace(ctx context.Context, model *records.UnfilteredModel, traces []*Trace) ([]Entry, error) {
	ahead := p.ahead()
	ahead.traces(ctx, model, traces)
	if err := ahead.run(ctx); err != nil {
		return nil, err
	}
	return p.complete(ctx, model, traces)
}

// traces gathers what complete reads.
func (a *lookahead) traces(ctx context.Context, model *records.UnfilteredModel, traces []*Trace) {
	for _, trace := range traces {
		a.read(model, []int64{trace.ID}, odoo.Names(trace.fields)...)
		for i, field := range trace.fields {
			if !field.Type.IsMany() {
				continue
			}
			lines, err := model.Linked(ctx, field)
			if err != nil {
				return
			}
			a.traces(ctx, lines, trace.Fields[i].Lines)
			a.later = append(a.later, func() {
				for _, now := range a.known.recall(model.Name(), []int64{trace.ID}) {
					before, after := trace.before.IDs(field.Name), now.IDs(field.Name)
					a.read(lines, slices.Concat(without(after, before), without(before, after)))
				}
			})
		}
	}
}

func (p *plan) complete(ctx context.Context, model *records.UnfilteredModel, traces []*Trace) ([]Entry, error) {
	entries := make([]Entry, len(traces))
	for i, trace := range traces {
		found, err := p.find(ctx, model, []int64{trace.ID}, odoo.Names(trace.fields)...)
		if err != nil {
			return nil, err
		}
		if entries[i], err = p.compare(ctx, model, trace.fields, trace.before, found[0]); err != nil {
			return nil, err
		}
		for j, field := range trace.fields {
			traced := trace.Fields[j]
			if traced.After = substance(field.Type, found[0][field.Name]); len(traced.Lines) == 0 {
				continue
			}
			changed, err := p.complete(ctx, traced.Lines[0].model, traced.Lines)
			if err != nil {
				return nil, err
			}
			entries[i].Rows[j].Lines = append(entries[i].Rows[j].Lines, changed...)
		}
		entries[i].Rows, entries[i].Folded = append(entries[i].Rows, trace.effects.Rows...), trace.effects.Folded
	}
	return entries, nil
}

// compare makes an entry with a row for each field. before is nil for a new record, and after for a deleted one.
func (p *plan) compare(
	ctx context.Context, model *records.UnfilteredModel, fields []*odoo.Field, before, after odoo.Record,
) (Entry, error) {
	latest := after
	if after == nil {
		latest = before
	}
	entry := Entry{Name: nameOf(latest), URL: model.URL(latest.ID())}
	for _, field := range fields {
		row := Row{Label: labelOf(field)}
		if field.Type.IsMany() {
			target, err := model.Linked(ctx, field)
			if err == nil {
				row.Lines, err = p.difference(ctx, target, before.IDs(field.Name), after.IDs(field.Name))
			}
			if err != nil {
				return entry, err
			}
		} else {
			if before != nil {
				row.Old = showHeld(field, before, p.caller.User.Zone)
			}
			if after != nil {
				row.New = showHeld(field, after, p.caller.User.Zone)
			}
			row.contrast(field, substance(field.Type, before[field.Name]), substance(field.Type, after[field.Name]))
		}
		entry.Rows = append(entry.Rows, row)
	}
	return entry, nil
}

// describe makes an entry of each record that was Added or is to be Deleted,
// with those of the fields that hold something.
func (p *plan) describe(
	ctx context.Context, model *records.UnfilteredModel, ids []int64, fields []*odoo.Field, effect Effect,
) ([]Entry, error) {
	found, err := p.find(ctx, model, ids, odoo.Names(fields)...)
	if err != nil {
		return nil, err
	}
	ahead := p.ahead()
	for _, record := range found {
		for _, field := range fields {
			ahead.members(ctx, model, field, record.IDs(field.Name))
		}
	}
	if err := ahead.run(ctx); err != nil {
		return nil, err
	}
	entries := make([]Entry, len(found))
	for i, record := range found {
		before, after := record, odoo.Record(nil)
		if effect == Added {
			before, after = after, before
		}
		filled := slices.DeleteFunc(slices.Clone(fields), func(field *odoo.Field) bool {
			return isEmpty(record[field.Name])
		})
		slices.SortStableFunc(filled, byProminence)
		if entries[i], err = p.compare(ctx, model, filled, before, after); err != nil {
			return nil, err
		}
		entries[i].Effect = effect
		if leading := slices.IndexFunc(filled, isMinor); effect == Deleted && leading >= 0 {
			entries[i].Rows, entries[i].Folded = entries[i].Rows[:leading], entries[i].Rows[leading:]
		}
	}
	return entries, nil
}

// watch freezes the records of an action, shows what they are,
// and has the journal say which of their fields it changed.
func (p *plan) watch(ctx context.Context, model *records.UnfilteredModel) error {
	snapshot, fields, err := p.freeze(ctx, model, p.request.IDs)
	slices.SortStableFunc(fields, byProminence)
	names := map[int64]string{}
	for _, record := range snapshot.Records {
		entry := &p.summary.Entries[slices.Index(p.request.IDs, record.ID())]
		names[record.ID()] = entry.Name
		for _, field := range fields {
			if !isMinor(field) && field.Name != "name" && !isEmpty(record[field.Name]) {
				entry.Rows = append(entry.Rows, Row{
					Label: labelOf(field), Old: showHeld(field, record, p.caller.User.Zone),
				})
			}
		}
	}
	p.review = func(ctx context.Context, outcome *Outcome) error {
		if _, err := p.held(ctx, model, p.request.IDs, odoo.Names(fields)...); err != nil {
			return err
		}
		for _, before := range snapshot.Records {
			found := p.known.recall(model.Name(), []int64{before.ID()})
			if len(found) == 0 {
				outcome.Journal = append(outcome.Journal, Entry{Name: names[before.ID()], Effect: Deleted})
				continue
			}
			entry, err := p.compare(ctx, model, changedFields(fields, before, found[0]), before, found[0])
			if err != nil {
				return err
			}
			if len(entry.Rows) > 0 {
				outcome.Journal = append(outcome.Journal, entry)
			}
		}
		p.introduce(ctx, model, outcome)
		return nil
	}
	return err
}

func changedFields(fields []*odoo.Field, before, after odoo.Record) []*odoo.Field {
	return slices.DeleteFunc(slices.Clone(fields), func(field *odoo.Field) bool {
		return spell(substance(field.Type, before[field.Name])) == spell(substance(field.Type, after[field.Name]))
	})
}
