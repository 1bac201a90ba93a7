// Package changes makes every write to Odoo. It stores a change or a plan of changes as a proposal, applies each step
// at most once when the person approves, keeps its journal, and undoes it.
//
// This package has the life of a proposal. The work is done by stages, each a package under internal:
//
//	resolve → check → predict → preview → (store, the person decides, the same four again) → execute → readback
//
// pipeline.go runs them, and package change has the data that they pass on.
package changes

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"sync"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/shutdown"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

const (
	// MaxWait is the longest that Await waits for a decision.
	MaxWait      = time.Minute
	pollInterval = 200 * time.Millisecond
	// readBackWait is how long Await holds back a change that is made, for what is read back of it.
	readBackWait = 3 * time.Second
	// keepUnapplied is how long a proposal that changed nothing stays in the history. The others stay for good.
	keepUnapplied = 90 * 24 * time.Hour
)

// Options are what the service is made of.
type Options struct {
	Store    *store.Store
	Settings *settings.Source
	Identity *identity.Service
	Audit    *audit.Log
	Logger   *slog.Logger
	// ApprovalsURL is the page of waiting proposals. Each proposal has its own below it.
	ApprovalsURL *url.URL
}

// Service keeps the proposals.
type Service struct {
	store        *store.Store
	settings     *settings.Source
	identity     *identity.Service
	audit        *audit.Log
	logger       *slog.Logger
	approvalsURL *url.URL
	// running is read-locked by each plan that runs in the background.
	running sync.RWMutex
}

// New returns the service.
func New(o Options) *Service {
	return &Service{
		store: o.Store, settings: o.Settings, identity: o.Identity, audit: o.Audit, logger: o.Logger,
		approvalsURL: o.ApprovalsURL,
	}
}

// URL is the page on which a proposal's owner sees it and decides.
func (s *Service) URL(id string) string { return s.approvalsURL.JoinPath(url.PathEscape(id)).String() }

func errNoSuchProposal() error { return fault.New(fault.NotFound, "changes.no_such_proposal") }

// Find returns one of a user's proposals.
func (s *Service) Find(ctx context.Context, userID int64, id string) (*Proposal, error) {
	row, err := s.store.Proposal(ctx, userID, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, errNoSuchProposal()
	} else if err != nil {
		return nil, err
	}
	return decode(row)
}

// Await returns one of the caller's connection's proposals, once it is decided or the wait is over.
// One that is being applied is always given the time for its claim to end or to lapse.
func (s *Service) Await(
	ctx context.Context, caller *identity.Caller, id string, wait time.Duration,
) (*Proposal, error) {
	for start, wait := time.Now(), min(wait, MaxWait); ; {
		proposal, err := s.Find(ctx, caller.User.ID, id)
		switch waited := time.Since(start); {
		case err != nil:
			return nil, err
		case proposal.ConnectionID != caller.Connection.ID:
			return nil, errNoSuchProposal()
		case proposal.Status == change.Pending && waited < wait && !shutdown.Begun(ctx):
		case (proposal.Status == change.Applying || proposal.Status == change.Approved) &&
			waited < max(wait, leaseLength+pollInterval):
		case proposal.Steps[len(proposal.Steps)-1].Outcome.ReadingBack && time.Since(proposal.Decided) < readBackWait:
		default:
			return proposal, nil
		}
		select {
		case <-ctx.Done():
			return proposal, nil
		case <-time.After(pollInterval):
		}
	}
}

// Recent lists the latest proposals of the caller's connection, newest first.
func (s *Service) Recent(ctx context.Context, caller *identity.Caller, limit int) ([]*Proposal, error) {
	return decodeAll(s.store.ConnectionProposals(ctx, caller.Connection.ID, limit))
}

// Waiting lists the proposals that wait for a user, oldest first.
func (s *Service) Waiting(ctx context.Context, userID int64) ([]*Proposal, error) {
	return decodeAll(s.store.WaitingProposals(ctx, userID))
}

// CountWaiting counts the proposals that wait for a person.
func (s *Service) CountWaiting(ctx context.Context, person *identity.Caller) (int, error) {
	return s.store.CountWaitingProposals(ctx, person.User.ID)
}

// History lists a page of a user's other proposals, newest first.
func (s *Service) History(ctx context.Context, userID int64, limit, offset int) ([]*Proposal, error) {
	return decodeAll(s.store.PastProposals(ctx, userID, limit, offset))
}

// FileOf returns the file that a step of a waiting proposal carries.
func (s *Service) FileOf(ctx context.Context, proposal *Proposal, step *Step) ([]byte, error) {
	file, err := s.fileOf(ctx, proposal, step)
	return file.Data, err
}

func (s *Service) fileOf(ctx context.Context, proposal *Proposal, step *Step) (store.StepFile, error) {
	file, err := s.store.StepFile(ctx, proposal.ID, step.Position)
	if errors.Is(err, store.ErrNotFound) {
		return file, fault.New(fault.NotFound, "changes.file_gone")
	}
	return file, err
}

// Prune drops what is no longer needed. It never touches the journal.
func (s *Service) Prune(ctx context.Context) error {
	return s.store.PruneProposals(ctx, time.Now().Add(-keepUnapplied))
}
