// Package signin tests sign-in, sessions and connections, against a real Odoo.
package signin

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/store/secrets"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
)

// startReplica is another process on the same store: nothing that the first holds in memory reaches it.
func startReplica(t *testing.T, g *gt.Gateway, options ...gt.Option) *gt.Gateway {
	t.Helper()
	return gt.Start(t, "", append(options, func(s *server.Options, _ *odoo.Options) {
		s.Store, s.Data = g.Store, g.Data
	})...)
}

// storedBytes is every byte in the data folder.
func storedBytes(t *testing.T, g *gt.Gateway) string {
	t.Helper()
	files, err := os.ReadDir(g.Data)
	gt.Must(t, err)
	var all []byte
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(g.Data, file.Name()))
		gt.Must(t, err)
		all = append(all, content...)
	}
	return string(all)
}

func TestSignInWithPasswordGuardsThePages(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	user, b := g.Odoo.NewUser(t), g.Browser(t)
	right := url.Values{"login": {" " + user.Login + " "}, "password": {user.Password}}

	form := b.Get(t, gt.KeysPath+"?a=1&b=%2F").Expect(t, http.StatusOK, "Sign in")
	expectExpired := func(sender *gt.Browser, path, csrf string, values url.Values) {
		t.Helper()
		values.Set("csrf", csrf)
		sender.Post(t, path, values).ExpectError(t, http.StatusForbidden, "signin.form_expired")
	}
	expectExpired(g.Browser(t), gt.SignInPath, b.CSRF(), maps.Clone(right))
	expectExpired(b, gt.SignInPath, "", maps.Clone(right))
	b.Header.Set("Origin", "https://elsewhere.example")
	form.Submit(t, "Sign in", right).ExpectError(t, http.StatusForbidden, "signin.cross_site")
	b.Header.Del("Origin")
	form.Submit(t, "Sign in", url.Values{"login": {"a\x00b"}, "password": {"x"}}).
		ExpectError(t, http.StatusBadRequest, "signin.credentials_missing")
	wrong := form.Submit(t, "Sign in", url.Values{"login": {user.Login}, "password": {"not-the-password"}})
	wrong.ExpectError(t, http.StatusUnauthorized, "odoo.wrong_password")
	g.ExpectLogged(t, "auth_failure", user.Login, "sign-in")

	page := wrong.Submit(t, "Sign in", right).Expect(t, http.StatusOK, "Personal keys", user.Login)
	gt.Same(t, page.URL.RequestURI(), gt.KeysPath+"?a=1&b=%2F")
	g.ExpectLogged(t, "auth_success", user.Login, "sign-in")

	expectExpired(b, gt.KeysPath, form.Field("csrf"), url.Values{"name": {"forged"}, "days": {"1"}})
	b.Post(t, gt.KeysPath, url.Values{"name": {strings.Repeat("x", 300<<10)}}).
		ExpectError(t, http.StatusBadRequest, "signin.form_too_large", "256")
	expectExpired(b, "/mcp/console/sign-out", "forged", url.Values{})
	gt.Lacks(t, b.Get(t, gt.KeysPath).Expect(t, http.StatusOK, "Make a key").Body, "forged")
	b.Get(t, "/mcp/console/no-such-page").ExpectError(t, http.StatusNotFound, "signin.no_such_page")
	b.Get(t, "/mcp/console/admin/no-such-page").ExpectError(t, http.StatusForbidden, "signin.administrators_only")

	app, cookie := b.Connect(t, false), b.Cookie(t, "mcpd_session")
	g.App(cookie).ExpectStatus(t, http.StatusUnauthorized)
	for header, value := range map[string]string{
		"Authorization": "Bearer " + app.Token(), "Cookie": "mcpd_session=" + app.Token(),
	} {
		stranger := g.Browser(t)
		stranger.Header.Set(header, value)
		stranger.ExpectSignedOut(t)
	}

	b.Get(t, gt.AppsPath).Submit(t, "Sign out", nil).Expect(t, http.StatusOK, "signed out")
	b.Header.Set("Cookie", "mcpd_session="+cookie)
	b.ExpectSignedOut(t)
	app.ExpectStatus(t, http.StatusOK, user.Login)
	gt.Lacks(t, storedBytes(t, g)+g.Output(), user.Password, "not-the-password", cookie, app.Token())
}

func TestSignInCookiesStayWithTheGateway(t *testing.T) {
	t.Parallel()
	user := odootest.Open(t).NewUser(t)
	odooHost := gt.ParseURL(t, odootest.Open(t).URL).Hostname()
	for public, want := range map[string]struct{ prefix, path string }{
		"http://mcp.example.com":        {"", "/mcp"},
		"https://mcp.example.com":       {"__Host-", "/"},
		"https://" + odooHost + ":8443": {"__Secure-", "/mcp"},
	} {
		g := gt.Start(t, gt.Open, func(s *server.Options, _ *odoo.Options) { s.PublicURL = gt.ParseURL(t, public) })
		// The test speaks plain http, as a proxy does, so it carries the cookies itself.
		b := g.Browser(t)
		keep := func(header http.Header, name string) (value string) {
			t.Helper()
			cookie, err := http.ParseSetCookie(header.Get("Set-Cookie"))
			gt.Must(t, err)
			gt.Same(t, []any{cookie.Name, cookie.Path, cookie.Domain, cookie.HttpOnly, cookie.Secure, cookie.SameSite},
				[]any{want.prefix + name, want.path, "", true, want.prefix != "", http.SameSiteLaxMode})
			b.Header.Set("Cookie", cookie.Name+"="+cookie.Value)
			return cookie.Value
		}
		keep(b.Get(t, gt.SignInPath).Header, "mcpd_sign_in")
		token := keep(submitSignIn(t.Context(), g, b, user.Login, user.Password).Header(), "mcpd_session")
		b.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "No app is connected")
		if want.prefix != "" {
			b.Header.Set("Cookie", "mcpd_session="+token)
			b.ExpectSignedOut(t)
		}
	}
}

// submitSignIn hands the sign-in form to the server itself, with the browser's header and without its jar.
func submitSignIn(
	ctx context.Context, g *gt.Gateway, b *gt.Browser, login, password string,
) *httptest.ResponseRecorder {
	form := url.Values{"login": {login}, "password": {password}, "csrf": {b.CSRF()}}
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, g.URL+gt.SignInPath,
		strings.NewReader(form.Encode()))
	request.RemoteAddr, request.Header = "127.0.0.1:1", b.Header.Clone()
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer := httptest.NewRecorder()
	g.Server.ServeHTTP(answer, request)
	return answer
}

func TestSignInWithTwoFactorsAcrossProcesses(t *testing.T) {
	t.Parallel()
	// At this address Odoo has several databases, so a session has none until it is told.
	several := func(_ *server.Options, o *odoo.Options) { o.URL = gt.ParseURL(t, os.Getenv("ODOO_TEST_MULTIDB_URL")) }
	g := gt.Start(t, gt.ContactsPolicy, several, gt.ConfirmedOdoo)
	user, b := g.Odoo.NewUser(t), g.Browser(t)
	user.EnableTOTP(t)

	b.SignIn(t, user.Login, user.Password).Expect(t, http.StatusOK, "Two-factor code")
	b.ExpectSignedOut(t)

	other := startReplica(t, g, several, gt.ConfirmedOdoo).Browser(t)
	other.Jar = b.Jar
	page := other.Get(t, gt.SignInPath+"/code?next="+gt.KeysPath)
	page = page.Submit(t, "Sign in", url.Values{"totp": {"12345"}}).
		ExpectError(t, http.StatusBadRequest, "signin.code_format")
	page = page.Submit(t, "Sign in", url.Values{"totp": {"000000"}}).
		ExpectError(t, http.StatusUnauthorized, "odoo.wrong_code")
	code := user.TOTPCode()
	page.Submit(t, "Sign in", url.Values{"totp": {code[:3] + " " + code[3:]}}).Expect(t, http.StatusOK, "Make a key")
	b.Connect(t, false).ExpectStatus(t, http.StatusOK, user.Login)

	// A code form that is left over leads on only while its own person is signed in.
	page.Submit(t, "Sign in", url.Values{"totp": {code}, "login": {"demo"}}).
		ExpectError(t, http.StatusBadRequest, "signin.code_expired")
	page.Submit(t, "Sign in", url.Values{"totp": {code}}).Expect(t, http.StatusOK, "Make a key").Submit(t, "Sign out",
		nil)
	page.Submit(t, "Sign in", url.Values{"totp": {"111111"}}).
		ExpectError(t, http.StatusBadRequest, "signin.code_expired")
}

func TestSignInWithAKeyThatNoAppHasUsed(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.ContactsPolicy)
	user, b := g.Odoo.NewUser(t), g.Browser(t)
	key := user.NewAPIKey(t)

	g.Browser(t).SignIn(t, "demo", key).Expect(t, http.StatusUnauthorized)
	b.SignIn(t, user.Login, key+"\n").Expect(t, http.StatusOK, "No app is connected")
	connected := b.Connect(t, false)

	token := user.Login + ":" + key
	if g.Odoo.Major >= 19 {
		token = key
	}
	g.App(token).ExpectStatus(t, http.StatusOK)
	b.ExpectSignedOut(t)
	for _, login := range []string{user.Login, strings.ToUpper(user.Login), ""} {
		b.SignIn(t, login, " "+key).ExpectError(t, http.StatusForbidden, "identity.key_used_by_app")
	}

	g.App(user.Login+":"+key).ExpectStatus(t, http.StatusOK)
	page := g.SignIn(t, user).Get(t, gt.AppsPath)
	gt.Same(t, strings.Count(page.Text(), "Odoo API key"), 1)
	page = page.Submit(t, "Disconnect", nil).Expect(t, http.StatusOK, "Test app", "Disconnected Odoo API key")
	gt.Same(t, strings.Count(page.Text(), "Odoo API key"), 1)
	expectAppRefused(t, g.App(token), http.StatusUnauthorized, "identity.odoo_key_revoked")
	b.SignIn(t, user.Login, key).ExpectError(t, http.StatusForbidden, "identity.key_used_by_app")

	connected.ExpectStatus(t, http.StatusOK)
	user.DeleteAPIKeys(t)
	gt.ExpectPaused(t, connected)
	gt.Lacks(t, storedBytes(t, g)+g.Output(), key)

	lookalike := strings.Repeat("c0ffee11", 5)
	g.Odoo.Admin().Write(t, "res.users", user.ID, gt.Args{"password": lookalike})
	b.SignIn(t, user.Login, lookalike).Expect(t, http.StatusOK, "Connected apps")
}

func TestSignInThrottlesWrongPasswordsByAddress(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, tap.Upstream(t))
	user, office := g.Odoo.NewUser(t), g.Browser(t)
	for range 5 {
		office.SignIn(t, "forgetful", "wrong").ExpectError(t, http.StatusUnauthorized, "odoo.wrong_password")
	}
	office.SignIn(t, "Forgetful", "wrong").ExpectError(t, http.StatusTooManyRequests,
		"identity.too_many_wrong_passwords")
	office.SignIn(t, user.Login, user.Password).Expect(t, http.StatusOK, "Connected apps")
	app := office.Connect(t, false)
	for _, login := range []string{"a", "b", "c"} {
		office.SignIn(t, login, "wrong").ExpectError(t, http.StatusUnauthorized, "odoo.wrong_password")
	}

	before := tap.Requests.Load()
	page := office.SignIn(t, "d", "wrong")
	page.ExpectError(t, http.StatusTooManyRequests, "identity.too_many_wrong_passwords")
	localetest.Want(t, page.Text(), "fault.wait")
	if page.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	expired := g.App(secrets.New("at"))
	expired.Header.Set("X-Forwarded-For", office.Header.Get("X-Forwarded-For"))
	for range 20 {
		expired.ExpectStatus(t, http.StatusUnauthorized)
	}
	gt.Same(t, tap.Requests.Load(), before)

	app.Header.Set("X-Forwarded-For", office.Header.Get("X-Forwarded-For"))
	app.ExpectStatus(t, http.StatusOK)
	g.SignIn(t, user)
}

func TestSignInIsForAdministratorsWhileSwitchedOff(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, "settings: {user_group: odoo_mcpd.never_made, odoo_timeout_seconds: 120}", tap.Upstream(t))
	user, admin := g.Odoo.NewUser(t), g.Odoo.Admin()
	const adminPage = "/mcp/console/admin/no-such-page"

	g.App("").Request(t, "tools/list", nil).ExpectError(t, http.StatusNotFound,
		"gateway.switched_off", g.URL+"/mcp/console")
	g.Browser(t).SignIn(t, user.Login, user.Password).ExpectError(t, http.StatusNotFound, "identity.switched_off")
	g.SignIn(t, admin).Get(t, adminPage).ExpectError(t, http.StatusNotFound, "admin.no_such_page")

	admin.Call(t, nil, "res.groups", "load", []any{
		[]string{"id", "name"}, [][]string{{identity.AdminGroup, "MCP Administrator"}},
	}, nil)
	g.Odoo.AddToGroup(t, user, identity.AdminGroup)
	b := g.SignIn(t, user)
	b.Get(t, adminPage).ExpectError(t, http.StatusNotFound, "admin.no_such_page")

	g.Apply(t, "settings: {enabled: true}")
	app := b.Connect(t, false)
	var calls []int64
	for range 4 { // now and then, one also reads the profile
		before := tap.Requests.Load()
		app.Request(t, "ping", nil).Expect(t, http.StatusOK)
		calls = append(calls, tap.Requests.Load()-before)
	}
	gt.Same(t, slices.Min(calls), 1)

	g.Odoo.RemoveFromGroup(t, user, identity.AdminGroup)
	b.Get(t, adminPage).ExpectError(t, http.StatusForbidden, "plain.identity.group_missing")
	app.ExpectStatus(t, http.StatusForbidden)
	g.Apply(t, "settings: {enabled: false}")
	b.Get(t, gt.AppsPath).ExpectError(t, http.StatusForbidden, "identity.switched_off").
		Submit(t, "Sign out", nil).Expect(t, http.StatusOK, "signed out")
}

func TestSignInLeavesTheBaseURLAlone(t *testing.T) {
	t.Parallel()
	// The tap's address is private, and not the one that Odoo has.
	tap := gt.NewTap(t)
	g := gt.Start(t, gt.ContactsPolicy, func(_ *server.Options, o *odoo.Options) { o.URL = gt.ParseURL(t, tap.URL) })
	admin, user, boss := g.Odoo.Admin(), g.Odoo.NewUser(t), g.Odoo.NewUser(t, "base.group_system")
	key := boss.NewAPIKey(t)
	boss.EnableTOTP(t)

	g.Browser(t).SignIn(t, admin.Login, admin.Password).
		ExpectError(t, http.StatusForbidden, "odoo.base_url_advice", "--odoo "+g.Odoo.URL, "--odoo-upstream "+tap.URL)
	// The gateway cannot tell that this is an administrator, so the advice goes to the log.
	refused := func(advice ...string) {
		t.Helper()
		page := g.Browser(t).SignIn(t, boss.Login, boss.Password)
		page.ExpectError(t, http.StatusUnauthorized, "plain.odoo.wrong_password_or_key")
		gt.Lacks(t, page.Text(), advice...)
		gt.Contains(t, g.Log(t)[0].Detail, advice...)
	}
	refused("web.base.url", "--odoo-upstream")
	g.SignIn(t, user)
	refused("--odoo " + g.Odoo.URL)
	g.Browser(t).SignIn(t, boss.Login, key).Expect(t, http.StatusOK, "Administration")

	gt.Start(t, gt.ContactsPolicy, tap.Upstream(t)).SignIn(t, admin)

	same := gt.Start(t, gt.ContactsPolicy)
	same.SignIn(t, user)
	same.Browser(t).SignIn(t, boss.Login, boss.Password).Expect(t, http.StatusOK, "Two-factor code")

	var baseURL string
	admin.Call(t, &baseURL, "ir.config_parameter", "get_param", []any{"web.base.url"}, nil)
	gt.Same(t, baseURL, g.Odoo.URL)
}
