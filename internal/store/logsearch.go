package store

import (
	"context"
	"errors"
	"math"
	"time"
)

// LogFacet is a column of the log that has an index.
type LogFacet string

// The facets.
const (
	ByLogin LogFacet = "login"
	ByApp   LogFacet = "app"
	ByTool  LogFacet = "tool"
	ByModel LogFacet = "model"
	ByEvent LogFacet = "event"
)

// LogFacets lists every facet.
var LogFacets = []LogFacet{ByLogin, ByApp, ByTool, ByModel, ByEvent}

// LogPosition is a place in the log, which is ordered by time and then by id.
type LogPosition struct {
	Millis, ID int64
}

// LogQuery selects entries. What is left at its zero value selects all.
type LogQuery struct {
	// From is the first moment, and Until the one after the last.
	From, Until time.Time
	UserID      int64
	Where       map[LogFacet]string
	// Before is the Next of the previous page.
	Before LogPosition
}

// LogPage is some entries, newest first.
type LogPage struct {
	Entries []LogEntry
	// Next is where the search goes on, or nil at its end.
	// A page can be short, even empty, and still have a next one: see SearchLog.
	Next *LogPosition
}

// maxLogScan is the most entries that one page looks at.
const maxLogScan = 40_000

// SearchLog returns up to limit entries, in a time that does not grow with the log. It walks the
// index of the query's rarest value. Values that are each common but seldom meet have no index
// to help them, so the page then ends after maxLogScan entries, and Next says how far it got.
func (s *Store) SearchLog(ctx context.Context, query LogQuery, limit int) (LogPage, error) {
	if err := s.flushLogInbox(ctx); err != nil {
		return LogPage{}, err
	}
	return s.searchLog(ctx, query, limit, maxLogScan)
}

func (s *Store) searchLog(ctx context.Context, query LogQuery, limit, maxScanned int) (LogPage, error) {
	scan, err := s.chooseIndex(ctx, query, maxScanned)
	if err != nil {
		return LogPage{}, err
	}
	where := query.Where
	// No planner uses an index for conditions of this shape, so it has to use the one that was chosen.
	entries, err := all(ctx, s.reads, (*LogEntry).columns, `SELECT id, `+logColumns+scan.from()+`
		AND ($6 = '' OR login = $6) AND ($7 = '' OR app = $7) AND ($8 = '' OR tool = $8)
		AND ($9 = '' OR model = $9) AND ($10 = '' OR event = $10) AND ($11 = 0 OR user_id = $11)
		ORDER BY time DESC, id DESC LIMIT $12`,
		scan.args(where[ByLogin], where[ByApp], where[ByTool], where[ByModel], where[ByEvent], query.UserID,
			limit+1)...)
	switch {
	case len(entries) > limit:
		last := entries[limit-1]
		return LogPage{entries[:limit], &LogPosition{last.Time.UnixMilli(), last.ID}}, err
	case scan.cut:
		return LogPage{entries, &scan.oldest}, err
	}
	return LogPage{Entries: entries}, err
}

// indexRange is a stretch of one index: from just before newest back to oldest.
type indexRange struct {
	// facet is empty for the index of time alone.
	facet          LogFacet
	value          string
	newest, oldest LogPosition
	// cut is true if the query goes on past oldest.
	cut bool
}

func (w indexRange) from() string {
	column := "''"
	if w.facet != "" {
		column = string(w.facet)
	}
	return ` FROM log WHERE ` + column +
		` = $1 AND time <= $2 AND (time < $2 OR id < $3) AND time >= $4 AND (time > $4 OR id >= $5)`
}

func (w indexRange) args(more ...any) []any {
	return append([]any{w.value, w.newest.Millis, w.newest.ID, w.oldest.Millis, w.oldest.ID}, more...)
}

// chooseIndex picks the index in which maxScanned entries reach furthest back.
func (s *Store) chooseIndex(ctx context.Context, query LogQuery, maxScanned int) (indexRange, error) {
	whole := indexRange{newest: LogPosition{Millis: math.MaxInt64}}
	if !query.Until.IsZero() {
		whole.newest.Millis = query.Until.UnixMilli()
	}
	if query.Before != (LogPosition{}) && query.Before.Millis < whole.newest.Millis {
		whole.newest = query.Before
	}
	if !query.From.IsZero() {
		whole.oldest.Millis = query.From.UnixMilli()
	}
	best := whole
	for _, facet := range LogFacets {
		scan := whole
		if scan.facet, scan.value = facet, query.Where[facet]; scan.value == "" {
			continue
		}
		end, err := one(ctx, s.reads, func(p *LogPosition) []any { return []any{&p.Millis, &p.ID} },
			`SELECT time, id`+scan.from()+` ORDER BY time DESC, id DESC LIMIT 1 OFFSET $6`, scan.args(maxScanned)...)
		if errors.Is(err, ErrNotFound) {
			return scan, nil
		} else if err != nil {
			return scan, err
		}
		if !best.cut || end.Millis < best.oldest.Millis {
			scan.oldest, scan.cut = end, true
			best = scan
		}
	}
	return best, nil
}

// LogValues lists, in order, the first values that a facet has in the log.
// It hops along the index from each to the next.
func (s *Store) LogValues(ctx context.Context, facet LogFacet, limit int) ([]string, error) {
	column := string(facet)
	return fromLog(ctx, s, scalar[string], `WITH RECURSIVE seen (value) AS (
			SELECT min(`+column+`) FROM log WHERE `+column+` > ''
			UNION ALL
			SELECT (SELECT min(`+column+`) FROM log WHERE `+column+` > value) FROM seen WHERE value IS NOT NULL
		) SELECT value FROM seen WHERE value IS NOT NULL LIMIT $1`, limit)
}
