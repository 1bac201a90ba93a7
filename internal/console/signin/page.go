package signin

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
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
func (req *Request) AllowRetry() { req.retry = true }

// Handler answers a request. The error that it returns, having written nothing, becomes an error page.
type Handler func(http.ResponseWriter, *http.Request, *Request) error

// Option changes what a page lets through.
type Option func(*pageOptions)

type pageOptions struct {
	portal, administrators bool
	bodyLimit              int64
	repeat                 RepeatHandler
	duringOutage           Handler
	returnQuery            string
}

// PortalToo opens a page to portal users.
func PortalToo(r *pageOptions) { r.portal = true }

// BodyLimit allows a form of up to that many bytes, in place of 256 KiB.
func BodyLimit(bytes int64) Option { return func(r *pageOptions) { r.bodyLimit = bytes } }

// OnRepeat is for a form whose answer must not be given twice.
func OnRepeat(repeat RepeatHandler) Option { return func(r *pageOptions) { r.repeat = repeat } }

// ReturnWith adds a query to the page's address for someone who comes back to it from signing in.
func ReturnWith(query string) Option { return func(r *pageOptions) { r.returnQuery = query } }

// AdminPage is Page for administrators only. Odoo is asked on every request.
func (s *Service) AdminPage(handle Handler, options ...Option) http.Handler {
	return s.Page(handle, append(options, func(r *pageOptions) { r.administrators = true })...)
}

// Page serves a page to internal members of the user group, and sends anyone else to sign in first.
// The request's form is parsed, and its CSRF token checked, before handle runs.
// A form that is sent twice is handled once.
// Whatever is under /mcp/console/admin is for administrators, however it was mounted.
func (s *Service) Page(handle Handler, options ...Option) http.Handler {
	page := pageOptions{bodyLimit: defaultBodyLimit, repeat: replay}
	for _, option := range options {
		option(&page)
	}
	return s.public(page.bodyLimit, func(w http.ResponseWriter, r *http.Request, req *Request) error {
		token := s.cookieValue(r, sessionCookie)
		if err := s.checkBinding(w, r, req, token); err != nil {
			return err
		}
		handle := handle
		switch err := s.authenticate(r, req, token, page); {
		case fault.Is(err, fault.Unauthenticated):
			web.Redirect(w, withNext(signInPath, page.returnTarget(r)), "")
			return nil
		case fault.Is(err, fault.Barred, fault.SwitchedOff):
			req.Frame.CSRF = csrfToken(token)
			return refusedPage.Render(w, http.StatusForbidden, req.Frame, "Not allowed", req.Frame.Describe(err))
		case req.Frame.Unconfirmed && page.duringOutage != nil:
			handle = page.duringOutage
		case err != nil:
			return err
		}
		if err := page.authorize(r, req); err != nil {
			// Refusals count against the rate limit, so that nobody can fill the log with them.
			if _, limited := s.gateway.Admit(r.Context(), req.Info, req.Caller); limited != nil {
				return limited
			}
			entry := audit.Entry{UserID: req.User.ID, Login: req.User.Login, App: req.Connection.App, Tool: r.Pattern}
			return s.gateway.Record(r.Context(), req.Info, entry, err)
		}
		if err := readForm(r, page.bodyLimit, token); err != nil {
			return err
		}
		if isSafeMethod(r) {
			return page.show(w, r, req, handle)
		}
		if err := s.rateLimit(r.Context(), req); err != nil {
			return err
		}
		return s.idempotent(sessionCookie, handle, page.repeat)(w, r, req)
	})
}

// authenticate completes the request from its console session.
// It does so during an outage too, and returns Odoo's error.
func (s *Service) authenticate(r *http.Request, req *Request, token string, page pageOptions) error {
	p, err := s.identify(r, req, token, page)
	if err != nil && !isOutage(err) {
		return err
	}
	req.Caller, req.Frame.Administrator, req.Frame.Unconfirmed = p.Caller, p.administrator, err != nil
	req.Frame.Language = locale.Tag(req.User.Lang)
	req.Frame.Name, req.Frame.Login, req.Frame.Zone, req.Frame.Portal = req.User.Name, req.User.Login, req.User.Zone,
		req.User.Portal
	req.Frame.CSRF = csrfToken(token)
	if err == nil && !req.User.Portal {
		req.Frame.Approvals, err = s.countApprovals(r.Context(), req.Caller)
	}
	return err
}

func (page pageOptions) authorize(r *http.Request, req *Request) error {
	switch {
	case (page.administrators || strings.HasPrefix(r.URL.Path+"/", adminRoot+"/")) && !req.Frame.Administrator:
		return fault.New(fault.Denied, "signin.administrators_only")
	case req.User.Portal && !page.portal:
		return fault.New(fault.Denied, "signin.internal_users_only")
	}
	return nil
}

// returnTarget is where a person goes after signing in: the page that they asked for, or the one whose form they sent.
func (page pageOptions) returnTarget(r *http.Request) string {
	if r.Method == http.MethodGet {
		target := *r.URL
		target.RawQuery = cmp.Or(page.returnQuery, target.RawQuery)
		return target.RequestURI()
	}
	if referrer, err := url.Parse(r.Referer()); err == nil {
		return referrer.RequestURI()
	}
	return ""
}
