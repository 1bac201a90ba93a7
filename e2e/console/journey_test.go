package console

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
	"odoo-mcpd/internal/testkit/odootest"
)

// It is not parallel, so that no other test of the package makes the Odoo groups before it.
func TestConsoleFromFirstStartToRevocation(t *testing.T) {
	g := gt.Start(t, "")
	user := g.Odoo.NewUser(t, "base.group_partner_manager")
	contact := user.Create(t, "res.partner", map[string]any{"name": "Journey " + rand.Text()[:6], "city": "Ghent"})
	g.App("").Request(t, "tools/list", nil).ExpectError(t, http.StatusNotFound, "gateway.switched_off")

	admin := browsertest.Start(t)
	admin.Open(g.URL + "/mcp/console")
	admin.SignIn(g.Odoo.Admin().Login, g.Odoo.Admin().Password)
	admin.See("Who may connect an AI app?")
	admin.Open(admin.URL() + "?q=" + url.QueryEscape(user.Login))
	admin.Check("odoo_mcpd.group_user", fmt.Sprint(user.ID), true)
	admin.Screenshot("journey-people")
	unlock := odootest.LockSetUp(t)
	admin.Click("Save and continue")
	unlock()
	admin.Check("presets", "contacts", true)
	admin.Check("presets", "sales", true)
	admin.Screenshot("journey-data")
	admin.Click("Save and continue")
	admin.Check("apps", "cursor", true)
	admin.Screenshot("journey-apps")
	admin.Click("Save and continue")
	admin.See("Contacts, Sales", "apps can only read")
	admin.Screenshot("journey-start")
	admin.Click("Switch on")
	admin.See("The server is on")
	gt.Same(t, admin.TextOf("#mcp-url code"), g.URL+"/mcp")

	callback := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("Connected"))
	}))
	t.Cleanup(callback.Close)
	client := oauthtest.NewClient(t, g, "")
	client.RedirectURI = callback.URL + "/callback"
	client.Register(oauthtest.PublicApp(client.RedirectURI))
	person := browsertest.Start(t)
	person.Open(g.URL + client.AuthorizeURL())
	person.SignIn(user.Login, user.Password)
	allow := func() *gt.App {
		person.Click("Allow")
		return g.App(client.ExpectTokens(client.Redeem(gt.ParseURL(t, person.URL()).Query().Get("code"))).Access)
	}
	app := allow()

	record := gt.Args{"model": "res.partner", "record_id": contact}
	gt.Contains(t, app.Call(t, "get_record", record), "Ghent")
	record["values"] = gt.Args{"city": "Porto"}
	gt.Lacks(t, fmt.Sprint(app.Tools(t)), "update_record")

	admin.Click("Access groups")
	admin.Click("Contacts")
	admin.Check("capabilities", "write", true)
	admin.Check("allow.res.partner", "write", true)
	admin.Click("Save access")
	app.Fails(t, "update_record", record, "tools.read_only_connection")
	person.Open(g.URL + client.AuthorizeURL())
	app = allow()
	change := gt.Decode[map[string]any](t, app.Call(t, "update_record", record))
	city := func() any { return user.Read(t, "res.partner", contact, "city")["city"] }
	gt.Same(t, []any{change["status"], city()}, []string{"pending", "Ghent"})
	person.Open(g.URL + "/mcp/console")
	person.See("1 change waiting")
	person.Screenshot("journey-home")
	person.Open(change["approve_url"].(string))
	person.See("Ghent", "Porto")
	person.Screenshot("journey-approval")
	person.Click("Approve")
	gt.Same(t, city(), "Porto")

	admin.Click("Connections")
	admin.Check("ids", "", true)
	admin.Click("Revoke ticked")
	admin.Click("Revoke")
	app.Request(t, "tools/list", nil).ExpectError(t, http.StatusUnauthorized, "identity.token_expired")
	admin.Click("Log")
	admin.See("Revoked Some app of "+user.Login, "update_record", "get_record", "settings › enabled: false → true")
	admin.Screenshot("journey-log")
}
