package oauth

import (
	"context"
	"embed"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings/redirect"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
	"odoo-mcpd/internal/tools"
)

//go:embed templates
var templates embed.FS

var (
	consentPage   = web.BarePage(templates, "templates/consent.html")
	connectedPage = web.BarePage(templates, "templates/connected.html")
)

// authorization checks an app's request before anyone is asked to sign in. The consent form
// posts to the same address, so the request is checked again then, and nothing is stored in between.
func (s *Service) authorization(
	step func(http.ResponseWriter, *http.Request, *signin.Request, *request) error,
) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked, err := s.readRequest(r)
		if err == nil {
			err = s.check(asked)
		}
		switch {
		case err == nil:
			page := func(w http.ResponseWriter, r *http.Request, visitor *signin.Request) error {
				return step(w, r, visitor, asked)
			}
			s.SignIn.Page(page, signin.PortalToo, signin.OnRepeat(s.decidedBefore(asked))).ServeHTTP(w, r)
		case asked != nil && asked.app.Registered:
			// Anyone can be any other kind of app, and would use this to send people to a site of their choice.
			s.sendBackError(w, asked, err)
		default:
			s.advise(w, r, err)
		}
	})
}

type consentView struct {
	App                      *client
	Destination, RedirectURI string
	Local                    bool
	// Action is where the form posts to.
	Action string
	tools.Offer
	Read, Changed kinds
	WriteMode     string
	// WebHosts, unless it is empty, is all of the web that the app can reach.
	WebHosts []string
}

func (s *Service) askConsent(
	w http.ResponseWriter, r *http.Request, visitor *signin.Request, asked *request,
) (err error) {
	view := consentView{
		App: asked.app, Destination: asked.destination.Host, RedirectURI: asked.redirectURI,
		Local:  asked.destination.Scheme != "https" || redirect.OnLoopback(asked.destination),
		Action: r.URL.RequestURI(), Offer: s.offer(visitor, asked),
		WriteMode: visitor.Config.ModeInForce(), WebHosts: visitor.Config.WebHosts,
	}
	if scheme := asked.destination.Scheme; scheme != "https" && scheme != "http" {
		// here the scheme picks the app, and the host proves nothing
		view.Destination = scheme + "://" + view.Destination
	}
	if view.Read, view.Changed, err = describeData(r.Context(), visitor.Caller); err != nil {
		return err
	}
	frame := visitor.Frame
	frame.FormLeaves = true
	return consentPage.Render(w, http.StatusOK, frame, "Connect an app to Odoo", view)
}

// offer is what the person can allow. Consent can withhold what an app asks for, and never adds to it.
func (s *Service) offer(visitor *signin.Request, asked *request) tools.Offer {
	offer := s.Tools.OfferTo(*visitor.Caller)
	offer.MayChange = offer.MayChange && !asksOnlyToRead(asked.query.Get("scope"))
	return offer
}

func (s *Service) decide(w http.ResponseWriter, r *http.Request, visitor *signin.Request, asked *request) error {
	ctx, entry := r.Context(), audit.Entry{
		Event: audit.AuthSuccess, UserID: visitor.User.ID, Login: visitor.User.Login, App: asked.app.Name,
		Tool: "oauth/authorize",
	}
	if !allows(r) {
		denial := fault.New(fault.Denied, "oauth.consent_denied").Because(accessDenied)
		s.sendBackError(w, asked, s.Gateway.Record(ctx, visitor.Info, entry, denial))
		return nil
	}
	// The connection lapses with its code, unless the app trades that for tokens.
	terms := identity.Terms{
		AppID: asked.app.ID, App: asked.app.Name, Expires: time.Now().Add(codeLife), UserAgent: r.UserAgent(),
		ReadOnly: !s.offer(visitor, asked).MayChange || r.PostFormValue("access") != "write",
	}
	connection, err := s.Identity.Connect(ctx, visitor.Caller, terms)
	if err != nil {
		return err
	}
	code, err := s.newCode(ctx, store.Grant{
		Type: codeGrant, ConnectionID: connection.ID, Expires: terms.Expires,
		RedirectURI: asked.redirectURI, Challenge: strings.TrimSuffix(asked.query.Get("code_challenge"), "="),
	})
	if err != nil {
		return err
	}
	entry.Detail = "allowed " + grantedScope(connection.ReadOnly)
	if err := s.Gateway.Record(ctx, visitor.Info, entry, nil); err != nil {
		return err
	}
	s.sendBack(w, asked, url.Values{"code": {code}})
	return nil
}

func (s *Service) newCode(ctx context.Context, grant store.Grant) (string, error) {
	code := secrets.New("code")
	grant.Hash = secrets.Digest(code)
	return code, s.Store.AddGrant(ctx, grant)
}

// decidedBefore answers a consent form that is sent twice. The first code may have reached the app, and one that
// is used twice ends its connection. So the app gets another code for the same connection,
// unless it has used the first.
func (s *Service) decidedBefore(asked *request) signin.RepeatHandler {
	return func(w http.ResponseWriter, r *http.Request, visitor *signin.Request, first *signin.Response) error {
		callback, err := url.Parse(first.Header().Get("Location"))
		if err != nil {
			return err
		}
		if !allows(r) {
			redirectTo(w, callback.String())
			return nil
		}
		codes := callback.Query()["code"] // ours comes after any in the app's own URI
		grant, err := s.Store.Grant(r.Context(), codeGrant, secrets.Digest(codes[len(codes)-1]), time.Now())
		switch {
		case errors.Is(err, store.ErrNotFound):
			return fault.New(fault.Invalid, "oauth.request_over")
		case err != nil:
			return err
		case !grant.Spent.IsZero():
			return connectedPage.Render(w, http.StatusOK, visitor.Frame, "The app is connected", asked.app)
		}
		code, err := s.newCode(r.Context(), grant)
		if err == nil {
			s.sendBack(w, asked, url.Values{"code": {code}})
		}
		return err
	}
}

func allows(r *http.Request) bool { return r.PostFormValue("decision") == "allow" }
