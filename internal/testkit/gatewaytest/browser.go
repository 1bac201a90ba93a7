package gatewaytest

import (
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/testkit/odootest"
)

// Browser is a cookie jar that fills in forms. It follows redirects on the gateway's host only.
type Browser struct {
	// Header goes with every request. It claims an address of the browser's own.
	Header  http.Header
	Jar     http.CookieJar
	gateway *Gateway
	// csrf is the token on the last page that had one.
	csrf atomic.Value
}

// Browser returns a browser that is signed out.
func (g *Gateway) Browser(t testing.TB) *Browser {
	t.Helper()
	jar, err := cookiejar.New(nil)
	Must(t, err)
	return &Browser{Header: http.Header{"X-Forwarded-For": {NewAddress()}}, Jar: jar, gateway: g}
}

// SignIn returns a browser in which the user has signed in, with a two-factor code if Odoo asks for one.
func (g *Gateway) SignIn(t testing.TB, user *odootest.User) *Browser {
	t.Helper()
	b := g.Browser(t)
	page := b.SignIn(t, user.Login, user.Password)
	if strings.Contains(page.Body, `name="totp"`) {
		page = page.Submit(t, "Sign in", url.Values{"totp": {user.TOTPCode()}})
	}
	if page.Status != http.StatusOK || page.URL.Path != web.Root+"/apps" {
		t.Fatalf("%s could not sign in: %d at %s: %s", user.Login, page.Status, page.URL, page.Text())
	}
	return b
}

// SignIn sends the gateway's own sign-in form once. Success ends on the page of connected apps.
func (b *Browser) SignIn(t testing.TB, login, password string) Page {
	t.Helper()
	return b.Get(t, web.Root+"/sign-in?form&next="+web.Root+"/apps").Submit(t, "Sign in", url.Values{
		"login": {login}, "password": {password},
	})
}

// Cookie is the value of a cookie that the browser would send to the console, or "".
func (b *Browser) Cookie(t testing.TB, name string) string {
	t.Helper()
	for _, cookie := range b.Jar.Cookies(ParseURL(t, b.gateway.URL+web.Root)) {
		if cookie.Name == name {
			return cookie.Value
		}
	}
	return ""
}

// Get opens a path, or a whole address, of the gateway.
func (b *Browser) Get(t testing.TB, address string) Page {
	t.Helper()
	return b.Send(t, http.MethodGet, address, "", "")
}

// Post sends a form. Unless values has a CSRF field, the token of the last page is added.
func (b *Browser) Post(t testing.TB, address string, values url.Values) Page {
	t.Helper()
	form := url.Values{web.CSRFField: {b.CSRF()}}
	maps.Copy(form, values)
	return b.Send(t, http.MethodPost, address, "application/x-www-form-urlencoded", form.Encode())
}

// CSRF is the token on the last page that had one.
func (b *Browser) CSRF() string {
	token, _ := b.csrf.Load().(string)
	return token
}

// Send makes any request.
func (b *Browser) Send(t testing.TB, method, address, contentType, body string) Page {
	t.Helper()
	home := ParseURL(t, b.gateway.URL)
	request, err := http.NewRequestWithContext(t.Context(), method,
		home.ResolveReference(ParseURL(t, address)).String(), strings.NewReader(body))
	Must(t, err)
	maps.Copy(request.Header, b.Header)
	if contentType != "" {
		request.Header.Set("Content-Type", contentType)
	}
	client := http.Client{Jar: b.Jar, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if next.URL.Scheme != home.Scheme || next.URL.Host != home.Host || len(before) > 10 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	Must(t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	Must(t, err)
	page := Page{
		Response: Response{
			response.StatusCode, response.Header, string(content),
		}, URL: response.Request.URL, browser: b,
	}
	if token := page.Field(web.CSRFField); token != "" {
		b.csrf.Store(token)
	}
	return page
}

// Connect signs a user in and gives an app named "Test app" a connection, as consent would.
func (g *Gateway) Connect(t testing.TB, user *odootest.User) *App {
	t.Helper()
	return g.SignIn(t, user).Connect(t, false)
}

// ConnectReadOnly is Connect for a read-only connection.
func (g *Gateway) ConnectReadOnly(t testing.TB, user *odootest.User) *App {
	t.Helper()
	return g.SignIn(t, user).Connect(t, true)
}

// Connect is [Gateway.Connect] for the person who is signed in.
func (b *Browser) Connect(t testing.TB, readOnly bool) *App {
	t.Helper()
	people, tomorrow := b.gateway.Server.Identity(), time.Now().AddDate(0, 0, 1)
	config, err := settings.NewSource(b.gateway.Store).Current(t.Context())
	Must(t, err)
	person, _, err := people.Person(t.Context(), config, b.Cookie(t, "mcpd_session"), netip.Addr{})
	Must(t, err)
	connection, err := people.Connect(t.Context(), person, identity.Terms{
		AppID: settings.SelfRegisteredPrefix + "test", App: "Test app", ReadOnly: readOnly, Expires: tomorrow,
	})
	Must(t, err)
	token, err := people.IssueToken(t.Context(), connection.ID, tomorrow)
	Must(t, err)
	return b.gateway.App(token)
}
