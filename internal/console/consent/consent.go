// Package consent is the page at OAuth's authorization endpoint, on which a person allows or denies an app.
// Package oauth checks the app's request and issues the code.
package consent

import (
	"embed"
	"errors"
	"net/http"

	"odoo-mcpd/internal/api/oauth"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/settings/redirect"
	"odoo-mcpd/internal/tools"
)

//go:embed templates
var templates embed.FS

var (
	consentPage   = web.BarePage(templates, "templates/consent.html")
	connectedPage = web.BarePage(templates, "templates/connected.html")
)

// Pages holds the pages' dependencies.
type Pages struct {
	Gateway *gateway.Gateway
	OAuth   *oauth.Service
	SignIn  *signin.Service
	Tools   *tools.Toolbox
}

// Mount adds the authorization endpoint to mux.
func (p Pages) Mount(mux *http.ServeMux) {
	mux.Handle("GET "+oauth.AuthorizePath, p.page(p.ask))
	mux.Handle("POST "+oauth.AuthorizePath, p.page(p.decide))
}

type handler func(http.ResponseWriter, *http.Request, *signin.Request, *oauth.Authorization) error

// page checks an app's request before anyone is asked to sign in. The consent form posts to the same address,
// so the request is checked again then, and nothing is stored in between.
func (p Pages) page(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		authorization, err := p.OAuth.ReadAuthorization(r)
		if refusal, ok := errors.AsType[*oauth.RedirectError](err); ok {
			redirectToApp(w, refusal.Location)
			return
		} else if err != nil {
			p.refuse(w, r, err)
			return
		}
		signedIn := func(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
			return handle(w, r, req, authorization)
		}
		p.SignIn.Page(signedIn, signin.PortalToo, signin.OnRepeat(p.decideAgain(authorization))).ServeHTTP(w, r)
	})
}

type consentView struct {
	App                      *oauth.Client
	Destination, RedirectURI string
	Local                    bool
	// Action is where the form posts to.
	Action string
	tools.Offer
	Read, Changed modelNames
	WriteMode     string
	// WebHosts, unless it is empty, is all of the web that the app can reach.
	WebHosts []string
}

func (p Pages) ask(w http.ResponseWriter, r *http.Request, req *signin.Request, a *oauth.Authorization) (err error) {
	view := consentView{
		App: a.Client, Destination: a.Destination.Host, RedirectURI: a.RedirectURI,
		Local:  a.Destination.Scheme != "https" || redirect.OnLoopback(a.Destination),
		Action: r.URL.RequestURI(), Offer: p.offer(req, a),
		WriteMode: req.Config.ModeInForce(), WebHosts: req.Config.WebHosts,
	}
	if scheme := a.Destination.Scheme; scheme != "https" && scheme != "http" {
		// A custom scheme decides which program opens, and the host proves nothing.
		view.Destination = scheme + "://" + view.Destination
	}
	if view.Read, view.Changed, err = describeModels(r.Context(), req.Caller); err != nil {
		return err
	}
	frame := req.Frame
	frame.FormRedirectsToApp = true
	return consentPage.Render(w, http.StatusOK, frame, "Connect an app to Odoo", view)
}

// offer is what the person can allow. They can give an app less than it asks for, but never more.
func (p Pages) offer(req *signin.Request, a *oauth.Authorization) tools.Offer {
	offer := p.Tools.OfferTo(*req.Caller)
	offer.MayChange = offer.MayChange && !a.ReadOnly()
	return offer
}

func (p Pages) decide(w http.ResponseWriter, r *http.Request, req *signin.Request, a *oauth.Authorization) error {
	consent := oauth.Consent{Person: req.Caller, Info: req.Info, UserAgent: r.UserAgent()}
	if !allowed(r) {
		redirectToApp(w, p.OAuth.Deny(r.Context(), a, consent))
		return nil
	}
	consent.ReadOnly = !p.offer(req, a).MayChange || r.PostFormValue("access") != "write"
	location, err := p.OAuth.Allow(r.Context(), a, consent)
	if err == nil {
		redirectToApp(w, location)
	}
	return err
}

// decideAgain answers a consent form that is sent twice.
func (p Pages) decideAgain(a *oauth.Authorization) signin.RepeatHandler {
	return func(w http.ResponseWriter, r *http.Request, req *signin.Request, first *signin.Response) (err error) {
		location := first.Header().Get("Location")
		if allowed(r) {
			location, err = p.OAuth.AllowAgain(r.Context(), a, location)
		}
		switch {
		case errors.Is(err, oauth.ErrCodeUsed):
			return connectedPage.Render(w, http.StatusOK, req.Frame, "The app is connected", a.Client)
		case err == nil:
			redirectToApp(w, location)
		}
		return err
	}
}

func allowed(r *http.Request) bool { return r.PostFormValue("decision") == "allow" }

func redirectToApp(w http.ResponseWriter, location string) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Location", location)
	w.WriteHeader(http.StatusSeeOther)
}
