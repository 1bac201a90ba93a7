package store

import (
	"context"
	"database/sql"
)

// Logins lists the logins that a user has been seen with.
func (s *Store) Logins(ctx context.Context, userID int64) ([]string, error) {
	return all(ctx, s.reads, scalar[string], `SELECT login FROM logins WHERE user_id = $1 ORDER BY login`, userID)
}

// AddLogin notes a user's login. Those who had it before lose it, unless keepOthers.
func (s *Store) AddLogin(ctx context.Context, userID int64, login string, keepOthers bool) error {
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if !keepOthers {
			if _, err := tx.ExecContext(ctx, `DELETE FROM logins WHERE login = $1`, login); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO logins (user_id, login) VALUES ($1, $2) ON CONFLICT DO NOTHING`, userID, login)
		return err
	})
}
