package store

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"
)

var logEnd = time.Date(2026, 7, 31, 0, 0, 0, 0, time.UTC)

// filledLog is a log of the 30 days before logEnd, in which three entries share each time.
// It has 200 users, 60 models, and two common apps that never use each other's tool.
func filledLog(t testing.TB, location Location, entries int) *Store {
	t.Helper()
	s := open(t, location)
	const month = 30 * 24 * time.Hour
	_, err := s.appends.exec(t.Context(), `
		WITH RECURSIVE n (i) AS (SELECT CAST(0 AS BIGINT) WHERE CAST($1 AS BIGINT) > 0
			UNION ALL SELECT i + 1 FROM n WHERE i + 1 < $1)
		INSERT INTO log (`+logColumns+`)
		SELECT $2 + i / 3 * 3 * $3 / $1, CASE WHEN i % 11 = 0 THEN 'error' ELSE 'model_access' END,
			1 + i / 7 % 200, 'user' || (1 + i / 7 % 200), 'app' || (i % 2), '192.0.2.1', 'tool' || (i % 2),
			'model.' || (i / 13 % 60), '[1,2,3]', 12000000, 'ok', '' FROM n`,
		entries, at(logEnd.Add(-month)), month.Milliseconds())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type facets = map[LogFacet]string

var logQueries = map[string]LogQuery{
	"everything":   {},
	"one day":      {From: logEnd.AddDate(0, 0, -20), Until: logEnd.AddDate(0, 0, -19)},
	"own":          {UserID: 7, Where: facets{ByLogin: "user7"}},
	"former owner": {UserID: 8, Where: facets{ByLogin: "user7"}},
	"absent":       {Where: facets{ByModel: "none"}},
	"common":       {Where: facets{ByEvent: "model_access"}},
	"all five": {
		Where: facets{ByLogin: "user7", ByApp: "app1", ByTool: "tool1", ByModel: "model.3", ByEvent: "error"},
	},
	"never meet":  {Where: facets{ByApp: "app0", ByTool: "tool1", ByEvent: "model_access"}},
	"seldom meet": {UserID: 9, Where: facets{ByApp: "app0", ByEvent: "model_access"}},
}

func (q LogQuery) matches(e LogEntry) bool {
	for facet, value := range (facets{
		ByLogin: e.Login, ByApp: e.App, ByTool: e.Tool, ByModel: e.Model, ByEvent: e.Event,
	}) {
		if want := q.Where[facet]; want != "" && want != value {
			return false
		}
	}
	return (q.UserID == 0 || q.UserID == e.UserID) && !e.Time.Before(q.From) &&
		(q.Until.IsZero() || e.Time.Before(q.Until))
}

func TestPagesHoldEveryMatchOnce(t *testing.T) { onBoth(t, pagesHoldEveryMatchOnce) }

func pagesHoldEveryMatchOnce(t *testing.T, at Location) {
	s := filledLog(t, at, 3000)
	everything, err := s.RecentLog(t.Context(), 3000)
	if err != nil {
		t.Fatal(err)
	}
	for _, maxScanned := range []int{40, maxLogScan} {
		for name, query := range logQueries {
			var want, got []int64
			for _, entry := range everything {
				if query.matches(entry) {
					want = append(want, entry.ID)
				}
			}
			for {
				page, err := s.searchLog(t.Context(), query, 50, maxScanned)
				if err != nil {
					t.Fatal(err)
				}
				for _, entry := range page.Entries {
					got = append(got, entry.ID)
				}
				if page.Next == nil {
					break
				}
				query.Before = *page.Next
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s: got %d entries, want %d", name, len(got), len(want))
			}
		}
	}
}

func TestTalliesFollowTheLog(t *testing.T) { onBoth(t, talliesFollowTheLog) }

func talliesFollowTheLog(t *testing.T, at Location) {
	s := filledLog(t, at, 3000)
	check := func(entries int64) {
		t.Helper()
		kept, _ := s.RecentLog(t.Context(), 3000)
		events, _ := s.EventTallies(t.Context(), time.UnixMilli(1))
		var counted int64
		for _, tally := range events {
			counted += tally.Entries
		}
		apps, err := s.Busiest(t.Context(), ByApp, time.UnixMilli(1), 5)
		want := []Tally{{Value: "app0", Entries: entries / 2}, {Value: "app1", Entries: entries / 2}}
		if err != nil || int64(len(kept)) != entries || counted != entries || !slices.Equal(apps, want) {
			t.Errorf("want %d entries: %d kept, %d counted, apps %v, error %v", entries, len(kept), counted, apps, err)
		}
	}
	check(3000)
	if err := s.PruneLog(t.Context(), logEnd.AddDate(0, 0, -6)); err != nil {
		t.Fatal(err)
	}
	check(600)
	if tools, err := s.LogValues(t.Context(), ByTool, 10); !slices.Equal(tools, []string{"tool0", "tool1"}) {
		t.Errorf("got tools %v, error %v", tools, err)
	}
}

// TestTheInboxLosesAndRepeatsNothing has two processes append and read at once.
func TestTheInboxLosesAndRepeatsNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, at Location) {
		const each = 2*inboxSize + 5
		stores, ctx := []*Store{open(t, at), open(t, at)}, t.Context()
		var writers sync.WaitGroup
		for i := range 4 {
			writers.Go(func() {
				s, login := stores[i%2], fmt.Sprint("user", i)
				for n := 1; n <= each; n++ {
					if err := s.AppendLog(ctx, LogEntry{
						Time: now, Event: "error", UserID: 7, Login: login, Model: "m",
					}); err != nil {
						t.Error(err)
					}
					if n%50 != 0 {
						continue
					}
					if page, err := stores[1-i%2].SearchLog(ctx, LogQuery{
						Where: facets{ByLogin: login},
					}, each); len(page.Entries) != n {
						t.Errorf("%d of %d entries are in the log: %v", len(page.Entries), n, err)
					}
				}
			})
		}
		writers.Wait()
		got(stores[0].Busiest(ctx, ByModel, now, 9)).is(t, []Tally{{Value: "m", Entries: 4 * each}})

		for range 3 * inboxSize {
			must(t, stores[0].AppendLog(ctx, LogEntry{Time: now, Event: "error"}))
		}
		if waiting := len(dump(t, stores[0])["log_inbox"]); waiting > inboxSize {
			t.Errorf("with no reader, the inbox has grown to %d entries", waiting)
		}
	})
}

// BenchmarkAppend shows what its entry costs each call, filing included.
func BenchmarkAppend(b *testing.B) {
	s, ctx := filledLog(b, Location{Data: b.TempDir()}, 1_000_000), b.Context()
	for n := 0; b.Loop(); n++ {
		err := s.AppendLog(ctx, LogEntry{
			Time: logEnd.Add(time.Duration(n) * time.Second), Event: "model_access", UserID: 1,
			Login: fmt.Sprint("user", n%20), App: "app0", Tool: "tool0",
			Model: fmt.Sprint("model.", n%7), Outcome: "ok",
		})
		if err != nil {
			b.Fatal(err)
		}
	}
}
