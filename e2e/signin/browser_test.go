package signin

import (
	"net/http"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
)

func TestSignInPagesInChromium(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy, gt.ConfirmedOdoo)
	user := g.Odoo.NewUser(t)
	key := gt.NewKey(t, user)
	user.EnableTOTP(t)
	b := browsertest.Start(t)

	b.Open(g.URL + gt.AppsPath)
	b.Screenshot("sign-in")
	b.Fill("login", user.Login)
	b.Fill("password", user.Password)
	b.Click("Sign in")
	b.Fill("totp", "12")
	b.Click("Sign in")
	b.Screenshot("two-factor")
	b.Fill("totp", user.TOTPCode())
	b.Click("Sign in")
	b.See("No app is connected")
	b.Screenshot("apps-empty")

	b.Click("Personal keys")
	b.Fill("name", "Nightly report")
	b.Click("Make key")
	b.Screenshot("keys")
	g.App(b.TextOf("pre.copy")).ExpectStatus(t, http.StatusOK, user.Login)

	g.App(key).ExpectStatus(t, http.StatusOK)
	b.Click("Connected apps")
	b.Screenshot("apps")
	b.Click("Disconnect")
	g.App(key).ExpectStatus(t, http.StatusUnauthorized)

	// Over plain http, the page opens on an app that can work.
	g.Apply(t, "settings: {dynamic_registration: true}")
	b.Click("How to connect")
	b.See("claude mcp add")
	script := oauthtest.NewClient(t, g, "")
	script.Register(oauthtest.PublicApp(oauthtest.Callback))
	b.Open(g.URL + script.AuthorizeURL())
	b.Unfold("The tools that it gets")
	b.See("search_records", "With changes, also: ")
	b.Screenshot("consent")
	b.Open(g.URL + gt.AppsPath)
	b.Click("Sign out")
	b.See("You are signed out")
}
