package signin

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store/secrets"
)

// On Odoo's own host, people take the console for a part of Odoo, and expect logging out of Odoo to close it.
// So a console session holds only while the browser is logged in to Odoo as the same person, or has been
// logged in as nobody ever since the sign-in. Odoo changes the session's id at each login and logout.

// sessionCheckTimeout keeps the console within reach while Odoo hangs.
const sessionCheckTimeout = 5 * time.Second

var odooCookie = cookie{odoo.SessionCookie, 7 * 24 * time.Hour}

// binding is the browser's Odoo session, as a console session last saw it.
type binding struct {
	// Console and Odoo are digests of the two sessions.
	Console  string `json:"console"`
	Odoo     string `json:"odoo"`
	LoggedIn bool   `json:"logged_in"`
}

func bindingTo(sessionID string, loggedIn bool) binding {
	return binding{Odoo: secrets.Digest(odoo.SessionPrefix(sessionID)), LoggedIn: loggedIn}
}

func (s *Service) bind(w http.ResponseWriter, token string, bound binding) error {
	bound.Console = secrets.Digest(token)
	return setEncrypted(s, w, bindingCookie, bound)
}

// checkBinding ends the console session if its person has logged out of Odoo in this browser, or another has logged in.
func (s *Service) checkBinding(w http.ResponseWriter, r *http.Request, req *Request, token string) error {
	if !s.onOdooHost || token == "" {
		return nil
	}
	console, err := s.identity.ConsoleSession(r.Context(), token)
	if fault.Is(err, fault.Unauthenticated) {
		return nil // there is nothing to end
	} else if err != nil {
		return err
	}
	if holds, err := s.bindingValid(w, r, req, token, console.UserID); holds || err != nil {
		return err
	}
	return s.endSession(w, r, req, "This browser is not logged in to Odoo as this person any more.")
}

func (s *Service) bindingValid(
	w http.ResponseWriter, r *http.Request, req *Request, token string, userID int64,
) (bool, error) {
	id := valueOf(r, odooCookie.name)
	bound, ok := readEncrypted[binding](s, r, bindingCookie)
	if ok && bound.Console == secrets.Digest(token) && bound.Odoo == bindingTo(id, false).Odoo {
		return !bound.LoggedIn || !s.odooSessionEnded(w, r, req, id), nil
	}
	current, err := s.loggedInSession(r, req, id)
	if current == nil {
		return false, err
	}
	if s.updateOdooCookie(w, r, current.ID()); current.UserID() != userID {
		return false, nil
	}
	return true, s.bind(w, token, bindingTo(id, true))
}

// odooSessionEnded reports whether Odoo says that it has ended the browser's session,
// as after a timeout or from another device.
func (s *Service) odooSessionEnded(w http.ResponseWriter, r *http.Request, req *Request, id string) bool {
	ctx, cancel := context.WithTimeout(r.Context(), sessionCheckTimeout)
	defer cancel()
	current := odoo.NewSession(0, id, deviceOf(r, req), nil)
	err := s.odoo.CheckSession(ctx, current)
	s.updateOdooCookie(w, r, current.ID())
	return fault.Is(err, fault.Unauthenticated)
}

// loggedInSession returns the browser's session with an id, or nil if nobody is logged in on it.
// Asking may rotate the id.
func (s *Service) loggedInSession(r *http.Request, req *Request, id string) (*odoo.Session, error) {
	session, err := s.odoo.Adopt(r.Context(), id, deviceOf(r, req))
	if fault.Is(err, fault.Unauthenticated) {
		err = nil
	}
	return session, err
}

// reconcileOdooSession leaves the browser logged in to Odoo as the person who has just proved who they are,
// or as nobody.
// id is the session that it has now, if any. A session that was set aside comes back if it is theirs, and ends if not.
func (s *Service) reconcileOdooSession(
	w http.ResponseWriter,
	r *http.Request,
	req *Request,
	userID int64,
	id string,
) (binding, error) {
	current, err := s.loggedInSession(r, req, id)
	login, underWay := readEncrypted[odooLogin](s, r, odooLoginCookie)
	switch {
	case err != nil || login.SessionID == "" || odoo.SameSession(login.SessionID, id):
	case login.UserID == userID && current == nil:
		current, err = s.loggedInSession(r, req, login.SessionID)
	default:
		err = s.odoo.Destroy(r.Context(), odoo.NewSession(0, login.SessionID, deviceOf(r, req), nil))
	}
	if err == nil && current != nil && current.UserID() != userID {
		current, id, err = nil, "", s.odoo.Destroy(r.Context(), current)
	}
	if current != nil {
		id = current.ID()
	} else if id == "" && err == nil {
		// Without a session to watch, a login and logout before the next page would go unnoticed.
		id, err = s.odoo.AnonymousSession(r.Context(), deviceOf(r, req))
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

func deviceOf(r *http.Request, req *Request) odoo.Device {
	return odoo.Device{
		Address: req.Info.Address, UserAgent: strings.ToValidUTF8(fmt.Sprintf("%.512s", r.UserAgent()), ""),
	}
}

// updateOdooCookie sets Odoo's own cookie as Odoo would, unless the browser has that id already.
//
// The cookie is never removed. Odoo opens a session for each request that comes without one, so the answer to an image
// or to another tab's poll could replace the session that a login form belongs to: "invalid CSRF token".
func (s *Service) updateOdooCookie(w http.ResponseWriter, r *http.Request, sessionID string) {
	if sessionID == valueOf(r, odooCookie.name) {
		return
	}
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Odoo's cookie names no SameSite
		Name: odooCookie.name, Value: sessionID, Path: "/", MaxAge: odooCookie.maxAge(sessionID),
		HttpOnly: true, Secure: s.cookies.secure,
	})
}
