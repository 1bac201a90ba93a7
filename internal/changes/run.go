package changes

import (
	"cmp"
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/execute"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/predict"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// run carries out the steps of an approved proposal, each with the rights of the connection that proposed it.
type run struct {
	*Service
	proposal *Proposal
	config   *settings.Config
	address  netip.Addr
	// resumed is true if it has taken over from another process.
	resumed bool
	// caller is the proposer, once confirmed.
	caller *identity.Caller
	bulk   *bulkRun
}

// confirm checks the proposer's connection, as is done for each of its own calls.
func (r *run) confirm(ctx context.Context) error {
	if !r.config.Enabled {
		return fault.New(fault.SwitchedOff, "changes.switched_off_approve")
	}
	caller, err := r.identity.CallerByConnection(ctx, r.config, r.proposal.ConnectionID, r.address)
	if err == nil {
		caller, err = r.identity.Confirm(ctx, caller)
	}
	if fault.Is(err, fault.Paused) {
		return fault.New(fault.Paused, "changes.proposer_paused")
	} else if err == nil {
		r.caller = caller
	}
	return err
}

// prepare prepares some of the steps that are left again, with their files.
func (r *run) prepare(ctx context.Context, p *preparation, steps []*Step) ([]*pipeline, error) {
	var requests []change.Step
	p.stored = map[int]*pipeline{}
	for i, step := range steps {
		var err error
		if file := step.Request.File; step.IsBulk() {
			p.stored[i], err = r.storedBulk(ctx, r.proposal, step)
		} else if file != nil && file.Data == nil && (!file.Asked() || r.proposal.IsRunning()) {
			var stored store.StepFile
			stored, err = r.fileOf(ctx, r.proposal, step)
			file.Data, file.UploadName = stored.Data, stored.Name
		}
		if err != nil {
			return nil, err
		}
		requests = append(requests, step.Step)
	}
	p.caller, p.plan = r.caller, r.proposal.planSoFar()
	return p.prepare(ctx, requests)
}

// next carries out the first of the steps that are left, or its next chunk, and stores what came of it. It returns why
// that has changed nothing in Odoo, if it has not.
func (r *run) next(ctx context.Context) error {
	step, started := r.proposal.Rest()[0], time.Now()
	refusal := r.apply(ctx, step)
	if refusal != nil {
		refusal = r.stop(ctx, step, refusal)
	}
	if r.proposal.IsPlan() && r.caller != nil && step.Status != change.Pending && !errors.Is(refusal, errTaken) {
		r.logStep(ctx, r.caller, PlanTool, r.proposal, step, started, refusal)
	}
	return refusal
}

// apply prepares a step again, claims it and sends it.
// The claim comes last, so that a process which dies before it leaves the step to be done, not unknown.
func (r *run) apply(ctx context.Context, step *Step) error {
	if err := r.confirm(ctx); err != nil {
		return err
	} else if step.IsBulk() {
		return r.applyBulk(ctx, step)
	}
	preparation := &preparation{lock: r.lock, options: predict.Options{
		SkipNamesakes: true, SkipComputed: !change.HasRole(step.Summary.Entries, change.Figure),
	}}
	defer preparation.unlock()
	pipelines, err := r.prepare(ctx, preparation, []*Step{step})
	if err != nil {
		return err
	}
	p := pipelines[0]
	if p.prepared.Question != nil {
		step.Status, step.Outcome = change.NeedsInput, execute.Unasked(p.env, p.prepared)
		step.Outcome.ActedOn = p.request.IDs
		return r.settle(ctx, r.proposal, step, r.proposal.statusAfter(step))
	}
	if r.proposal.Automatic && p.needsApproval() {
		return errChanged(locale.New("stale.needs_approval"), nil)
	} else if err := step.compare(p.prepared, r.resumed); err != nil && !r.proposal.Automatic {
		return err
	}
	if err := r.claim(ctx, r.proposal, step, change.Applying); err != nil {
		return err
	}
	if !r.proposal.IsPlan() {
		defer r.keepClaim(ctx, r.proposal.ID)()
	}
	return r.send(ctx, r.proposal, step, p)
}

// passing are the kinds of failure after which a step can be approved again.
var passing = []fault.Kind{
	fault.Unavailable, fault.Unanswered, fault.RateLimited, fault.Paused, fault.SwitchedOff, fault.Internal,
}

// stop stores why a step has changed nothing, and returns that. It returns errTaken if the proposal has moved on.
func (r *run) stop(ctx context.Context, step *Step, refusal error) error {
	if fault.Is(refusal, fault.Unauthenticated) {
		// Odoo may have lost the session since it was confirmed, which only pauses the connection.
		refusal = cmp.Or(r.confirm(ctx), refusal)
	}
	proposal, failure := r.proposal, fault.From(refusal)
	to := change.Failed
	step.Status = change.Pending
	step.standStill(change.Outcome{Problem: failure.Message})
	switch {
	case errors.Is(refusal, errTaken):
		return refusal
	case proposal.IsPlan() && isChanged(refusal):
		return cmp.Or(r.askAgain(ctx, step, refusal), refusal)
	case fault.Is(refusal, passing...):
		if to = change.Pending; proposal.stored == change.Pending { // the person is told at once, and can try again
			return refusal
		} else if !proposal.RunsInBackground() {
			step.Outcome = change.Outcome{}
		}
	case failure.Kind == fault.Unauthenticated:
		to, step.Outcome.Problem = change.Expired, locale.New("outcome.connection_ended")
	case r.caller != nil && fault.Is(refusal, fault.Invalid, fault.NotFound): // it passed these checks once
		to, step.Status = change.Stale, change.Stale
		conn := odoo.Open[orm.Conn](r.caller.Odoo)
		step.Outcome.StaleReason, step.Outcome.Changed = explainStale(conn, step.Summary, refusal)
	default:
		step.Status = change.Failed
	}
	if err := r.settle(ctx, proposal, step, to); errors.Is(err, errTaken) {
		return err
	}
	return refusal
}

// statusAfter is that of a proposal whose step has been carried out.
func (p *Proposal) statusAfter(step *Step) change.Status {
	isLast := step.Position == len(p.Steps)-1
	switch {
	case step.Status == change.Unknown:
		return change.Unknown
	case step.Partial() && p.IsPlan():
		return change.Failed
	case isLast && slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Status == change.NeedsInput }):
		return change.NeedsInput
	case isLast:
		return change.Applied
	case step.Status == change.NeedsInput:
		return change.Pending
	}
	return change.Approved
}
