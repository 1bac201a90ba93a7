package changes

import (
	"cmp"
	"context"
	"slices"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/bulk"
	"odoo-mcpd/internal/changes/internal/check"
	"odoo-mcpd/internal/changes/internal/execute"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/predict"
	"odoo-mcpd/internal/changes/internal/preview"
	"odoo-mcpd/internal/changes/internal/readback"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/store"
)

// pipeline takes one request through the stages. A request is prepared when it is proposed and again when it is
// approved, so no check exists twice.
type pipeline struct {
	env     *orm.Env
	request change.Request
	options predict.Options
	// condition is the domain that the request came with, in words.
	condition locale.Message

	// These are set by prepare.
	resolved   *resolve.Change
	prediction *predict.Prediction
	before     *snapshot.Snapshot
	prepared   *change.Prepared
	// work is set for a bulk step, which of the others has only prepared.
	work *store.Work
}

func newPipeline(
	ctx context.Context, caller *identity.Caller, plan *orm.Plan, request change.Request,
) (*pipeline, error) {
	env, err := orm.Open(ctx, caller, request.View)
	if err != nil {
		return nil, err
	}
	env.Plan = plan
	p := &pipeline{env: env}
	if p.request, err = resolve.Normalize(env, request); err == nil && request.Domain != nil {
		p.request, p.condition, err = bulk.Select(ctx, env, p.request)
	}
	return p, err
}

// prepare runs the stages that come before the person's decision. They change nothing in Odoo.
func (p *pipeline) prepare(ctx context.Context) error {
	if p.env.Caller.Connection.ReadOnly {
		return fault.New(fault.Denied, "changes.read_only_connection")
	}
	run := p.runStages
	if resolve.IsBulk(p.request) {
		run = p.prepareBulk
	}
	if err := run(ctx); err != nil {
		return p.env.Redact(ctx, err)
	}
	p.prepared.Summary.Condition = p.condition
	return nil
}

func (p *pipeline) runStages(ctx context.Context) error {
	draft, err := resolve.Parse(ctx, p.env, p.request)
	if err != nil {
		return err
	}
	p.resolved, p.before = &draft.Change, snapshot.New(p.env)
	if err := p.prefetch(ctx, draft); err != nil {
		return err
	}
	if err := draft.Resolve(ctx); err != nil {
		return err
	}
	warnings, err := check.Change(ctx, p.env, p.resolved)
	if err != nil {
		return err
	}
	if p.prediction, err = predict.Change(ctx, p.env, p.resolved, p.options); err != nil {
		return err
	}
	p.prepared, err = preview.Change(ctx, p.env, p.resolved, warnings, p.prediction, p.before)
	return err
}

// prefetch asks Odoo in one round what the stages would otherwise ask one call after another.
func (p *pipeline) prefetch(ctx context.Context, draft *resolve.Draft) error {
	prefetch := p.env.NewPrefetch()
	if p.request.Kind == change.Update {
		// An undo needs these records whole. To read them first answers most other questions too.
		for i, id := range p.request.IDs {
			p.before.For(i)
			p.before.AddWhole(draft.Model, id)
			p.before.Add(draft.Model, id, predict.Reads(draft.Model)...)
		}
		prefetch.May(draft.Model.Name(), policy.Write, p.request.IDs)
		if err := prefetch.RunBeside(ctx, func() error { return p.before.Take(ctx) }); err != nil {
			return err
		}
	}
	draft.Prefetch(prefetch)
	preview.Prefetch(p.env, p.resolved, prefetch)
	err := cmp.Or(check.Prefetch(ctx, p.env, p.resolved, prefetch),
		predict.Prefetch(ctx, p.env, p.resolved, p.options, prefetch))
	if err != nil {
		return err
	}
	return prefetch.Run(ctx)
}

// send runs the stages that come after the decision, and stores the outcome.
// If it returns an error, Odoo has surely not made the change, and nothing is stored.
func (s *Service) send(ctx context.Context, proposal *Proposal, step *Step, p *pipeline) error {
	outcome, err := execute.Run(ctx, p.env, p.prepared)
	switch {
	case odoo.MayHaveActed(err):
		outcome = s.lost(ctx, proposal, err)
	case err != nil:
		return p.env.Redact(ctx, err)
	default:
		outcome.AppliedAt, outcome.ReadingBack = time.Now(), readback.Needed(p.resolved)
	}
	if !slices.Equal(p.request.IDs, step.Request.IDs) {
		outcome.ActedOn = p.request.IDs
	}
	// That it is done is stored before anything else can go wrong. settle logs its own failures.
	step.Status, step.Outcome = outcome.Status, outcome
	if _ = s.settle(ctx, proposal, step, proposal.statusAfter(step)); !outcome.ReadingBack {
		return nil
	}
	s.readBack(ctx, proposal, p, &step.Outcome)
	step.Outcome.ReadingBack = false
	s.complete(ctx, proposal, step, outcome)
	return nil
}

// lost is the outcome of a change that was sent, and may or may not have been made.
func (s *Service) lost(ctx context.Context, proposal *Proposal, err error) change.Outcome {
	s.logger.WarnContext(ctx, "the outcome of a change is unknown", "proposal", proposal.ID,
		"error", fault.From(err).Cause)
	return change.Outcome{Status: change.Unknown, Problem: execute.LostAnswer(err)}
}

// readBack completes the outcome of a change that is made. It logs its failure.
func (s *Service) readBack(ctx context.Context, proposal *Proposal, p *pipeline, outcome *change.Outcome) {
	if err := readback.Change(ctx, p.env, p.resolved, p.prepared, p.before, outcome); err != nil {
		s.logger.WarnContext(ctx, "cannot read back a change", "proposal", proposal.ID, "kind", fault.From(err).Kind)
		if !p.prepared.Summary.Irreversible {
			outcome.NoUndo = locale.New("outcome.no_undo_unread")
		}
	}
}
