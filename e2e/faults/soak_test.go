//go:build soak

package faults

import (
	"flag"
	"net/http"
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

var (
	soakLength = flag.Duration("soak.length", 10*time.Minute, "how long the soak lasts")
	soakPace   = flag.Duration("soak.pace", 400*time.Millisecond, "the time between two steps of the soak")
)

const (
	soakSamples = 20
	// One goroutine or 1 KiB lost in each step would pass these in a soak of the default length.
	goroutineSlack = 5
	heapSlack      = 256 << 10
)

// soakSteps is a round of work, most of it reading. tag is the clerk's own.
func soakSteps(t *testing.T, c *clerk) []func() {
	tag, edits := c.user.Create(t, tags, gt.Args{"name": newName()}), 0
	read := func(tool string, args gt.Args) func() { return func() { c.app().Call(t, tool, args) } }
	return []func(){
		read("search_records", readContacts),
		read("get_record", gt.Args{"model": tags, "record_id": tag}),
		read("aggregate_records", gt.Args{"model": "res.partner", "groupby": "country_id"}),
		func() {
			proposed := c.propose(t)
			c.mustApprove(t, proposed)
			c.expect(t, proposed, "applied", 1)
		},
		read("search_records", gt.Args{"model": "res.partner", "query": "a", "count": true}),
		func() { c.app().Tools(t) },
		func() { c.refresh(t).Expect(t, http.StatusOK) },
		read("get_fields", gt.Args{"model": "res.partner"}),
		func() {
			edits++
			name := "Soak " + strconv.FormatInt(tag, 10) + "." + strconv.Itoa(edits)
			edit := gt.Decode[change](t, c.app().Call(t, "update_record", gt.Args{
				"model": tags, "record_id": tag, "values": gt.Args{"name": name},
			}))
			c.browser.Get(t, approvals+"/"+edit.ID).Submit(t, "Approve", nil).Expect(t, http.StatusOK)
			gt.Same(t, c.named(t, name), []int64{tag})
		},
		read("get_current_context", nil),
	}
}

// TestSoak runs the gateway in the test's own process, where its live heap and its goroutines can be counted.
func TestSoak(t *testing.T) {
	g := gt.Start(t, config)
	steps := slices.Concat(soakSteps(t, newClerk(t, g)), soakSteps(t, newClerk(t, g)), soakSteps(t, newClerk(t, g)))
	var heaps, goroutines []int
	done, pace := 0, time.Tick(*soakPace)
	for start := time.Now(); len(heaps) < soakSamples && !t.Failed(); done++ {
		<-pace
		steps[done%len(steps)]()
		if time.Since(start) >= *soakLength*time.Duration(len(heaps)+1)/soakSamples {
			var memory runtime.MemStats
			runtime.GC()
			runtime.GC() // the second empties the pools
			runtime.ReadMemStats(&memory)
			heaps, goroutines = append(heaps, int(memory.HeapAlloc)), append(goroutines, runtime.NumGoroutine())
			t.Logf("%6s: %5d steps, %6d KiB live heap, %3d goroutines", time.Since(start).Round(time.Second), done+1,
				memory.HeapAlloc>>10, runtime.NumGoroutine())
		}
	}
	if t.Failed() {
		return
	}
	flat(t, "the live heap", heaps, heapSlack)
	flat(t, "the number of goroutines", goroutines, goroutineSlack)
	gt.Lacks(t, g.Output(), "level=WARN", "level=ERROR")
	for _, entry := range g.Log(t) {
		if entry.Outcome != "ok" {
			t.Errorf("%s ended as %s: %s", entry.Tool, entry.Outcome, entry.Detail)
		}
	}
}

// flat compares the lowest sample of the last quarter with that of the second. The first fills the caches.
func flat(t *testing.T, what string, samples []int, slack int) {
	t.Helper()
	quarter := len(samples) / 4
	if early, late := slices.Min(samples[quarter:2*quarter]), slices.Min(samples[3*quarter:]); late > early+slack {
		t.Errorf("%s grew from %d to %d", what, early, late)
	}
}
