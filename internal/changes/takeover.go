package changes

import (
	"context"
	"errors"
	"time"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/shutdown"
	"odoo-mcpd/internal/store"
)

// takeOverInterval is how often a process looks for plans that another has left.
const takeOverInterval = 2 * time.Second

// TakeOver goes on with the proposals whose process has gone between two steps or chunks, until ctx ends. It then
// waits for the steps that are under way.
func (s *Service) TakeOver(ctx context.Context) {
	detached := shutdown.WithNotice(context.WithoutCancel(ctx), ctx.Done())
	for ctx.Err() == nil {
		if err := s.takeOverAll(detached); err != nil {
			s.logger.ErrorContext(ctx, "cannot take over the plans that were left", "error", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(takeOverInterval):
		}
	}
	s.running.Lock()
	defer s.running.Unlock()
}

// takeOverAll lets no plan that fails hold up the others.
func (s *Service) takeOverAll(ctx context.Context) error {
	rows, err := s.store.AbandonedProposals(ctx)
	errs := []error{err}
	for _, row := range rows {
		proposal, err := decode(row)
		if err == nil {
			err = s.takeOver(ctx, proposal)
		}
		if !errors.Is(err, errTaken) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (s *Service) takeOver(ctx context.Context, proposal *Proposal) error {
	if proposal.Status == change.Reverting {
		return s.resumeUndo(ctx, proposal)
	}
	var unread []*Step
	for _, step := range proposal.Steps {
		if step.Outcome.ReadingBack {
			step.Outcome.ReadingBack, step.Outcome.NoUndo = false, locale.New("outcome.no_undo_unread")
			unread = append(unread, step)
		}
	}
	if time.Now().After(proposal.Expires) { // the person may no longer want the rest
		proposal.reopen()
		return s.move(ctx, proposal, change.Pending, store.Move{}, append(unread, proposal.interrupt())...)
	}
	err := s.move(ctx, proposal, change.Approved, store.Move{}, unread...)
	if err == nil {
		(&run{Service: s, proposal: proposal, resumed: true}).start(ctx)
	}
	return err
}
