package changes

import (
	"context"
	"slices"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/bulk"
	"odoo-mcpd/internal/changes/internal/execute"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// A bulk step is claimed and settled once for each chunk, as a plan is for each step:
//
//	approved ─► applying ─► approved ─► … ─► applied
//
// Odoo rolls back a chunk that it refuses. That one is sent in halves, until the refused record is found and left out.

// maxRefusedInARow is where a step stops, since something is then wrong with more than single records.
const maxRefusedInARow = 20

// bulkRun is what a process remembers between the chunks of one step. Another one can go on without it.
type bulkRun struct {
	*run
	step *Step
	// size is how many records are tried together, and refused how many have been refused since one passed.
	size, refused int
	// ids has the new record of each row. It is nil until a record links to one.
	ids map[int]int64
}

// applyBulk sends the next records of a bulk step, or ends it.
func (r *run) applyBulk(ctx context.Context, step *Step) error {
	if r.bulk == nil || r.bulk.step != step {
		r.bulk = &bulkRun{run: r, step: step, size: orm.MaxRecords}
	}
	step.Outcome.Problem = locale.Message{} // that of an interruption
	switch {
	case step.Progress.Chunks == step.Summary.Bulk.Chunks:
		step.Status, step.Outcome.AppliedAt, step.Outcome.IDs = change.Applied, time.Now(), step.Progress.IDs
		return r.settle(ctx, r.proposal, step, r.proposal.statusAfter(step))
	case r.proposal.Automatic && r.config.ModeInForce() != settings.Automatic:
		step.Outcome.Problem = locale.New("stale.needs_approval")
		return r.settle(ctx, r.proposal, step, change.Pending)
	}
	return r.bulk.next(ctx)
}

func (b *bulkRun) next(ctx context.Context) error {
	c, err := b.loadChunk(ctx, b.proposal, b.step, b.step.Progress.Chunks)
	if err == nil {
		err = b.loadIDs(ctx, c)
	}
	if err != nil {
		return err
	}
	env, err := orm.Open(ctx, b.caller, c.Request.View)
	if err != nil {
		return err
	} else if env.CompanyID() != b.step.Summary.Bulk.Company {
		return errChanged(locale.New("bulk.other_company"), nil)
	}
	b.step.chunk = c
	part := bulk.NewPart(c.Chunk, len(c.outcome.Items), b.size, b.ids)
	unlock, err := b.lock(ctx, env, part.Request())
	if err != nil {
		return err
	}
	defer unlock()
	p, err := b.check(ctx, part)
	switch {
	case err != nil:
		return b.narrow(ctx, env, part, err)
	case p == nil:
		b.step.record(env, part.Outcomes)
		return b.settle(ctx, b.proposal, b.step, change.Approved)
	}
	if surprise := bulk.Surprise(b.step.Request.Kind, b.step.Summary, p.prepared.Summary); surprise != nil {
		return b.narrow(ctx, env, part, surprise)
	}
	return b.sendPart(ctx, p, part)
}

// loadIDs finds the records that the rows so far have made, if a chunk links to some.
func (b *bulkRun) loadIDs(ctx context.Context, next *chunk) error {
	if b.ids != nil || !slices.ContainsFunc(next.Items, func(item change.Item) bool { return len(item.Links) > 0 }) {
		return nil
	}
	b.ids = map[int]int64{}
	for number := range next.number + 1 {
		c, err := b.loadChunk(ctx, b.proposal, b.step, number)
		if err != nil {
			return err
		}
		b.noteIDs(c)
	}
	return nil
}

func (b *bulkRun) noteIDs(c *chunk) {
	for i, outcome := range c.outcome.Items {
		if b.ids != nil && c.Request.Kind == change.Create {
			b.ids[c.Items[i].Row] = outcome.ID
		}
	}
}

// check prepares those records of a part that are as they were proposed. It returns nil if there are none.
func (b *bulkRun) check(ctx context.Context, part *bulk.Part) (*pipeline, error) {
	for part.Len() > 0 {
		p, err := prepareChunk(ctx, b.caller, b.proposal.planSoFar(), part.Request())
		if err != nil || !part.LeaveChanged(p.resolved) {
			return p, err
		}
	}
	return nil, nil
}

// narrow deals with a part that has changed nothing: fewer records are tried next, or its only one is left out.
// It returns the refusal if that ends the step.
func (b *bulkRun) narrow(ctx context.Context, env *orm.Env, part *bulk.Part, refusal error) error {
	reason := fault.From(refusal)
	switch {
	case !bulk.ConcernsRecord(b.step.chunk.Request, refusal):
		return refusal
	case part.Len() > 1:
		b.size = len(part.Outcomes) / 2
	case b.refused == maxRefusedInARow:
		return fault.New(fault.OdooRefused, "bulk.refused_in_a_row", maxRefusedInARow, reason.Message)
	default:
		b.refused++
		b.step.record(env, part.With(change.Failed, reason.Message))
	}
	return b.settle(ctx, b.proposal, b.step, change.Approved)
}

// claimPart stores that a part is on its way. In memory it leaves the step as it is, for the outcome to be added.
func (b *bulkRun) claimPart(ctx context.Context, part *bulk.Part) error {
	claimed, c := *b.step, *b.step.chunk
	c.outcome.Items = slices.Concat(c.outcome.Items, part.With(change.Applying, locale.Message{}))
	claimed.chunk, claimed.Progress.Sending = &c, part.Len()
	return b.claim(ctx, b.proposal, &claimed, change.Applying)
}

func (b *bulkRun) sendPart(ctx context.Context, p *pipeline, part *bulk.Part) error {
	step, started := b.step, time.Now()
	if err := b.claimPart(ctx, part); err != nil {
		return err
	}
	outcome, err := execute.Run(ctx, p.env, p.prepared)
	if odoo.MayHaveActed(err) {
		outcome = b.lost(ctx, b.proposal, err)
	} else if err != nil {
		return b.narrow(ctx, p.env, part, p.env.Redact(ctx, err))
	}
	reached, to := part.After(outcome), change.Approved
	step.record(p.env, reached)
	b.noteIDs(step.chunk)
	if b.size, b.refused = min(2*b.size, orm.MaxRecords), 0; outcome.Unwritten != nil {
		b.size = 1 // the next one is that which Odoo refused
	}
	if outcome.Status == change.Unknown {
		to, step.Status, step.Outcome.Problem = change.Unknown, change.Unknown, outcome.Problem
	}
	// That it is done is stored before anything else can go wrong.
	err = b.settle(ctx, b.proposal, step, to)
	entry := step.auditEntry(b.proposal, idsWith(reached, change.Applied, change.Unknown), outcome.Status)
	entry.Started = started
	if b.log(ctx, b.caller, entry, nil); err == nil && outcome.Status == change.Applied {
		b.keepUndo(ctx, p, outcome)
	}
	return nil
}

// keepUndo stores what an undo of a part needs. If it fails, which it logs, only the undo is lost.
func (b *bulkRun) keepUndo(ctx context.Context, p *pipeline, outcome change.Outcome) {
	step := b.step
	if b.readBack(ctx, b.proposal, p, &outcome); outcome.Undo != nil {
		step.chunk.outcome.Undo = append(step.chunk.outcome.Undo, outcome.Undo)
		step.Progress.Undoable += len(outcome.IDs)
	} else if !outcome.NoUndo.IsZero() {
		step.Outcome.NoUndo = outcome.NoUndo
	}
	step.Outcome.Journal = addSamples(step.Outcome.Journal, outcome.Journal)
	step.Outcome.Differing = addSamples(step.Outcome.Differing, outcome.Differing)
	if err := b.move(ctx, b.proposal, b.proposal.Status, store.Move{}, step); err != nil {
		b.logger.ErrorContext(ctx, "cannot store what was read back of a change",
			"proposal", b.proposal.ID, "error", err)
	}
}

func addSamples[T any](samples, more []T) []T {
	return append(samples, more[:min(len(more), max(change.MaxSamples-len(samples), 0))]...)
}
