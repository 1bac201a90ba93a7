package changes

import (
	"context"
	"errors"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/bulk"
	"odoo-mcpd/internal/changes/internal/importer"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/predict"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/store"
)

// This file prepares a bulk step, which happens only once: its chunks are stored, and each is checked again by itself
// when its turn comes.

// IsBulk reports whether the step is an import or a large update, and so runs in chunks.
func (s *Step) IsBulk() bool { return s.Summary.Bulk != nil }

// Begun reports whether a bulk step has done something, or may have.
func (s *Step) Begun() bool { return s.Progress.Done()+s.Progress.Sending > 0 }

// InDoubt counts the records of a bulk step that may or may not have been saved. A backup does not know how far the
// step came afterwards.
func (s *Step) InDoubt() int {
	switch {
	case s.Status != change.Unknown:
		return 0
	case s.Outcome.Restored:
		return s.Summary.Bulk.Records() - s.Progress.Reached()
	}
	return s.Progress.Sending
}

// NotReached counts the records of a bulk step whose turn has surely not come.
func (s *Step) NotReached() int { return s.Summary.Bulk.Records() - s.Progress.Reached() - s.InDoubt() }

// standStill says why a step does not go on. It keeps what was read back of the chunks so far.
func (s *Step) standStill(why change.Outcome) {
	why.Journal, why.Differing, why.NoUndo = s.Outcome.Journal, s.Outcome.Differing, s.Outcome.NoUndo
	s.Outcome = why
}

// Missing says what the person must supply or answer before the proposal can be approved, if anything.
func (p *Proposal) Missing() locale.Message {
	for _, step := range p.Rest() {
		if step.IsBulk() && !step.Summary.Bulk.Missing.IsZero() {
			return step.Summary.Bulk.Missing
		}
	}
	return locale.Message{}
}

func (p *pipeline) isBulk() bool { return p.work != nil }

// prepareBulk cuts the request into chunks, and checks them all.
func (p *pipeline) prepareBulk(ctx context.Context) (err error) {
	work := bulk.New(p.env, p.request, p.chunkStages)
	if p.request.Kind == change.Import {
		p.prepared, err = importer.Prepare(ctx, p.env, p.request, work)
	} else {
		p.prepared, err = work.Update(ctx)
	}
	if err != nil {
		return err
	}
	work.Finish(p.prepared)
	p.request, p.work = p.prepared.Request, &store.Work{Chunks: work.Chunks, Report: work.Report}
	return nil
}

// chunkStages implements bulk.Stages.
func (p *pipeline) chunkStages(ctx context.Context, request change.Request) (*resolve.Change, *change.Prepared, error) {
	chunk, err := prepareChunk(ctx, p.env.Caller, p.env.Plan, request)
	if err != nil {
		return nil, nil, err
	}
	return chunk.resolved, chunk.prepared, nil
}

// prepareChunk takes a chunk through the same stages as any other request.
func prepareChunk(
	ctx context.Context, caller *identity.Caller, plan *orm.Plan, request change.Request,
) (*pipeline, error) {
	p, err := newPipeline(ctx, caller, plan, request)
	if err != nil {
		return nil, err
	}
	p.options = predict.Options{SkipComputed: true, SkipNamesakes: true}
	return p, p.prepare(ctx)
}

// storedBulk stands in for the pipeline of a bulk step that has been prepared. Only later steps need its chunks.
func (s *Service) storedBulk(ctx context.Context, proposal *Proposal, step *Step) (*pipeline, error) {
	p := &pipeline{request: step.Request, work: &store.Work{}, prepared: &change.Prepared{
		Request: step.Request, Summary: step.Summary, Fingerprint: step.Fingerprint, Risky: true,
	}}
	for number := 0; number < step.Summary.Bulk.Chunks && step.Position < len(proposal.Steps)-1; number++ {
		row, err := s.store.Chunk(ctx, proposal.ID, step.Position, number)
		if err != nil {
			return nil, err
		}
		p.work.Chunks = append(p.work.Chunks, row.Request)
	}
	return p, nil
}

// addToPlan lets the later steps of a plan see the step as if it had run.
func (p *pipeline) addToPlan(plan *orm.Plan) error {
	if p.isBulk() {
		return bulk.AddToPlan(plan, p.request.Model, p.prepared.Summary.Bulk, p.work.Chunks)
	}
	p.prediction.AddToPlan(plan, p.resolved)
	return nil
}

// ReportOf returns the file that lists the rows which an import has left out beforehand.
func (s *Service) ReportOf(ctx context.Context, proposal *Proposal, step *Step) ([]byte, error) {
	report, err := s.store.StepReport(ctx, proposal.ID, step.Position)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fault.New(fault.NotFound, "changes.file_gone")
	}
	return report, err
}
