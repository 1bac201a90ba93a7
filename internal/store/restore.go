package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// ErrHasData is returned by Restore for a store that it was not told to overwrite.
var ErrHasData = errors.New("the store already holds data")

// RestoreOptions say how to restore a backup.
type RestoreOptions struct {
	Overwrite bool
	// Source, if not nil, is the store that the backup may have been made of, from OpenExclusive.
	Source *Store
}

// Restore replaces all that a store from OpenExclusive holds with a backup, or changes nothing.
//
// If the source shows that nothing has happened since the backup, the restore is a move, and all stays as it was.
// Otherwise any connection may have been revoked since, and any waiting proposal applied: see suspendAfterRestore.
func (s *Store) Restore(ctx context.Context, file io.Reader, options RestoreOptions) (moved bool, err error) {
	if held, err := s.HasData(ctx); err != nil {
		return false, err
	} else if held && !options.Overwrite {
		return false, ErrHasData
	}
	// The backup may be of an older format, so a copy of it is migrated.
	err = withTempFile("", func(temp *os.File) error {
		size, err := io.Copy(temp, file)
		if err := errors.Join(err, temp.Close()); err != nil {
			return err
		}
		if err := checkBackup(ctx, temp.Name(), size); err != nil {
			return fmt.Errorf("this is not a whole file made by odoo-mcpd backup: %w", err)
		}
		backup, err := openSQLiteExclusive(ctx, temp.Name())
		if err != nil {
			return err
		}
		if options.Source != nil {
			moved, err = backup.hasSameDecisions(ctx, options.Source)
		}
		if err == nil && !moved {
			err = errors.Join(backup.suspendAfterRestore(ctx), backup.mergeBearerKeys(ctx, s))
		}
		if err == nil {
			err = s.load(ctx, backup)
		}
		return errors.Join(err, backup.Close())
	})
	return moved, err
}

// MarkMoved makes a store differ from its backups, so that no later restore counts as a move from it. From now on,
// revocations happen in another store.
func (s *Store) MarkMoved(ctx context.Context) error {
	_, err := s.writes.exec(ctx, `UPDATE config SET revision = revision + 1`)
	return err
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

// decisions select, as text, every fact that a revocation or a decision on a proposal changes.
var decisions = []string{
	`SELECT CAST(revision AS TEXT) FROM config`,
	`SELECT fingerprint FROM sealing_key`,
	`SELECT id || ' ' || credential_id || ' ' || CAST(coalesce(paused, 0) AS TEXT) FROM connections`,
	`SELECT hash FROM tokens`,
	`SELECT hash || ' ' || CAST(coalesce(spent, 0) AS TEXT) FROM grants`,
	`SELECT fingerprint FROM bearer_keys WHERE disconnected`,
	`SELECT client_id FROM self_registered_apps WHERE deactivated`,
	`SELECT id || ' ' || status || ' ' || CAST(revision AS TEXT) FROM proposals`,
}

// hasSameDecisions reports whether two stores hold the same decisions.
func (s *Store) hasSameDecisions(ctx context.Context, other *Store) (bool, error) {
	for _, query := range decisions {
		ours, err := all(ctx, s.reads, scalar[string], query)
		if err != nil {
			return false, err
		}
		theirs, err := all(ctx, other.reads, scalar[string], query)
		slices.Sort(ours)
		slices.Sort(theirs)
		if err != nil || !slices.Equal(ours, theirs) {
			return false, err
		}
	}
	return true, nil
}

// restoredOutcome is the outcome of a step that waited when the backup was made.
const restoredOutcome = `{"problem":"The gateway was restored from a backup in which this change was still waiting. ` +
	`It may have been approved after that.","restored":true}`

// suspendAfterRestore makes the outcome of unfinished proposals unknown, and pauses every connection. It also ends the
// console sessions, in which a connection could be resumed.
func (s *Store) suspendAfterRestore(ctx context.Context) error {
	return s.writes.transactWithoutTimeout(ctx, func(ctx context.Context, tx *sql.Tx) error {
		// One that has lapsed by now may still have been approved in time.
		const unfinished = `SELECT id FROM proposals WHERE status IN ('approved', 'applying')
			OR status = 'pending' AND connection_id IN (SELECT id FROM connections)`
		_, err := tx.ExecContext(ctx, `UPDATE steps SET status = 'unknown', outcome = $1
			WHERE status IN ('pending', 'applying') AND proposal_id IN (`+unfinished+`)`, restoredOutcome)
		if err == nil {
			_, err = tx.ExecContext(ctx, `UPDATE proposals SET status = 'unknown', open_seal = NULL, lease = NULL
				WHERE id IN (`+unfinished+`)`)
		}
		if err == nil {
			err = unparkSessions(ctx, tx) // their browsers may have got them back since
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM connections WHERE kind = $1`, ConsoleConnection)
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, `UPDATE connections SET paused = $1 WHERE paused IS NULL`, at(time.Now()))
		}
		return err
	})
}

// mergeBearerKeys adds what another store knows of Odoo API keys. One that came and was disconnected
// after the backup has no connection in it to pause, and would connect anew.
func (s *Store) mergeBearerKeys(ctx context.Context, other *Store) error {
	type key struct {
		fingerprint  string
		disconnected bool
	}
	keys, err := all(ctx, other.reads, func(k *key) []any { return []any{&k.fingerprint, &k.disconnected} },
		`SELECT fingerprint, disconnected FROM bearer_keys`)
	for i := 0; i < len(keys) && err == nil; i++ {
		_, err = s.writes.exec(ctx, `INSERT INTO bearer_keys (fingerprint, disconnected) VALUES ($1, $2)
			ON CONFLICT (fingerprint) DO UPDATE SET disconnected = disconnected OR $2`, keys[i].fingerprint,
			keys[i].disconnected)
	}
	return err
}
