package signin

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/store/secrets"
)

const (
	maxNextLength = 16 << 10
	// minFormsPerMinute keeps a strict limit on apps from holding up people.
	minFormsPerMinute = 60
)

// csrfToken belongs to the secret in a cookie, and does not give it away.
func csrfToken(cookie string) string { return secrets.Digest("csrf " + cookie) }

func isSafeMethod(r *http.Request) bool {
	return r.Method == http.MethodGet || r.Method == http.MethodHead
}

// rateLimit counts a form against the rate limit of its sender: a person, or an anonymous network.
// Their apps count apart, so that one that runs wild cannot keep them from disconnecting it.
func (s *Service) rateLimit(ctx context.Context, req *Request) error {
	rate := throttle.Rate{Per: time.Minute}
	if limit := req.Info.Config.RequestsPerMinute; limit > 0 {
		rate.Count = max(limit, minFormsPerMinute)
	}
	sender, entry := throttle.Network(req.Info.Address).String(), audit.Entry{App: identity.ConsoleApp}
	if req.Caller != nil {
		sender, entry.UserID, entry.Login = strconv.FormatInt(req.User.ID, 10), req.User.ID, req.User.Login
	}
	wait, err := s.forms.Take(ctx, sender, rate)
	if wait == 0 || err != nil {
		return err
	}
	return s.gateway.Record(ctx, req.Info, entry, fault.Wait(wait, "signin.too_many_forms"))
}

// readForm parses a request's form. Unless the request only reads, it must carry the cookie's CSRF token.
func readForm(r *http.Request, limit int64, cookie string) error {
	err := r.ParseForm()
	if isSafeMethod(r) {
		return nil // what is sound in a query has been read
	}
	if err == nil {
		err = r.ParseMultipartForm(limit) //nolint:gosec // open has limited the body
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return fault.New(fault.Invalid, "signin.form_too_large", web.Number(limit>>10))
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return fault.New(fault.Invalid, "signin.form_unreadable")
	}
	if cookie == "" || !secrets.Equal(r.PostForm.Get(web.CSRFField), csrfToken(cookie)) {
		return fault.New(fault.Denied, "signin.form_expired")
	}
	return nil
}

// safeNext returns next if it is a page of the gateway, and the console's home if not.
func safeNext(next string) string {
	address, err := url.ParseRequestURI(next)
	if err != nil || len(next) > maxNextLength || !strings.HasPrefix(next, "/mcp/") {
		return web.Root
	}
	// Browsers take a backslash for a slash, and resolve dot segments however they are spelt.
	if p := strings.TrimSuffix(address.Path, "/"); p != path.Clean(p) || strings.Contains(p, `\`) ||
		strings.HasPrefix(p, signInPath) || p == signOutPath {
		return web.Root
	}
	return address.RequestURI()
}

func withNext(page, next string) string {
	if next = safeNext(next); next == web.Root {
		return page
	}
	return page + "?next=" + url.QueryEscape(next)
}
