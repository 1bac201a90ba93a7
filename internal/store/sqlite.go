package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	sqliteFile = "odoo-mcpd.db"
	// sqliteBusyTimeout is how long a connection waits for another's lock.
	sqliteBusyTimeout = 10 * time.Second
)

var sqliteDialect = dialect{migrations: "sqlite"}

func sqlitePath(dir string) string { return filepath.Join(dir, sqliteFile) }

// OpenSQLite opens, and if need be creates and migrates, the database in a data folder.
func OpenSQLite(ctx context.Context, dir string) (*Store, error) {
	path := sqlitePath(dir)
	if err := createPrivately(path); err != nil {
		return nil, err
	}
	// SQLite has one writer at a time; a single connection queues them in Go, without polling.
	s := &Store{
		dialect: &sqliteDialect, localLocks: newLocalLocks(),
		writes:  sqlitePool(path, 1, sqliteBusyTimeout, "synchronous(FULL)"),
		appends: sqlitePool(path, 1, sqliteBusyTimeout, "synchronous(NORMAL)"),
		reads:   sqlitePool(path, 4, sqliteBusyTimeout, "query_only(1)"),
	}
	err := useWAL(ctx, s.writes)
	if err != nil {
		err = errors.Join(err, s.Close())
	} else if s, err = s.migrate(ctx); err == nil {
		return s, nil
	}
	return nil, sqliteError(path, err)
}

// useWAL retries, since SQLite does not wait when two processes switch a new file to WAL together.
func useWAL(ctx context.Context, p *pool) error {
	for deadline := time.Now().Add(sqliteBusyTimeout); ; time.Sleep(10 * time.Millisecond) {
		if _, err := p.db.ExecContext(ctx, `PRAGMA journal_mode = WAL`); !isBusy(err) || time.Now().After(deadline) {
			return err
		}
	}
}

// openSQLiteExclusive relies on the shared lock that every connection to a file in WAL mode holds until it closes.
func openSQLiteExclusive(ctx context.Context, path string) (*Store, error) {
	if err := createPrivately(path); err != nil {
		return nil, err
	}
	only := sqlitePool(path, 1, 0, "locking_mode(EXCLUSIVE)", "synchronous(FULL)")
	s, err := (&Store{
		dialect: &sqliteDialect, localLocks: newLocalLocks(), reads: only, writes: only, appends: only,
	}).migrate(ctx)
	if err != nil {
		return nil, sqliteError(path, err)
	}
	return s, nil
}

func isBusy(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == sqlite3.SQLITE_BUSY
}

func sqliteError(path string, err error) error {
	if isBusy(err) {
		err = ErrInUse
	}
	return fmt.Errorf("%s: %w", path, err)
}

// createPrivately makes the file before SQLite would, with a mode that its side files then inherit.
func createPrivately(path string) error {
	var file *os.File
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		file, err = os.OpenFile(filepath.Clean(path), os.O_CREATE|os.O_EXCL, 0o600)
	}
	if errors.Is(err, os.ErrExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot use the data folder (choose another with --data): %w", err)
	}
	return file.Close()
}

func sqlitePool(path string, size int, timeout time.Duration, pragmas ...string) *pool {
	always := []string{fmt.Sprintf("busy_timeout(%d)", timeout.Milliseconds()), "foreign_keys(1)"}
	options := url.Values{"_pragma": append(always, pragmas...), "_txlock": {"immediate"}}
	location := url.URL{Path: filepath.ToSlash(path)}
	db, _ := sql.Open("sqlite", "file:"+location.EscapedPath()+"?"+options.Encode()) // fails only for an unknown driver
	return newPool(db, size)
}

// HasSQLite reports whether a data folder holds a SQLite store.
func HasSQLite(data string) bool {
	_, err := os.Stat(sqlitePath(data))
	return err == nil
}
