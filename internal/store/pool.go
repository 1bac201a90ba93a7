package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// pool is a set of connections that prepares each constant query once.
type pool struct {
	db *sql.DB
	// lock, if set, is a statement that every use of the pool runs first, in one transaction.
	lock string
	// timeout, if set, bounds the wait for a database across a network.
	timeout    time.Duration
	statements sync.Map // query text to *sql.Stmt
	// failed is set by a statement that fails, until CheckWritable has passed.
	failed atomic.Bool
}

func newPool(db *sql.DB, size int) *pool {
	db.SetMaxOpenConns(size)
	db.SetMaxIdleConns(size)
	return &pool{db: db}
}

// withTimeout gives work across a network its own deadline, and ignores a caller who hangs up. Cancelling would cost
// the connection, and leave it unknown whether a write was made.
func (p *pool) withTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	if p.timeout == 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(context.WithoutCancel(ctx), p.timeout)
}

func (p *pool) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if known, ok := p.statements.Load(query); ok {
		return known.(*sql.Stmt), nil
	}
	statement, err := p.db.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	if known, raced := p.statements.LoadOrStore(query, statement); raced {
		return known.(*sql.Stmt), statement.Close()
	}
	return statement, nil
}

// run calls use with the prepared query, under the pool's lock and deadline.
func (p *pool) run(ctx context.Context, query string, use func(context.Context, *sql.Stmt) error) error {
	ctx, cancel := p.withTimeout(ctx)
	defer cancel()
	statement, err := p.prepared(ctx, query)
	switch {
	case err != nil:
	case p.lock == "":
		err = use(ctx, statement)
	default:
		err = p.transactWithoutTimeout(ctx, func(ctx context.Context, tx *sql.Tx) error {
			return use(ctx, tx.StmtContext(ctx, statement))
		})
	}
	if err != nil {
		p.failed.Store(true)
		return fmt.Errorf("store: %w", err)
	}
	return nil
}

// exec runs a statement and returns how many rows it touched.
func (p *pool) exec(ctx context.Context, query string, args ...any) (int64, error) {
	var result sql.Result
	err := p.run(ctx, query, func(ctx context.Context, statement *sql.Stmt) (err error) {
		result, err = statement.ExecContext(ctx, args...)
		return err
	})
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// transact runs work in a transaction, and commits if it succeeds.
func (p *pool) transact(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	ctx, cancel := p.withTimeout(ctx)
	defer cancel()
	return p.transactWithoutTimeout(ctx, work)
}

// transactWithoutTimeout is transact for work that grows with the store.
func (p *pool) transactWithoutTimeout(ctx context.Context, work func(context.Context, *sql.Tx) error) error {
	tx, err := p.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	if p.lock != "" {
		if _, err := tx.ExecContext(ctx, p.lock); err != nil {
			return err
		}
	}
	if err := work(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}

// columns gives the places that a row's columns are scanned into.
type columns[T any] func(*T) []any

// all runs a query and scans every row.
func all[T any](ctx context.Context, p *pool, into columns[T], query string, args ...any) (found []T, err error) {
	err = p.run(ctx, query, func(ctx context.Context, statement *sql.Stmt) error {
		rows, err := statement.QueryContext(ctx, args...)
		if err == nil {
			found, err = scanAll(rows, into)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

func scanAll[T any](rows *sql.Rows, into columns[T]) (found []T, err error) {
	defer func() { _ = rows.Close() }() // rows.Err reports what matters
	for rows.Next() {
		var row T
		if err := rows.Scan(into(&row)...); err != nil {
			return nil, err
		}
		found = append(found, row)
	}
	return found, rows.Err()
}

// one runs a query for a single row, and returns ErrNotFound if there is none.
func one[T any](ctx context.Context, p *pool, into columns[T], query string, args ...any) (row T, err error) {
	// A look-up of one row takes less time than starting the goroutines that would watch for its cancellation.
	found, err := all(context.WithoutCancel(ctx), p, into, query, args...)
	if err != nil {
		return row, err
	}
	if len(found) == 0 {
		return row, ErrNotFound
	}
	return found[0], nil
}

// scalar is the columns of a query that selects one value.
func scalar[T any](value *T) []any { return []any{value} }
