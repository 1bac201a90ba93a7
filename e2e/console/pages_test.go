package console

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const crowdedConfig = `
settings: {enabled: true, user_group: base.group_user, client_metadata_documents: true, portal: true,
  odoo_timeout_seconds: 120}
access_groups:
  - name: Sales
    members: {odoo_groups: [sales_team.group_sale_salesman]}
    capabilities: [write, actions]
    models:
      res.partner: {allow: [read, create, write], hide: [vat]}
      res.users: {allow: [read]}
      product.product: {allow: [read], hide: [standard_price]}
      sale.order: {allow: [read, create, write], methods: [action_confirm], reports: [sale.report_saleorder]}
      sale.order.line: {allow: [read, create, write]}
  - {name: Contacts, members: {odoo_groups: [base.group_user]}, models: {res.partner: {allow: [read]}}}
blocked_users: [someone.with.a.very.long.login@a-subsidiary-of-the-company.example.com]
apps: [{name: Copilot Studio, client_id: copilot, confidential: true,
  redirect_uris: [https://global.consent.azure-apim.net/redirect/odoo]}]
custom_tools:
  - {name: send_reminder, title: Send a reminder, description: Reminds the customer of an open quotation.,
     action_id: 1, groups: [Sales],
     parameters: [{name: tone, type: string, choices: [kind, firm]}]}
`

// fillLog makes up a day of calls, busiest some hours ago.
func fillLog(t *testing.T, g *gt.Gateway) {
	t.Helper()
	n := 0
	for hoursAgo, calls := range []int{
		14, 22, 31, 26, 17, 29, 37, 33, 21, 9, 3, 0, 1, 0, 0, 2, 0, 4, 8, 15, 23, 28, 19, 12,
	} {
		for range calls {
			n++
			entry := store.LogEntry{
				Time: time.Now().Add(-time.Duration(hoursAgo) * time.Hour), Event: "model_access", Outcome: "ok",
				UserID: 1, Tool: "search_records",
				Login: []string{
					"demo", "sales", "demo", "admin", "sales", "demo", "demo",
				}[n%7], App: []string{"Claude", "ChatGPT", "Claude", "Cursor", "Claude", "ChatGPT"}[n%6],
				Model: []string{
					"sale.order", "res.partner", "sale.order", "crm.lead", "res.partner", "sale.order",
					"product.product", "sale.order",
				}[n%8],
			}
			if n%13 == 0 {
				entry.Event, entry.Outcome, entry.Detail = "permission_denied", "denied",
					"Your access groups do not allow reading "+entry.Model+"."
			} else if n%59 == 0 {
				entry.Event, entry.Outcome = "error", "invalid"
			}
			gt.Must(t, g.Store.AppendLog(t.Context(), entry))
		}
	}
}

func TestConsolePagesFitEveryScreen(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, crowdedConfig)
	fillLog(t, g)
	app := g.Connect(t, g.Odoo.Admin())
	app.Call(t, "search_records", gt.Args{"model": "sale.order"})
	app.Fails(t, "search_records", gt.Args{"model": "account.move"}, "policy.advice")
	app.Fails(t, "call_model_method", gt.Action("sale.order", 1, "send_document"), "policy.advice")
	b := browsertest.Start(t)
	b.Open(g.URL + "/mcp/console")
	b.SignIn(g.Odoo.Admin().Login, g.Odoo.Admin().Password)
	for _, page := range [][2]string{
		{"home", ""},
		{"connect", "/connect?app=vscode"},
		{"activity", "/activity"},
		{"overview", "/admin"},
		{"overview-month", "/admin?span=month"},
		{"settings", "/admin/settings"},
		{"groups", "/admin/groups"},
		{"presets", "/admin/setup/data?from=groups"},
		{"matrix", "/admin/groups/access?group=Sales"},
		{"members", "/admin/groups/members?group=Sales"},
		{"add-models", "/admin/groups/add?group=Sales&q=product"},
		{"rule", "/admin/groups/model?group=Sales&model=sale.order"},
		{"rule-hiding", "/admin/groups/model?group=Sales&model=product.product"},
		{"check", "/admin/groups/check?login=sales&model=sale.order"},
		{"people", "/admin/people?q=demo"},
		{"blocked", "/admin/people/blocked"},
		{"apps", "/admin/apps"},
		{"new-app", "/admin/apps/new"},
		{"app", "/admin/apps/app?id=copilot"},
		{"tools", "/admin/tools"},
		{"tool", "/admin/tools/edit?tool=send_reminder"},
		{"log", "/admin/log?login=admin&app=Cursor"},
		{"log-entry", fmt.Sprint("/admin/log/", g.Log(t)[0].ID)},
		{"connections", "/admin/connections"},
	} {
		if status := b.Open(g.URL + "/mcp/console" + page[1]); status != http.StatusOK {
			t.Errorf("%s: status %d: %s", page[0], status, b.Text())
		}
		b.Screenshot("console-" + page[0])
	}
	b.Check("ids", "", true)
	b.Click("Revoke ticked")
	b.Screenshot("console-confirm")
}
