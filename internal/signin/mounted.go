package signin

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/secrets"
	"odoo-mcpd/internal/web"
)

// On Odoo's own host, people sign in on Odoo's login page. The browser's Odoo session is set aside meanwhile,
// so that Odoo opens a new one; the gateway keeps that, and the browser gets its own back.

var odooCookie = cookie{odoo.SessionCookie, 7 * 24 * time.Hour}

// aside is a sign-in that is under way on Odoo's login page.
type aside struct {
	State string `json:"state"`
	// SessionID is the browser's own Odoo session, if it had one.
	SessionID string `json:"session_id"`
}

func (s *Service) sendToOdoo(w http.ResponseWriter, r *http.Request, v *Visitor) error {
	// Only a person who is looking may lose their Odoo session for a while: not a prefetch, a frame or an image.
	if destination := r.Header.Get("Sec-Fetch-Dest"); r.Header.Get("Sec-Purpose") != "" || destination != "" && destination != "document" {
		return fault.New(fault.Denied, "Open this page in a tab of its own to sign in.")
	}
	held := aside{State: rand.Text(), SessionID: valueOf(r, odooCookie.name)}
	if earlier, ok := readSealed[aside](s, r, asideCookie); ok {
		// An earlier attempt is unfinished. Its session is still the browser's own, unless the person has logged in since.
		switch since, err := s.odoo.Adopt(r.Context(), held.SessionID, deviceOf(r, v)); {
		case fault.Is(err, fault.Unauthenticated):
			held = earlier
		case err != nil:
			return err
		default:
			held.SessionID = since.ID()
		}
	}
	query := url.Values{"state": {held.State}, "next": {safeNext(r.FormValue("next"))}}
	loginPage, err := s.odoo.LoginURL(r.Context(), returnPath+"?"+query.Encode())
	if err != nil {
		return err
	}
	if err := setSealed(s, w, asideCookie, held); err != nil {
		return err
	}
	s.setOdooCookie(w, "")
	web.Redirect(w, loginPage, "")
	return nil
}

func (s *Service) returnFromOdoo(w http.ResponseWriter, r *http.Request, v *Visitor) error {
	held, ok := readSealed[aside](s, r, asideCookie)
	if !ok || !secrets.Equal(held.State, r.FormValue("state")) {
		return fault.New(fault.Invalid, "This sign-in is over, or was started in another browser. Open the console and sign in again.")
	}
	s.setCookie(w, asideCookie, "")
	fresh := valueOf(r, odooCookie.name)
	if fresh != "" && odoo.SameSession(fresh, held.SessionID) {
		return fault.New(fault.Invalid, "Another Odoo tab brought your session back before Odoo could open a new one. Close that tab and sign in again.")
	}
	s.setOdooCookie(w, held.SessionID)
	var result identity.SignIn
	session, err := s.odoo.Adopt(r.Context(), fresh, deviceOf(r, v))
	if err == nil {
		result, err = s.identity.SignInWithSession(r.Context(), v.Arrival.Config, session, v.Arrival.Address)
	}
	return s.finish(w, r, v, "", result, err)
}

func deviceOf(r *http.Request, v *Visitor) odoo.Device {
	return odoo.Device{Address: v.Arrival.Address, UserAgent: strings.ToValidUTF8(fmt.Sprintf("%.512s", r.UserAgent()), "")}
}

// setOdooCookie sets Odoo's own cookie as Odoo would, or removes it.
func (s *Service) setOdooCookie(w http.ResponseWriter, sessionID string) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Odoo's cookie names no SameSite
		Name: odooCookie.name, Value: sessionID, Path: "/", MaxAge: odooCookie.maxAge(sessionID), HttpOnly: true, Secure: s.cookies.secure,
	})
}
