package console

import (
	"net/http"
	"net/url"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestConsoleSaysWhatAGroupStillNeeds(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Open)
	admin := g.SignIn(t, g.Odoo.Admin())
	admin.Get(t, gt.AdminPath+"/setup/data").Submit(t, "Save and continue", nil).
		ExpectError(t, http.StatusBadRequest, "admin.no_preset_ticked")
	admin.Get(t, gt.AdminPath+"/setup/data?from=groups").Submit(t, "Add presets",
		url.Values{"presets": {"sales"}}).Expect(t, http.StatusOK, "Presets saved", "New group")

	const lines = "add sale.order.line with Create and Write"
	matrix := admin.Get(t, gt.AdminPath+"/groups/access?group=Sales")
	gt.Lacks(t, matrix.Text(), lines)
	matrix = matrix.Submit(t, "Save access", url.Values{
		"allow.sale.order": {"read", "create"},
	}).Expect(t, http.StatusOK, lines)
	gt.Lacks(t, matrix.Submit(t, "Save access", url.Values{"allow.sale.order.line": {"read", "create"}}).Text(), lines)
}
