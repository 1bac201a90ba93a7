package identity

import (
	"context"
	"errors"
	"sync"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/store"
)

// From 19, Odoo gives a session a new id in the answer to whichever call ends first after three hours. For two more
// minutes it repeats that id to anyone who brings the old one.
// So after a lost answer, the session must call again soon.
const (
	// recoveryPeriod is how long it goes on calling: Odoo may still be at work on the call that the gateway gave up on.
	recoveryPeriod = 5 * time.Minute
	// recoveryInterval follows a call that was answered, and recoveryRetry one that was not.
	recoveryInterval = time.Minute
	recoveryRetry    = 3 * time.Second
	// recoveryWorkers keeps a backlog from crowding out people's own calls.
	recoveryWorkers = 4
	// recoveryStartDelay lets the apps that have waited for a restart go first, at little cost to Odoo's two minutes.
	recoveryStartDelay = time.Second
)

// recovery is when a session is to call next, and until when.
type recovery struct{ next, until time.Time }

// recoveries are the sessions, by credential id, whose next id may have been lost.
type recoveries struct {
	mu       sync.Mutex
	sessions map[string]recovery
	// added wakes the loop.
	added chan struct{}
}

func newRecoveries() *recoveries {
	return &recoveries{sessions: map[string]recovery{}, added: make(chan struct{}, 1)}
}

// add makes a new session due at once, and a known one soon.
func (r *recoveries) add(id string, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	next := r.sessions[id].next
	if soon := now.Add(recoveryRetry); next.After(soon) {
		next = soon
	}
	r.sessions[id] = recovery{next, now.Add(recoveryPeriod)}
	select {
	case r.added <- struct{}{}:
	default:
	}
}

// take lists the sessions that are due, and puts each off as if its call will be answered.
func (r *recoveries) take(now time.Time) (due []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for id, session := range r.sessions {
		switch {
		case now.After(session.until):
			delete(r.sessions, id)
		case !now.Before(session.next):
			due, r.sessions[id] = append(due, id), recovery{now.Add(recoveryInterval), session.until}
		}
	}
	return due
}

// retry brings forward the next call of a session whose last one failed.
func (r *recoveries) retry(id string, now time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.sessions[id] = recovery{now.Add(recoveryRetry), r.sessions[id].until}
}

// RecoverSessions fetches the ids that sessions were given in answers that never arrived, until ctx ends.
// It starts with the sessions that were in use just before, since the last process may have ended in mid-call.
func (s *Service) RecoverSessions(ctx context.Context) {
	recent, err := s.store.SessionsUsedSince(ctx, time.Now().Add(-recoveryPeriod-lastUsePrecision))
	if err != nil && ctx.Err() == nil {
		s.logger.ErrorContext(ctx, "cannot list the Odoo sessions that were in use", "error", err)
	}
	for _, id := range recent {
		s.recoveries.add(id, time.Now())
	}
	select {
	case <-ctx.Done():
		return
	case <-time.After(recoveryStartDelay):
	}
	ticker := time.NewTicker(recoveryRetry)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.recoveries.added:
		case <-ticker.C:
		}
		s.recoverDue(ctx)
	}
}

func (s *Service) recoverDue(ctx context.Context) {
	var calls parallel.Group
	calls.SetLimit(recoveryWorkers)
	for _, id := range s.recoveries.take(time.Now()) {
		calls.Go(func() error {
			err := s.recoverSession(ctx, id)
			if err != nil {
				s.recoveries.retry(id, time.Now())
			}
			if fault.Is(err, fault.Internal) {
				return err
			}
			return nil // Odoo's outages are logged with the calls that they fail
		})
	}
	if err := calls.Wait(); err != nil && ctx.Err() == nil {
		s.logger.ErrorContext(ctx, "cannot recover an Odoo session", "error", err)
	}
}

func (s *Service) recoverSession(ctx context.Context, credentialID string) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if server, err := s.odoo.Server(ctx); err != nil || !server.Version.RotatesSessions() {
		return err
	}
	row, err := s.store.ActiveSession(ctx, credentialID)
	if err == nil {
		_, err = s.renew(ctx, row)
	}
	if errors.Is(err, store.ErrNotFound) || fault.Is(err, fault.Unauthenticated) {
		return nil
	}
	return err
}
