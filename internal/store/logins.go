package store

import (
	"context"
	"database/sql"
)

// Logins lists the logins that a user has been seen with.
func (s *Store) Logins(ctx context.Context, userID int64) ([]string, error) {
	return all(ctx, s.reads, scalar[string], `SELECT login FROM logins WHERE user_id = $1 ORDER BY login`, userID)
}

// LoginHolders lists the users who have been seen with a login, in any case.
func (s *Store) LoginHolders(ctx context.Context, login string) ([]int64, error) {
	return all(ctx, s.reads, scalar[int64],
		`SELECT DISTINCT user_id FROM logins WHERE lower(login) = lower($1) ORDER BY user_id`, login)
}

// AddLogin notes a user's login. Those who had it before lose it, unless keepOthers.
func (s *Store) AddLogin(ctx context.Context, userID int64, login string, keepOthers bool) error {
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if !keepOthers {
			if _, err := tx.ExecContext(ctx, `DELETE FROM logins WHERE login = $1`, login); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO logins (user_id, login) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
			userID, login)
		return err
	})
}
