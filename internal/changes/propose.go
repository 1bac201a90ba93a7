package changes

import (
	"context"
	"errors"
	"slices"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/predict"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

const (
	maxRequestBytes = 4 << 20
	maxKeyLength    = 200
	// automaticWait is how long the answer waits for a plan or a bulk step that needs no approval.
	automaticWait = 20 * time.Second
)

// Propose checks a change and stores it. If the write mode lets it through, it also applies it.
// A change that is refused, by a check or by Odoo, is an error. The caller must have been confirmed.
func (s *Service) Propose(ctx context.Context, caller *identity.Caller, request change.Request) (*Proposal, error) {
	return s.ProposePlan(ctx, caller,
		change.Plan{Steps: []change.Step{{Request: request}}, IdempotencyKey: request.IdempotencyKey})
}

// ProposePlan is Propose for several steps. Once a plan has begun to run, a refusal is its outcome, and no error.
func (s *Service) ProposePlan(ctx context.Context, caller *identity.Caller, plan change.Plan) (*Proposal, error) {
	digest, err := admit(&plan)
	if err != nil {
		return nil, err
	}
	// This comes before the checks, which a change that has been made may no longer pass.
	if earlier, err := s.earlier(ctx, caller, plan.IdempotencyKey, digest); earlier != nil || err != nil {
		return earlier, err
	}
	preparation := s.preparationFor(caller, plan)
	defer preparation.unlock()
	pipelines, refusal := preparation.prepare(ctx, plan.Steps)
	if plan.Title != "" {
		refusal = refusalOfPlan(plan, pipelines, refusal)
	}
	// The first of two concurrent tries may have begun meanwhile. It may have deleted the record, or have raised some
	// of the prices that this one has then read.
	if refusal != nil || slices.ContainsFunc(pipelines, (*pipeline).isBulk) {
		if earlier, err := s.earlier(ctx, caller, plan.IdempotencyKey, digest); earlier != nil || err != nil {
			return earlier, err
		}
	}
	if refusal != nil {
		return nil, refusal
	}
	row, err := newRow(caller, plan, pipelines, digest)
	if err != nil {
		return nil, err
	}
	if added, err := s.store.AddProposal(ctx, row); err != nil {
		return nil, err
	} else if !added {
		return s.duplicate(ctx, caller, row)
	}
	proposal, err := decode(row.Proposal)
	if err != nil || !proposal.Automatic {
		return proposal, err
	}
	return s.applyAtOnce(context.WithoutCancel(ctx), caller, proposal, pipelines[0])
}

// preparationFor readies a new proposal's preparation. A single change may be sent as it is prepared.
func (s *Service) preparationFor(caller *identity.Caller, plan change.Plan) *preparation {
	p, mode := newPreparation(caller, plan), caller.Config.ModeInForce()
	if plan.Title == "" && mode != settings.ConfirmAll {
		p.lock = s.lock
	}
	if plan.Title == "" && mode == settings.Automatic {
		p.options = predict.Options{SkipComputed: true, SkipNamesakes: true}
	}
	return p
}

// refusalOfPlan names the first step that would end in a question, or else the one that was refused, if any.
func refusalOfPlan(plan change.Plan, passed []*pipeline, refusal error) error {
	at := slices.IndexFunc(passed, (*pipeline).asks)
	switch {
	case at >= 0:
		question := passed[at].prepared.Question
		refusal = fault.New(fault.Invalid, "changes.would_ask", question.About, question.Hint)
	case refusal == nil:
		return nil
	default:
		at = len(passed)
	}
	return fault.Within(StepPlace(at, plan.Steps[at].Name), refusal)
}

// StepPlace names a step in a failure.
func StepPlace(position int, name string) locale.Message {
	if name == "" {
		return locale.New("changes.place_step", position+1)
	}
	return locale.New("changes.place_named_step", position+1, name)
}

// applyAtOnce carries out a proposal that was stored as claimed.
func (s *Service) applyAtOnce(
	ctx context.Context, caller *identity.Caller, proposal *Proposal, first *pipeline,
) (*Proposal, error) {
	if proposal.RunsInBackground() {
		return s.runAndWait(ctx, proposal, caller.Address, automaticWait)
	}
	defer s.keepClaim(ctx, proposal.ID)()
	step := proposal.Steps[0]
	if refusal := s.send(ctx, proposal, step, first); refusal != nil {
		step.Status, step.Outcome = change.Failed, change.Outcome{Problem: fault.From(refusal).Message}
		_ = s.settle(ctx, proposal, step, change.Failed) // it logs its failure, and the refusal is what matters
		return nil, refusal
	}
	return proposal, nil
}

// Check refuses the last of some steps if ProposePlan would. It stores nothing.
func Check(ctx context.Context, caller *identity.Caller, steps []change.Step) error {
	plan := change.Plan{Steps: slices.Clone(steps)}
	if last := steps[len(steps)-1:]; len(orm.Existing(last[0].Request.IDs)) == len(last[0].Request.IDs) {
		plan.Steps = slices.Clone(last)
	}
	if _, err := admit(&plan); err != nil {
		return err
	}
	preparation := newPreparation(caller, plan)
	preparation.options = predict.Options{SkipComputed: true, SkipNamesakes: true}
	_, err := preparation.prepare(ctx, plan.Steps)
	return err
}

// admit holds a plan to the limits, sets the sums and the names of its files, and returns its digest.
func admit(plan *change.Plan) (string, error) {
	plan.Steps = slices.Clone(plan.Steps)
	var fileBytes int
	for i := range plan.Steps {
		if request := &plan.Steps[i].Request; request.File != nil {
			file := *request.File
			if file.Sum, request.File = "", &file; file.Data != nil {
				if fileBytes += len(file.Data); len(file.Data) == 0 || fileBytes > change.MaxFileBytes {
					return "", change.ErrFileSize()
				}
				file.Sum = change.Digest(file.Data)
			}
		}
	}
	if len(plan.IdempotencyKey) > maxKeyLength {
		return "", fault.New(fault.Invalid, "changes.key_too_long", maxKeyLength)
	}
	var asked any = plan
	if plan.Title == "" { // stored proposals have the digest of their request
		asked = plan.Steps[0].Request
	}
	text, err := exactjson.Encode(asked)
	if err != nil || len(text) > maxRequestBytes {
		return "", fault.New(fault.Invalid, "changes.request_too_large", maxRequestBytes>>20)
	}
	for _, step := range plan.Steps {
		if file := step.Request.File; step.Request.Kind == change.Attach && file != nil {
			file.Name = nameFor(file.Data, file.Name, "")
		}
	}
	return change.Digest(text), nil
}

// earlier finds the proposal that a request repeats: by its key or, so that a retry cannot make a change twice,
// because it is unknown or under way.
func (s *Service) earlier(ctx context.Context, caller *identity.Caller, key, digest string) (*Proposal, error) {
	find, by := s.store.ProposalByKey, key
	if key == "" {
		find, by = s.store.UnsettledProposal, digest
	}
	row, err := find(ctx, caller.Connection.ID, by)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil, nil
	case err != nil:
		return nil, err
	case row.RequestDigest != digest:
		return nil, fault.New(fault.Invalid, "changes.key_reused", row.ID)
	}
	return s.Await(ctx, caller, row.ID, 0)
}

// duplicate finds the proposal that kept a new one from being stored. If there is none, too many are waiting.
func (s *Service) duplicate(ctx context.Context, caller *identity.Caller, row store.NewProposal) (*Proposal, error) {
	if earlier, err := s.earlier(ctx, caller, row.IdempotencyKey, row.RequestDigest); earlier != nil || err != nil {
		return earlier, err
	}
	open, err := s.store.OpenProposal(ctx, caller.Connection.ID, row.Fingerprint)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fault.New(fault.Denied, "changes.too_many_waiting", row.Limit, s.approvalsURL)
	} else if err != nil {
		return nil, err
	}
	return s.Await(ctx, caller, open.ID, 0)
}

func (p *pipeline) asks() bool { return p.prepared.Question != nil }

func (p *pipeline) needsApproval() bool {
	if bulk := p.prepared.Summary.Bulk; bulk != nil && (!bulk.Missing.IsZero() || bulk.Records() == 0) {
		return !bulk.Missing.IsZero()
	}
	mode := p.env.Caller.Config.ModeInForce()
	return p.request.File.Asked() || mode != settings.Automatic && (mode != settings.ConfirmRisky || p.prepared.Risky)
}
