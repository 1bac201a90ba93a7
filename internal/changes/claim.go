package changes

import (
	"cmp"
	"context"
	"errors"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/store"
)

// A process claims a step before it sends anything, and settles it with the outcome. So however many try, and
// whichever of them dies, a step is sent at most once:
//
//	pending ─► approved ─► applying ─► approved ─► … ─► applying ─► applied
//
// A single change goes straight from pending to applying. If a claim lapses while the proposal is applying, that step
// is in doubt and nothing more is sent. If it lapses while it is approved, another process goes on.

// leaseLength is how soon the claim of a process that died lapses.
const leaseLength = 6 * time.Second

// errTaken means that a proposal has been claimed or decided since it was read.
var errTaken = errors.New("changes: the proposal has moved on")

// move stores a proposal with another status, and the status and the outcome of some of its steps.
// m has whatever else is to be stored.
func (s *Service) move(ctx context.Context, p *Proposal, to change.Status, m store.Move, steps ...*Step) error {
	m.ID, m.From, m.To, m.Revision = p.ID, string(p.stored), string(to), p.revision
	m.Fingerprint, m.Expires, m.Automatic = p.Fingerprint, p.Expires, p.Automatic
	m.FreesKey = (to == change.Failed || to == change.Stale) && p.Done() == 0 && !p.Steps[0].Begun()
	if to.IsClaimed() && m.Lease.IsZero() {
		m.Lease = time.Now().Add(leaseLength)
	}
	for _, step := range steps {
		row, chunks, err := step.row()
		if err != nil {
			return err
		}
		m.Steps, m.Chunks = append(m.Steps, row), append(m.Chunks, chunks...)
	}
	if moved, err := s.store.MoveProposal(ctx, m); !moved {
		return cmp.Or(err, errTaken)
	}
	p.Status, p.stored = to, to
	p.revision++
	return nil
}

// claim gives a step and its proposal the status under which something is sent.
func (s *Service) claim(ctx context.Context, p *Proposal, step *Step, to change.Status) error {
	before := step.Status
	step.Status = to
	err := s.move(ctx, p, to, store.Move{}, step)
	if err != nil {
		step.Status = before
	}
	return err
}

// keepClaim renews a claim's lease until it is told to stop.
func (s *Service) keepClaim(ctx context.Context, id string) (stop func()) {
	ticker, stopped := time.NewTicker(leaseLength/4), make(chan struct{})
	var renewals parallel.Group
	renewals.Go(func() error {
		defer ticker.Stop()
		for {
			select {
			case <-stopped:
				return nil
			case now := <-ticker.C:
				if err := s.store.RenewProposalLease(ctx, id, now.Add(leaseLength)); err != nil {
					s.logger.ErrorContext(ctx, "cannot renew the claim on a proposal", "proposal", id, "error", err)
				}
			}
		}
	})
	return func() {
		close(stopped)
		if err := renewals.Wait(); err != nil {
			s.logger.ErrorContext(ctx, "the claim on a proposal was not kept", "proposal", id, "error", err)
		}
	}
}

// settle stores what came of a step, and gives its proposal a status. It returns errTaken if the proposal has moved on
// since it was read. If the store fails, a claim lapses and reads as unknown, while the caller still learns the truth.
func (s *Service) settle(ctx context.Context, p *Proposal, step *Step, to change.Status, others ...*Step) error {
	if to == change.Pending && p.RunsInBackground() {
		p.reopen()
	}
	goesOn := to == change.Approved && p.stored == change.Applying
	err := s.move(ctx, p, to, store.Move{NeedsLease: goesOn}, append(others, step)...)
	switch {
	case goesOn && errors.Is(err, errTaken): // it has read as unknown, so it must not just go on
		return s.settle(ctx, p, step, change.Pending, p.interrupt())
	case err != nil && !errors.Is(err, errTaken):
		s.logger.ErrorContext(ctx, "cannot store the outcome of a change", "proposal", p.ID, "status", to, "error", err)
		p.Status = to
	}
	return err
}

// complete stores what was read back of a step that was settled with an outcome. It logs its failure.
func (s *Service) complete(ctx context.Context, p *Proposal, step *Step, settled change.Outcome) {
	if p.stored != p.Status { // the store failed to settle it, and gets another try
		_ = s.settle(ctx, p, step, p.Status)
		return
	}
	was, wasErr := exactjson.Encode(settled)
	outcome, err := exactjson.Encode(step.Outcome)
	if err = cmp.Or(wasErr, err); err == nil {
		err = s.store.CompleteStep(ctx, p.ID, step.Position, string(was), string(outcome))
	}
	if err != nil {
		s.logger.ErrorContext(ctx, "cannot store what was read back of a change", "proposal", p.ID, "error", err)
	}
}

// interrupt has the next step say that the plan was interrupted before it, and returns that step.
func (p *Proposal) interrupt() *Step {
	next, problem := p.Rest()[0], locale.New("outcome.interrupted")
	if next.Begun() {
		problem = locale.New("bulk.interrupted")
	}
	next.standStill(change.Outcome{Problem: problem})
	return next
}

// askAgainFor is the least time for which a plan that has stopped waits for the person.
const askAgainFor = time.Hour

// reopen readies a plan to wait for another decision.
func (p *Proposal) reopen() {
	p.Fingerprint, p.Automatic = fingerprintOf(p.Rest()), false
	if least := time.Now().Add(askAgainFor); p.Expires.Before(least) {
		p.Expires = least
	}
}
