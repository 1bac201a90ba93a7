package changes

import (
	"context"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/predict"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
)

// preparation takes consecutive steps through the stages that come before a decision.
type preparation struct {
	caller  *identity.Caller
	plan    *orm.Plan
	options predict.Options
	// lock, if set, is taken before a step is checked, and held until unlock.
	lock    func(context.Context, *orm.Env, change.Request) (func(), error)
	release func()
	// stored has, by their place among the steps, the bulk ones that are not prepared again.
	stored map[int]*pipeline
	// chunkBytes is the size of the chunks that it has made.
	chunkBytes int
}

// maxChunkBytes is where a plan takes no further bulk step, since all of its chunks are in memory at once.
const maxChunkBytes = 16 << 20

func newPreparation(caller *identity.Caller, plan change.Plan) *preparation {
	p := &preparation{caller: caller, plan: &orm.Plan{}}
	for _, step := range plan.Steps {
		p.plan.Names = append(p.plan.Names, step.Name)
	}
	return p
}

// prepare prepares each step as if those before it had run. With a refusal, it returns the steps that passed.
func (p *preparation) prepare(ctx context.Context, steps []change.Step) (pipelines []*pipeline, err error) {
	done := len(p.plan.Earlier)
	if len(steps) > 1 {
		p.plan.Share()
	}
	for i, step := range steps {
		p.plan.HasLater = i < len(steps)-1
		pipeline := p.stored[i]
		if pipeline == nil {
			pipeline, err = p.prepareOne(ctx, step.Request)
		}
		if err == nil && p.plan.HasLater {
			err = pipeline.addToPlan(p.plan)
		}
		if err != nil {
			return pipelines, err
		}
		pipeline.prepared.Summary.StepsDone, pipelines = done, append(pipelines, pipeline)
	}
	return pipelines, nil
}

func (p *preparation) prepareOne(ctx context.Context, request change.Request) (*pipeline, error) {
	pipeline, err := newPipeline(ctx, p.caller, p.plan, request)
	switch {
	case err != nil:
	case !resolve.IsBulk(pipeline.request) && p.lock != nil: // chunks are locked one by one
		p.release, err = p.lock(ctx, pipeline.env, pipeline.request)
	case resolve.IsBulk(pipeline.request) && p.chunkBytes > maxChunkBytes:
		err = fault.New(fault.Invalid, "bulk.plan_too_large")
	}
	if err != nil {
		return nil, err
	}
	pipeline.options = p.options
	if err := pipeline.prepare(ctx); err != nil {
		return nil, err
	}
	if pipeline.isBulk() {
		for _, chunk := range pipeline.work.Chunks {
			p.chunkBytes += len(chunk)
		}
	}
	pipeline.prepared.Summary.Dependent = pipeline.isDependent()
	return pipeline, nil
}

func (p *preparation) unlock() {
	if p.release != nil {
		p.release()
	}
}

// isDependent reports whether a step's fingerprint may rest on what the steps before it do. That of an action rests on
// all that its records hold.
func (p *pipeline) isDependent() bool {
	return p.env.Plan.Unsettled || p.env.InvolvesPlanned() ||
		p.request.Kind == change.Action || p.request.Kind == change.Custom
}
