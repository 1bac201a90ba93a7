package signin

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
	"odoo-mcpd/internal/testkit/odootest"
)

const (
	useOdoosPage = "Use Odoo's login page"
	// mountedOnward is where Odoo sends people, in place of its slow web client.
	mountedOnward = "/mcp/health"
)

// mountedTab is a tab of a Chromium in front of nginx, which serves Odoo and the gateway.
type mountedTab struct {
	*browsertest.Browser
	t *testing.T
	g *gt.Gateway
}

func startMountedTab(t *testing.T, options ...gt.Option) mountedTab {
	t.Helper()
	return mountedTab{browsertest.Start(t), t, gt.StartMounted(t, gt.ContactsPolicy, options...)}
}

func (b mountedTab) newTab() mountedTab { return mountedTab{b.NewTab(), b.t, b.g} }

func (b mountedTab) awaitLoginPage() {
	b.t.Helper()
	gt.Contains(b.t, b.URL(), b.g.URL+"/web/login")
	b.AwaitField("login")
	if b.g.Odoo.Major == 14 {
		// Each answer of Odoo 14 sets the cookie, which undoes any login that is quicker than the page's own scripts.
		b.AwaitAnswer("/website/translations")
		b.AwaitAnswer("/web/webclient/locale")
	}
}

// logIn fills in Odoo's login page.
func (b mountedTab) logIn(user *odootest.User) {
	b.t.Helper()
	b.awaitLoginPage()
	b.Fill("login", user.Login)
	b.Fill("password", user.Password)
	b.Click("Log in")
}

func (b mountedTab) logInToOdoo(user *odootest.User) {
	b.t.Helper()
	b.Open(b.g.URL + "/web/login?redirect=" + mountedOnward)
	b.logIn(user)
	gt.Same(b.t, b.URL(), b.g.URL+mountedOnward)
}

func (b mountedTab) logOutOfOdoo() { b.Open(b.g.URL + "/web/session/logout?redirect=" + mountedOnward) }

// signIn fills in the gateway's own form.
func (b mountedTab) signIn(user *odootest.User) {
	b.t.Helper()
	b.SignIn(user.Login, user.Password)
}

func (b mountedTab) odooSession() string { return b.Cookie(b.g.URL, "session_id") }

// odooLogin asks Odoo who is logged in, as a tab of its web client would. The tab must not show a page of the console.
func (b mountedTab) odooLogin() string {
	b.t.Helper()
	return b.Evaluate(`(call => {
		call.open("POST", "/web/session/get_session_info", false)
		call.setRequestHeader("Content-Type", "application/json")
		call.send("{}")
		return JSON.parse(call.responseText).result?.username ?? ""
	})(new XMLHttpRequest())`)
}

func (b mountedTab) expectSignedOut() {
	b.t.Helper()
	b.Open(b.g.URL + gt.KeysPath)
	gt.Contains(b.t, b.URL(), gt.SignInPath)
}

func TestSignInOnOdoosHostFollowsWhoIsLoggedIn(t *testing.T) {
	t.Parallel()
	b := startMountedTab(t)
	g, odoo := b.g, b.newTab()
	ana, bob := g.Odoo.NewUser(t), g.Odoo.NewUser(t)

	odoo.logInToOdoo(ana)
	b.expectSignedOut()
	b.Screenshot("sign-in-mounted")
	gt.Same(t, odoo.odooLogin(), ana.Login)
	b.signIn(ana)
	b.Fill("name", "Script")
	b.Click("Make key")
	app := g.App(b.TextOf("pre.copy"))
	gt.Same(t, odoo.odooLogin(), ana.Login)

	// The next person finds Ana's form still open.
	b.Open(g.URL + gt.KeysPath)
	odoo.logOutOfOdoo()
	odoo.logInToOdoo(bob)
	b.Fill("name", "Bob's")
	b.Click("Make key")
	gt.Contains(t, b.URL(), gt.SignInPath)
	app.ExpectStatus(t, http.StatusOK, ana.Login)

	// Nor does she, signing in, find herself in Bob's Odoo.
	b.signIn(ana)
	b.See("Script")
	gt.Lacks(t, b.Text(), "Bob's")
	gt.Same(t, odoo.odooLogin(), "")

	// Her own login changes nothing, and her logout ends the visit though nobody else logs in.
	odoo.logInToOdoo(ana)
	b.Open(g.URL + gt.KeysPath)
	b.See("Script")
	odoo.logOutOfOdoo()
	b.expectSignedOut()
}

func TestSignInOnOdoosHostNoticesALogoutFromElsewhere(t *testing.T) {
	t.Parallel()
	b := startMountedTab(t)
	user := b.g.Odoo.NewUser(t)
	b.logInToOdoo(user)
	b.expectSignedOut()
	b.signIn(user)
	b.See("Make a key")

	own, elsewhere := b.odooSession(), b.g.Browser(t)
	mountedSetCookie(t, b.g, elsewhere, "session_id", own, "/")
	elsewhere.Get(t, "/web/session/logout?redirect="+mountedOnward)
	gt.Same(t, b.odooSession(), own)
	b.expectSignedOut()
}

func TestSignInOnOdoosHostFromTwoTabs(t *testing.T) {
	t.Parallel()
	first := startMountedTab(t)
	g, second := first.g, first.newTab()
	user := g.Odoo.NewUser(t)
	g.Apply(t, "settings: {dynamic_registration: true}")
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("app"))
	}))
	t.Cleanup(app.Close)
	script := oauthtest.NewClient(t, g, "")
	script.Register(oauthtest.PublicApp(app.URL))
	connect := func(signIn func()) {
		t.Helper()
		for _, tab := range []mountedTab{first, second} {
			tab.Open(g.URL + script.AuthorizeURL(url.Values{"redirect_uri": {app.URL}}))
		}
		signIn()
		for _, tab := range []mountedTab{first, second} {
			tab.Click("Allow")
			gt.Contains(t, tab.URL(), app.URL, "code=")
		}
	}

	connect(func() {
		first.signIn(user)
		second.signIn(user)
	})
	first.logOutOfOdoo()
	connect(func() {
		first.Click(useOdoosPage)
		second.Click(useOdoosPage)
		second.Screenshot("odoo-page-in-another-tab")
		first.logIn(user)
		second.Click("I have finished there")
	})
}

func mountedLogIn(t *testing.T, b *gt.Browser, page gt.Page, user *odootest.User) gt.Page {
	t.Helper()
	return b.Post(t, "/web/login", url.Values{
		"login": {user.Login}, "password": {
			user.Password,
		}, "csrf_token": {page.Field("csrf_token")}, "redirect": {page.Field("redirect")},
	})
}

// mountedBrowser returns a browser that is logged in to Odoo, and its session.
func mountedBrowser(t *testing.T, g *gt.Gateway, user *odootest.User) (b *gt.Browser, session string) {
	t.Helper()
	b = g.Browser(t)
	mountedLogIn(t, b, b.Get(t, "/web/login?redirect="+mountedOnward), user).Expect(t, http.StatusOK, `"ok"`)
	return b, b.Cookie(t, "session_id")
}

func mountedSetCookie(t *testing.T, g *gt.Gateway, b *gt.Browser, name, value, path string) {
	t.Helper()
	b.Jar.SetCookies(gt.ParseURL(t, g.URL), []*http.Cookie{{Name: name, Value: value, Path: path}})
}

func TestSignInOnOdoosHostNoticesEveryLogout(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	ana, bob := g.Odoo.NewUser(t), g.Odoo.NewUser(t)
	const logout = "/web/session/logout?redirect=" + mountedOnward

	t.Run("between two pages", func(t *testing.T) {
		b := g.SignIn(t, ana)
		mountedLogIn(t, b, b.Get(t, "/web/login?redirect="+mountedOnward), ana)
		b.Get(t, logout)
		b.ExpectSignedOut(t)
		g.ExpectLogged(t, "auth_success", ana.Login, "sign-out")
	})
	t.Run("with the other cookies gone", func(t *testing.T) {
		bare := g.Browser(t)
		mountedSetCookie(t, g, bare, "mcpd_session", g.SignIn(t, ana).Cookie(t, "mcpd_session"), "/mcp")
		bare.ExpectSignedOut(t)
	})
	t.Run("after an upgrade, which finds no binding", func(t *testing.T) {
		token := g.SignIn(t, ana).Cookie(t, "mcpd_session")
		loggedInAs := func(user *odootest.User) *gt.Browser {
			b, _ := mountedBrowser(t, g, user)
			mountedSetCookie(t, g, b, "mcpd_session", token, "/mcp")
			return b
		}
		loggedInAs(ana).Get(t, gt.AppsPath).Expect(t, http.StatusOK, "No app is connected")
		loggedInAs(bob).ExpectSignedOut(t)
	})
}

// Up to version 15, Odoo replaces a cookie whose session it has lost. That must not look like a logout.
func TestSignInOnOdoosHostOutlastsAStaleCookie(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	user := g.Odoo.NewUser(t)
	b, _ := mountedBrowser(t, g, user)
	user.WipeSessions(t)
	b.SignIn(t, user.Login, user.Password).Expect(t, http.StatusOK, "No app is connected")

	b.Get(t, "/web/login").Expect(t, http.StatusOK)
	b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "No app is connected")

	// A cookie that Odoo still knows stays, since a login form or a cart may belong to it.
	b.Get(t, gt.AppsPath).Submit(t, "Sign out", nil)
	anonymous := b.Cookie(t, "session_id")
	b.SignIn(t, user.Login, user.Password).Expect(t, http.StatusOK, "No app is connected")
	gt.Same(t, b.Cookie(t, "session_id"), anonymous)
}

func TestSignInOnOdoosHostPassesOnARotation(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.StartMounted(t, gt.ContactsPolicy, tap.Upstream(t))
	user := g.Odoo.NewUser(t)
	b, own := mountedBrowser(t, g, user)
	b.SignIn(t, user.Login, user.Password).Expect(t, http.StatusOK, "Connected apps")

	// A check that fails says nothing of who is logged in.
	tap.BadGateway("/web/session/check")
	b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "No app is connected")

	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, "/session/check") {
			tap.Odoo.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Set-Cookie", "session_id="+own+"next")
		_, _ = w.Write([]byte(`{"jsonrpc": "2.0"}`))
	})
	for range 2 {
		b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "No app is connected")
		gt.Same(t, b.Cookie(t, "session_id"), own+"next")
	}
}
