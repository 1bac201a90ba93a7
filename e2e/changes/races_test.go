package changes

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"odoo-mcpd/internal/testkit/odootest"

	"odoo-mcpd/internal/testkit/persona"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// delayCall holds back one of Odoo's methods, and returns a channel that closes when its first call arrives.
func delayCall(t *testing.T, tap *gt.Tap, method string) <-chan struct{} {
	arrived := make(chan struct{})
	announce := sync.OnceFunc(func() { close(arrived) })
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/"+method) {
			announce()
			time.Sleep(1500 * time.Millisecond)
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	t.Cleanup(func() { tap.Inject(nil) })
	return arrived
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
			_, _ = w.Write(
				[]byte(
					`{"jsonrpc": "2.0", "id": null, "error": {"code": 200, "data": {"name": "builtins.ValueError", "message": "Invalid view"}}}`,
				),
			)
		})
		defer tap.Inject(nil)
		c.Refused(t, "update_record", gt.Update("sale.order", order, gt.Args{"partner_id": c.NewContact(t)}),
			"failed to give the form of sale.order")
		c.ExpectField(t, "sale.order", order, "partner_id", customer)
	})

	t.Run("two people pay one invoice", func(t *testing.T) {
		other := c.Colleague(t, "account.group_account_invoice")
		invoice := c.NewInvoice(t, c.NewContact(t))
		pay := gt.With(gt.Action("account.move", invoice, "action_create_payments"), "keyword_arguments",
			gt.Args{"amount": 40})
		first, second := c.Propose(t, "call_model_method", pay), other.Propose(t, "call_model_method", pay)
		form, sending := c.ApprovalForm(t, first).Encode(), delayCall(t, tap, "action_create_payments")
		var approving sync.WaitGroup
		approving.Go(func() {
			if err := c.PostApproval(t.Context(), first, form); err != nil {
				t.Error(err)
			}
		})
		<-sending
		other.Press(t, second, "Approve", "stale")
		approving.Wait()
		c.ExpectProposal(t, first, "applied")
		c.ExpectField(t, "account.move", invoice, "amount_residual", 60)
	})

	t.Run("a delete is retried while its first try waits", func(t *testing.T) {
		c.Gateway.Apply(t, persona.AutomaticMode)
		remove := gt.Args{"model": "res.partner", "record_id": c.NewContact(t), "idempotency_key": "once"}
		delayCall(t, tap, "search_read")
		answers := make([]string, 2)
		var tries sync.WaitGroup
		for i := range answers {
			tries.Go(func() { answers[i], _ = c.Try(t, "delete_record", remove) })
		}
		tries.Wait()
		gt.Contains(t, answers[0], `"applied"`)
		gt.Same(t, len(slices.Compact(answers)), 1)
	})
}
