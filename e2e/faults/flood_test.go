package faults

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/wait"
)

// odooWorkers is the size of a small Odoo, such as the one that the tests run.
const odooWorkers = 3

func toolCall(tool, arguments string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"` + tool + `","arguments":` + arguments +
		`}}`
}

// The flooder's searches stay at the tap, as slow ones stay in Odoo's workers. The settings are the defaults.
func TestOneUsersFloodLeavesRoomForOthers(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, config, tap.Upstream(t))
	flooder, other := newClerk(t, g), newClerk(t, g)
	flooder.app().Call(t, "search_records", gt.Args{"model": tags})
	search := func(ctx context.Context) (gt.Response, error) {
		app := flooder.app()
		return post(ctx, nil, app.Endpoint, app.Header,
			strings.NewReader(toolCall("search_records", `{"model":"`+tags+`"}`)))
	}

	var held atomic.Int64
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Forwarded-For") == flooder.browser.Header.Get("X-Forwarded-For") &&
			strings.Contains(r.URL.Path, tags+"/search") {
			held.Add(1)
			<-released
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	var flood sync.WaitGroup
	defer flood.Wait()
	defer release()

	// An app that gives up and tries again must not get more of Odoo by that.
	impatient, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	for range odooWorkers - 1 {
		flood.Go(func() { _, _ = search(impatient) }) // it ends with its hanging up
	}
	wait.Until(t, "the first searches have reached Odoo", func() bool { return held.Load() == odooWorkers-1 })
	giveUp()
	for range 50 {
		flood.Go(func() {
			if answer, err := search(t.Context()); err != nil || !strings.Contains(answer.Body, "rows") {
				t.Errorf("a search that had to wait failed: %v %.300s", err, answer.Body)
			}
		})
	}

	other.stillSignedIn(t)
	proposed := other.propose(t)
	gt.Same(t, saysApplied(other.mustApprove(t, proposed)), true)
	other.expect(t, proposed, "applied", 1)
	if held.Load() >= odooWorkers {
		t.Errorf("one user has %d calls in Odoo, which leaves none of %d workers to its web users", held.Load(),
			odooWorkers)
	}
}

func TestTwoUsersSlowCallsLeaveRoomForPagesAndOthers(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, config, tap.Upstream(t))
	slow, other, admin := []*clerk{newClerk(t, g), newClerk(t, g)}, newClerk(t, g), g.SignIn(t, g.Odoo.Admin())
	var held atomic.Int64
	released := make(chan struct{})
	var searches sync.WaitGroup
	defer searches.Wait()
	defer close(released)
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, tags+"/search") {
			held.Add(1)
			<-released
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	search := func(c *clerk, times int, thenHeld int64) {
		for range times {
			app := c.app()
			searches.Go(func() { // what matters is that it holds its place
				_, _ = post(t.Context(), nil, app.Endpoint, app.Header,
					strings.NewReader(toolCall("search_records", `{"model":"`+tags+`"}`)))
			})
		}
		wait.Until(t, "the searches have reached Odoo", func() bool { return held.Load() == thenHeld })
	}
	search(slow[0], 2, 2)
	search(slow[1], 2, 3)
	other.app().Call(t, "search_records", readContacts)

	search(other, 1, 4)
	slow[0].browser.Get(t, "/mcp/console/apps").Expect(t, http.StatusOK, "Disconnect")
	slow[0].browser.Get(t, "/mcp/console/history").Expect(t, http.StatusOK)
	slow[0].refresh(t).Expect(t, http.StatusOK)
	admin.Get(t, "/mcp/console/admin").Expect(t, http.StatusOK, "Switch off", "Calls")
}
