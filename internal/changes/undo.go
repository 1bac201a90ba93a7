package changes

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/undo"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store"
)

// Undo deletes what a proposal made and restores what it overwrote, from its last step to its first. It leaves a step
// that later work rests on. The person does it themselves, with their own rights in Odoo.
// An error means that all of it still stands.
func (s *Service) Undo(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	return s.takeBack(ctx, person, id, "undo", s.undo)
}

// Archive archives the records that a proposal made, which harms no later work as deleting them may.
func (s *Service) Archive(ctx context.Context, person *identity.Caller, id string) (*Proposal, error) {
	return s.takeBack(ctx, person, id, "archive", s.archive)
}

// reverser is one of the two ways to take a step back.
type reverser func(context.Context, *orm.Env, *Proposal, *Step) error

// takeBack reverses the steps of a proposal that can be, and logs each as decision.
func (s *Service) takeBack(
	ctx context.Context, person *identity.Caller, id, decision string, reverse reverser,
) (*Proposal, error) {
	ctx = context.WithoutCancel(ctx)
	proposal, err := s.findForDecision(ctx, person, id)
	switch {
	case err != nil:
		return nil, err
	case proposal.isTakenBack():
		return proposal, nil
	case !person.Config.Enabled:
		return nil, fault.New(fault.SwitchedOff, "changes.switched_off")
	case !proposal.Undoable() || proposal.RunsInBackground() && decision == "archive":
		return nil, fault.New(fault.Invalid, "changes.not_undoable")
	case !slices.ContainsFunc(proposal.Steps, (*Step).IsBulk):
		return s.reverse(ctx, person, proposal, proposal.Steps, decision, reverse)
	}
	var refusal error
	stopped := s.inBackground(ctx, id, func() error {
		_, refusal = s.reverse(ctx, person, proposal, proposal.Steps, decision, reverse)
		return orm.UnlessRefusal(refusal)
	})
	select {
	case <-stopped:
		if refusal != nil {
			return nil, refusal
		}
	case <-time.After(approvalWait):
	}
	return s.Find(ctx, person.User.ID, id)
}

// reverse takes back some of a proposal's steps, and returns it as it then is.
func (s *Service) reverse(
	ctx context.Context, person *identity.Caller, proposal *Proposal, steps []*Step, decision string, reverse reverser,
) (*Proposal, error) {
	left, err := reverseSteps(steps, func(step *Step) (*Proposal, error) {
		if step.IsBulk() {
			return s.undoBulk(ctx, person, proposal.ID, step.Position)
		}
		return s.takeBackStep(ctx, person, proposal, step, decision, reverse)
	})
	if err != nil {
		return nil, err
	}
	now, err := s.Find(ctx, person.User.ID, proposal.ID)
	if err == nil && len(left) > 0 && now.Status == change.Undone {
		s.noteUndoRefusals(ctx, now, left)
	}
	return now, err
}

// isTakenBack reports whether an earlier press has left nothing to do.
func (p *Proposal) isTakenBack() bool {
	pressed := slices.Contains([]change.Status{change.Undone, change.Undoing, change.Reverting}, p.Status)
	return !p.Undoable() && (pressed || p.Steps[0].Archived() || p.Steps[0].Progress.Undone > 0)
}

// undoCheckTime is how long the search for later work on one step may be expected to take.
const undoCheckTime = time.Minute

// IsBetweenUndoSteps reports whether an undo in the background has taken a step back, and is checking the one before.
// Nothing is claimed meanwhile. When it ends, no step is left to undo, or one that is left has its reason.
func (p *Proposal) IsBetweenUndoSteps() bool {
	refused := func(s *Step) bool { return !s.Outcome.UndoRefusal.IsZero() }
	justUndone := func(s *Step) bool { return time.Since(s.Outcome.UndoneAt) < undoCheckTime }
	return p.Status == change.Undone && p.IsPlan() && p.Undoable() && slices.ContainsFunc(p.Steps, (*Step).IsBulk) &&
		!slices.ContainsFunc(p.Steps, refused) && slices.ContainsFunc(p.Steps, justUndone)
}

// reverseSteps takes back the steps that can be, from the last to the first, and says by position why any is left.
// It goes on past a refusal, but not past a failure or a doubt. An error means that all of them still stand.
func reverseSteps(steps []*Step, takeBack func(*Step) (*Proposal, error)) (left map[int]error, first error) {
	var reversed bool
	left = map[int]error{}
	for _, step := range slices.Backward(steps) {
		if !step.Undoable() {
			continue
		}
		now, err := takeBack(step)
		if err != nil {
			left[step.Position], first = err, cmp.Or(first, err)
		}
		reversed = reversed || err == nil
		if err != nil && !fault.IsRefusal(err) || err == nil && now.undoEndsAt(step.Position) {
			break
		}
	}
	if reversed {
		return left, nil
	}
	return nil, first
}

// undoEndsAt reports whether the undo of a step has left it in doubt, to another process, or halfway.
func (p *Proposal) undoEndsAt(position int) bool {
	step := p.Steps[position]
	return p.Status == change.Unknown || p.IsRunning() || step.IsBulk() && !step.Outcome.UndoRefusal.IsZero()
}

// noteUndoRefusals stores why an undo has left some steps, unless another press has taken them back since.
func (s *Service) noteUndoRefusals(ctx context.Context, proposal *Proposal, left map[int]error) {
	var standing []*Step
	for position, reason := range left {
		if step := proposal.Steps[position]; step.Status == change.Applied {
			step.Outcome.UndoRefusal, standing = fault.From(reason).Message, append(standing, step)
		}
	}
	_ = s.move(ctx, proposal, change.Undone, store.Move{}, standing...) // only the reasons are lost
}

// takeBackStep reverses a step, alone on its records, and returns the proposal as it then is.
// It returns nil and an error if the step still stands.
func (s *Service) takeBackStep(
	ctx context.Context, person *identity.Caller, proposal *Proposal, step *Step, decision string, reverse reverser,
) (*Proposal, error) {
	started := time.Now()
	env, unlock, err := s.openForUndo(ctx, person, step.Request, step.Outcome.Undo, step.RecordIDs())
	if err != nil {
		return nil, err
	}
	defer unlock()
	// A second press waits for the first, and must not then find its work and call that later work.
	if proposal, err = s.Find(ctx, person.User.ID, proposal.ID); err != nil {
		return nil, err
	} else if step = proposal.Steps[step.Position]; !proposal.Undoable() || !step.Undoable() {
		return proposal, nil
	}
	if err = reverse(ctx, env, proposal, step); errors.Is(err, errTaken) {
		return s.Find(ctx, person.User.ID, proposal.ID)
	}
	if proposal.IsPlan() {
		s.logStep(ctx, person, decision, proposal, step, started, err)
	} else {
		s.logDecision(ctx, person, decision, proposal, started, err)
	}
	if err != nil && step.Status == change.Applied {
		return nil, err
	}
	return proposal, nil
}

// openForUndo returns the person's environment in the company that a change was made in, and locks its records.
func (s *Service) openForUndo(
	ctx context.Context, person *identity.Caller, request change.Request, reversal *change.Reversal, ids []int64,
) (env *orm.Env, unlock func(), err error) {
	view := request.View
	if company := reversal.Company; company != 0 && company != person.User.Company.ID {
		view.Company = strconv.FormatInt(company, 10)
	}
	if env, err = orm.Open(ctx, person, view); err == nil {
		unlock, err = s.lock(ctx, env, change.Request{Kind: change.Update, Model: request.Model, IDs: ids})
	}
	return env, unlock, err
}

func (s *Service) undo(ctx context.Context, env *orm.Env, proposal *Proposal, step *Step) error {
	u, err := undo.Prepare(ctx, env, step.Request, *step.Outcome.Undo, cmp.Or(step.Outcome.AppliedAt, proposal.Decided))
	if err != nil {
		return err
	}
	status, outcome := proposal.Status, &step.Outcome
	if err := s.claim(ctx, proposal, step, change.Undoing); err != nil {
		return err
	}
	defer s.keepClaim(ctx, proposal.ID)()
	switch err = u.Send(ctx); {
	case err == nil:
		status, step.Status = change.Undone, change.Undone
		outcome.UndoneAt, outcome.UndoRefusal = time.Now(), locale.Message{}
		remaining, err := u.Finish(ctx)
		if outcome.Remaining = remaining; err != nil {
			s.logger.WarnContext(ctx, "cannot read back an undo", "proposal", proposal.ID, "error", err)
			outcome.UndoProblem = locale.New("outcome.undo_unread")
		} else if remaining != nil {
			outcome.UndoProblem = locale.New("outcome.undo_incomplete")
		}
	case odoo.MayHaveActed(err):
		status, step.Status = change.Unknown, change.Unknown
		outcome.UndoneAt, outcome.Problem = time.Now(), locale.New("outcome.undo_lost")
	default:
		step.Status = change.Applied
	}
	_ = s.settle(ctx, proposal, step, status) // it logs its failure, and the claim then reads as unknown
	return err
}

// archive needs no claim: to send it twice does no harm.
func (s *Service) archive(ctx context.Context, env *orm.Env, proposal *Proposal, step *Step) error {
	if err := undo.Archive(ctx, env, *step.Outcome.Undo); err != nil {
		return err
	}
	step.Outcome.ArchivedAt = time.Now()
	_ = s.settle(ctx, proposal, step, proposal.Status) // it logs its failure, and the records are archived
	return nil
}
