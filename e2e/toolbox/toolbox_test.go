// Package toolbox tests the corners of exports, hidden fields and the console against a real Odoo.
package toolbox

import (
	"crypto/rand"
	"net/http"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// allowing is a configuration that gives every internal user the rules on models.
func allowing(models string) string {
	return `
settings: {enabled: true, legacy_api: true, accept_odoo_api_keys: true, user_group: base.group_user,
  requests_per_minute: 0, odoo_timeout_seconds: 120}
access_groups: [{name: All, members: {odoo_groups: [base.group_user]}, capabilities: [actions], models: {` + models +
		`}}]`
}

func newContact(t *testing.T, admin *odootest.User) int64 {
	t.Helper()
	return admin.Create(t, "res.partner", gt.Args{"name": "Toolbox " + rand.Text(), "partner_latitude": 12.345})
}

func newMessage(t *testing.T, admin *odootest.User, contact int64, body string) int64 {
	t.Helper()
	return admin.Create(t, "mail.message", gt.Args{
		"model": "res.partner", "res_id": contact, "message_type": "comment", "body": body,
	})
}

func exportLink(t *testing.T, app *gt.App, args gt.Args) *gt.App {
	t.Helper()
	args["format"] = "csv"
	return app.At(gt.Decode[struct{ URL string }](t, app.Call(t, "export_records", args)).URL)
}

func download(t *testing.T, link *gt.App) gt.Response {
	t.Helper()
	return link.Send(t, http.MethodGet, "")
}
