package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
)

//go:embed migrations
var migrations embed.FS

// migrate brings the store to this release's format, which is the number of its migrations, or closes it.
// It is one write, so it happens whole or not at all, and once when several processes start together.
func (s *Store) migrate(ctx context.Context) (*Store, error) {
	files, _ := fs.Glob(migrations, "migrations/"+s.dialect.migrations+"/*.sql") // fails only for a bad pattern
	err := s.writes.transactWithoutTimeout(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx,
			`CREATE TABLE IF NOT EXISTS store_formats (format INTEGER PRIMARY KEY)`); err != nil {
			return err
		}
		var format int
		if err := tx.QueryRowContext(ctx,
			`SELECT coalesce(max(format), 0) FROM store_formats`).Scan(&format); err != nil {
			return err
		}
		if format > len(files) {
			return fmt.Errorf("the store has format %d, and this odoo-mcpd knows formats up to %d: "+
				"run the newer release that wrote it", format, len(files))
		}
		for ; format < len(files); format++ {
			if err := applyMigration(ctx, tx, files[format], format+1); err != nil {
				return fmt.Errorf("cannot bring the store to format %d: %w", format+1, err)
			}
		}
		return nil
	})
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func applyMigration(ctx context.Context, tx *sql.Tx, file string, format int) error {
	script, err := migrations.ReadFile(file)
	if err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, string(script)); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT INTO store_formats (format) VALUES ($1)`, format)
	return err
}
