package signin

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/testkit/oauthtest"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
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

func startMountedTab(t *testing.T) mountedTab {
	t.Helper()
	return mountedTab{browsertest.Start(t), t, gt.StartMounted(t, gt.ContactsPolicy)}
}

func (b mountedTab) newTab() mountedTab { return mountedTab{b.NewTab(), b.t, b.g} }

// logIn fills in Odoo's login page.
func (b mountedTab) logIn(user *odootest.User) {
	b.t.Helper()
	gt.Contains(b.t, b.URL(), b.g.URL+"/web/login")
	b.AwaitField("login")
	if b.g.Odoo.Major == 14 {
		// Each answer of Odoo 14 sets the cookie, which undoes any login that is quicker than the page's own scripts.
		b.AwaitAnswer("/website/translations")
		b.AwaitAnswer("/web/webclient/locale")
	}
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
	b.Fill("login", user.Login)
	b.Fill("password", user.Password)
	b.Click("Sign in")
}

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

func TestSignInOnOdoosOwnPageBehindNginx(t *testing.T) {
	t.Parallel()
	b := startMountedTab(t)
	g, odoo := b.g, b.newTab()
	ana, bob := g.Odoo.NewUser(t), g.Odoo.NewUser(t)
	leave := func() {
		t.Helper()
		b.expectSignedOut()
		b.Click(useOdoosPage)
		b.See("Save your work in Odoo")
		gt.Same(t, odoo.odooLogin(), ana.Login)
		b.Click("Continue to Odoo")
		gt.Same(t, odoo.odooLogin(), "")
	}

	odoo.logInToOdoo(ana)
	leave()
	b.Back()
	b.Screenshot("leaving-for-odoo")
	gt.Same(t, odoo.odooLogin(), ana.Login)

	leave()
	b.logIn(ana)
	gt.Same(t, b.URL(), g.URL+gt.KeysPath)
	b.Fill("name", "Script")
	b.Click("Make key")
	app := g.App(b.TextOf("pre.copy"))
	b.Click("Sign out")
	b.See("You are signed out")
	gt.Same(t, odoo.odooLogin(), ana.Login)

	leave()
	b.logIn(bob)
	b.See(bob.Login)
	gt.Same(t, odoo.odooLogin(), "")
	app.ExpectStatus(t, http.StatusOK, ana.Login)
}

func TestSignInOnOdoosHostAsksBeforeItTakesAWorkingSession(t *testing.T) {
	t.Parallel()
	b := startMountedTab(t)
	odoo, ana := b.newTab(), b.g.Odoo.NewUser(t)
	b.expectSignedOut()
	b.Click(useOdoosPage)
	left := b.URL()
	b.Open(b.g.URL + mountedOnward)

	odoo.logInToOdoo(ana)
	b.Open(left)
	b.See("Continue with this Odoo login?")
	b.Screenshot("returning-from-odoo")
	gt.Same(t, odoo.odooLogin(), ana.Login)
	b.Click("Continue")
	gt.Same(t, b.URL(), b.g.URL+gt.KeysPath)
	b.See(ana.Login)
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

// mountedLeave returns the page that asks before Odoo's login page, and that login page.
func mountedLeave(t *testing.T, b *gt.Browser) (asking, login gt.Page) {
	t.Helper()
	asking = b.Get(t, gt.AppsPath).Submit(t, useOdoosPage, nil)
	return asking, asking.Submit(t, "Continue to Odoo", nil)
}

func mountedSetCookie(t *testing.T, g *gt.Gateway, b *gt.Browser, name, value, path string) {
	t.Helper()
	b.Jar.SetCookies(gt.ParseURL(t, g.URL), []*http.Cookie{{Name: name, Value: value, Path: path}})
}

func TestSignInOnOdoosHostNeverTakesTheBrowsersSession(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	user := g.Odoo.NewUser(t)
	b, own := mountedBrowser(t, g, user)

	asking, login := mountedLeave(t, b)
	back := login.Field("redirect")
	b.Get(t, regexp.MustCompile(`state=\w+`).ReplaceAllString(back, "state=forged")).Expect(t, http.StatusOK,
		useOdoosPage)
	b.Get(t, back).Expect(t, http.StatusUnauthorized, "did not log you in")
	b.Get(t, gt.AppsPath).Submit(t, useOdoosPage, nil).Expect(t, http.StatusOK, "already started") // in another tab
	gt.Lacks(t, b.Cookie(t, "session_id"), own)
	b.Get(t, asking.URL.String())
	gt.Same(t, b.Cookie(t, "session_id"), own)
	b.Get(t, login.URL.String()).Expect(t, http.StatusOK, useOdoosPage) // Forward
	gt.Same(t, []string{b.Cookie(t, "session_id"), b.Cookie(t, "mcpd_session")}, []string{own, ""})

	_, login = mountedLeave(t, b)
	mountedSetCookie(t, g, b, "session_id", own, "/")
	b.Get(t, login.Field("redirect")).Expect(t, http.StatusBadRequest, "Another Odoo tab")

	g.Apply(t, "blocked_users: ["+user.Login+"]")
	_, login = mountedLeave(t, b)
	mountedLogIn(t, b, login, user).Expect(t, http.StatusForbidden, "has blocked")
	gt.Same(t, []any{
		b.Cookie(t, "session_id"), b.Cookie(t, "mcpd_session"), odooHasSession(t, g, own),
	}, []any{own, "", true})
}

func TestSignInOnOdoosHostHandsASessionOnlyToItsUser(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	ana, bob := g.Odoo.NewUser(t), g.Odoo.NewUser(t)
	bob.EnableTOTP(t)
	b, own := mountedBrowser(t, g, ana)

	// Whoever goes Back long after Ana left may be someone else. Her password still brings the session back.
	asking, _ := mountedLeave(t, b)
	key := g.Server.Identity().Key()
	sealed, err := base64.RawURLEncoding.DecodeString(b.Cookie(t, "mcpd_aside"))
	gt.Must(t, err)
	plain, err := key.Decrypt("mcpd_aside", sealed)
	gt.Must(t, err)
	plain = regexp.MustCompile(`"left":"[^"]+"`).ReplaceAll(plain,
		[]byte(`"left":"`+time.Now().Add(-3*time.Minute).Format(time.RFC3339)+`"`))
	mountedSetCookie(t, g, b, "mcpd_aside", base64.RawURLEncoding.EncodeToString(key.Encrypt("mcpd_aside", plain)),
		"/mcp")
	b.Get(t, asking.URL.String()).Expect(t, http.StatusBadRequest, "was logged out of Odoo")
	gt.Lacks(t, b.Cookie(t, "session_id"), own)
	b.SignIn(t, ana.Login, ana.Password).Expect(t, http.StatusOK, "Connected apps").Submit(t, "Sign out", nil)
	gt.Same(t, b.Cookie(t, "session_id"), own)

	// So may whoever goes Back after the browser has been used for another session.
	asking, _ = mountedLeave(t, b)
	b.Get(t, "/web/session/logout?redirect="+mountedOnward)
	b.Get(t, asking.URL.String()).Expect(t, http.StatusBadRequest, "was logged out of Odoo")

	_, login := mountedLeave(t, b)
	page := mountedLogIn(t, b, login, bob)
	b.Post(t, "/web/login/totp", url.Values{
		"totp_token": {bob.TOTPCode()}, "csrf_token": {page.Field("csrf_token")}, "redirect": {page.Field("redirect")},
	}).Expect(t, http.StatusOK, "Connected apps", bob.Login)
	gt.Same(t, []bool{
		odooHasSession(t, g, b.Cookie(t, "session_id")), odooHasSession(t, g, own),
	}, []bool{false, false})
}

// Odoo opens a session for each request that has none. If the gateway left the browser without one, even between two
// redirects, a late answer to such a request would replace the session that the login form belongs to.
func TestSignInOnOdoosPageOutlastsALateAnswer(t *testing.T) {
	t.Parallel()
	g := gt.StartMounted(t, gt.ContactsPolicy)
	user := g.Odoo.NewUser(t)
	b, _ := mountedBrowser(t, g, user)
	asking := b.Get(t, gt.AppsPath).Submit(t, useOdoosPage, nil)
	jar := &interruptedJar{CookieJar: b.Jar, late: g.Browser(t)}
	b.Jar = jar
	login := asking.Submit(t, "Continue to Odoo", nil)
	b.Jar = jar.CookieJar

	jar.late.Get(t, "/web/login")
	mountedSetCookie(t, g, b, "session_id", jar.late.Cookie(t, "session_id"), "/")
	mountedLogIn(t, b, login, user).Expect(t, http.StatusOK, "Connected apps")
}

// interruptedJar gives another browser the cookies that the first request for Odoo's login page has.
type interruptedJar struct {
	http.CookieJar
	late *gt.Browser
	done bool
}

func (j *interruptedJar) Cookies(address *url.URL) []*http.Cookie {
	cookies := j.CookieJar.Cookies(address)
	if address.Path == "/web/login" && !j.done {
		j.done = true
		j.late.Jar.SetCookies(address.ResolveReference(&url.URL{Path: "/"}), cookies)
	}
	return cookies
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
	t.Run("from elsewhere", func(t *testing.T) {
		b, own := mountedBrowser(t, g, ana)
		b.SignIn(t, ana.Login, ana.Password).Expect(t, http.StatusOK, "Connected apps")
		elsewhere := g.Browser(t)
		mountedSetCookie(t, g, elsewhere, "session_id", own, "/")
		elsewhere.Get(t, logout)
		b.ExpectSignedOut(t)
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

func TestSignInOnOdoosHostPassesOnARotation(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.StartMounted(t, gt.ContactsPolicy, func(_ *server.Options, o *odoo.Options) {
		o.URL = gt.ParseURL(t, tap.URL)
	})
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
