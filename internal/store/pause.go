package store

import (
	"context"
	"database/sql"
	"time"
)

const (
	// PauseLimit is how long a paused connection waits to be resumed. Then it has ended.
	PauseLimit = 30 * 24 * time.Hour
	// pauseLimitMillis is PauseLimit for SQL.
	pauseLimitMillis = `2592000000`
)

// PauseCredential pauses the connections that use the session or key with a fingerprint. It ends those that cannot move
// to another credential: console sessions, and the key's own connection as a bearer token.
// It reports whether the credential with the given id was spared because its secret has been rotated since.
func (s *Store) PauseCredential(ctx context.Context, fingerprint, id string, now time.Time) (rotated bool, err error) {
	const byFingerprint = ` AND credential_id IN (SELECT id FROM credentials WHERE fingerprint = $2)`
	err = s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx,
			`DELETE FROM connections WHERE (kind = $1 OR kind = $3 AND paused IS NULL)`+byFingerprint,
			ConsoleConnection, fingerprint, OdooKeyConnection)
		if err == nil {
			_, err = tx.ExecContext(ctx, `UPDATE connections SET paused = $1 WHERE paused IS NULL`+byFingerprint,
				at(now), fingerprint)
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM credentials WHERE fingerprint = $1 AND `+credentialUnused,
				fingerprint)
		}
		if err != nil {
			return err
		}
		return tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM credentials WHERE id = $1 AND fingerprint <> $2)`,
			id, fingerprint).Scan(&rotated)
	})
	return rotated, err
}

// ResumeConnection moves a paused connection to the credential of its user's console session. An Odoo API key
// keeps its own. It returns ErrNotFound if either has ended, or if the connection is not paused or is someone else's.
func (s *Store) ResumeConnection(ctx context.Context, id, consoleID string, now time.Time) error {
	return requireRow(s.writes.exec(ctx, `UPDATE connections SET paused = NULL,
			credential_id = CASE WHEN kind = $4 THEN credential_id
				ELSE (SELECT credential_id FROM connections WHERE id = $3) END
		WHERE id = $2 AND paused IS NOT NULL AND `+connectionLive+` AND credential_id IN (SELECT id FROM credentials
			WHERE user_id = (SELECT user_id`+liveConnections+`WHERE connections.id = $3 AND kind = $5))`,
		at(now), id, consoleID, OdooKeyConnection, ConsoleConnection))
}
