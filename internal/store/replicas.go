package store

import (
	"context"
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
		ON CONFLICT (name) DO UPDATE
		SET full_at = CASE WHEN buckets.full_at + $3 > $2 THEN buckets.full_at + $3 ELSE $2 END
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
