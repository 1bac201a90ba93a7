package changes

import (
	"context"
	"errors"
	"slices"
	"time"

	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// Reversal is what it takes to undo a change.
type Reversal struct {
	Model   string   `json:"model"`
	Created []int64  `json:"created,omitempty"`
	Updated []*Trace `json:"updated,omitempty"`
	// Contacts are those whose email would be set back.
	Contacts []int64 `json:"contacts,omitempty"`
}

// Undo deletes what a create made, or restores what an update overwrote if the fields still hold what it wrote.
// The person does it themselves, with their own rights in Odoo. An error means that the change still stands.
func (s *Service) Undo(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	ctx, started := context.WithoutCancel(ctx), time.Now()
	proposal, err := s.own(ctx, person, id)
	switch {
	case err != nil || proposal.Status == Undone || proposal.Status == Undoing:
		return proposal, err
	case !person.Config.Enabled:
		return nil, fault.New(fault.SwitchedOff, "odoo-mcpd is switched off, so it changes nothing in Odoo.")
	case !proposal.Undoable():
		return nil, fault.New(fault.Invalid, "This change cannot be undone from here.")
	}
	if err = s.undo(ctx, person, proposal); errors.Is(err, errTaken) {
		return s.Find(ctx, person.User.ID, id)
	}
	s.record(ctx, person, "undo", proposal, started, err)
	if proposal.Status == Applied {
		return nil, err
	}
	return proposal, nil
}

func (s *Service) undo(ctx context.Context, person *identity.Caller, proposal *Proposal) error {
	p, err := openPlan(ctx, person, proposal.Request)
	if err != nil {
		return err
	}
	unlock, err := s.lock(ctx, p)
	if err != nil {
		return err
	}
	defer unlock()
	u, err := planUndo(ctx, person, proposal)
	if err != nil {
		return err
	}
	if err := s.claim(ctx, proposal, Undoing); err != nil {
		return err
	}
	defer s.keepClaim(ctx, proposal.ID)()
	outcome := proposal.Outcome
	switch err = u.send(ctx); {
	case err == nil:
		outcome.Status, outcome.UndoneAt = Undone, time.Now()
	case odoo.MayHaveActed(err):
		outcome.Status, outcome.UndoneAt, outcome.Problem = Unknown, time.Now(), "The change was applied, and the answer to its undo was lost."
	default:
		outcome.Status = Applied
	}
	s.settle(ctx, proposal, outcome)
	return err
}

// undoing is the calls that reverse a change.
type undoing struct {
	*plan
	*Reversal
	writes []odoo.Write
}

func planUndo(ctx context.Context, person *identity.Caller, proposal *Proposal) (*undoing, error) {
	p, err := openPlan(ctx, person, Request{View: proposal.Request.View})
	if err != nil {
		return nil, err
	}
	u := &undoing{plan: p, Reversal: proposal.Outcome.Undo}
	ahead := p.ahead()
	ahead.restorations(ctx, u.Model, u.Updated)
	if err := ahead.run(ctx); err != nil {
		return nil, err
	}
	for _, trace := range u.Updated {
		values, err := u.restore(ctx, u.Model, trace)
		if err != nil {
			return nil, err
		}
		if len(values) > 0 {
			u.writes = append(u.writes, odoo.Write{IDs: []int64{trace.ID}, Values: values})
		}
	}
	return u, p.checkNoUser(ctx, u.Contacts)
}

// restorations gathers what restore reads.
func (a *lookahead) restorations(ctx context.Context, name string, traces []*Trace) {
	for _, trace := range traces {
		model, fields, err := a.traced(ctx, name, trace)
		if err != nil || a.write(ctx, model, []int64{trace.ID}, fields) != nil {
			return
		}
		for _, field := range trace.Fields {
			a.restorations(ctx, field.Relation, field.Lines)
		}
	}
}

// traced finds the model and the fields of a stored trace.
func (p *plan) traced(ctx context.Context, name string, trace *Trace) (model *records.Model, fields []*odoo.Field, err error) {
	if model, err = p.reader.Changing(ctx, name); err != nil {
		return nil, nil, err
	}
	for _, traced := range trace.Fields {
		field := model.Schema().Fields[traced.Name]
		if field == nil {
			return nil, nil, fault.New(fault.NotFound, "The field %s no longer exists, or is closed to you, so nothing was undone.", traced.Label)
		}
		fields = append(fields, field)
	}
	return model, fields, nil
}

// restore returns the values that set a record back. A record that is back already, from an undo that stopped halfway, needs none.
func (u *undoing) restore(ctx context.Context, name string, trace *Trace) (Values, error) {
	model, fields, err := u.traced(ctx, name, trace)
	if err != nil {
		return nil, err
	}
	found, err := u.held(ctx, model, []int64{trace.ID}, odoo.Names(fields)...)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, fault.New(fault.NotFound, "The record no longer exists, or is closed to you, so nothing was undone.")
	}
	values, changed := Values{}, false
	for _, field := range trace.Fields {
		now := spell(substance(field.Type, found[0][field.Name]))
		if now != spell(field.After) && now != spell(field.Before) {
			return nil, fault.New(fault.Invalid, "%s of %s has been changed again since, so nothing was undone. Set it right in Odoo.", field.Label, nameOf(found[0]))
		}
		if !field.Type.IsMany() {
			// A field that kept its value goes back too, or Odoo might compute it anew from the others.
			values[field.Name], changed = field.Before, changed || now != spell(field.Before)
			if field.Type == odoo.Binary && field.Before != false { // only its size is known
				delete(values, field.Name)
			}
			continue
		}
		commands, err := u.restoreList(ctx, field, found[0].IDs(field.Name))
		if err != nil {
			return nil, err
		}
		if commands != nil {
			values[field.Name], changed = commands, true
		}
	}
	if !changed {
		return nil, nil
	}
	return values, u.checkState(ctx, model, trace.ID, fields)
}

// checkState refuses to restore a field that the record's state has closed since, such as the customer of an order that is now confirmed.
func (u *undoing) checkState(ctx context.Context, model *records.Model, id int64, fields []*odoo.Field) error {
	field, _, err := u.locked(ctx, model, []int64{id}, fields)
	if field != nil {
		return fault.New(fault.Invalid, "%s has become read-only in the record's present state, so nothing was undone. Set it right in Odoo.", labelOf(field))
	}
	return err
}

func (u *undoing) restoreList(ctx context.Context, field *TracedField, now []int64) (commands []any, err error) {
	before, leave := odoo.IDsOf(field.Before), unlinkLine
	if field.Type == odoo.One2many {
		leave = deleteLine // the update created them: one that moves lines has no undo
	}
	for _, id := range without(now, before) {
		commands = append(commands, []any{leave, id, 0})
	}
	for _, id := range without(before, now) {
		commands = append(commands, []any{linkLine, id, 0})
	}
	for _, line := range field.Lines {
		if !slices.Contains(now, line.ID) && !slices.Contains(before, line.ID) { // a created line that is gone already
			continue
		}
		values, err := u.restore(ctx, field.Relation, line)
		if err != nil {
			return nil, err
		}
		if values != nil {
			commands = append(commands, []any{updateLine, line.ID, values})
		}
	}
	return commands, nil
}

func (u *undoing) send(ctx context.Context) error {
	if u.Created != nil {
		return u.caller.Odoo.Unlink(ctx, u.Model, u.Created, u.context)
	}
	written, err := u.caller.Odoo.WriteEach(ctx, u.Model, u.writes, u.context)
	if err != nil && written > 0 && !odoo.MayHaveActed(err) {
		return fault.New(fault.From(err).Kind, "Only %d of the %d records were restored; Undo again does the rest. %s", written, len(u.writes), fault.From(err).Message)
	}
	return err
}
