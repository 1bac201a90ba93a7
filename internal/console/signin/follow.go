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

// checkPatience keeps the console within reach while Odoo hangs.
const checkPatience = 5 * time.Second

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
	return setSealed(s, w, bindingCookie, bound)
}

// followOdoo ends the console session if its person has logged out of Odoo in this browser, or another has logged in.
func (s *Service) followOdoo(w http.ResponseWriter, r *http.Request, v *Request, token string) error {
	if !s.mounted || token == "" {
		return nil
	}
	console, err := s.identity.ConsoleSession(r.Context(), token)
	if fault.Is(err, fault.Unauthenticated) {
		return nil // there is nothing to end
	} else if err != nil {
		return err
	}
	if holds, err := s.bindingHolds(w, r, v, token, console.UserID); holds || err != nil {
		return err
	}
	return s.endSession(w, r, v, "This browser is not logged in to Odoo as this person any more.")
}

func (s *Service) bindingHolds(
	w http.ResponseWriter, r *http.Request, v *Request, token string, userID int64,
) (bool, error) {
	id := valueOf(r, odooCookie.name)
	bound, ok := readSealed[binding](s, r, bindingCookie)
	if ok && bound.Console == secrets.Digest(token) && bound.Odoo == bindingTo(id, false).Odoo {
		return !bound.LoggedIn || !s.hasEnded(w, r, v, id), nil
	}
	own, err := s.loggedIn(r, v, id)
	if own == nil {
		return false, err
	}
	if s.updateOdooCookie(w, r, own.ID()); own.UserID() != userID {
		return false, nil
	}
	return true, s.bind(w, token, bindingTo(id, true))
}

// hasEnded reports whether Odoo says that it has ended the browser's session,
// as after a timeout or from another device.
func (s *Service) hasEnded(w http.ResponseWriter, r *http.Request, v *Request, id string) bool {
	ctx, cancel := context.WithTimeout(r.Context(), checkPatience)
	defer cancel()
	own := odoo.NewSession(0, id, deviceOf(r, v), nil)
	err := s.odoo.CheckSession(ctx, own)
	s.updateOdooCookie(w, r, own.ID())
	return fault.Is(err, fault.Unauthenticated)
}

// loggedIn returns the browser's session with an id, or nil if nobody is logged in on it. Asking may rotate the id.
func (s *Service) loggedIn(r *http.Request, v *Request, id string) (*odoo.Session, error) {
	session, err := s.odoo.Adopt(r.Context(), id, deviceOf(r, v))
	if fault.Is(err, fault.Unauthenticated) {
		err = nil
	}
	return session, err
}

// settleOdooSession leaves the browser logged in to Odoo as the person who has just proved who they are, or as nobody.
// id is the session that it has now, if any. A session that was set aside comes back if it is theirs, and ends if not.
func (s *Service) settleOdooSession(
	w http.ResponseWriter,
	r *http.Request,
	v *Request,
	userID int64,
	id string,
) (binding, error) {
	own, err := s.loggedIn(r, v, id)
	held, underWay := readSealed[aside](s, r, asideCookie)
	switch {
	case err != nil || held.SessionID == "" || odoo.SameSession(held.SessionID, id):
	case held.UserID == userID && own == nil:
		own, err = s.loggedIn(r, v, held.SessionID)
	default:
		err = s.odoo.Destroy(r.Context(), odoo.NewSession(0, held.SessionID, deviceOf(r, v), nil))
	}
	if err == nil && own != nil && own.UserID() != userID {
		own, id, err = nil, "", s.odoo.Destroy(r.Context(), own)
	}
	if own != nil {
		id = own.ID()
	} else if id == "" && err == nil {
		// Without a session to watch, a login and logout before the next page would go unnoticed.
		id, err = s.odoo.AnonymousSession(r.Context(), deviceOf(r, v))
	}
	if err != nil {
		return binding{}, err
	}
	if underWay {
		s.setCookie(w, asideCookie, "")
	}
	s.updateOdooCookie(w, r, id)
	return bindingTo(id, own != nil), nil
}

func deviceOf(r *http.Request, v *Request) odoo.Device {
	return odoo.Device{
		Address: v.Info.Address, UserAgent: strings.ToValidUTF8(fmt.Sprintf("%.512s", r.UserAgent()), ""),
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
