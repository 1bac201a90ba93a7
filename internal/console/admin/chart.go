package admin

import (
	"slices"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/store"
)

// period is a stretch of time that the overview can show.
type period struct {
	Key, Title string
	bars       int
	hourly     bool
}

var periods = []period{{"day", "24 hours", 24, true}, {"week", "7 days", 7, false}, {"month", "30 days", 30, false}}

// starts lists when each bar begins, in the zone of now. The last bar holds now.
func (p period) starts(now time.Time) []time.Time {
	hour := now.Truncate(time.Minute).Add(-time.Duration(now.Minute()) * time.Minute)
	starts := make([]time.Time, p.bars)
	for i := range starts {
		if back := p.bars - 1 - i; p.hourly {
			starts[i] = hour.Add(-time.Duration(back) * time.Hour)
		} else {
			starts[i] = time.Date(now.Year(), now.Month(), now.Day()-back, 0, 0, 0, 0, now.Location())
		}
	}
	return starts
}

// counts is calls by how they ended.
type counts struct {
	Answered, Refused, Failed int64
}

// Total is all of them.
func (c counts) Total() int64 { return c.Answered + c.Refused + c.Failed }

func (c *counts) add(tally store.Tally) {
	switch event := audit.Event(tally.Value); {
	case event == audit.Error:
		c.Failed += tally.Entries
	case event.Refusal():
		c.Refused += tally.Entries
	default:
		c.Answered += tally.Entries
	}
}

// chart is stacked bars, in a picture that is one unit wide for each bar and 100 high.
type chart struct {
	counts
	Bars []bar
	// Top is the number of calls at the picture's upper edge, and Middle half of it.
	Top, Middle int64
}

type bar struct {
	counts
	Label    string
	Segments []segment
}

type segment struct {
	Class     string
	Y, Height float64
}

func chartOf(p period, starts []time.Time, events []store.Tally) chart {
	c := chart{Bars: make([]bar, len(starts))}
	var tallest int64
	for _, tally := range events {
		i, exact := slices.BinarySearchFunc(starts, tally.Period, time.Time.Compare)
		if !exact {
			i = max(0, i-1)
		}
		c.add(tally)
		c.Bars[i].add(tally)
		tallest = max(tallest, c.Bars[i].Total())
	}
	c.Top = roundUp(tallest)
	c.Middle = c.Top / 2
	layout := "2 Jan"
	if p.hourly {
		layout = "15:04"
	}
	for i := range c.Bars {
		b := &c.Bars[i]
		b.Label = starts[i].Format(layout)
		b.stack("answered", b.Answered, c.Top)
		b.stack("refused", b.Refused, c.Top)
		b.stack("failed", b.Failed, c.Top)
	}
	return c
}

func (b *bar) stack(class string, calls, top int64) {
	if calls == 0 {
		return
	}
	floor := 100.0
	if len(b.Segments) > 0 {
		floor = b.Segments[len(b.Segments)-1].Y
	}
	height := max(1, 100*float64(calls)/float64(top)) // one error among thousands of calls still shows
	b.Segments = append(b.Segments, segment{class, max(0, floor-height), height})
}

// roundUp is a round, even number that is at least n.
func roundUp(n int64) int64 {
	for unit := int64(1); ; unit *= 10 {
		for _, factor := range []int64{2, 4, 6, 8, 10} {
			if factor*unit >= n {
				return factor * unit
			}
		}
	}
}
