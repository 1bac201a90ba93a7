//go:build clients

package clients

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

const oauthConfig = `
settings: {enabled: true, user_group: base.group_user, odoo_timeout_seconds: 120, dynamic_registration: true,
  client_metadata_documents: true}
access_groups:
  - name: Contacts
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models: {res.partner: {allow: [read, create, write]}}
`

// signIn fills in a sign-in page, the gateway's or Odoo's.
type signIn func(browser *browsertest.Browser, user *odootest.User, twoFactor bool)

func onGateway(browser *browsertest.Browser, user *odootest.User, twoFactor bool) {
	browser.Fill("login", user.Login)
	browser.Fill("password", user.Password)
	if browser.Click("Sign in"); twoFactor {
		browser.Fill("totp", user.TOTPCode())
		browser.Click("Sign in")
	}
}

func onOdoo(browser *browsertest.Browser, user *odootest.User, twoFactor bool) {
	browser.Click("Use Odoo's login page")
	browser.AwaitField("login")
	browser.Fill("login", user.Login)
	browser.Fill("password", user.Password)
	if browser.Click("Log in"); twoFactor {
		browser.Fill("totp_token", user.TOTPCode())
		// "Verify" on Odoo 14
		browser.Click(strings.TrimSpace(browser.TextOf("form:has([name=totp_token]) [type=submit]")))
	}
}

func TestFromBareURLToToolResult(t *testing.T) {
	t.Parallel()
	connectEach(t, gt.Start(t, oauthConfig, gt.ConfirmedOdoo), onGateway)
}

func TestFromBareURLToToolResultOnOdoosHost(t *testing.T) {
	t.Parallel()
	connectEach(t, gt.StartMounted(t, oauthConfig), onOdoo)
}

func connectEach(t *testing.T, g *gt.Gateway, enter signIn) {
	for _, c := range []struct {
		kind      string
		twoFactor bool
	}{{"sdk", false}, {"client", true}, {"mcp-remote", false}, {"mcp-remote", true}} {
		t.Run(fmt.Sprintf("%s, two-factor %v", c.kind, c.twoFactor), func(t *testing.T) {
			user := g.Odoo.NewUser(t)
			partner := g.Odoo.Admin().Create(t, "res.partner", gt.Args{"name": "Friend of " + user.Login})
			if c.twoFactor {
				user.EnableTOTP(t)
			}
			app := startClient(t, c.kind, g.URL+"/mcp", "",
				call{
					"get_current_context", gt.Args{},
				}, call{"get_record", gt.Args{"model": "res.partner", "record_id": partner}})
			browser := browsertest.Start(t)
			browser.Open(app.signInURL())
			enter(browser, user, c.twoFactor)
			browser.Unfold("The tools that it gets")
			browser.See("registered itself", "It can read: Contacts", "search_records", "Read and propose changes")
			browser.Screenshot("consent")
			browser.Click("Allow")
			results := gt.Decode[report](t, app.wait()).Results
			gt.Contains(t, results[0], user.Login)
			gt.Contains(t, results[1], "Friend of "+user.Login)
		})
	}
}

func TestAuthorizationConformance(t *testing.T) {
	t.Parallel()
	g := gt.Start(t,
		oauthConfig+`apps: [{name: Conformance, client_id: conformance, redirect_uris: ["http://127.0.0.1/callback"]}]`)
	user := g.Odoo.NewUser(t)
	suite := startNode(t, nil, conformance, "authorization", "--url", g.URL, "--client-id", "conformance",
		"--resource", g.URL+"/mcp", "--port", freePort(t))
	browser := browsertest.Start(t)
	browser.Open(suite.signInURL())
	onGateway(browser, user, false)
	browser.Screenshot("consent-registered")
	browser.Click("Allow")
	gt.Contains(t, suite.wait(), "authorization-server-metadata-endpoint: 2 passed, 0 failed",
		"authorization-code-grant: 1 passed, 0 failed")
}

func freePort(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	gt.Must(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
