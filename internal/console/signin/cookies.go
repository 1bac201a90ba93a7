package signin

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/identity"
)

// cookie is one of the gateway's cookies.
type cookie struct {
	name string
	ttl  time.Duration
}

var (
	sessionCookie = cookie{"mcpd_session", identity.ConsoleLifetime}
	// csrfCookie is what the CSRF token of the sign-in forms belongs to.
	csrfCookie = cookie{"mcpd_sign_in", 24 * time.Hour}
	// challengeCookie carries a half-finished two-factor sign-in, so that any process can finish it.
	challengeCookie = cookie{"mcpd_challenge", 10 * time.Minute}
	// knownCookie lists who has signed in in this browser.
	knownCookie = cookie{"mcpd_known", 180 * 24 * time.Hour}
	// bindingCookie ties a console session to the browser's Odoo session.
	bindingCookie = cookie{"mcpd_odoo", identity.ConsoleLifetime}
	// odooLoginCookie marks a sign-in that is under way on Odoo's login page.
	odooLoginCookie = cookie{"mcpd_aside", 20 * time.Minute}
)

// cookieScope is where browsers keep the gateway's cookies.
type cookieScope struct {
	// prefix has the browser refuse a cookie of that name from plain http and, if it is __Host-, from a sibling domain.
	prefix, path string
	secure       bool
}

func scopeOf(public *url.URL, odooHost string) cookieScope {
	switch {
	case public.Scheme != "https":
		return cookieScope{path: "/mcp"}
	case strings.EqualFold(public.Hostname(), odooHost):
		// __Host- needs the path /, and would send the cookies to Odoo as well, whatever its port.
		return cookieScope{prefix: "__Secure-", path: "/mcp", secure: true}
	}
	return cookieScope{prefix: "__Host-", path: "/", secure: true}
}

func (s *Service) cookieValue(r *http.Request, c cookie) string {
	return valueOf(r, s.cookies.prefix+c.name)
}

func valueOf(r *http.Request, name string) string {
	if found, err := r.Cookie(name); err == nil {
		return found.Value
	}
	return ""
}

// setCookie sets a cookie, or removes it if value is empty. Lax lets a link from an app arrive signed in.
func (s *Service) setCookie(w http.ResponseWriter, c cookie, value string) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure wherever the gateway has https
		Name: s.cookies.prefix + c.name, Value: value, Path: s.cookies.path, MaxAge: c.maxAge(value),
		HttpOnly: true, Secure: s.cookies.secure, SameSite: http.SameSiteLaxMode,
	})
}

func (c cookie) maxAge(value string) int {
	if value == "" {
		return -1
	}
	return int(c.ttl / time.Second)
}

// expiring is the content of a cookie that the browser cannot read, change or keep longer.
type expiring[T any] struct {
	Content T         `json:"content"`
	Expires time.Time `json:"expires"`
}

func setEncrypted[T any](s *Service, w http.ResponseWriter, c cookie, content T) error {
	plain, err := json.Marshal(expiring[T]{content, time.Now().Add(c.ttl)})
	if err == nil {
		s.setCookie(w, c, base64.RawURLEncoding.EncodeToString(s.identity.Key().Encrypt(c.name, plain)))
	}
	return err
}

func readEncrypted[T any](s *Service, r *http.Request, c cookie) (content T, ok bool) {
	var box expiring[T]
	data, err := base64.RawURLEncoding.DecodeString(s.cookieValue(r, c))
	if err == nil {
		data, err = s.identity.Key().Decrypt(c.name, data)
	}
	if err != nil || json.Unmarshal(data, &box) != nil || time.Now().After(box.Expires) {
		return content, false
	}
	return box.Content, true
}
