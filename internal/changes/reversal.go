package changes

import (
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// Reversal is what it takes to undo a change, and to tell whether that would destroy later work.
type Reversal struct {
	// Created or Updated are the records of Model that the change named.
	Model   string   `json:"model"`
	Created []int64  `json:"created,omitempty"`
	Updated []*Trace `json:"updated,omitempty"`
	// Affected are the other records that Odoo changed with them, or whose later change stops the undo.
	Affected []*Trace `json:"affected,omitempty"`
	// New are all the records that the change made, lines too.
	New []NewRecord `json:"new,omitempty"`
	// Company is the one that Odoo acted in, to which a value such as a cost belongs.
	Company int64 `json:"company,omitzero"`
	// Archivable is true if the created records can be archived instead of deleted.
	Archivable bool `json:"archivable,omitzero"`
	// Complete is false for a change that was stored in format 2 or earlier, which has only the values that were sent.
	Complete bool `json:"complete,omitzero"`
}

// superuserID is OdooBot, as whom Odoo does some of its own work.
const superuserID = 1

// isOwn reports whether a user is the person, or Odoo acting for them.
func (p *plan) isOwn(user odoo.Link) bool {
	return user.ID == p.caller.User.ID || user.ID == superuserID
}

// takeBefore completes the snapshot that a change will be compared with.
func (p *plan) takeBefore(ctx context.Context, s *snapshot) (*snapshot, error) {
	if err := p.addCascades(ctx, s); err != nil {
		return nil, err
	}
	if err := p.take(ctx, s); err != nil {
		return nil, err
	}
	if s.tooLarge() {
		p.warnFinal(
			fmt.Sprintf("These records have more than %d lines, too many to keep track of. That cannot be undone.",
				maxSnapshot),
		)
		return newSnapshot(), nil
	}
	p.warnOverwritten(s)
	return s, nil
}

// warnIrreversible says before approval what an undo could not take back.
func (p *plan) warnIrreversible(ctx context.Context, s subject, done *edited) error {
	if p.request.Kind == Action {
		return nil
	}
	for _, field := range done.fields {
		unused := s.isNew() && isEmpty(done.values[field.Name])
		if reason := catalog.For(s.model.Name()).WhyIrreversible(field.Name); reason != "" && !unused {
			p.warnFinal(reason + " That cannot be undone.")
		}
	}
	if s.cascades() {
		return nil
	}
	confirmed, err := p.inConfirmedDocument(ctx, s, done)
	switch {
	case err != nil:
		return err
	case confirmed && s.isNew():
		p.warnFinal("Odoo does not delete the lines of a confirmed document, so adding one cannot be undone.")
	case confirmed && slices.ContainsFunc(odoo.Names(done.fields), catalog.IsQuantity):
		p.warn("The document is confirmed, so Odoo may also change its deliveries or receipts. " +
			"Undo may not take that back.")
	case s.isNew():
		allowed, err := p.may(ctx, s.model.Name(), policy.Delete, nil)
		if !allowed || catalog.For(s.model.Name()).Undeletable {
			p.warnFinal("Odoo does not let you delete what this creates, so it cannot be undone from here.")
		}
		return err
	}
	return nil
}

// inConfirmedDocument reports whether the subject is a line of a document that no longer gives up lines.
func (p *plan) inConfirmedDocument(ctx context.Context, s subject, done *edited) (bool, error) {
	link := documentLink(s.model.Schema())
	if link == nil {
		return false, nil
	}
	document, err := p.reader.ModelForWrite(ctx, string(link.Relation))
	if err != nil || document.Schema().Fields["state"] == nil {
		return false, err
	}
	_, ids, err := p.documents(ctx, s.model.Name(), s.ids)
	if err != nil {
		return false, err
	}
	if id, given := done.values[link.Name].(int64); given {
		ids = append(ids, id)
	} else if s.inverse == link.Name {
		ids = append(ids, s.parents...)
	}
	found, err := p.held(ctx, document, ids, "state")
	return slices.ContainsFunc(
		found,
		func(record odoo.Record) bool {
			return slices.Contains(catalog.For(document.Name()).KeepsLinesIn, record.Text("state"))
		},
	), err
}

// offerUndo gives the outcome its reversal, if Odoo's rights allow it now, or else the reason why there is none.
func (p *plan) offerUndo(ctx context.Context, outcome *Outcome, reversal *Reversal) error {
	if p.final || outcome.Status != Applied {
		return nil
	}
	if p.interfered {
		outcome.NoUndo = "Somebody else changed these records at the same moment, and their work cannot be told from " +
			"this change."
		return nil
	}
	model, err := p.reader.ModelForWrite(ctx, reversal.Model)
	if err != nil {
		return err
	}
	ahead, rights := p.ahead(), reversal.rights()
	for _, right := range rights {
		needed, err := p.reader.ModelForWrite(ctx, right.model)
		if err != nil {
			return err
		}
		ahead.right(needed, right.op, right.ids)
	}
	if err := ahead.run(ctx); err != nil {
		return err
	}
	for _, right := range rights {
		if allowed, err := p.may(ctx, right.model, right.op, right.ids); !allowed {
			outcome.NoUndo = "Odoo's rights on these records do not let you take it back."
			return err
		}
	}
	reversal.Complete, reversal.Archivable = true, reversal.Created != nil && activeField(model) != nil
	reversal.Company, outcome.Undo = p.caller.User.Company.ID, reversal
	if len(p.context.Companies) > 0 {
		reversal.Company = p.context.Companies[0]
	}
	return nil
}

// right is an operation on some records that Odoo must allow.
type right struct {
	model string
	op    policy.Operation
	ids   []int64
}

func (r *Reversal) rights() (rights []right) {
	add := func(model string, op policy.Operation, id int64) {
		at := slices.IndexFunc(rights, func(r right) bool { return r.model == model && r.op == op })
		if at < 0 {
			at, rights = len(rights), append(rights, right{model: model, op: op})
		}
		rights[at].ids = append(rights[at].ids, id)
	}
	for _, trace := range r.Updated {
		add(r.Model, policy.Write, trace.ID)
	}
	for _, record := range r.New {
		if !record.Cascades {
			add(record.Model, policy.Delete, record.ID)
		}
	}
	return rights
}

// reviewCreate reads back new records and what Odoo changed around them, and offers to undo that.
func (p *plan) reviewCreate(
	ctx context.Context,
	outcome *Outcome,
	model *records.UnfilteredModel,
	values []Values,
	before *snapshot,
) ([]Entry, error) {
	reversal, made := &Reversal{Model: model.Name(), Created: outcome.IDs}, newSnapshot()
	for _, id := range outcome.IDs {
		p.addNew(made, model, id, values, false, reversal)
	}
	if err := p.besideRight(ctx, model, policy.Delete, outcome.IDs,
		func() error { return p.take(ctx, made) }); err != nil {
		return nil, err
	}
	entries, err := p.traceEffects(ctx, before, reversal)
	if err != nil {
		return nil, err
	}
	// Nobody's later work rests on values that the new records did not change, but on the state of their document.
	for _, trace := range reversal.Affected {
		trace.Fields = slices.DeleteFunc(trace.Fields, func(field *TracedField) bool {
			return !field.changed() && !slices.Contains(catalog.For(trace.Model).Progress, field.Name)
		})
	}
	reversal.Affected = slices.DeleteFunc(reversal.Affected, func(trace *Trace) bool { return len(trace.Fields) == 0 })
	if made.tooLarge() || slices.ContainsFunc(made.records, func(r *snapshotRecord) bool { return r.values == nil }) {
		return entries, fault.New(fault.NotFound, "changes.new_record_invisible")
	}
	return entries, p.offerUndo(ctx, outcome, reversal)
}

// reviewUpdate reads back all that an update changed, and offers to undo it.
func (p *plan) reviewUpdate(
	ctx context.Context,
	outcome *Outcome,
	model *records.UnfilteredModel,
	traces []*Trace,
	before *snapshot,
) error {
	reversal := &Reversal{Model: model.Name(), Updated: traces}
	var effects []Entry
	err := p.besideRight(ctx, model, policy.Write, outcome.IDs, func() (err error) {
		effects, err = p.traceEffects(ctx, before, reversal)
		return err
	})
	if err != nil {
		return err
	}
	made := newSnapshot()
	for trace := range walk(traces) {
		now := p.known.recall(trace.model.Name(), []int64{trace.ID})
		for i := 0; i < len(now) && err == nil; i++ {
			err = p.addNewLines(ctx, made, trace.model, trace.before, now[i], []Values{trace.sent}, reversal)
		}
	}
	if err == nil {
		err = p.take(ctx, made)
	}
	if err == nil {
		outcome.Journal, err = p.retrace(ctx, model, traces)
	}
	if err != nil {
		return err
	}
	outcome.Journal = append(outcome.Journal, effects...)
	return p.offerUndo(ctx, outcome, reversal)
}
