package changes

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"time"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/undo"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/shutdown"
	"odoo-mcpd/internal/store"
)

// A bulk step is undone in the background, from its last chunk to its first, under the status Reverting. Each chunk is
// compared with Odoo first, so that another process can go on from any point, and nothing is ever in doubt.

// bulkUndo takes back one bulk step, with the rights of the person who pressed Undo.
type bulkUndo struct {
	*Service
	proposal *Proposal
	step     *Step
	address  netip.Addr
}

// undoBulk claims a bulk step and takes it back. It returns the proposal as it then is.
func (s *Service) undoBulk(ctx context.Context, person *identity.Caller, id string, position int) (*Proposal, error) {
	proposal, err := s.Find(ctx, person.User.ID, id)
	if err != nil {
		return nil, err
	}
	step := proposal.Steps[position]
	if !proposal.Undoable() || !step.Undoable() {
		return proposal, nil
	}
	step.Outcome.UndoRefusal, step.Progress.Kept = locale.Message{}, change.Tally{}
	step.Progress.Undo = &change.UndoProgress{
		Session: person.Connection.ID, From: proposal.Status,
		Chunks: min(step.Progress.Chunks+1, step.Summary.Bulk.Chunks), // the one that it stopped in may have parts
	}
	if err = s.move(ctx, proposal, change.Reverting, store.Move{}, step); err == nil {
		err = (&bulkUndo{s, proposal, step, person.Address}).all(ctx)
	}
	if errors.Is(err, errTaken) {
		return s.Find(ctx, person.User.ID, id)
	}
	return proposal, err
}

// resumeUndo goes on with an undo that another process has left, and then with the steps before its own.
func (s *Service) resumeUndo(ctx context.Context, proposal *Proposal) error {
	step := proposal.Steps[slices.IndexFunc(proposal.Steps, func(step *Step) bool { return step.Progress.Undo != nil })]
	if err := s.move(ctx, proposal, change.Reverting, store.Move{}); err != nil {
		return err
	}
	s.inBackground(ctx, proposal.ID, func() error {
		u, session := &bulkUndo{Service: s, proposal: proposal, step: step}, step.Progress.Undo.Session
		if err := u.all(ctx); err != nil || proposal.undoEndsAt(step.Position) {
			return err
		}
		person, err := u.person(ctx, session)
		if err == nil {
			_, err = s.reverse(ctx, person, proposal, proposal.Steps[:step.Position], "undo", s.undo)
		}
		return orm.UnlessRefusal(err)
	})
	return nil
}

// person checks the session in which Undo was pressed, as is done for each of its own requests.
func (u *bulkUndo) person(ctx context.Context, session string) (*identity.Caller, error) {
	config, err := u.settings.Current(ctx)
	if err != nil {
		return nil, err
	} else if !config.Enabled {
		return nil, fault.New(fault.SwitchedOff, "changes.switched_off")
	}
	person, err := u.identity.CallerByConnection(ctx, config, session, u.address)
	if err != nil {
		return nil, err
	}
	return u.identity.Confirm(ctx, person)
}

// all undoes chunks until none is left, one fails, or the process has to stop. It returns only the store's failures.
func (u *bulkUndo) all(ctx context.Context) error {
	defer u.keepClaim(ctx, u.proposal.ID)()
	step, progress := u.step, u.step.Progress.Undo
	for progress.Chunks > 0 {
		if shutdown.Begun(ctx) {
			return u.move(ctx, u.proposal, change.Reverting, store.Move{Lease: time.Now()})
		}
		if err := u.undoChunk(ctx, progress.Chunks-1); err != nil {
			u.logger.WarnContext(ctx, "an undo has stopped", "proposal", u.proposal.ID, "kind", fault.From(err).Kind)
			step.Outcome.UndoRefusal = locale.New("bulk.undo_stopped", fault.From(err).Message)
			break
		}
		progress.Chunks--
		if err := u.move(ctx, u.proposal, change.Reverting, store.Move{}, step); err != nil {
			return err
		}
	}
	to := progress.From
	if step.Progress.Undone > 0 {
		if step.Outcome.UndoneAt = time.Now(); to != change.Unknown { // what is in doubt stays so
			to, step.Status = change.Undone, change.Undone
		}
	}
	step.Progress.Undo = nil
	return u.move(ctx, u.proposal, to, store.Move{}, step)
}

func (u *bulkUndo) undoChunk(ctx context.Context, number int) error {
	person, err := u.person(ctx, u.step.Progress.Undo.Session)
	if err != nil {
		return err
	}
	c, err := u.loadChunk(ctx, u.proposal, u.step, number)
	if err != nil {
		return err
	}
	u.step.chunk = c
	for _, reversal := range slices.Backward(c.outcome.Undo) {
		gone := idsWith(c.outcome.Items, change.Undone)
		if standing := orm.Without(reversal.IDs(), gone); len(standing) > 0 {
			if err := u.undoPart(ctx, person, reversal, standing); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *bulkUndo) undoPart(
	ctx context.Context, person *identity.Caller, reversal *change.Reversal, ids []int64,
) error {
	started, request := time.Now(), u.step.chunk.Request
	env, unlock, err := u.openForUndo(ctx, person, request, reversal, ids)
	if err != nil {
		return err
	}
	defer unlock()
	env.Context = env.Context.With(catalog.QuietWrite)
	part := &undo.Chunk{Env: env, Request: request, Reversal: reversal}
	err = part.Run(ctx, ids)
	if u.record(env, part); part.Undone != nil {
		entry := u.step.auditEntry(u.proposal, part.Undone, change.Undone)
		entry.Tool, entry.Started = "undo", started
		u.log(ctx, person, entry, nil)
	}
	return err
}

// record notes in the chunk and in the step what an undo of some records came to.
func (u *bulkUndo) record(env *orm.Env, part *undo.Chunk) {
	c, progress, outcome := u.step.chunk, &u.step.Progress, &u.step.Outcome
	for i := range c.outcome.Items {
		item := &c.outcome.Items[i]
		if reason, kept := part.Kept[item.ID]; kept {
			item.Reason = reason
			progress.Kept.Add(item.ID, c.entry(env, i))
		} else if slices.Contains(part.Undone, item.ID) {
			item.Status, item.Reason = change.Undone, locale.Message{}
			progress.Undone++
			progress.Undoable--
		}
	}
	if outcome.Remaining = addSamples(outcome.Remaining, part.Remaining); part.Unread {
		outcome.UndoProblem = locale.New("outcome.undo_unread")
	} else if part.Remaining != nil {
		outcome.UndoProblem = locale.New("outcome.undo_incomplete")
	}
}
