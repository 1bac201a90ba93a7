package e2e

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// changesOnCreate lets handle answer each call that creates a contact, and counts those calls.
func changesOnCreate(tap *gt.Tap, handle http.HandlerFunc) *atomic.Int64 {
	var calls atomic.Int64
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); !strings.HasSuffix(r.URL.Path, "res.partner/create") {
			tap.Odoo.ServeHTTP(w, r)
			return
		}
		calls.Add(1)
		handle(w, r)
	})
	return &calls
}

// send posts an approval from any goroutine.
func (c *changesClerk) send(ctx context.Context, change changesAnswer, form string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, change.ApproveURL, strings.NewReader(form))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	client := http.Client{Jar: c.browser.Jar, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

// sendTogether approves each of the changes so many times, all at once.
func (c *changesClerk) sendTogether(t *testing.T, times int, changes ...changesAnswer) {
	t.Helper()
	var approvers sync.WaitGroup
	start := make(chan struct{})
	for _, change := range changes {
		form := c.approval(t, change).Encode()
		for range times {
			approvers.Go(func() {
				<-start
				if err := c.send(t.Context(), change, form); err != nil {
					t.Error(err)
				}
			})
		}
	}
	close(start)
	approvers.Wait()
}

func TestChangesAreAppliedAtMostOnce(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := newChangesClerk(t, tap.Upstream(t))
	proposeContact := func(t *testing.T) (string, changesAnswer) {
		name := changesName("Once")
		return name, c.propose(t, "create_record", changesCreate("res.partner", gt.Args{"name": name}))
	}

	t.Run("100 simultaneous approvals", func(t *testing.T) {
		calls := changesOnCreate(tap, tap.Odoo.ServeHTTP)
		name, change := proposeContact(t)
		c.sendTogether(t, 100, change)
		gt.Same(t, c.status(t, change, "applied").IDs, c.named(t, name))
		gt.Same(t, calls.Load(), 1)
	})

	t.Run("an identical proposal is the same one", func(t *testing.T) {
		name, change := proposeContact(t)
		gt.Same(t, c.propose(t, "create_record", changesCreate("Res.Partner", `{"name": "`+name+`"}`)).ID, change.ID)
		c.press(t, change, "Reject", "rejected")
		if c.propose(t, "create_record", changesCreate("res.partner", gt.Args{"name": name})).ID == change.ID {
			t.Error("a rejected proposal came back")
		}
	})

	t.Run("the answer is lost", func(t *testing.T) {
		calls := changesOnCreate(tap, func(w http.ResponseWriter, r *http.Request) {
			tap.Odoo.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusGatewayTimeout)
		})
		name, change := proposeContact(t)
		form := c.approval(t, change).Encode()
		gt.Contains(t, c.press(t, change, "Approve", "unknown").Next, "search_records", "never be sent again")
		gt.Must(t, c.send(t.Context(), change, form))
		gt.Same(t, c.expect(t, "unknown", "create_record", changesCreate("res.partner", gt.Args{"name": name})).ID,
			change.ID)
		gt.Same(t, []any{calls.Load(), len(c.named(t, name))}, []any{1, 1})
	})

	t.Run("a proxy answers 503 after passing the call on", func(t *testing.T) {
		changesOnCreate(tap, func(w http.ResponseWriter, r *http.Request) {
			tap.Odoo.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		name, change := proposeContact(t)
		gt.Lacks(t, c.press(t, change, "Approve", "unknown").Error, "Try again")
		gt.Same(t, len(c.named(t, name)), 1)
	})

	t.Run("Odoo goes down before the call", func(t *testing.T) {
		name, change := proposeContact(t)
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/res.partner/") {
				w.WriteHeader(http.StatusServiceUnavailable)
			} else {
				tap.Odoo.ServeHTTP(w, r)
			}
		})
		c.page(t, change).Submit(t, "Approve", nil).Expect(t, http.StatusConflict, "Odoo is unavailable")
		tap.Inject(nil)
		gt.Same(t, c.press(t, change, "Approve", "applied").IDs, c.named(t, name))
	})

	t.Run("the browser hangs up", func(t *testing.T) {
		ctx, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		gone := make(chan struct{})
		changesOnCreate(tap, func(w http.ResponseWriter, r *http.Request) {
			hangUp()
			<-gone
			tap.Odoo.ServeHTTP(w, r)
		})
		name, change := proposeContact(t)
		if c.send(ctx, change, c.approval(t, change).Encode()) == nil {
			t.Error("the approval was not cut off")
		}
		close(gone)
		applied := c.expect(t, "applied", "get_proposal", gt.Args{"proposal_id": change.ID, "wait_seconds": 60})
		gt.Same(t, applied.IDs, c.named(t, name))
	})

	t.Run("nothing is claimed during the checks", func(t *testing.T) {
		name, change := proposeContact(t)
		var rejected atomic.Bool
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/res.partner/") && rejected.CompareAndSwap(false, true) {
				if settled, err := c.g.Store.SettleProposal(r.Context(), change.ID, "pending", "rejected",
					"{}"); !settled {
					t.Error("it was no longer waiting", err)
				}
			}
			tap.Odoo.ServeHTTP(w, r)
		})
		c.press(t, change, "Approve", "rejected")
		gt.Same(t, c.named(t, name), []int64{})
	})

	t.Run("of many approvals of an update, none finds it stale", func(t *testing.T) {
		change := c.propose(t, "update_record", changesUpdate("res.partner", c.contact(t), gt.Args{"city": "Nice"}))
		c.sendTogether(t, 4, change)
		c.status(t, change, "applied")
	})

	t.Run("a process died with the claim", func(t *testing.T) {
		calls := changesOnCreate(tap, tap.Odoo.ServeHTTP)
		_, change := proposeContact(t)
		form := c.approval(t, change).Encode()
		claimed, err := c.g.Store.ClaimProposal(t.Context(), change.ID, "pending",
			"applying", time.Now().Add(time.Second))
		gt.Must(t, err)
		gt.Same(t, claimed, true)
		c.status(t, change, "unknown")
		gt.Must(t, c.send(t.Context(), change, form))
		gt.Contains(t, c.page(t, change).Text(), "may or may not have happened")
		gt.Same(t, calls.Load(), 0)
	})

	t.Run("an idempotency key", func(t *testing.T) {
		c.g.Apply(t, changesAutomatic)
		calls := changesOnCreate(tap, tap.Odoo.ServeHTTP)
		name := changesName("Keyed")
		args := changesWith(changesCreate("res.partner", gt.Args{"name": name}), "idempotency_key", "k1")
		var callers sync.WaitGroup
		for range 5 {
			callers.Go(func() { c.Try(t, "create_record", args) })
		}
		callers.Wait()
		id := c.expect(t, "applied", "create_record", args).IDs
		gt.Same(t, []any{calls.Load(), id}, []any{1, c.named(t, name)})
		c.Refused(t, "create_record", changesWith(changesCreate("res.partner", gt.Args{"name": "Other"}),
			"idempotency_key", "k1"), "another change")

		deletion := gt.Args{"model": "res.partner", "record_ids": id, "idempotency_key": "k2"}
		gt.Same(t, c.expect(t, "applied", "delete_record", deletion).ID,
			c.expect(t, "applied", "delete_record", deletion).ID)
	})

	t.Run("a list of creates is all or nothing", func(t *testing.T) {
		name := changesName("Batch")
		c.Refused(t, "create_record",
			changesCreate("res.partner", []gt.Args{{"name": name}, {"name": false, "type": "contact"}}), "Odoo refused")
		gt.Same(t, c.named(t, name), []int64{})
	})
}
