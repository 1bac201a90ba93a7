package changes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

func (p *plan) update(ctx context.Context) error {
	model, err := p.allowed(ctx, p.request.Model, policy.Write)
	if err != nil {
		return err
	}
	subjects, given, err := p.assignments(model)
	if err != nil {
		return err
	}
	reach, err := p.readTargets(ctx, model)
	if err != nil {
		return err
	}
	if err := p.targetsAhead(model).edits(ctx, subjects, given); err != nil {
		return err
	}
	if err := p.targets(ctx, model, "Update"); err != nil {
		return err
	}
	p.request.Values, p.summary.Entries = nil, nil
	var writes []odoo.Write
	var traces []*Trace
	for i, s := range subjects {
		done, err := p.edit(ctx, s, given[i])
		if err != nil && len(subjects) > 1 {
			return fault.Within(fmt.Sprintf("id %d", s.ids[0]), err)
		} else if err != nil {
			return err
		}
		p.request.Values, p.summary.Entries = append(p.request.Values, done.values), append(p.summary.Entries,
			done.entries...)
		writes, traces = append(writes, odoo.Write{IDs: s.ids, Values: done.values}), append(traces, done.traces...)
	}
	if writes, err = p.keepTranslations(ctx, model, writes, p.translates); err != nil {
		return err
	}
	for trace := range walk(traces) {
		if err := p.addWritten(ctx, reach, trace.model, trace.ID, trace.sent); err != nil {
			return err
		}
	}
	before, err := p.takeBefore(ctx, reach)
	if err != nil {
		return err
	}
	if !p.conn.WritesAtOnce(writes) {
		p.warn("This Odoo saves these records one after another. If it refuses one, those before it stay changed, " +
			"and you are told which.")
	}
	p.send = func(ctx context.Context) (Outcome, error) {
		writes[0].Values = p.withFile(writes[0].Values)
		written, err := p.conn.WriteEach(ctx, model.Name(), writes, p.context)
		if err == nil || written == 0 {
			return p.done(), err
		}
		traces = traces[:written]
		return p.stopped(ctx, written, err), nil
	}
	p.review = func(ctx context.Context, outcome *Outcome) error {
		err := p.reviewUpdate(ctx, outcome, model, traces, before)
		p.verify(model, outcome)
		return err
	}
	return nil
}

// readTargets starts the snapshot of an update with the records that it names.
// That also answers most of what the checks will ask.
func (p *plan) readTargets(ctx context.Context, model *records.UnfilteredModel) (*snapshot, error) {
	s := newSnapshot()
	for _, id := range p.request.IDs {
		p.addWhole(s, model, id)
	}
	return s, p.besideRight(ctx, model, policy.Write, p.request.IDs, func() error { return p.take(ctx, s) })
}

// assignments pairs an update's records with their values: one object for all of them, or one for each.
func (p *plan) assignments(model *records.UnfilteredModel) (subjects []subject, given []Values, err error) {
	ids, given := p.request.IDs, p.request.Values
	if file := p.request.File; file != nil {
		given = []Values{{file.Field: file}}
	}
	switch {
	case len(ids) == 0:
		return nil, nil, needsIDs()
	case len(given) == 0:
		return nil, nil, noValues()
	case len(given) == 1:
		return []subject{{model: model, ids: ids}}, given, nil
	case len(given) != len(ids):
		return nil, nil, fault.New(fault.Invalid, "changes.values_ids_mismatch", len(given), len(ids))
	}
	for id := range slices.Chunk(ids, 1) {
		subjects = append(subjects, subject{model: model, ids: id})
	}
	return subjects, given, nil
}

// stopped is the outcome of an update that was sent record by record, and failed after some were written.
func (p *plan) stopped(ctx context.Context, written int, err error) Outcome {
	ids, entries := p.request.IDs, p.summary.Entries
	outcome := Outcome{Status: Applied, IDs: ids[:written], Unwritten: ids[written:]}
	reason := "did not. " + fault.From(p.withoutHidden(ctx, err)).Error()
	if odoo.MayHaveActed(err) {
		outcome.Status, outcome.Unwritten, reason = Unknown, ids[written+1:], "may or may not have. "+lostAnswer(err)
	}
	outcome.Problem = fmt.Sprintf("%d of the %d records changed. The next, id %d, %s", written, len(ids), ids[written],
		strings.TrimSpace(reason))
	for _, entry := range entries[len(ids)-len(outcome.Unwritten):] {
		outcome.Skipped = append(outcome.Skipped, Entry{Name: entry.Name, URL: entry.URL})
	}
	return outcome
}
