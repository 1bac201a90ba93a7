package store

import (
	"context"
	"database/sql"
	"time"
)

// ParkSession keeps a web session that nothing uses until a time. After that, DeleteExpiredAccess and
// DeleteUnusedCredentials hand it over to be ended. It replaces one that is parked under the same id.
func (s *Store) ParkSession(ctx context.Context, session Credential, now, until time.Time) error {
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx,
			insertCredential+` ON CONFLICT (id) DO UPDATE SET fingerprint = $5, sealed = $6`,
			session.columns()...); err != nil {
			return err
		}
		// No page lists a console session, no job renews one that is paused, and without a token nobody can use it.
		_, err := tx.ExecContext(ctx, `INSERT INTO connections
			(id, credential_id, kind, app_id, app, read_only, created, paused, expires)
			VALUES ($1, $1, $2, '', '', $3, $4, $4, $5)
			ON CONFLICT (id) DO UPDATE SET expires = $5`, session.ID, ConsoleConnection, true, at(now), at(until))
		return err
	})
}

// UnparkSession forgets a parked session, so that it is not ended.
func (s *Store) UnparkSession(ctx context.Context, id string) error {
	_, err := s.writes.exec(ctx, `DELETE FROM credentials WHERE id = $1`, id)
	return err
}

// unparkSessions is UnparkSession for all of them. No other console session is ever paused.
func unparkSessions(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM credentials
		WHERE id IN (SELECT credential_id FROM connections WHERE kind = $1 AND paused IS NOT NULL)`, ConsoleConnection)
	return err
}
