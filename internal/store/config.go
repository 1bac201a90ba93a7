package store

import (
	"context"
	"database/sql"
)

// Config is the stored settings and policy. Its revision grows with every change.
type Config struct {
	Revision int64
	Document string
}

// ConfigRevision is the cheap way to learn whether the configuration has changed.
func (s *Store) ConfigRevision(ctx context.Context) (int64, error) {
	return one(ctx, s.reads, scalar[int64], `SELECT revision FROM config`)
}

// Config returns the configuration.
func (s *Store) Config(ctx context.Context) (Config, error) {
	return one(ctx, s.reads, func(c *Config) []any { return []any{&c.Revision, &c.Document} },
		`SELECT revision, document FROM config`)
}

// UpdateConfig replaces the document with what edit makes of it, in one transaction.
func (s *Store) UpdateConfig(ctx context.Context, edit func(document string) (string, error)) error {
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error { return updateConfig(ctx, tx, edit) })
}

func updateConfig(ctx context.Context, tx *sql.Tx, edit func(document string) (string, error)) error {
	var document string
	err := tx.QueryRowContext(ctx, `UPDATE config SET revision = revision + 1 RETURNING document`).Scan(&document)
	if err != nil {
		return err
	}
	if document, err = edit(document); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE config SET document = $1`, document)
	return err
}
