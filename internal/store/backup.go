package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// ErrHoldsData is returned by Restore for a store that it was not told to overwrite.
var ErrHoldsData = errors.New("the store already holds data")

// Backup writes the store, as it is at one moment, to a new SQLite file. The file appears whole or not at all.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists: choose another name, or remove it first", path)
	}
	return withDraft(filepath.Dir(path), func(draft *os.File) error {
		if err := draft.Close(); err != nil {
			return err
		}
		backup, err := openSQLiteAlone(ctx, draft.Name())
		if err != nil {
			return err
		}
		if err := errors.Join(backup.load(ctx, s), backup.Close()); err != nil {
			return err
		}
		return os.Rename(draft.Name(), path)
	})
}

// Restore replaces all that a store from OpenAlone holds with a backup, or changes nothing.
// A proposal that waited then is expired, since it may have been applied in the meantime.
func (s *Store) Restore(ctx context.Context, file io.Reader, overwrite bool) error {
	if held, err := s.HoldsData(ctx); err != nil {
		return err
	} else if held && !overwrite {
		return ErrHoldsData
	}
	// The backup may be of an older format, so a copy of it is migrated.
	return withDraft("", func(draft *os.File) error {
		size, err := io.Copy(draft, file)
		if err := errors.Join(err, draft.Close()); err != nil {
			return err
		}
		if err := checkBackup(ctx, draft.Name(), size); err != nil {
			return fmt.Errorf("this is not a whole file made by odoo-mcpd backup: %w", err)
		}
		backup, err := openSQLiteAlone(ctx, draft.Name())
		if err != nil {
			return err
		}
		_, err = backup.writes.exec(ctx, `UPDATE proposals SET expires = $1 WHERE status = 'pending' AND expires > $1`, at(time.Now()))
		if err == nil {
			err = s.load(ctx, backup)
		}
		return errors.Join(err, backup.Close())
	})
}

// HoldsData reports whether anyone has configured or used the store.
func (s *Store) HoldsData(ctx context.Context) (bool, error) {
	return one(ctx, s.reads, scalar[bool], `SELECT revision > 0 OR EXISTS (SELECT 1 FROM log) OR EXISTS (SELECT 1 FROM log_inbox)
		OR EXISTS (SELECT 1 FROM credentials) OR EXISTS (SELECT 1 FROM bearer_keys) OR EXISTS (SELECT 1 FROM self_registered_apps)
		OR EXISTS (SELECT 1 FROM proposals) OR EXISTS (SELECT 1 FROM memories) FROM config`)
}

// withDraft lends work a private file, which work closes.
func withDraft(dir string, work func(*os.File) error) error {
	draft, err := os.CreateTemp(dir, ".odoo-mcpd-backup-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }() // it is gone if work renamed it
	return work(draft)
}

// checkBackup comes before migration, which would make a valid store of an empty file.
func checkBackup(ctx context.Context, path string, size int64) error {
	p := sqlitePool(path, 1, 0, "query_only(1)")
	// SQLite reads the missing end of a last page as zeros, and may find nothing wrong with them.
	verdict, err := one(ctx, p, scalar[string], `SELECT iif($1 % page_size = 0, quick_check, 'its end is missing')
		FROM pragma_quick_check, pragma_page_size, store_formats LIMIT 1`, size)
	if err == nil && verdict != "ok" {
		err = errors.New(verdict)
	}
	return errors.Join(err, p.db.Close())
}
