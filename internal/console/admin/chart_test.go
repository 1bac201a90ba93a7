package admin

import (
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"odoo-mcpd/internal/store"
)

func TestChartFollowsTheLocalClock(t *testing.T) {
	kathmandu, _ := time.LoadLocation("Asia/Kathmandu") // 5:45 ahead of UTC
	now := time.Date(2026, 7, 14, 0, 20, 0, 0, kathmandu)
	midnight := now.Add(-20 * time.Minute)
	events := []store.Tally{
		{Period: midnight.Add(-15 * time.Minute), Value: "model_access", Entries: 7},
		{Period: midnight, Value: "write_operation", Entries: 20},
		{Period: midnight, Value: "rate_limit", Entries: 8},
		{Period: midnight.Add(15 * time.Minute), Value: "error", Entries: 4},
	}
	for _, s := range periods {
		c := chartOf(s, s.starts(now), events)
		before, last := c.Bars[s.bars-2], c.Bars[s.bars-1]
		want := []segment{{"answered", 50, 50}, {"refused", 30, 20}, {"failed", 20, 10}}
		if c.counts != (counts{27, 8, 4}) || c.Top != 40 || before.counts != (counts{Answered: 7}) ||
			!slices.Equal(last.Segments, want) {
			t.Errorf("%s: top %d, %+v, %+v", s.Key, c.Top, before, last)
		}
	}
}
