package e2e

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/browsertest"
	gt "odoo-mcpd/internal/gatewaytest"
	"odoo-mcpd/internal/odootest"
)

func TestSignInPagesInChromium(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, signinPolicy, gt.ConfirmedOdoo)
	user := g.Odoo.NewUser(t)
	key := gt.NewKey(t, user)
	user.EnableTOTP(t)
	b := browsertest.Start(t)

	b.Open(g.URL + signinApps)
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
	signinExpect(t, g.App(b.TextOf("pre.copy")), http.StatusOK, user.Login)

	signinExpect(t, g.App(key), http.StatusOK)
	b.Click("Connected apps")
	b.Screenshot("apps")
	b.Click("Disconnect")
	signinExpect(t, g.App(key), http.StatusUnauthorized)

	// Over plain http, the page opens on an app that can work.
	g.Apply(t, "settings: {dynamic_registration: true}")
	b.Click("How to connect")
	b.See("claude mcp add")
	script := newOAuthScript(t, g, "")
	script.register(oauthPublicApp(oauthCallback))
	b.Open(g.URL + script.request())
	b.See("search_records", "With changes, also: ")
	b.Screenshot("consent")
	b.Open(g.URL + signinApps)
	b.Click("Sign out")
	b.See("You are signed out")
}

func TestSignInOnOdoosOwnPageBehindNginx(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, signinPolicy)
	user := g.Odoo.NewUser(t)
	b := browsertest.Start(t)
	// Odoo sends a browser that is logged in straight on, and shows any other its login form.
	const onward = "/mcp/health"
	loggedInToOdoo := func() bool {
		b.Open(g.URL + "/web/login?redirect=" + onward)
		return b.URL() == g.URL+onward
	}
	logIn := func() {
		gt.Contains(t, b.URL(), g.URL+"/web/login")
		// Odoo 19 shows its form only once its scripts have run.
		for deadline := time.Now().Add(2 * time.Minute); !strings.Contains(b.Text(), "Log in") && time.Now().Before(deadline); {
			time.Sleep(100 * time.Millisecond)
		}
		b.Fill("login", user.Login)
		b.Fill("password", user.Password)
		b.Click("Log in")
	}

	gt.Same(t, loggedInToOdoo(), false)
	logIn()
	b.Open(g.URL + signinKeys) // abandoned on Odoo's page, then begun again
	b.Open(g.URL + signinKeys)
	logIn()
	gt.Same(t, b.URL(), g.URL+signinKeys)
	b.Fill("name", "Script")
	b.Click("Make key")
	app := g.App(b.TextOf("pre.copy"))
	gt.Same(t, loggedInToOdoo(), true)

	b.Open(g.URL + signinApps)
	b.Click("Sign out")
	b.See("Signed out")
	b.Screenshot("signed-out")
	gt.Same(t, loggedInToOdoo(), true)

	b.Open(g.URL + "/web/session/logout?redirect=" + onward)
	gt.Same(t, loggedInToOdoo(), false)
	signinExpect(t, app, http.StatusOK, user.Login)
}

func TestSignInOnOdoosHostNeverTakesTheBrowsersSession(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, signinPolicy)
	user, b := g.Odoo.NewUser(t), g.Browser(t)
	logIn := func(page gt.Page, user *odootest.User) gt.Page {
		t.Helper()
		return b.Post(t, "/web/login", url.Values{
			"login": {user.Login}, "password": {user.Password}, "csrf_token": {page.Field("csrf_token")}, "redirect": {page.Field("redirect")},
		})
	}
	logIn(b.Get(t, "/web/login?redirect=/mcp/health"), user).Expect(t, http.StatusOK, `"ok"`)
	own := b.Cookie(t, "session_id")

	b.Header.Set("Sec-Fetch-Dest", "image")
	b.Get(t, signinApps).Expect(t, http.StatusForbidden)
	b.Header.Del("Sec-Fetch-Dest")
	gt.Same(t, b.Cookie(t, "session_id"), own)

	back := b.Get(t, signinApps).Field("redirect")
	// Whoever uses this browser later must not be handed the session that is now set aside.
	sealed, err := base64.RawURLEncoding.DecodeString(b.Cookie(t, "mcpd_aside"))
	gt.Must(t, err)
	aside, err := g.Server.Identity().Key().Unseal("mcpd_aside", sealed)
	gt.Must(t, err)
	gt.Same(t, time.Until(gt.Decode[struct{ Expires time.Time }](t, string(aside)).Expires) <= 20*time.Minute, true)
	b.Get(t, regexp.MustCompile(`state=\w+`).ReplaceAllString(back, "state=forged")).Expect(t, http.StatusBadRequest)
	b.Get(t, back).Expect(t, http.StatusUnauthorized) // without having logged in
	gt.Same(t, b.Cookie(t, "session_id"), own)

	back = b.Get(t, signinApps).Field("redirect")
	b.Jar.SetCookies(gt.ParseURL(t, g.URL), []*http.Cookie{{Name: "session_id", Value: own, Path: "/"}})
	b.Get(t, back).Expect(t, http.StatusBadRequest, "Another Odoo tab")

	g.Apply(t, "blocked_users: ["+user.Login+"]")
	logIn(b.Get(t, signinApps), user).Expect(t, http.StatusForbidden, "has blocked")
	gt.Same(t, []any{b.Cookie(t, "session_id"), b.Cookie(t, "mcpd_session"), signinOdooKnows(t, g, own)}, []any{own, "", true})

	g.Apply(t, "blocked_users: []")
	second := g.Odoo.NewUser(t)
	second.EnableTOTP(t)
	page := logIn(b.Get(t, signinApps), second)
	b.Post(t, "/web/login/totp", url.Values{
		"totp_token": {second.TOTPCode()}, "csrf_token": {page.Field("csrf_token")}, "redirect": {page.Field("redirect")},
	}).Expect(t, http.StatusOK, "Connected apps", second.Login)
	gt.Same(t, b.Cookie(t, "session_id"), own)
}
