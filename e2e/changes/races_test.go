package changes

import (
	"net/http"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"odoo-mcpd/internal/store"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
	"odoo-mcpd/internal/testkit/wait"
)

// holdCall keeps the first call of one of Odoo's methods at the tap until release, and closes arrived when it comes.
// To hold a second would use up the user's calls to Odoo, so that their next request would never get as far as a lock.
func holdCall(t *testing.T, tap *gt.Tap, method string) (arrived <-chan struct{}, release func()) {
	first, released := make(chan struct{}), make(chan struct{})
	var held atomic.Bool
	release = sync.OnceFunc(func() { close(released) })
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/"+method) && held.CompareAndSwap(false, true) {
			close(first)
			<-released
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	t.Cleanup(func() { release(); tap.Inject(nil) })
	return first, release
}

// awaitLockWaiter returns once a request waits in Store.Lock. Nothing shows that from outside, so it reads the stacks
// of this process, and the test must not be parallel.
func awaitLockWaiter(t *testing.T) {
	t.Helper()
	lock := runtime.FuncForPC(reflect.ValueOf((*store.Store).Lock).Pointer()).Name() + "("
	stacks := make([]byte, 4<<20)
	wait.Until(t, "a request waits for a lock", func() bool {
		all := string(stacks[:runtime.Stack(stacks, true)])
		return slices.ContainsFunc(strings.Split(all, "\n\n"), func(stack string) bool {
			return strings.Contains(stack, lock) && strings.Contains(stack, " [select")
		})
	})
}

func TestChangesChecksFailClosed(t *testing.T) {
	odootest.LockInvoices(t)
	tap := gt.NewTap(t)
	c := persona.NewClerk(t, tap.Upstream(t))

	t.Run("a form that Odoo fails to give", func(t *testing.T) {
		order, _ := c.NewOrder(t)
		customer := c.Admin.Read(t, "sale.order", order, "partner_id")["partner_id"]
		c.Admin.Call(t, nil, "sale.order", "action_confirm", []any{[]int64{order}}, nil)
		tap.Inject(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasSuffix(r.URL.Path, "/get_views") && !strings.HasSuffix(r.URL.Path, "/fields_view_get") {
				tap.Odoo.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(`{"jsonrpc": "2.0", "id": null, "error":
				{"code": 200, "data": {"name": "builtins.ValueError", "message": "Invalid view"}}}`))
		})
		defer tap.Inject(nil)
		c.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"partner_id": c.NewContact(t)}),
			"changes.form_unavailable", "sale.order")
		c.ExpectField(t, "sale.order", order, "partner_id", customer)
	})

	t.Run("two people pay one invoice", func(t *testing.T) {
		other := c.Colleague(t, "account.group_account_invoice")
		invoice := c.NewInvoice(t, c.NewContact(t))
		pay := gt.With(gt.Action("account.move", invoice, "action_create_payments"), "keyword_arguments",
			gt.Args{"amount": 40})
		first, second := c.Propose(t, "call_model_method", pay), other.Propose(t, "call_model_method", pay)
		sending, release := holdCall(t, tap, "action_create_payments")
		var approving sync.WaitGroup
		approving.Go(func() { c.ApproveAtOnce(t, 1, first) })
		<-sending
		approving.Go(func() { other.ApproveAtOnce(t, 1, second) })
		awaitLockWaiter(t)
		release()
		approving.Wait()
		other.ExpectProposal(t, second, "stale")
		c.ExpectProposal(t, first, "applied")
		c.ExpectField(t, "account.move", invoice, "amount_residual", 60)
	})

	t.Run("a delete is retried while its first try waits", func(t *testing.T) {
		c.Gateway.Apply(t, persona.AutomaticMode)
		remove := gt.Args{"model": "res.partner", "record_id": c.NewContact(t), "idempotency_key": "once"}
		_, release := holdCall(t, tap, "res.partner/search_read")
		answers := make([]string, 2)
		var tries sync.WaitGroup
		for i := range answers {
			tries.Go(func() { answers[i], _ = c.Try(t, "delete_record", remove) })
		}
		awaitLockWaiter(t)
		release()
		tries.Wait()
		gt.Contains(t, answers[0], `"applied"`)
		gt.Same(t, len(slices.Compact(answers)), 1)
	})
}
