package signin

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// odooCookie is Odoo's own cookie, which the gateway sees on Odoo's host.
var odooCookie = cookie{odoo.SessionCookie, 7 * 24 * time.Hour}

func deviceOf(r *http.Request, req *Request) odoo.Device {
	return odoo.Device{
		Address: req.Info.Address, UserAgent: strings.ToValidUTF8(fmt.Sprintf("%.512s", r.UserAgent()), ""),
	}
}

// loggedInSession returns the session with an id, or nil if nobody is logged in on it. Asking may rotate the id.
func (s *Service) loggedInSession(r *http.Request, req *Request, id string) (*odoo.Session, error) {
	session, err := s.odoo.Adopt(r.Context(), id, deviceOf(r, req))
	if fault.Is(err, fault.Unauthenticated) {
		err = nil
	}
	return session, err
}

// currentOdooSession is loggedInSession for the browser's cookie, which it keeps up to date.
func (s *Service) currentOdooSession(w http.ResponseWriter, r *http.Request, req *Request) (*odoo.Session, error) {
	current, err := s.loggedInSession(r, req, valueOf(r, odooCookie.name))
	if current != nil {
		s.updateOdooCookie(w, r, current.ID())
	}
	return current, err
}

// reconcileOdooSession leaves the browser logged in to Odoo as the user who has just signed in, or as nobody.
// id is the session that it has now, if any. A parked session comes back if it is that user's, and ends if not.
func (s *Service) reconcileOdooSession(
	w http.ResponseWriter, r *http.Request, req *Request, userID int64, id string,
) (binding, error) {
	login, underWay := readEncrypted[odooLogin](s, r, odooLoginCookie)
	current, err := s.loggedInSession(r, req, id)
	switch parked := login.Parked; {
	case err != nil || parked.is(id):
	case parked.UserID == userID && current == nil:
		current, err = s.loggedInSession(r, req, parked.ID)
	default:
		err = s.endParked(r, req, parked)
	}
	if err != nil {
		return binding{}, err
	}
	if current != nil && current.UserID() != userID {
		if err := s.odoo.Destroy(r.Context(), current); err != nil {
			return binding{}, err
		}
		current, id = nil, ""
	}
	if current != nil {
		id, err = current.ID(), s.identity.UnparkSession(r.Context(), current.ID())
	} else {
		id, err = s.sessionToWatch(r, req, id)
	}
	if err != nil {
		return binding{}, err
	}
	if underWay {
		s.setCookie(w, odooLoginCookie, "")
	}
	s.updateOdooCookie(w, r, id)
	return bindingTo(id, current != nil), nil
}

// sessionToWatch returns an anonymous session whose id changes only at a login or logout: the browser's own if Odoo
// goes on with it, or else a new one. Without one, a login and logout before the next page would go unnoticed.
func (s *Service) sessionToWatch(r *http.Request, req *Request, id string) (string, error) {
	if id != "" {
		if kept, err := s.odoo.KeepsSessionID(r.Context(), id, deviceOf(r, req)); kept || err != nil {
			return id, err
		}
	}
	return s.odoo.AnonymousSession(r.Context(), deviceOf(r, req))
}

// updateOdooCookie is setOdooCookie, unless the browser has that id already.
func (s *Service) updateOdooCookie(w http.ResponseWriter, r *http.Request, sessionID string) {
	if sessionID != valueOf(r, odooCookie.name) {
		s.setOdooCookie(w, sessionID)
	}
}

// setOdooCookie sets Odoo's own cookie as Odoo would.
//
// The cookie is never removed. Odoo opens a session for each request that comes without one, so the answer to an image
// or to another tab's poll could replace the session that a login form belongs to: "invalid CSRF token".
func (s *Service) setOdooCookie(w http.ResponseWriter, sessionID string) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Odoo's cookie names no SameSite
		Name: odooCookie.name, Value: sessionID, Path: "/", MaxAge: odooCookie.maxAge(sessionID),
		HttpOnly: true, Secure: s.cookies.secure,
	})
}
