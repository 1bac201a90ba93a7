package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/throttle"
)

// lockTimeout bounds the wait for another replica's lock, whose holder may be waiting for Odoo.
const lockTimeout = 2 * time.Minute

// Lock waits until nobody holds any of the names, in this process or in a replica.
// It holds them until unlock is called or the process ends.
func (s *Store) Lock(ctx context.Context, names ...string) (unlock func(), err error) {
	// Everyone takes the names in one order, so that no two wait for each other.
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	// Callers queue in memory first, so that those who wait hold no database connection.
	for i, name := range names {
		if err := s.localLocks.Acquire(ctx, name, 1); err != nil {
			s.unlockLocally(names[:i])
			return nil, fmt.Errorf("store: %w", err)
		}
	}
	if !s.Shared() {
		return func() { s.unlockLocally(names) }, nil
	}
	unlockReplicas, err := s.lockReplicas(ctx, names)
	if err != nil {
		s.unlockLocally(names)
		return nil, fmt.Errorf("store: %w", err)
	}
	return func() { unlockReplicas(); s.unlockLocally(names) }, nil
}

func newLocalLocks() *throttle.Semaphore[string] {
	return throttle.NewSemaphore[string](1, throttle.NoTotal)
}

func (s *Store) unlockLocally(names []string) {
	for _, name := range names {
		s.localLocks.Release(name, 1)
	}
}

// lockReplicas takes PostgreSQL's advisory locks, in a transaction that lasts until unlock.
func (s *Store) lockReplicas(ctx context.Context, names []string) (unlock func(), err error) {
	waiting, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	conn, err := s.locks.db.Conn(waiting)
	if err != nil {
		return nil, err
	}
	// A sql.Tx would end with the context that began it, and could not be given a new deadline for its end.
	unlock = func() {
		ending, cancel := s.locks.withTimeout(ctx)
		defer cancel()
		_, _ = conn.ExecContext(ending, `ROLLBACK`) // a connection that fails here is closed, which unlocks too
		_ = conn.Close()
	}
	if _, err = conn.ExecContext(waiting, `BEGIN`); err == nil {
		_, err = conn.ExecContext(waiting, `SELECT pg_advisory_xact_lock(hashtextextended(name, 0))
			FROM unnest(string_to_array($1, chr(10))) AS name`, strings.Join(names, "\n"))
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}
