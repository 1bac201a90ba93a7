package changes

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// refuseCall makes Odoo refuse one call until the test ends, as a customer's own check would.
func refuseCall(t *testing.T, tap *gt.Tap, call, reason string) {
	t.Helper()
	answer := gt.JSON(t,
		gt.Args{"jsonrpc": "2.0", "error": gt.Args{"code": 200, "message": "Odoo Server Error", "data": gt.Args{
			"name": "odoo.exceptions.UserError", "message": reason, "arguments": []string{reason},
		}}})
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, call) {
			tap.Odoo.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, answer)
	})
	t.Cleanup(func() { tap.Inject(nil) })
}

func TestChangesTellAnAppNoHiddenValue(t *testing.T) {
	odootest.LockInvoices(t)
	tap := gt.NewTap(t)
	c := persona.NewClerk(t, tap.Upstream(t))
	const reason, blanked = "FR23334175221 in Lyon is barred.", "[hidden] in Lyon is barred."
	company := c.User.Create(t, "res.partner", gt.Args{
		"name": gt.Unique("Taxed"), "is_company": true, "city": "Lyon", "vat": "FR23334175221",
	})
	invoice := c.NewInvoice(t, company)

	t.Run("a create that links to it", func(t *testing.T) {
		change := c.Propose(t, "create_record", gt.Create("sale.order", gt.Args{"partner_id": company}))
		refuseCall(t, tap, "sale.order/create", reason)
		c.Press(t, change, "Approve", "failed").ExpectError(t, "odoo.refused", blanked)
	})

	t.Run("a dialog that is tried out", func(t *testing.T) {
		pay := gt.Action("account.move", invoice, "action_create_payments")
		change := c.Propose(t, "call_model_method", pay)
		refuseCall(t, tap, "account.payment.register/onchange", reason)
		c.Fails(t, "call_model_method", pay, "odoo.refused", blanked)
		c.Press(t, change, "Approve", "failed").ExpectError(t, "odoo.refused", blanked)
	})

	t.Run("a dialog that a button has opened", func(t *testing.T) {
		c.Allow(t, "write, actions", "res.partner: {allow: [read], hide: [vat]}, "+
			"account.move: {methods: [action_register_payment]}, account.payment.register: {allow: [create], "+
			"methods: ['*']}")
		pay := gt.Action("account.move", invoice, "action_register_payment")
		pay["wizard"], pay["wizard_method"] = "account.payment.register", "action_create_payments"
		change := c.Propose(t, "call_model_method", pay)
		refuseCall(t, tap, "/action_create_payments", reason)
		c.Press(t, change, "Approve", "needs_input").ExpectError(t, "odoo.refused", blanked)
	})

	t.Run("a person's company", func(t *testing.T) {
		if c.Gateway.Odoo.Major < 19 {
			t.Skip("nothing is copied to a company")
		}
		c.Allow(t, "write", "res.partner: {allow: [read, write], hide: [parent_id]}")
		ann := c.User.Create(t, "res.partner", gt.Args{"name": "Ann", "parent_id": company})
		bob := c.User.Create(t, "res.partner", gt.Args{"name": "Bob", "parent_id": company})
		change := c.Propose(t, "update_record", gt.Update("res.partner", ann, gt.Args{"city": "Nice"}))
		gt.Contains(t, c.Page(t, change).Text(), "also sets “City”")
		gt.Same(t, change.Note, "")
		both := updateEach([]gt.Args{{"id": ann, "city": "Nice"}, {"id": bob, "city": "Metz"}})
		refusal := c.Fails(t, "update_record", both, "changes.shared_value_conflict", "city")
		gt.Lacks(t, refusal, fmt.Sprint(company))
	})
}
