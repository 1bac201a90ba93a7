package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup writes the store, as it is at one moment, to a new SQLite file. The file appears whole or not at all.
func (s *Store) Backup(ctx context.Context, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return fmt.Errorf("%s already exists: choose another name, or remove it first", path)
	}
	return withTempFile(filepath.Dir(path), func(temp *os.File) error {
		if err := temp.Close(); err != nil {
			return err
		}
		backup, err := openSQLiteExclusive(ctx, temp.Name())
		if err != nil {
			return err
		}
		if err := errors.Join(backup.load(ctx, s), backup.Close()); err != nil {
			return err
		}
		return os.Rename(temp.Name(), path)
	})
}

// HasData reports whether anyone has configured or used the store.
func (s *Store) HasData(ctx context.Context) (bool, error) {
	return one(ctx, s.reads, scalar[bool],
		`SELECT revision > 0 OR EXISTS (SELECT 1 FROM log) OR EXISTS (SELECT 1 FROM log_inbox)
		OR EXISTS (SELECT 1 FROM credentials) OR EXISTS (SELECT 1 FROM bearer_keys)
		OR EXISTS (SELECT 1 FROM self_registered_apps) OR EXISTS (SELECT 1 FROM proposals)
		OR EXISTS (SELECT 1 FROM memories) FROM config`)
}

// withTempFile calls work with a private temporary file, which work must close.
func withTempFile(dir string, work func(*os.File) error) error {
	temp, err := os.CreateTemp(dir, ".odoo-mcpd-backup-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }() // it is gone if work renamed it
	return work(temp)
}
