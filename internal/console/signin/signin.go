// Package signin is the browser's way in: the sign-in pages, and the wrappers that every other page is served through.
package signin

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"net/url"
	"runtime/debug"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

const (
	signInPath  = web.Root + "/sign-in"
	codePath    = signInPath + "/code"
	odooPath    = signInPath + "/odoo"
	leavePath   = signInPath + "/leave"
	returnPath  = signInPath + "/return"
	signOutPath = web.Root + "/sign-out"
	adminRoot   = web.Root + "/admin"
)

//go:embed templates
var templates embed.FS

// Options are what the service is made of.
type Options struct {
	Gateway   *gateway.Gateway
	Identity  *identity.Service
	Odoo      *odoo.Client
	Store     *store.Store
	PublicURL *url.URL
	// CountApprovals gives the number that the navigation shows.
	CountApprovals func(context.Context, *identity.Caller) (int, error)
}

// Service signs people in and guards their pages.
type Service struct {
	gateway  *gateway.Gateway
	identity *identity.Service
	odoo     *odoo.Client
	store    *store.Store
	cookies  cookieScope
	// onOdooHost is whether browsers reach the gateway on Odoo's own host.
	onOdooHost     bool
	forms          *throttle.Limiter[string]
	sameOrigin     *http.CrossOriginProtection
	countApprovals func(context.Context, *identity.Caller) (int, error)
}

// New returns the service.
func New(options Options) (*Service, error) {
	origin := settings.Origin(options.PublicURL)
	odooURL, err := url.Parse(options.Odoo.URL())
	if err != nil {
		return nil, err
	}
	s := &Service{
		gateway: options.Gateway, identity: options.Identity, odoo: options.Odoo, store: options.Store,
		cookies: scopeOf(options.PublicURL, odooURL.Hostname()), onOdooHost: origin == options.Odoo.URL(),
		forms:          throttle.NewLimiter[string]("forms of", options.Store),
		sameOrigin:     http.NewCrossOriginProtection(),
		countApprovals: options.CountApprovals,
	}
	return s, s.sameOrigin.AddTrustedOrigin(origin)
}

// Mount adds the sign-in routes to mux, and a page for every path of the console that has none.
func (s *Service) Mount(mux *http.ServeMux) {
	mux.Handle("GET "+signInPath, s.public(signInBodyLimit, s.showSignIn))
	mux.Handle("POST "+signInPath, s.signInForm(s.submitPassword))
	mux.Handle("GET "+codePath, s.public(signInBodyLimit, s.showCode))
	mux.Handle("POST "+codePath, s.signInForm(s.submitCode))
	if s.onOdooHost {
		mux.Handle("GET "+odooPath, s.rateLimitedPage(s.showOdooLogin))
		mux.Handle("POST "+odooPath, s.signInForm(s.startOdooLogin))
		mux.Handle("GET "+leavePath, s.rateLimitedPage(s.duringOdooLogin(s.leaveForOdooLogin)))
		mux.Handle("GET "+returnPath, s.rateLimitedPage(s.duringOdooLogin(s.finishOdooLogin)))
		mux.Handle("POST "+returnPath, s.signInForm(s.duringOdooLogin(s.finishOdooLogin)))
	}
	mux.Handle("GET "+signOutPath, http.RedirectHandler(web.Root, http.StatusSeeOther))
	mux.Handle("POST "+signOutPath, s.public(signInBodyLimit, s.signOut))
	nothing := s.Page(func(w http.ResponseWriter, r *http.Request, _ *Request) error {
		if r.URL.Path == web.Root+"/" {
			web.Redirect(w, web.Root, "")
			return nil
		}
		return fault.New(fault.NotFound, "signin.no_such_page")
	}, PortalToo)
	mux.Handle(web.Root, nothing)
	mux.Handle(web.Root+"/", nothing)
}

// public serves a page to anyone: a Request without a Caller. It turns errors and panics into an error page.
func (s *Service) public(bodyLimit int64, handle Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, bodyLimit) // for a GET too: FormValue would store its uploads
		r = r.WithContext(odoo.WithPriority(r.Context()))
		req := &Request{Frame: web.NewFrame(r)}
		if err := s.serve(w, r, req, handle); err != nil {
			failure := s.gateway.ExplainOnPage(r.Context(), err)
			web.Fail(w, gateway.Status(w.Header(), failure), req.Frame, failure)
		}
	})
}

func (s *Service) serve(w http.ResponseWriter, r *http.Request, req *Request, handle Handler) (err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it the same way
			panic(cause)
		} else if cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	web.Protect(w.Header())
	if req.Info, err = s.gateway.Inspect(r); err != nil {
		return err
	}
	if s.sameOrigin.Check(r) != nil {
		return fault.New(fault.Denied, "signin.cross_site")
	}
	return handle(w, r, req)
}
