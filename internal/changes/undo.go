package changes

import (
	"context"
	"errors"
	"strconv"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// Undo deletes what a change made and restores what it overwrote, unless later work rests on either.
// The person does it themselves, with their own rights in Odoo. An error means that the change still stands.
func (s *Service) Undo(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	return s.takeBack(ctx, person, id, "undo", s.undo)
}

// Archive archives the records that a change made, which harms no later work as deleting them may.
func (s *Service) Archive(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	return s.takeBack(ctx, person, id, "archive", s.archive)
}

// takeBack runs one of the two ways to take a change back, alone on its records, and logs it as decision.
func (s *Service) takeBack(
	ctx context.Context, person *identity.Caller, id, decision string,
	run func(context.Context, *plan, *Proposal) error,
) (*Proposal, error) {
	ctx, started := context.WithoutCancel(ctx), time.Now()
	proposal, err := s.own(ctx, person, id)
	switch {
	case err != nil || proposal.Status == Undone || proposal.Status == Undoing || proposal.Archived():
		return proposal, err
	case !person.Config.Enabled:
		return nil, fault.New(fault.SwitchedOff, "changes.switched_off")
	case !proposal.Undoable():
		return nil, fault.New(fault.Invalid, "changes.not_undoable")
	}
	view := proposal.Request.View
	if company := proposal.Outcome.Undo.Company; company != 0 && company != person.User.Company.ID {
		view.Company = strconv.FormatInt(company, 10)
	}
	p, err := openPlan(ctx, person, Request{
		Kind: Update, Model: proposal.Request.Model, IDs: proposal.RecordIDs(),
		View: view, Translate: proposal.Request.Translate, OdooShaped: true,
	})
	if err != nil {
		return nil, err
	}
	unlock, err := s.lock(ctx, p)
	if err != nil {
		return nil, err
	}
	defer unlock()
	// A second press waits for the first, and must not then find its work and call that later work.
	if proposal, err = s.Find(ctx, person.User.ID, id); err != nil || !proposal.Undoable() {
		return proposal, err
	}
	if err = run(ctx, p, proposal); errors.Is(err, errTaken) {
		return s.Find(ctx, person.User.ID, id)
	}
	s.record(ctx, person, decision, proposal, started, err)
	if err != nil && proposal.Status == Applied {
		return nil, err
	}
	return proposal, nil
}

func (s *Service) undo(ctx context.Context, p *plan, proposal *Proposal) error {
	u, err := planUndo(ctx, p, proposal)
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
		remaining, err := u.finish(ctx)
		if outcome.Remaining = remaining; err != nil {
			s.parts.Logger.WarnContext(ctx, "cannot read back an undo", "proposal", proposal.ID, "error", err)
			outcome.UndoProblem = "Odoo took the undo, but then did not say what the records hold. " +
				"Some values may not be back."
		} else if remaining != nil {
			outcome.UndoProblem = "Odoo did not take every value back."
		}
	case odoo.MayHaveActed(err):
		outcome.Status, outcome.UndoneAt, outcome.Problem = Unknown, time.Now(), "The change was applied, and the "+
			"answer to its undo was lost."
	default:
		outcome.Status = Applied
	}
	s.settle(ctx, proposal, outcome)
	return err
}

// archive needs no claim: to send it twice does no harm.
func (s *Service) archive(ctx context.Context, p *plan, proposal *Proposal) error {
	reversal := proposal.Outcome.Undo
	model, err := p.reader.ModelForWrite(ctx, reversal.Model)
	if err != nil {
		return err
	}
	active := activeField(model)
	if !reversal.Archivable || active == nil {
		return fault.New(fault.Invalid, "changes.not_archivable")
	}
	if err := p.conn.Write(ctx, model.Name(), reversal.Created, Values{active[0]: false},
		p.context); err != nil {
		return err
	}
	outcome := proposal.Outcome
	outcome.Status, outcome.ArchivedAt = Applied, time.Now()
	s.settle(ctx, proposal, outcome)
	return nil
}
