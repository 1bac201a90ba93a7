package store

import (
	"context"
	"time"
)

// Tally is how many log entries have one value of a facet. Sign-ins and changes of configuration are not counted.
type Tally struct {
	// Period is the start of the time that was counted, in EventTallies.
	Period  time.Time
	Value   string
	Entries int64
}

// EventTallies counts each type of event in each quarter of an hour since a time.
func (s *Store) EventTallies(ctx context.Context, since time.Time) ([]Tally, error) {
	return fromLog(ctx, s, func(t *Tally) []any { return []any{timeColumn{&t.Period}, &t.Value, &t.Entries} },
		`SELECT period, value, entries FROM log_tally WHERE facet = 'event' AND period >= $1`, at(since))
}

// TallyDay is the start of the UTC day that holds a time.
func TallyDay(t time.Time) time.Time { return t.Truncate(24 * time.Hour) }

// Busiest lists the logins, apps or models with the most calls since the TallyDay of a time.
func (s *Store) Busiest(ctx context.Context, facet LogFacet, since time.Time, limit int) ([]Tally, error) {
	return fromLog(ctx, s, func(t *Tally) []any { return []any{&t.Value, &t.Entries} },
		`SELECT value, sum(entries) FROM log_tally WHERE facet = $1 AND period >= $2
		GROUP BY value ORDER BY 2 DESC, 1 LIMIT $3`,
		facet, at(TallyDay(since)), limit)
}
