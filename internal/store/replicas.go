package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ClaimJob reports whether the caller is to run a job now. Of all who ask within an interval, one is.
func (s *Store) ClaimJob(ctx context.Context, name string, now time.Time, interval time.Duration) (bool, error) {
	// A start far in the future was noted by a wrong clock, and must not hold the job back.
	rows, err := s.writes.exec(ctx, `INSERT INTO job_runs (name, started) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET started = $2 WHERE abs($2 - job_runs.started) >= $3`, name, at(now),
		interval.Milliseconds())
	return rows == 1, err
}

// TakeToken spends a token of a bucket that earns one back each interval and fills in per,
// or says how long there is none.
func (s *Store) TakeToken(
	ctx context.Context, bucket string, now time.Time, interval, per time.Duration,
) (wait time.Duration, err error) {
	// A bucket that is full by then still has a token.
	horizon := now.Add(per - interval).UnixNano()
	rows, err := s.appends.exec(ctx, `INSERT INTO buckets (name, full_at) VALUES ($1, $2)
		ON CONFLICT (name) DO UPDATE SET full_at = CASE WHEN buckets.full_at + $3 > $2 THEN buckets.full_at + $3 ELSE $2 END
		WHERE buckets.full_at <= $4`, bucket, now.Add(interval).UnixNano(), interval, horizon)
	if rows == 1 || err != nil {
		return 0, err
	}
	fullAt, err := one(ctx, s.reads, scalar[int64], `SELECT coalesce(max(full_at), 0) FROM buckets WHERE name = $1`,
		bucket)
	return max(time.Millisecond, time.Duration(fullAt-horizon)), err
}

// RefundToken hands a token back.
func (s *Store) RefundToken(ctx context.Context, bucket string, interval time.Duration) error {
	_, err := s.appends.exec(ctx, `UPDATE buckets SET full_at = full_at - $2 WHERE name = $1`, bucket, interval)
	return err
}

// DeleteFullBuckets forgets the buckets that are as good as new.
func (s *Store) DeleteFullBuckets(ctx context.Context, now time.Time) error {
	_, err := s.appends.exec(ctx, `DELETE FROM buckets WHERE full_at <= $1`, now.UnixNano())
	return err
}

// turnPatience bounds the wait for a turn, whose holder may be waiting for Odoo.
const turnPatience = 2 * time.Minute

// TakeTurn waits until no replica has the turn of any of the names,
// and holds them until done is called or the process ends.
// On a store that is not shared it does nothing: callers within one process queue in memory first.
func (s *Store) TakeTurn(ctx context.Context, names ...string) (done func(), err error) {
	if !s.Shared() {
		return func() {}, nil
	}
	waiting, cancel := context.WithTimeout(ctx, turnPatience)
	defer cancel()
	conn, err := s.turns.db.Conn(waiting)
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	// A sql.Tx would end with the context that began it, and could not be given a new deadline for its end.
	done = func() {
		ending, cancel := s.turns.bounded(ctx)
		defer cancel()
		_, _ = conn.ExecContext(ending, `ROLLBACK`) // a connection that fails here is closed, which ends the turn too
		_ = conn.Close()
	}
	if _, err = conn.ExecContext(waiting, `BEGIN`); err == nil {
		// All take them in one order, so that no two wait for each other.
		_, err = conn.ExecContext(waiting, `SELECT pg_advisory_xact_lock(hashtextextended(name, 0))
			FROM unnest(string_to_array($1, chr(10))) AS name`, strings.Join(slices.Sorted(slices.Values(names)), "\n"))
	}
	if err != nil {
		done()
		return nil, fmt.Errorf("store: %w", err)
	}
	return done, nil
}
