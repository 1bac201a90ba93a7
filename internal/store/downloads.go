package store

import (
	"context"
	"database/sql"
	"time"
)

// Download is a link to a file that is made when the link is opened.
type Download struct {
	ID        string
	UserID    int64
	Request   string
	ExpiresAt time.Time
}

// AddDownload stores a link, and keeps only the user's newest ones.
func (s *Store) AddDownload(ctx context.Context, d Download, keep int) error {
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM downloads WHERE user_id = $1 AND id NOT IN
			(SELECT id FROM downloads WHERE user_id = $1 ORDER BY expires_at DESC LIMIT $2)`,
			d.UserID, keep-1); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx,
			`INSERT INTO downloads (id, user_id, request, expires_at) VALUES ($1, $2, $3, $4)`,
			d.ID, d.UserID, d.Request, at(d.ExpiresAt))
		return err
	})
}

// DownloadRequest returns what a link asks for, if it is the user's and has not expired.
func (s *Store) DownloadRequest(ctx context.Context, id string, userID int64, now time.Time) (string, error) {
	return one(ctx, s.reads, scalar[string],
		`SELECT request FROM downloads WHERE id = $1 AND user_id = $2 AND expires_at > $3`, id, userID, at(now))
}

// DeleteExpiredDownloads forgets the links that no longer open.
func (s *Store) DeleteExpiredDownloads(ctx context.Context, now time.Time) error {
	_, err := s.writes.exec(ctx, `DELETE FROM downloads WHERE expires_at <= $1`, at(now))
	return err
}
