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
	leavingPage   = signInPage{web.BarePage(templates, "templates/leaving.html"), "Use Odoo's login page"}
	returningPage = signInPage{web.BarePage(templates, "templates/returning.html"), "Continue with this Odoo login?"}
)

// aside is a sign-in that is under way on Odoo's login page.
type aside struct {
	State string `json:"state"`
	// SessionID is the browser's own Odoo session, and UserID its user, if it was logged in.
	SessionID string `json:"session_id"`
	UserID    int64  `json:"user_id"`
	// StandIn is the anonymous session that the browser got in its place. Any login on it changes its id.
	StandIn string `json:"stand_in"`
	// Tab is in the address of the page that was left, at the time Left. Only that tab's history has it.
	Tab  string    `json:"tab"`
	Left time.Time `json:"left"`
}

// sendToOdoo answers the click for Odoo's login page. If another tab would notice, the person is asked first.
func (s *Service) sendToOdoo(w http.ResponseWriter, r *http.Request, v *Request) error {
	v.AllowRetry() // anyone can send this form, so the store must keep nothing of it
	id, tab, next := valueOf(r, odooCookie.name), tabOf(r), safeNext(r.FormValue("next"))
	own, err := s.loggedIn(r, v, id)
	if err != nil {
		return err
	}
	held, underWay := readSealed[aside](s, r, asideCookie)
	if tab == "" && (own != nil || underWay) {
		if own != nil {
			s.updateOdooCookie(w, r, own.ID())
		}
		web.Redirect(w, odooPath+"?"+url.Values{"tab": {rand.Text()}, "next": {next}}.Encode(), "")
		return nil
	}
	if !underWay {
		held.State = rand.Text()
	}
	if own != nil {
		if id, err = s.odoo.AnonymousSession(r.Context(), deviceOf(r, v)); err != nil {
			return err
		}
		held = aside{
			State: held.State, SessionID: own.ID(), UserID: own.UserID(), StandIn: id, Tab: tab, Left: time.Now(),
		}
	}
	loginPage, err := s.odoo.LoginURL(r.Context(),
		returnPath+"?"+url.Values{"state": {held.State}, "next": {next}}.Encode())
	if err != nil {
		return err
	}
	if err := setSealed(s, w, asideCookie, held); err != nil {
		return err
	}
	s.updateOdooCookie(w, r, id)
	web.Redirect(w, loginPage, "")
	return nil
}

func tabOf(r *http.Request) string { return fmt.Sprintf("%.32s", r.FormValue("tab")) }

// showLeaving asks before Odoo's login page. It is never cached, so it also learns that the person has gone Back.
func (s *Service) showLeaving(w http.ResponseWriter, r *http.Request, v *Request) error {
	if err := s.countForm(r.Context(), v); err != nil { // it asks Odoo, for anyone
		return err
	}
	if s.signedInAs(w, r, v) != "" {
		return goOn(w, r)
	}
	id := valueOf(r, odooCookie.name)
	held, underWay := readSealed[aside](s, r, asideCookie)
	own, err := s.loggedIn(r, v, id)
	switch {
	case err != nil:
		return err
	case own != nil:
		s.updateOdooCookie(w, r, own.ID())
		underWay = false
	case held.SessionID == "" || !secrets.Equal(held.Tab, tabOf(r)):
	case time.Since(held.Left) > backWindow || !odoo.SameSession(id, held.StandIn):
		late := fault.New(fault.Invalid, "signin.unfinished")
		return s.render(w, r, v, passwordPage, form{}, late)
	default:
		s.setCookie(w, asideCookie, "")
		s.updateOdooCookie(w, r, held.SessionID)
		underWay = false
	}
	return s.render(w, r, v, leavingPage, form{Tab: tabOf(r), UnderWay: underWay}, nil)
}

func (s *Service) returnFromOdoo(w http.ResponseWriter, r *http.Request, v *Request) error {
	held, ok := readSealed[aside](s, r, asideCookie)
	if !ok || !secrets.Equal(held.State, r.FormValue("state")) {
		// Back and Forward lead here too. Whatever session the browser has is its own.
		web.Redirect(w, withNext(signInPath, r.FormValue("next")), "")
		return nil
	}
	// A login page that was left open also leads here when it is reloaded,
	// once someone has logged in elsewhere to work.
	if id := valueOf(r, odooCookie.name); onlyReads(r) && !followsLogin(r) && !odoo.SameSession(id, held.SessionID) {
		if own, err := s.loggedIn(r, v, id); err != nil {
			return err
		} else if own != nil {
			s.updateOdooCookie(w, r, own.ID())
			return s.render(w, r, v, returningPage, form{State: held.State}, nil)
		}
	}
	// A reload must not store the session a second time, so the return counts as a form.
	r.PostForm = url.Values{web.FormIDField: {held.State}}
	return s.once(asideCookie, func(w http.ResponseWriter, r *http.Request, v *Request) error {
		if err := s.takeSession(w, r, v, held); err != nil {
			return s.render(w, r, v, passwordPage, form{}, s.gateway.Explain(r.Context(), err))
		}
		return nil
	}, replay)(w, r, v)
}

// followsLogin reports whether a request comes from a form of Odoo's login page.
func followsLogin(r *http.Request) bool {
	from, err := url.Parse(r.Referer())
	return err == nil && strings.Contains(from.Path, "/web/login") // a website puts the language before it
}

// takeSession signs in with the session that Odoo's login page has opened, which the browser gives up.
func (s *Service) takeSession(w http.ResponseWriter, r *http.Request, v *Request, held aside) error {
	id := valueOf(r, odooCookie.name)
	if id != "" && odoo.SameSession(id, held.SessionID) {
		s.setCookie(w, asideCookie, "")
		return fault.New(fault.Invalid, "signin.session_brought_back")
	}
	session, err := s.loggedIn(r, v, id)
	if err != nil {
		return err
	} else if session == nil {
		return fault.New(fault.Unauthenticated, "signin.not_logged_in")
	}
	bound, err := s.settleOdooSession(w, r, v, session.UserID(), "")
	if err != nil {
		return err
	}
	result, err := s.identity.SignInWithSession(r.Context(), v.Info.Config, session, v.Info.Address)
	if err := s.record(r, v, "", result, err); err != nil {
		return err
	}
	return s.enter(w, r, v, result, bound)
}
