package changes

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/importer"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
)

// rematch has the person decide again on an import whose new records somebody has created while it waited, as another
// import of the same file does. Its chunks would create them twice.
func (r *run) rematch(ctx context.Context) error {
	rest := r.proposal.Rest()
	for i, step := range rest {
		if suspect, err := r.mayBeOvertaken(ctx, step); err != nil {
			return r.stop(ctx, step, err)
		} else if !suspect {
			continue
		}
		steps, unprepared := slices.Clone(rest), *step
		steps[i], unprepared.Summary = &unprepared, change.Summary{}
		pipelines, err := r.prepare(ctx, &preparation{}, steps)
		if err != nil {
			return r.stop(ctx, rest[len(pipelines)], err)
		}
		if now := &pipelines[i].prepared.Summary; now.Bulk.Creates < step.Summary.Bulk.Creates {
			reason := locale.New("import.overtaken")
			now.Warnings = slices.Insert(now.Warnings, 0, reason)
			return cmp.Or(r.replaceWork(ctx, step, pipelines), errChanged(reason, nil))
		}
	}
	return nil
}

// mayBeOvertaken reports whether a step is an import that has yet to begin, and whose model has got new records.
func (r *run) mayBeOvertaken(ctx context.Context, step *Step) (bool, error) {
	if step.Request.Kind != change.Import || step.Summary.Bulk.Creates == 0 || step.Progress.Reached() > 0 {
		return false, nil
	}
	env, err := orm.Open(ctx, r.caller, step.Request.View)
	if err != nil {
		return false, err
	}
	newest, err := importer.NewestID(ctx, env, step.Request.Model)
	return newest > step.Summary.NewestID, err
}
