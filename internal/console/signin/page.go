package signin

import (
	"net/http"
	"net/url"
	"strings"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
)

const defaultBodyLimit = 256 << 10

var refusedPage = web.BarePage(templates, "templates/refused.html")

// Request is a signed-in person whom Odoo has just confirmed, unless the handler was given to [DuringOutage].
type Request struct {
	*identity.Caller
	Info  gateway.RequestInfo
	Frame web.Frame

	retry bool
}

// AllowRetry is for a form that was refused in part, though its answer is no error. Sending it again then tries again.
func (v *Request) AllowRetry() { v.retry = true }

// Handler answers a visitor. The error that it returns, having written nothing, becomes an error page.
type Handler func(http.ResponseWriter, *http.Request, *Request) error

// Option changes what a page lets through.
type Option func(*rules)

type rules struct {
	portal, administrators bool
	bodyLimit              int64
	repeat                 Repeater
	duringOutage           Handler
}

// PortalToo opens a page to portal users.
func PortalToo(r *rules) { r.portal = true }

// BodyLimit allows a form of up to that many bytes, in place of 256 KiB.
func BodyLimit(bytes int64) Option { return func(r *rules) { r.bodyLimit = bytes } }

// OnRepeat is for a form whose answer must not be given twice.
func OnRepeat(repeat Repeater) Option { return func(r *rules) { r.repeat = repeat } }

// AdminPage is Page for administrators only. Odoo is asked on every request.
func (s *Service) AdminPage(handle Handler, options ...Option) http.Handler {
	return s.Page(handle, append(options, func(r *rules) { r.administrators = true })...)
}

// Page serves a page to internal members of the user group, and sends strangers to sign in first.
// The request's form is parsed, and its CSRF token checked, before handle runs.
// A form that is sent twice is handled once.
// Whatever is under /mcp/console/admin is for administrators, however it was mounted.
func (s *Service) Page(handle Handler, options ...Option) http.Handler {
	page := rules{bodyLimit: defaultBodyLimit, repeat: replay}
	for _, option := range options {
		option(&page)
	}
	return s.open(page.bodyLimit, func(w http.ResponseWriter, r *http.Request, v *Request) error {
		token := s.cookieValue(r, sessionCookie)
		if err := s.followOdoo(w, r, v, token); err != nil {
			return err
		}
		handle := handle
		switch err := s.recognise(r, v, token, page); {
		case fault.Is(err, fault.Unauthenticated):
			web.Redirect(w, withNext(signInPath, wayBack(r)), "")
			return nil
		case fault.Is(err, fault.Barred, fault.SwitchedOff):
			v.Frame.CSRF = csrfToken(token)
			return refusedPage.Render(w, http.StatusForbidden, v.Frame, "Not allowed", v.Frame.Describe(err))
		case v.Frame.Unconfirmed && page.duringOutage != nil:
			handle = page.duringOutage
		case err != nil:
			return err
		}
		if err := page.permit(r, v); err != nil {
			// Refusals count against the rate limit, so that nobody can fill the log with them.
			if _, limited := s.gateway.Admit(r.Context(), v.Info, v.Caller); limited != nil {
				return limited
			}
			entry := audit.Entry{UserID: v.User.ID, Login: v.User.Login, App: v.Connection.App, Tool: r.Pattern}
			return s.gateway.Record(r.Context(), v.Info, entry, err)
		}
		if err := readForm(r, page.bodyLimit, token); err != nil {
			return err
		}
		if onlyReads(r) {
			return page.show(w, r, v, handle)
		}
		if err := s.countForm(r.Context(), v); err != nil {
			return err
		}
		return s.once(sessionCookie, handle, page.repeat)(w, r, v)
	})
}

// recognise completes the visitor from their console session.
// It does so during an outage too, and returns Odoo's error.
func (s *Service) recognise(r *http.Request, v *Request, token string, page rules) error {
	p, err := s.identify(r, v, token, page)
	if err != nil && !isOutage(err) {
		return err
	}
	v.Caller, v.Frame.Administrator, v.Frame.Unconfirmed = p.Caller, p.administrator, err != nil
	v.Frame.Name, v.Frame.Login, v.Frame.Zone, v.Frame.Portal = v.User.Name, v.User.Login, v.User.Zone, v.User.Portal
	v.Frame.CSRF = csrfToken(token)
	if err == nil && !v.User.Portal {
		v.Frame.Approvals, err = s.countApprovals(r.Context(), v.Caller)
	}
	return err
}

func (page rules) permit(r *http.Request, v *Request) error {
	switch {
	case (page.administrators || strings.HasPrefix(r.URL.Path+"/", adminRoot+"/")) && !v.Frame.Administrator:
		return fault.New(fault.Denied, "signin.administrators_only")
	case v.User.Portal && !page.portal:
		return fault.New(fault.Denied, "signin.internal_users_only")
	}
	return nil
}

// wayBack is where a stranger goes after signing in: the page that they asked for, or the one whose form they sent.
func wayBack(r *http.Request) string {
	if r.Method == http.MethodGet {
		return r.URL.RequestURI()
	}
	if referrer, err := url.Parse(r.Referer()); err == nil {
		return referrer.RequestURI()
	}
	return ""
}
