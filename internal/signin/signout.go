package signin

import (
	"net/http"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/web"
)

var signedOutPage = web.BarePage(templates, "templates/signed-out.html")

// signOut asks nothing of Odoo first, so it works for a blocked person and during an outage.
func (s *Service) signOut(w http.ResponseWriter, r *http.Request, v *Visitor) error {
	if token := s.cookieValue(r, sessionCookie); token != "" {
		if err := readForm(r, signInBodyLimit, token); err != nil {
			return err
		}
		session, err := s.identity.SignOut(r.Context(), token)
		if err == nil {
			entry := audit.Entry{Event: audit.AuthSuccess, UserID: session.UserID, Login: session.Login, App: session.App, Tool: "sign-out"}
			err = s.gateway.Record(r.Context(), v.Arrival, entry, nil)
		}
		if err != nil && !fault.Is(err, fault.Unauthenticated) {
			return err
		}
		s.setCookie(w, sessionCookie, "")
	}
	if s.mounted && r.FormValue("next") == "" {
		// Going on to sign in, unasked, would set the browser's Odoo session aside.
		web.Redirect(w, signOutPath, "")
	} else {
		web.Redirect(w, withNext(signInPath, r.FormValue("next")), "You are signed out. Your apps stay connected.")
	}
	return nil
}

func (s *Service) showSignedOut(w http.ResponseWriter, r *http.Request, v *Visitor) error {
	if s.cookieValue(r, sessionCookie) != "" {
		web.Redirect(w, web.Root, "")
		return nil
	}
	return signedOutPage.Render(w, http.StatusOK, v.Frame, "Signed out", nil)
}
