package console

import (
	"net/http"
	"net/url"
	"testing"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const (
	consolePath = "/mcp/console"
	accessPath  = consolePath + "/admin/groups/access?group="
)

func TestOneTickAllowsADialog(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Allowing(`sale.order: {allow: [read]}, account.move: {allow: [read]},
  account.move.reversal: {allow: [], hide: [reason], methods: [reverse_moves]}`))
	b := g.SignIn(t, g.Odoo.Admin())
	app := b.Connect(t, false)
	page := b.Get(t, accessPath+"All").Expect(t, http.StatusOK, "Create Invoice", "Register Payment")
	gt.Lacks(t, page.Text(), "Mark Lost")

	page = page.Submit(t, "Save access", url.Values{
		"dialogs": {"sale.advance.payment.inv", "account.payment.register"},
	}).Expect(t, http.StatusOK, "Access saved")
	page = page.Submit(t, "Save access", nil) // saving what the page shows changes nothing
	gt.Contains(t, app.Call(t, "list_actions", gt.Args{"model": "sale.order"}), "create_invoices")
	actions := app.Call(t, "list_actions", gt.Args{"model": "account.move"})
	gt.Contains(t, actions, "action_create_payments")
	gt.Lacks(t, actions, "reverse_moves")

	page.Submit(t, "Save access", url.Values{"dialogs": {"account.payment.register"}})
	config, err := settings.NewSource(g.Store).Current(t.Context())
	gt.Must(t, err)
	exported, err := config.Export()
	gt.Must(t, err)
	gt.Contains(t, string(exported), "action_create_payments", "hide: [reason]")
	gt.Lacks(t, string(exported), "sale.advance.payment.inv")
}

func TestEditsAndSecrets(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Allowing("res.partner: {allow: [read]}"))
	b := g.SignIn(t, g.Odoo.Admin())

	t.Run("a misspelt field does not pass for hidden", func(t *testing.T) {
		form := b.Get(t, consolePath+"/admin/groups/model?group=All&model=res.partner")
		again := form.Submit(t, "Save", url.Values{"hide_typed": {"vat, emial"}}).
			ExpectError(t, http.StatusBadRequest, "admin.field_not_hideable", "emial")
		again.Submit(t, "Save", nil).Expect(t, http.StatusOK, "2 hidden fields")
	})
	t.Run("a note that was changed meanwhile is not replaced unseen", func(t *testing.T) {
		stale := b.Get(t, consolePath+"/memory").Submit(t, "Share note", url.Values{"text": {"30 days"}})
		stale.Submit(t, "Save", url.Values{"text": {"45 days"}}).Expect(t, http.StatusOK, "45 days")
		stale.Submit(t, "Delete", nil).ExpectError(t, http.StatusBadRequest, "console.note_changed", "45 days")
		again := stale.Submit(t, "Save", url.Values{"text": {"60 days"}}).
			ExpectError(t, http.StatusBadRequest, "console.note_changed", "45 days", "60 days")
		gt.Lacks(t, again.Submit(t, "Save", nil).Expect(t, http.StatusOK, "60 days").Text(), "45 days")
	})
	t.Run("the search key is never shown", func(t *testing.T) {
		const key = "BSA-never-shown"
		form := b.Get(t, consolePath+"/admin/settings")
		shown := form.Submit(t, "Save settings", url.Values{
			"brave_api_key": {key}, "web_hosts": {"not/a/host"},
		}).Expect(t, http.StatusBadRequest).Body
		shown += form.Submit(t, "Save settings", url.Values{"brave_api_key": {key}, "web_search": {"brave"}}).Expect(t,
			http.StatusOK, "Settings saved").Body
		shown += b.Get(t, consolePath+"/admin/log.csv").Expect(t, http.StatusOK, "brave_api_key: changed").Body
		config, err := settings.NewSource(g.Store).Current(t.Context())
		gt.Must(t, err)
		exported, err := config.Export()
		gt.Must(t, err)
		stored, err := config.BraveAPIKey.Decrypt(g.Server.Identity().Key())
		gt.Must(t, err)
		gt.Same(t, stored, key)
		gt.Lacks(t, shown+string(exported)+g.Output(), key)
	})
}

func TestKeyboardAlone(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Open)
	gt.Must(t, settings.NewSource(g.Store).Update(t.Context(), func(config *settings.Config) error {
		for _, preset := range catalog.Presets(func(string) bool { return true }) {
			config.AccessGroups = append(config.AccessGroups, policy.PresetGroup(preset))
		}
		return nil
	}))
	admin, b := g.Odoo.Admin(), browsertest.Start(t)
	b.Open(g.URL + consolePath)
	b.TabTo("[name=login]")
	b.Type(admin.Login + "\t" + admin.Password)
	b.Enter()

	b.Open(g.URL + accessPath + "Sales")
	b.Type("\t\r") // the first stop skips the navigation
	b.TabTo("[name=dialogs]")
	b.Type(" ")
	b.Enter()
	b.See("Access saved", "Actions")
	b.Screenshot("console-dialogs")

	for _, page := range []string{
		"", "/connect", "/keys", "/memory", "/admin", "/admin/setup/data", "/admin/settings", "/admin/groups",
		"/admin/groups/access?group=Invoicing", "/admin/people?q=demo", "/admin/apps/new", "/admin/log",
		"/admin/skills/edit",
	} {
		gt.Same(t, b.Open(g.URL+consolePath+page), http.StatusOK)
		b.TabThrough()
	}
	b.Narrow()
	b.Open(g.URL + accessPath + "Invoicing")
	b.TabThrough()
	b.Open(g.URL + consolePath)
	b.TabTo("[popovertarget]")
	b.Type("\r")
	b.TabTo(`#sidebar [href$="/activity"]`)
	b.Enter()
	gt.Same(t, b.TextOf("h1"), "Activity")
}
