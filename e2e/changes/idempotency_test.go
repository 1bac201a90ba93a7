package changes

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

	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

// onCreate lets handle answer each call that creates a contact, and counts those calls.
func onCreate(tap *gt.Tap, handle http.HandlerFunc) *atomic.Int64 {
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

func TestChangesAreAppliedAtMostOnce(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	c := persona.NewClerk(t, tap.Upstream(t))
	proposeContact := func(t *testing.T) (string, gt.Change) {
		name := gt.Unique("Once")
		return name, c.Propose(t, "create_record", gt.Create("res.partner", gt.Args{"name": name}))
	}

	t.Run("100 simultaneous approvals", func(t *testing.T) {
		calls := onCreate(tap, tap.Odoo.ServeHTTP)
		name, change := proposeContact(t)
		c.ApproveAtOnce(t, 100, change)
		gt.Same(t, c.ExpectProposal(t, change, "applied").IDs, c.ContactsNamed(t, name))
		gt.Same(t, calls.Load(), 1)
	})

	t.Run("an identical proposal is the same one", func(t *testing.T) {
		name, change := proposeContact(t)
		gt.Same(t, c.Propose(t, "create_record", gt.Create("Res.Partner", `{"name": "`+name+`"}`)).ID, change.ID)
		c.Press(t, change, "Reject", "rejected")
		if c.Propose(t, "create_record", gt.Create("res.partner", gt.Args{"name": name})).ID == change.ID {
			t.Error("a rejected proposal came back")
		}
	})

	t.Run("the answer is lost", func(t *testing.T) {
		calls := onCreate(tap, func(w http.ResponseWriter, r *http.Request) {
			tap.Odoo.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusGatewayTimeout)
		})
		name, change := proposeContact(t)
		form := c.ApprovalForm(t, change).Encode()
		gt.Contains(t, c.Press(t, change, "Approve", "unknown").Next, "search_records", "never be sent again")
		gt.Must(t, c.PostApproval(t.Context(), change, form))
		gt.Same(t, c.Expect(t, "unknown", "create_record", gt.Create("res.partner", gt.Args{"name": name})).ID,
			change.ID)
		gt.Same(t, []any{calls.Load(), len(c.ContactsNamed(t, name))}, []any{1, 1})
	})

	t.Run("a proxy answers 503 after passing the call on", func(t *testing.T) {
		onCreate(tap, func(w http.ResponseWriter, r *http.Request) {
			tap.Odoo.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusServiceUnavailable)
		})
		name, change := proposeContact(t)
		gt.Lacks(t, c.Press(t, change, "Approve", "unknown").Error, "Try again")
		gt.Same(t, len(c.ContactsNamed(t, name)), 1)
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
		c.Page(t, change).Submit(t, "Approve", nil).ExpectError(t, http.StatusConflict, "odoo.unavailable")
		tap.Inject(nil)
		gt.Same(t, c.Press(t, change, "Approve", "applied").IDs, c.ContactsNamed(t, name))
	})

	t.Run("the browser hangs up", func(t *testing.T) {
		ctx, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		gone := make(chan struct{})
		onCreate(tap, func(w http.ResponseWriter, r *http.Request) {
			hangUp()
			<-gone
			tap.Odoo.ServeHTTP(w, r)
		})
		name, change := proposeContact(t)
		if c.PostApproval(ctx, change, c.ApprovalForm(t, change).Encode()) == nil {
			t.Error("the approval was not cut off")
		}
		close(gone)
		applied := c.Expect(t, "applied", "get_proposal", gt.Args{"proposal_id": change.ID, "wait_seconds": 60})
		gt.Same(t, applied.IDs, c.ContactsNamed(t, name))
	})

	t.Run("nothing is claimed during the checks", func(t *testing.T) {
		name, change := proposeContact(t)
		var rejected atomic.Bool
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/res.partner/") && rejected.CompareAndSwap(false, true) {
				if moved, err := moveProposal(r.Context(), c, change, "rejected", time.Time{}); !moved {
					t.Error("it was no longer waiting", err)
				}
			}
			tap.Odoo.ServeHTTP(w, r)
		})
		c.Press(t, change, "Approve", "rejected")
		gt.Same(t, c.ContactsNamed(t, name), []int64{})
	})

	t.Run("of many approvals of an update, none finds it stale", func(t *testing.T) {
		change := c.Propose(t, "update_record", gt.Update("res.partner", c.NewContact(t), gt.Args{"city": "Nice"}))
		c.ApproveAtOnce(t, 4, change)
		c.ExpectProposal(t, change, "applied")
	})

	t.Run("a process died with the claim", func(t *testing.T) {
		calls := onCreate(tap, tap.Odoo.ServeHTTP)
		_, change := proposeContact(t)
		form := c.ApprovalForm(t, change).Encode()
		claimed, err := moveProposal(t.Context(), c, change, "applying", time.Now().Add(time.Second))
		gt.Must(t, err)
		gt.Same(t, claimed, true)
		c.ExpectProposal(t, change, "unknown")
		gt.Must(t, c.PostApproval(t.Context(), change, form))
		gt.Contains(t, c.Page(t, change).Text(), "may or may not have happened")
		gt.Same(t, calls.Load(), 0)
	})

	t.Run("an idempotency key", func(t *testing.T) {
		c.Gateway.Apply(t, persona.AutomaticMode)
		calls := onCreate(tap, tap.Odoo.ServeHTTP)
		name := gt.Unique("Keyed")
		args := gt.With(gt.Create("res.partner", gt.Args{"name": name}), "idempotency_key", "k1")
		var callers sync.WaitGroup
		for range 5 {
			callers.Go(func() { c.Try(t, "create_record", args) })
		}
		callers.Wait()
		id := c.Expect(t, "applied", "create_record", args).IDs
		gt.Same(t, []any{calls.Load(), id}, []any{1, c.ContactsNamed(t, name)})
		c.Fails(t, "create_record", gt.With(gt.Create("res.partner", gt.Args{"name": "Other"}),
			"idempotency_key", "k1"), "changes.key_reused")

		deletion := gt.Args{"model": "res.partner", "record_ids": id, "idempotency_key": "k2"}
		gt.Same(t, c.Expect(t, "applied", "delete_record", deletion).ID,
			c.Expect(t, "applied", "delete_record", deletion).ID)
	})

	t.Run("a list of creates is all or nothing", func(t *testing.T) {
		name := gt.Unique("Batch")
		c.Fails(t, "create_record",
			gt.Create("res.partner", []gt.Args{{"name": name}, {"name": false, "type": "contact"}}),
			"odoo.refused", "require a name")
		gt.Same(t, c.ContactsNamed(t, name), []int64{})
	})
}

// moveProposal gives a waiting proposal a status, as another process would.
func moveProposal(ctx context.Context, c *persona.Clerk, change gt.Change, status string, lease time.Time) (bool, error) {
	row, err := c.Gateway.Store.Proposal(ctx, c.User.ID, change.ID)
	if err != nil {
		return false, err
	}
	move := store.Move{
		ID: row.ID, From: "pending", To: status, Lease: lease, Fingerprint: row.Fingerprint, Expires: row.Expires,
	}
	if !lease.IsZero() {
		move.Steps = []store.Step{{Status: status, Outcome: "{}"}}
	}
	return c.Gateway.Store.MoveProposal(ctx, move)
}
