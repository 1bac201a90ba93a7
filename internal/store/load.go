package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// tables lists every table, each after those that it refers to.
// The log and its counts come after the tables whose triggers write to them.
var tables = []string{
	"config", "sealing_key", "log_inbox", "log", "log_tally", "credentials", "connections", "tokens", "bearer_keys",
	"self_registered_apps", "client_assertions", "grants", "proposals", "steps", "step_files",
	"chunks", "step_reports", "memories", "downloads",
	"job_runs", "buckets", "forms", "probes", "administrator_sessions", "logins",
}

// load replaces the store's rows, in one transaction, with those that another store has at one moment.
func (s *Store) load(ctx context.Context, source *Store) error {
	snapshot, err := source.reads.db.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = snapshot.Rollback() }() // it only read
	return s.writes.transactWithoutTimeout(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, s.dialect.beforeLoad); err != nil {
			return err
		}
		for _, table := range tables {
			if err := copyTable(ctx, tx, snapshot, table); err != nil {
				return fmt.Errorf("cannot copy the table %s: %w", table, err)
			}
		}
		_, err := tx.ExecContext(ctx, s.dialect.afterLoad)
		return err
	})
}

//nolint:gosec // the table is one of the constants above, and the columns are the target's own
func copyTable(ctx context.Context, target, source *sql.Tx, table string) error {
	types, err := columnTypes(ctx, target, table)
	if err != nil {
		return err
	}
	var names, places []string
	var row []any
	for i, column := range types {
		names = append(names, column.Name())
		places = append(places, fmt.Sprint("$", i+1))
		row = append(row, scanTarget(column))
	}
	list := strings.Join(names, ", ")
	if _, err := target.ExecContext(ctx, `DELETE FROM `+table); err != nil {
		return err
	}
	insert, err := target.PrepareContext(ctx,
		`INSERT INTO `+table+` (`+list+`) VALUES (`+strings.Join(places, ", ")+`)`)
	if err != nil {
		return err
	}
	defer func() { _ = insert.Close() }() // the transaction reports what matters
	rows, err := source.QueryContext(ctx, `SELECT `+list+` FROM `+table)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // rows.Err reports what matters
	for rows.Next() {
		if err := rows.Scan(row...); err != nil {
			return err
		}
		if _, err := insert.ExecContext(ctx, row...); err != nil {
			return err
		}
	}
	return rows.Err()
}

func columnTypes(ctx context.Context, tx *sql.Tx, table string) ([]*sql.ColumnType, error) {
	//nolint:gosec,rowserrcheck // a constant, and no row is read
	rows, err := tx.QueryContext(ctx, `SELECT * FROM `+table+` LIMIT 0`)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }() // there are none
	return rows.ColumnTypes()
}

// scanTarget returns a variable that scans a value from either database, and writes it as the column needs it.
func scanTarget(column *sql.ColumnType) any {
	switch column.DatabaseTypeName() {
	case "BOOL":
		return new(sql.NullBool)
	case "BLOB", "BYTEA":
		return new(blob)
	}
	return new(sql.Null[any])
}
