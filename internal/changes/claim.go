package changes

import (
	"context"
	"errors"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/parallel"
)

// A process claims a proposal before it sends anything, and settles it with the outcome. So however many try, and
// whichever of them dies, a change is sent at most once.

// leaseLength is how soon the claim of a process that died reads as unknown.
const leaseLength = 6 * time.Second

// errTaken means that a proposal has been claimed or decided since it was read.
var errTaken = errors.New("changes: the proposal has moved on")

func (s *Service) claim(ctx context.Context, proposal *Proposal, to change.Status) error {
	lease := time.Now().Add(leaseLength)
	claimed, err := s.store.ClaimProposal(ctx, proposal.ID, string(proposal.Status), string(to), lease)
	if err != nil {
		return err
	} else if !claimed {
		return errTaken
	}
	proposal.Status = to
	return nil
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

// settle stores an outcome, and returns false if the proposal has moved on since it was read.
// If the store fails, a claim lapses and reads as unknown, while the caller still learns the truth.
func (s *Service) settle(ctx context.Context, proposal *Proposal, outcome change.Outcome) bool {
	settled, from, to := false, string(proposal.Status), string(outcome.Status)
	text, err := exactjson.Encode(outcome)
	if err == nil {
		settled, err = s.store.SettleProposal(ctx, proposal.ID, from, to, string(text))
	}
	if err != nil {
		s.logger.ErrorContext(ctx, "cannot store the outcome of a change", "proposal", proposal.ID,
			"status", outcome.Status, "error", err)
	}
	proposal.Status, proposal.Outcome = outcome.Status, outcome
	return settled || err != nil
}
