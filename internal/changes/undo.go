package changes

import (
	"context"
	"errors"
	"strconv"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/undo"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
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
	run func(context.Context, *orm.Env, *Proposal) error,
) (*Proposal, error) {
	ctx, started := context.WithoutCancel(ctx), time.Now()
	proposal, err := s.findForDecision(ctx, person, id)
	switch {
	case err != nil || proposal.Status == change.Undone || proposal.Status == change.Undoing || proposal.Archived():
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
	env, err := orm.Open(ctx, person, view)
	if err != nil {
		return nil, err
	}
	update := change.Request{Kind: change.Update, Model: proposal.Request.Model, IDs: proposal.RecordIDs()}
	unlock, err := s.lock(ctx, env, update)
	if err != nil {
		return nil, err
	}
	defer unlock()
	// A second press waits for the first, and must not then find its work and call that later work.
	if proposal, err = s.Find(ctx, person.User.ID, id); err != nil || !proposal.Undoable() {
		return proposal, err
	}
	if err = run(ctx, env, proposal); errors.Is(err, errTaken) {
		return s.Find(ctx, person.User.ID, id)
	}
	s.logDecision(ctx, person, decision, proposal, started, err)
	if err != nil && proposal.Status == change.Applied {
		return nil, err
	}
	return proposal, nil
}

func (s *Service) undo(ctx context.Context, env *orm.Env, proposal *Proposal) error {
	u, err := undo.Prepare(ctx, env, proposal.Request, *proposal.Outcome.Undo, proposal.Decided)
	if err != nil {
		return err
	}
	if err := s.claim(ctx, proposal, change.Undoing); err != nil {
		return err
	}
	defer s.keepClaim(ctx, proposal.ID)()
	outcome := proposal.Outcome
	switch err = u.Send(ctx); {
	case err == nil:
		outcome.Status, outcome.UndoneAt = change.Undone, time.Now()
		remaining, err := u.Finish(ctx)
		if outcome.Remaining = remaining; err != nil {
			s.logger.WarnContext(ctx, "cannot read back an undo", "proposal", proposal.ID, "error", err)
			outcome.UndoProblem = locale.New("outcome.undo_unread")
		} else if remaining != nil {
			outcome.UndoProblem = locale.New("outcome.undo_incomplete")
		}
	case odoo.MayHaveActed(err):
		outcome.Status, outcome.UndoneAt, outcome.Problem = change.Unknown, time.Now(), locale.New("outcome.undo_lost")
	default:
		outcome.Status = change.Applied
	}
	s.settle(ctx, proposal, outcome)
	return err
}

// archive needs no claim: to send it twice does no harm.
func (s *Service) archive(ctx context.Context, env *orm.Env, proposal *Proposal) error {
	if err := undo.Archive(ctx, env, *proposal.Outcome.Undo); err != nil {
		return err
	}
	outcome := proposal.Outcome
	outcome.Status, outcome.ArchivedAt = change.Applied, time.Now()
	s.settle(ctx, proposal, outcome)
	return nil
}
