package changes

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/shutdown"
	"odoo-mcpd/internal/store"
)

// This file has what only a plan or a bulk step needs: a review of all steps, and a life beyond the request that
// approves it.

// PlanTool is the name of the tool that proposes plans, under which their steps are logged.
const PlanTool = "propose_plan"

// review prepares all the steps that are left, so that none is sent if any of them would no longer do what it shows.
// If all is as it was, it claims the plan.
func (r *run) review(ctx context.Context, uploads []store.StepFile) error {
	rest := r.proposal.Rest()
	if err := r.confirm(ctx); err != nil {
		return r.stop(ctx, rest[0], err)
	} else if err := r.rematch(ctx); err != nil {
		return err
	}
	pipelines, err := r.prepare(ctx, &preparation{}, rest)
	if err != nil {
		return r.stop(ctx, rest[len(pipelines)], err)
	}
	if changed := compareAll(rest, pipelines); changed != nil {
		return cmp.Or(r.reopenWith(ctx, store.Move{}, rest, pipelines), changed)
	}
	return r.move(ctx, r.proposal, change.Approved, store.Move{Files: uploads}, rest...)
}

// compareAll notes in each step's outcome how it differs from what was approved, and returns the first difference.
func compareAll(steps []*Step, pipelines []*pipeline) (first error) {
	for i, p := range pipelines {
		err := steps[i].compare(p.prepared, true)
		steps[i].standStill(askingAgain(err))
		first = cmp.Or(first, err)
	}
	return first
}

// askingAgain is the outcome of a step that waits again because of a difference.
func askingAgain(difference error) change.Outcome {
	changed, ok := errors.AsType[changedError](difference)
	if !ok {
		return change.Outcome{}
	}
	return change.Outcome{
		Problem: locale.New("outcome.asks_again"), StaleReason: changed.reason, Changed: changed.entries,
	}
}

// askAgain has a plan wait for the person, with the rest of its steps as they would now turn out.
func (r *run) askAgain(ctx context.Context, step *Step, difference error) error {
	rest := r.proposal.Rest()
	pipelines, _ := r.prepare(ctx, &preparation{}, rest) // a step that fails now is dealt with on approval
	_ = compareAll(rest, pipelines)                      // there is a difference already
	step.standStill(askingAgain(difference))
	return r.reopenWith(ctx, store.Move{}, rest, pipelines)
}

// reopenWith has a proposal wait with new summaries. m has whatever else is to be stored.
func (r *run) reopenWith(ctx context.Context, m store.Move, rest []*Step, pipelines []*pipeline) error {
	for i, p := range pipelines {
		rest[i].Summary, rest[i].Fingerprint = p.prepared.Summary, p.prepared.Fingerprint
		summary, err := rest[i].Summary.Encode()
		if err != nil {
			return err
		}
		m.Summaries = append(m.Summaries, store.Step{
			Position: rest[i].Position, Summary: summary, Fingerprint: rest[i].Fingerprint,
		})
	}
	r.proposal.reopen()
	return r.move(ctx, r.proposal, change.Pending, m, rest...)
}

// runAndWait starts a claimed plan, and returns it as it is when it stops or the wait is over.
func (s *Service) runAndWait(
	ctx context.Context, proposal *Proposal, from netip.Addr, wait time.Duration,
) (*Proposal, error) {
	id, userID := proposal.ID, proposal.UserID
	select {
	case <-(&run{Service: s, proposal: proposal, address: from}).start(ctx):
	case <-time.After(wait):
	}
	return s.Find(ctx, userID, id)
}

// start runs a claimed plan in the background, which then owns it. ctx must not be one that is cancelled.
func (r *run) start(ctx context.Context) <-chan struct{} {
	return r.inBackground(ctx, r.proposal.ID, func() error { return r.all(ctx) })
}

// inBackground starts some work on a proposal that the process waits for when it stops, and logs its failure.
func (s *Service) inBackground(ctx context.Context, id string, work func() error) <-chan struct{} {
	stopped := make(chan struct{})
	s.running.RLock()
	new(parallel.Group).Go(func() error {
		defer close(stopped)
		defer s.running.RUnlock()
		var working parallel.Group // which turns a panic into an error
		working.Go(work)
		if err := working.Wait(); err != nil {
			s.logger.ErrorContext(ctx, "a plan was left for another process", "proposal", id, "error", err)
		}
		return nil
	})
	return stopped
}

// all carries out steps until the plan has ended, waits for the person, or is another process's.
func (r *run) all(ctx context.Context) (err error) {
	defer r.keepClaim(ctx, r.proposal.ID)()
	for r.proposal.Status == change.Approved && r.proposal.stored == change.Approved {
		if shutdown.Begun(ctx) {
			return r.move(ctx, r.proposal, change.Approved, store.Move{Lease: time.Now()})
		}
		if r.config, err = r.settings.Current(ctx); err != nil {
			return err
		}
		if refusal := r.next(ctx); refusal != nil {
			break // it is stored as the step's outcome
		}
	}
	return nil
}
