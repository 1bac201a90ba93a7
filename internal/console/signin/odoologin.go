package signin

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store/secrets"
)

// On Odoo's own host, people may choose Odoo's login page, and the gateway keeps the session that it opens.
// Logging in there destroys the session that the browser brings, so one that is logged in is set aside meanwhile.

// backWindow is how long going Back is taken as the act of the person who has just left for Odoo's login page.
const backWindow = 2 * time.Minute

var (
	odooLoginPage  = signInPage{web.BarePage(templates, "templates/odoo-login.html"), "Use Odoo's login page"}
	odooReturnPage = signInPage{web.BarePage(templates, "templates/odoo-return.html"), "Continue with this Odoo login?"}
)

// odooLogin is a sign-in that is under way on Odoo's login page.
type odooLogin struct {
	State string `json:"state"`
	// SessionID is the browser's own Odoo session, and UserID its user, if it was logged in.
	SessionID string `json:"session_id"`
	UserID    int64  `json:"user_id"`
	// AnonymousID is the anonymous session that the browser got in its place. Any login on it changes its id.
	AnonymousID string `json:"stand_in"`
	// Tab is in the address of the page that was left, at the time Left. Only that tab's history has it.
	Tab     string    `json:"tab"`
	Started time.Time `json:"left"`
}

// startOdooLogin answers the click for Odoo's login page. If another tab would notice, the person is asked first.
func (s *Service) startOdooLogin(w http.ResponseWriter, r *http.Request, req *Request) error {
	req.AllowRetry() // anyone can send this form, so the store must keep nothing of it
	id, tab, next := valueOf(r, odooCookie.name), tabOf(r), safeNext(r.FormValue("next"))
	current, err := s.loggedInSession(r, req, id)
	if err != nil {
		return err
	}
	login, underWay := readEncrypted[odooLogin](s, r, odooLoginCookie)
	if tab == "" && (current != nil || underWay) {
		if current != nil {
			s.updateOdooCookie(w, r, current.ID())
		}
		web.Redirect(w, odooPath+"?"+url.Values{"tab": {rand.Text()}, "next": {next}}.Encode(), "")
		return nil
	}
	if !underWay {
		login.State = rand.Text()
	}
	if current != nil {
		if id, err = s.odoo.AnonymousSession(r.Context(), deviceOf(r, req)); err != nil {
			return err
		}
		login = odooLogin{
			State: login.State, SessionID: current.ID(), UserID: current.UserID(), AnonymousID: id, Tab: tab,
			Started: time.Now(),
		}
	}
	loginPage, err := s.odoo.LoginURL(r.Context(),
		returnPath+"?"+url.Values{"state": {login.State}, "next": {next}}.Encode())
	if err != nil {
		return err
	}
	if err := setEncrypted(s, w, odooLoginCookie, login); err != nil {
		return err
	}
	s.updateOdooCookie(w, r, id)
	web.Redirect(w, loginPage, "")
	return nil
}

func tabOf(r *http.Request) string { return fmt.Sprintf("%.32s", r.FormValue("tab")) }

// showOdooLogin asks before Odoo's login page. It is never cached, so it also learns that the person has gone Back.
func (s *Service) showOdooLogin(w http.ResponseWriter, r *http.Request, req *Request) error {
	if err := s.rateLimit(r.Context(), req); err != nil { // it asks Odoo, for anyone
		return err
	}
	if s.signedInAs(w, r, req) != "" {
		return redirectToNext(w, r)
	}
	id := valueOf(r, odooCookie.name)
	login, underWay := readEncrypted[odooLogin](s, r, odooLoginCookie)
	current, err := s.loggedInSession(r, req, id)
	switch {
	case err != nil:
		return err
	case current != nil:
		s.updateOdooCookie(w, r, current.ID())
		underWay = false
	case login.SessionID == "" || !secrets.Equal(login.Tab, tabOf(r)):
	case time.Since(login.Started) > backWindow || !odoo.SameSession(id, login.AnonymousID):
		late := fault.New(fault.Invalid, "signin.unfinished")
		return s.render(w, r, req, passwordPage, form{}, late)
	default:
		s.setCookie(w, odooLoginCookie, "")
		s.updateOdooCookie(w, r, login.SessionID)
		underWay = false
	}
	return s.render(w, r, req, odooLoginPage, form{Tab: tabOf(r), UnderWay: underWay}, nil)
}

func (s *Service) finishOdooLogin(w http.ResponseWriter, r *http.Request, req *Request) error {
	login, ok := readEncrypted[odooLogin](s, r, odooLoginCookie)
	if !ok || !secrets.Equal(login.State, r.FormValue("state")) {
		// Back and Forward lead here too. Whatever session the browser has is its own.
		web.Redirect(w, withNext(signInPath, r.FormValue("next")), "")
		return nil
	}
	// A login page that was left open also leads here when it is reloaded,
	// once someone has logged in elsewhere to work.
	if id := valueOf(r, odooCookie.name); isSafeMethod(r) && !comesFromLoginForm(r) &&
		!odoo.SameSession(id, login.SessionID) {
		if current, err := s.loggedInSession(r, req, id); err != nil {
			return err
		} else if current != nil {
			s.updateOdooCookie(w, r, current.ID())
			return s.render(w, r, req, odooReturnPage, form{State: login.State}, nil)
		}
	}
	// A reload must not store the session a second time, so the return counts as a form.
	r.PostForm = url.Values{web.FormIDField: {login.State}}
	return s.idempotent(odooLoginCookie, func(w http.ResponseWriter, r *http.Request, req *Request) error {
		if err := s.adoptSession(w, r, req, login); err != nil {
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
func (s *Service) adoptSession(w http.ResponseWriter, r *http.Request, req *Request, login odooLogin) error {
	id := valueOf(r, odooCookie.name)
	if id != "" && odoo.SameSession(id, login.SessionID) {
		s.setCookie(w, odooLoginCookie, "")
		return fault.New(fault.Invalid, "signin.session_brought_back")
	}
	session, err := s.loggedInSession(r, req, id)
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
