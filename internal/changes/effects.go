package changes

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/odoo"
)

// traceEffects compares a snapshot with what its records hold now, and adds to a reversal what Odoo changed by itself.
// It returns the journal's entries for the records that the change did not name.
func (p *plan) traceEffects(ctx context.Context, before *snapshot, reversal *Reversal) (entries []Entry, err error) {
	after, err := p.retake(ctx, before)
	if err != nil {
		return nil, err
	}
	named := map[recordKey]*Trace{}
	for trace := range walk(reversal.Updated) {
		named[recordKey{trace.model.Name(), trace.ID}] = trace
	}
	ahead := p.ahead()
	var traces []*Trace
	for i, was := range before.records {
		now := after.records[i].values
		if was.values == nil || now == nil {
			continue
		}
		if writer := now.Link("write_uid"); writer != was.values.Link("write_uid") && !p.isOwn(writer) {
			p.interfered = true
		}
		trace := named[was.key()]
		if trace == nil {
			trace = &Trace{Model: was.model.Name(), ID: was.id, Follows: was.follows, model: was.model}
		}
		trace.before = was.values
		for _, field := range trace.addEffects(was, now) {
			ahead.members(ctx, was.model, field, slices.Concat(was.values.IDs(field.Name), now.IDs(field.Name)))
		}
		if traces = append(traces, trace); trace.Model != "" && len(trace.Fields) > 0 {
			reversal.Affected = append(reversal.Affected, trace)
		}
	}
	if err := ahead.run(ctx); err != nil {
		return nil, err
	}
	for _, trace := range traces {
		if trace.effects, err = p.describeEffects(
			ctx,
			trace,
			after.byKey[recordKey{trace.model.Name(), trace.ID}].values,
		); err != nil {
			return nil, err
		}
		if trace.Model != "" && len(trace.effects.Rows) > 0 {
			entries = append(entries, trace.effects)
		}
	}
	return entries, nil
}

// addEffects traces the fields that were not sent, but have changed or are guarded. It returns those that have changed.
func (t *Trace) addEffects(was *snapshotRecord, now odoo.Record) (changed []*odoo.Field) {
	for _, field := range was.fields {
		if was.values[field.Name] == nil || now[field.Name] == nil || t.field(field.Name) != nil {
			continue
		}
		traced := &TracedField{
			Name:    field.Name,
			Derived: true,
			Before:  substance(field.Type, was.values[field.Name]),
			After:   substance(field.Type, now[field.Name]),
		}
		// a debit goes back only together with its credit
		if sendsAny(t.sent, catalog.For(was.model.Name()).InStepWith(field.Name)) {
			traced.Derived, t.Fields = false, append(t.Fields, traced)
			continue
		}
		guarded := slices.Contains(was.guarded, field.Name)
		if traced.changed() && (guarded || isRestorable(was.model, field) || isTotal(field)) {
			changed = append(changed, field)
		} else if !guarded {
			continue
		}
		t.Fields = append(t.Fields, traced)
	}
	return changed
}

// describeEffects shows what Odoo changed in a record by itself. The amounts that merely follow are folded away.
func (p *plan) describeEffects(ctx context.Context, trace *Trace, now odoo.Record) (Entry, error) {
	var names []string
	for _, field := range trace.Fields {
		if field.Derived && field.changed() {
			names = append(names, field.Name)
		}
	}
	fields, err := trace.model.Visible(ctx, names)
	if err != nil {
		return Entry{}, err
	}
	slices.SortStableFunc(fields, byProminence)
	all, err := p.compare(ctx, trace.model, fields, trace.before, now)
	entry := Entry{Name: all.Name, URL: all.URL}
	for i, row := range all.Rows {
		if isMinor(fields[i]) && !isRestorable(trace.model, fields[i]) {
			entry.Folded = append(entry.Folded, row)
		} else {
			entry.Rows = append(entry.Rows, row)
		}
	}
	return entry, err
}
