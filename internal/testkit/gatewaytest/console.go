package gatewaytest

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
)

// Paths of the console.
const (
	AdminPath     = "/mcp/console/admin"
	ApprovalsPath = "/mcp/console/approvals"
	AppsPath      = "/mcp/console/apps"
	KeysPath      = "/mcp/console/keys"
	SignInPath    = "/mcp/console/sign-in"
)

// KeyPattern finds a personal key, or any part of one, on a page.
var KeyPattern = regexp.MustCompile(`mcpd_key_[0-9a-f]+`)

// MakeKey makes a personal key for the person who is signed in.
func (b *Browser) MakeKey(t testing.TB, name, access string) string {
	t.Helper()
	page := b.Get(t, KeysPath).Submit(t, "Make key", url.Values{"name": {name}, "access": {access}})
	key := KeyPattern.FindString(page.Expect(t, http.StatusOK, "only this once").Body)
	Same(t, len(key), len("mcpd_key_")+64)
	return key
}

// ExpectSignedOut fails the test unless the console asks the browser to sign in.
func (b *Browser) ExpectSignedOut(t testing.TB) {
	t.Helper()
	Same(t, b.Get(t, AppsPath).Expect(t, http.StatusOK).URL.Path, SignInPath)
}

// ExpectPaused checks that apps are told where to resume, in the way that each kind of request can show.
func ExpectPaused(t testing.TB, apps ...*App) {
	t.Helper()
	for _, app := range apps {
		link := strings.TrimSuffix(app.Endpoint, "/mcp") + AppsPath
		Lacks(t, app.Fails(t, "search_records", Args{"model": "res.partner"}, "identity.paused", link), "rows")
		for _, method := range []string{"tools/list", "ping", "resources/list"} {
			Same(t, app.Request(t, method, nil).Expect(t, http.StatusForbidden, link).Header.Get("WWW-Authenticate"),
				"")
		}
		app.Send(t, http.MethodGet, "").Expect(t, http.StatusForbidden, link)
	}
}
