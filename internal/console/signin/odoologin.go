package signin

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store/secrets"
)

// On Odoo's own host, people may choose Odoo's login page, and the gateway keeps the session that it opens.

var (
	odooLoginPage  = signInPage{web.BarePage(templates, "templates/odoo-login.html"), "Use Odoo's login page"}
	odooReturnPage = signInPage{web.BarePage(templates, "templates/odoo-return.html"), "Continue with this Odoo login?"}
)

// odooLogin is a sign-in that is under way on Odoo's login page.
type odooLogin struct {
	// State ties the return from that page to this browser, as in OAuth.
	State  string        `json:"state"`
	Parked parkedSession `json:",inline"`
}

// address is that of a later step of the sign-in, which leads on to next.
func (l odooLogin) address(path, next string) string {
	return path + "?" + url.Values{"state": {l.State}, "next": {safeNext(next)}}.Encode()
}

func tabOf(r *http.Request) string { return fmt.Sprintf("%.32s", r.FormValue("tab")) }

// startOdooLogin answers the click for Odoo's login page. If another tab would notice, the person is asked first.
func (s *Service) startOdooLogin(w http.ResponseWriter, r *http.Request, req *Request) error {
	req.AllowRetry() // anyone can send this form, so the store must keep nothing of it
	next := safeNext(r.FormValue("next"))
	current, err := s.currentOdooSession(w, r, req)
	if err != nil {
		return err
	}
	login, underWay := readEncrypted[odooLogin](s, r, odooLoginCookie)
	if tabOf(r) == "" && (current != nil || underWay) {
		web.Redirect(w, odooPath+"?"+url.Values{"tab": {rand.Text()}, "next": {next}}.Encode(), "")
		return nil
	}
	if !underWay {
		login.State = rand.Text()
	}
	if current != nil {
		if login.Parked, err = s.replaceParked(r, req, login.Parked, current); err != nil {
			return err
		}
		s.setOdooCookie(w, login.Parked.AnonymousID)
	}
	if err := setEncrypted(s, w, odooLoginCookie, login); err != nil {
		return err
	}
	web.Redirect(w, login.address(leavePath, next), "")
	return nil
}

// duringOdooLogin serves a step of the sign-in that this browser has started, unless its parked session is back.
func (s *Service) duringOdooLogin(step func(http.ResponseWriter, *http.Request, *Request, odooLogin) error) Handler {
	return func(w http.ResponseWriter, r *http.Request, req *Request) error {
		login, ok := readEncrypted[odooLogin](s, r, odooLoginCookie)
		if !ok || !secrets.Equal(login.State, r.FormValue("state")) {
			// Back and Forward lead here too. Whatever session the browser has is its own.
			web.Redirect(w, withNext(signInPath, r.FormValue("next")), "")
			return nil
		}
		if id := valueOf(r, odooCookie.name); login.Parked.is(id) {
			return s.explainBroughtBack(w, r, req, id)
		}
		return step(w, r, req, login)
	}
}

// leaveForOdooLogin sends the browser on to Odoo's login page. Only this request shows that it has given up its
// session: a browser that never got the answer to the click works on in that session, which must then not be ended.
func (s *Service) leaveForOdooLogin(w http.ResponseWriter, r *http.Request, req *Request, login odooLogin) error {
	loginPage, err := s.odoo.LoginURL(r.Context(), login.address(returnPath, r.FormValue("next")))
	if err != nil {
		return err
	}
	if err := s.scheduleEnd(r, req, login.Parked); err != nil {
		return err
	}
	web.Redirect(w, loginPage, "")
	return nil
}

// replaceParked parks the current session. The cookie has room for one, so an earlier one ends.
func (s *Service) replaceParked(
	r *http.Request, req *Request, earlier parkedSession, current *odoo.Session,
) (parkedSession, error) {
	if !earlier.is(current.ID()) {
		if err := s.endParked(r, req, earlier); err != nil {
			return parkedSession{}, err
		}
	}
	return s.park(r, current)
}

// showOdooLogin is the page before Odoo's login page. It is never cached, so Back loads it again.
func (s *Service) showOdooLogin(w http.ResponseWriter, r *http.Request, req *Request) error {
	if s.signedInAs(w, r, req) != "" {
		return redirectToNext(w, r)
	}
	login, underWay := readEncrypted[odooLogin](s, r, odooLoginCookie)
	switch current, err := s.currentOdooSession(w, r, req); {
	case err != nil:
		return err
	case current == nil && login.Parked.isFromTab(tabOf(r)):
		return s.goBack(w, r, req, login.Parked)
	case current != nil && login.Parked.is(current.ID()):
		return s.explainBroughtBack(w, r, req, current.ID())
	default:
		return s.askBeforeOdooLogin(w, r, req, underWay && current == nil)
	}
}

func (s *Service) askBeforeOdooLogin(w http.ResponseWriter, r *http.Request, req *Request, underWay bool) error {
	server, err := s.odoo.Server(r.Context())
	if err != nil {
		return err
	}
	data := form{Tab: tabOf(r), UnderWay: underWay, TabsInterfere: server.Version.AlwaysSetsCookie()}
	return s.render(w, r, req, odooLoginPage, data, nil)
}

// finishOdooLogin is where Odoo's login page sends the browser once it is logged in.
func (s *Service) finishOdooLogin(w http.ResponseWriter, r *http.Request, req *Request, login odooLogin) error {
	// A login page that was left open also leads here when it is reloaded, after someone has logged in to work.
	if isSafeMethod(r) && !comesFromLoginForm(r) {
		if current, err := s.currentOdooSession(w, r, req); err != nil {
			return err
		} else if current != nil {
			return s.render(w, r, req, odooReturnPage, form{State: login.State}, nil)
		}
	}
	// A reload must not store the session a second time, so the return counts as a form.
	r.PostForm = url.Values{web.FormIDField: {login.State}}
	return s.idempotent(odooLoginCookie, func(w http.ResponseWriter, r *http.Request, req *Request) error {
		if err := s.adoptSession(w, r, req); err != nil {
			return s.render(w, r, req, passwordPage, form{}, s.gateway.Explain(r.Context(), err))
		}
		return nil
	}, replay)(w, r, req)
}

// comesFromLoginForm reports whether a request comes from a form of Odoo's login page.
func comesFromLoginForm(r *http.Request) bool {
	from, err := url.Parse(r.Referer())
	return err == nil && strings.Contains(from.Path, "/web/login") // a website puts the language before it
}

// adoptSession signs in with the session that Odoo's login page has opened, which the browser gives up.
func (s *Service) adoptSession(w http.ResponseWriter, r *http.Request, req *Request) error {
	session, err := s.loggedInSession(r, req, valueOf(r, odooCookie.name))
	if err != nil {
		return err
	} else if session == nil {
		return fault.New(fault.Unauthenticated, "signin.not_logged_in")
	}
	bound, err := s.reconcileOdooSession(w, r, req, session.UserID(), "")
	if err != nil {
		return err
	}
	result, err := s.identity.SignInWithSession(r.Context(), req.Info.Config, session, req.Info.Address)
	if err := s.logAttempt(r, req, "", result, err); err != nil {
		return err
	}
	return s.startSession(w, r, req, result, bound)
}
