package store

import (
	"context"
	"time"
)

// LogEntry is one line of the audit log.
type LogEntry struct {
	ID        int64
	Time      time.Time
	Event     string
	UserID    int64
	Login     string
	App       string
	Address   string
	Tool      string
	Model     string
	RecordIDs []int64
	Duration  time.Duration
	Outcome   string
	Detail    string
}

const logColumns = `time, event, user_id, login, app, address, tool, model, record_ids, duration_ns, outcome, detail`

func (e *LogEntry) columns() []any {
	return []any{
		&e.ID,
		timeColumn{&e.Time},
		&e.Event, &e.UserID, &e.Login, &e.App, &e.Address,
		&e.Tool, &e.Model, asJSON(&e.RecordIDs), &e.Duration, &e.Outcome, &e.Detail,
	}
}

// inboxSize is how many entries a process appends before it moves them to the log.
const inboxSize = 64

// AppendLog adds an entry to the log, by way of its inbox.
func (s *Store) AppendLog(ctx context.Context, entry LogEntry) error {
	if s.appended.Add(1)%inboxSize == 0 {
		if err := s.flushLogInbox(ctx); err != nil {
			return err
		}
	}
	_, err := s.appends.exec(ctx,
		`INSERT INTO log_inbox (`+logColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		entry.columns()[1:]...)
	return err
}

// flushLogInbox moves the inbox into the log, where its entries are indexed and counted.
// Whatever reads the log does this first.
func (s *Store) flushLogInbox(ctx context.Context) error {
	_, err := s.appends.exec(ctx, `DELETE FROM log_inbox`)
	return err
}

// fromLog runs a query of the log or its counts, once the inbox is flushed.
func fromLog[T any](ctx context.Context, s *Store, into columns[T], query string, args ...any) ([]T, error) {
	if err := s.flushLogInbox(ctx); err != nil {
		return nil, err
	}
	return all(ctx, s.reads, into, query, args...)
}

// RecentLog returns the latest entries, newest first.
func (s *Store) RecentLog(ctx context.Context, limit int) ([]LogEntry, error) {
	return fromLog(ctx, s, (*LogEntry).columns, `SELECT id, `+logColumns+` FROM log ORDER BY id DESC LIMIT $1`, limit)
}

// LogEntry returns one entry.
func (s *Store) LogEntry(ctx context.Context, id int64) (LogEntry, error) {
	return one(ctx, s.reads, (*LogEntry).columns, `SELECT id, `+logColumns+` FROM log WHERE id = $1`, id)
}

// pruneBatch keeps each deletion short, since calls wait for it to be logged.
const pruneBatch = 500

// PruneLog deletes the entries from before a time, and the counts of the days before its own.
func (s *Store) PruneLog(ctx context.Context, before time.Time) error {
	if err := s.flushLogInbox(ctx); err != nil {
		return err
	}
	for ctx.Err() == nil {
		started := time.Now()
		deleted, err := s.appends.exec(ctx,
			`DELETE FROM log WHERE id IN (SELECT id FROM log WHERE time < $1 ORDER BY time LIMIT $2)`, at(before),
			pruneBatch)
		if err != nil {
			return err
		}
		if deleted < pruneBatch {
			break
		}
		time.Sleep(time.Since(started)) // leaves other writers half of the time, since they only poll for the lock
	}
	_, err := s.appends.exec(ctx, `DELETE FROM log_tally WHERE period < $1`, at(TallyDay(before)))
	return err
}
