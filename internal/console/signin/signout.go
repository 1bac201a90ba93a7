package signin

import (
	"net/http"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
)

// signOut asks nothing of Odoo first, so it works for a blocked person and during an outage.
func (s *Service) signOut(w http.ResponseWriter, r *http.Request, req *Request) error {
	if token := s.cookieValue(r, sessionCookie); token != "" {
		if err := readForm(r, signInBodyLimit, token); err != nil {
			return err
		}
		if err := s.endSession(w, r, req, ""); err != nil {
			return err
		}
	}
	web.Redirect(w, withNext(signInPath, r.FormValue("next")), "You are signed out. Your apps stay connected.")
	return nil
}

// endSession ends the browser's console session, if it has one, and logs why.
func (s *Service) endSession(w http.ResponseWriter, r *http.Request, req *Request, reason string) error {
	session, err := s.identity.SignOut(r.Context(), s.cookieValue(r, sessionCookie))
	if err == nil {
		err = s.gateway.Record(r.Context(), req.Info, audit.Entry{
			Event: audit.AuthSuccess, UserID: session.UserID, Login: session.Login, App: session.App,
			Tool: "sign-out", Detail: reason,
		}, nil)
	}
	if err != nil && !fault.Is(err, fault.Unauthenticated) {
		return err
	}
	s.setCookie(w, sessionCookie, "")
	return nil
}
