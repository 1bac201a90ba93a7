package changes

import (
	"context"
	"errors"
	"fmt"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/exactjson"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store"
)

// Revision is a person's correction of an import that waits.
type Revision struct {
	ID string
	// Fingerprint is that of the proposal which the page showed.
	Fingerprint string
	Position    int
	// Upload, if not nil, replaces the file.
	Upload *Upload
	Import change.ImportOptions
}

// Revise prepares an import again with another file or other options, and with it the steps around it. The proposal
// then waits under a new fingerprint. An error means that it is as it was. The person must be signed in to the console.
func (s *Service) Revise(ctx context.Context, person *identity.Caller, revision Revision) (*Proposal, error) {
	started := time.Now()
	proposal, err := s.findForDecision(ctx, person, revision.ID)
	if err != nil {
		return nil, err
	}
	step, err := revision.apply(proposal)
	if err != nil {
		return nil, err
	}
	r := &run{Service: s, proposal: proposal, config: person.Config, address: person.Address}
	if err = r.revise(ctx, step); errors.Is(err, errTaken) {
		return nil, fault.New(fault.Invalid, "changes.wrong_fingerprint")
	} else if err != nil {
		return nil, err
	}
	s.logDecision(ctx, person, "revise", proposal, started, nil)
	return proposal, nil
}

// apply returns the step that is revised, with its new request and no summary.
func (r Revision) apply(proposal *Proposal) (*Step, error) {
	if proposal.Status != change.Pending || r.Position < proposal.Done() || r.Position >= len(proposal.Steps) {
		return nil, fault.New(fault.Invalid, "bulk.not_revisable")
	}
	step := proposal.Steps[r.Position]
	switch {
	case step.Request.Kind != change.Import || step.Progress.Reached() > 0:
		return nil, fault.New(fault.Invalid, "bulk.not_revisable")
	case r.Fingerprint != proposal.Fingerprint:
		return nil, fault.New(fault.Invalid, "changes.wrong_fingerprint")
	case r.Upload == nil:
	case len(r.Upload.Data) == 0 || len(r.Upload.Data) > change.MaxFileBytes:
		return nil, change.ErrFileSize()
	default:
		data := r.Upload.Data
		step.Request.File = &change.File{Name: fmt.Sprintf("%.200s", r.Upload.Name), Data: data, Sum: change.Digest(data)}
	}
	step.Request.Import, step.Summary, step.Outcome = &r.Import, change.Summary{}, change.Outcome{}
	return step, nil
}

func (r *run) revise(ctx context.Context, step *Step) error {
	if err := r.confirm(ctx); err != nil {
		return err
	}
	rest := r.proposal.Rest()
	pipelines, err := r.prepare(ctx, &preparation{}, rest)
	if err != nil && r.proposal.IsPlan() {
		refused := rest[len(pipelines)]
		return fault.Within(StepPlace(refused.Position, refused.Name), err)
	} else if err != nil {
		return err
	}
	return r.replaceWork(ctx, step, pipelines)
}

// replaceWork has a proposal wait with an import that was prepared anew, among the steps that are left.
func (r *run) replaceWork(ctx context.Context, step *Step, pipelines []*pipeline) error {
	rest := r.proposal.Rest()
	p := pipelines[step.Position-rest[0].Position]
	request, err := exactjson.Encode(p.request)
	if err != nil {
		return err
	}
	step.Request, p.work.Position = p.request, step.Position
	m := store.Move{
		Requests: []store.Step{{Position: step.Position, Request: string(request)}}, Work: []store.Work{*p.work},
	}
	if file := p.request.File; file != nil {
		m.Files = []store.StepFile{{Position: step.Position, Data: file.Data}}
	}
	return r.reopenWith(ctx, m, rest, pipelines)
}
