// Package store holds all SQL and the migrations, for SQLite and PostgreSQL. Times are stored as Unix milliseconds.
package store

import (
	"context"
	"errors"
	"sync/atomic"

	"odoo-mcpd/internal/kit/throttle"
)

var (
	// ErrNotFound is returned when a row that was asked for does not exist.
	ErrNotFound = errors.New("not found in the store")
	// ErrInUse is returned by OpenExclusive when another process has the store open.
	ErrInUse = errors.New("the store is in use: stop every odoo-mcpd that runs on it, then try again")
)

// Location says where a store is.
type Location struct {
	// Data is the folder of the SQLite file.
	Data string
	// URL, if set, names a PostgreSQL database to use instead. It may hold a password.
	URL string
}

// Store is the gateway's database.
type Store struct {
	dialect *dialect
	reads   *pool
	// writes reach the disk before they return. They run one at a time, on PostgreSQL too and
	// across replicas, so that what a write has read or counted stays true until it commits.
	writes *pool
	// appends survive a crash of the process but not a power cut. They spare
	// each logged read a disk flush, which would cost more than the rest of the call.
	// On PostgreSQL they run in parallel, so each must be right as a single statement.
	appends *pool
	// locks holds the connections of Lock. Only a shared store has it.
	locks *pool
	// localLocks has the names that are locked within this process.
	localLocks *throttle.Semaphore[string]

	// appended counts this process's log entries.
	appended atomic.Uint64
}

// dialect is the SQL that the two databases cannot share.
type dialect struct {
	// migrations is the folder of its migrations.
	migrations string
	// beforeLoad and afterLoad surround the loading of a backup.
	beforeLoad, afterLoad string
}

// Open opens a store, and if need be creates and migrates it.
func Open(ctx context.Context, at Location) (*Store, error) {
	if at.URL != "" {
		return openPostgres(ctx, at.URL)
	}
	return OpenSQLite(ctx, at.Data)
}

// OpenExclusive is Open for work during which nothing else may use the store. It keeps others out until Close.
func OpenExclusive(ctx context.Context, at Location) (*Store, error) {
	if at.URL != "" {
		return openPostgresExclusive(ctx, at.URL)
	}
	return openSQLiteExclusive(ctx, sqlitePath(at.Data))
}

// Shared reports whether replicas may be serving from the store too.
func (s *Store) Shared() bool { return s.locks != nil }

// Close releases the database.
func (s *Store) Close() error {
	err := errors.Join(s.reads.db.Close(), s.appends.db.Close(), s.writes.db.Close())
	if s.Shared() {
		err = errors.Join(err, s.locks.db.Close())
	}
	return err
}
