package signin

import (
	"net/http"
	"slices"
	"strings"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store/secrets"
)

// maxKnownLogins is how many people one browser is remembered for.
const maxKnownLogins = 10

// completeSignIn logs an attempt on the gateway's own forms. If it succeeded, the browser gets its session and goes on.
func (s *Service) completeSignIn(
	w http.ResponseWriter, r *http.Request, req *Request, login string, result identity.SignIn, outcome error,
) error {
	if err := s.logAttempt(r, req, login, result, outcome); err != nil {
		return err
	}
	var bound binding
	var err error
	if s.onOdooHost {
		bound, err = s.reconcileOdooSession(w, r, req, result.User.ID, valueOf(r, odooCookie.name))
	}
	if err == nil {
		err = s.startSession(w, r, req, result, bound)
	}
	if err != nil {
		return s.gateway.Explain(r.Context(), err)
	}
	return nil
}

// logAttempt logs an attempt, and returns what the person may be told of its failure.
func (s *Service) logAttempt(r *http.Request, req *Request, login string, result identity.SignIn, outcome error) error {
	entry := audit.Entry{Event: audit.AuthSuccess, App: identity.ConsoleApp, Tool: "sign-in"}
	if result.User != nil {
		entry.UserID, entry.Login = result.User.ID, result.User.Login
	} else if !odoo.IsKey(login) {
		entry.Login = login
	}
	return s.gateway.Record(r.Context(), req.Info, entry, outcome)
}

// startSession gives the browser its console session, and sends it on.
func (s *Service) startSession(
	w http.ResponseWriter, r *http.Request, req *Request, result identity.SignIn, bound binding,
) error {
	earlier := s.cookieValue(r, sessionCookie)
	token, err := s.identity.KeepOneSession(r.Context(), req.Info.Config, earlier, result.Token, req.Info.Address)
	if err != nil {
		return err
	}
	s.setCookie(w, sessionCookie, token)
	if s.onOdooHost {
		if err := s.bind(w, token, bound); err != nil {
			return err
		}
	}
	if err := s.rememberLogin(w, r, result.User.Login); err != nil {
		return err
	}
	return redirectToNext(w, r)
}

// redirectToNext sends the browser to the page that it came for.
func redirectToNext(w http.ResponseWriter, r *http.Request) error {
	web.Redirect(w, safeNext(r.FormValue("next")), "")
	return nil
}

// signedInAs is the login of the person who is signed in to the console, or "" if nobody can be confirmed.
func (s *Service) signedInAs(w http.ResponseWriter, r *http.Request, req *Request) string {
	token := s.cookieValue(r, sessionCookie)
	if token == "" || s.checkBinding(w, r, req, token) != nil {
		return ""
	}
	person, _, err := s.identity.Person(r.Context(), req.Info.Config, token, req.Info.Address)
	if err != nil {
		return ""
	}
	return person.User.Login
}

func loginDigest(login string) string { return secrets.Digest(strings.ToLower(login))[:16] }

// rememberLogin puts a login first among those that the browser is known for.
func (s *Service) rememberLogin(w http.ResponseWriter, r *http.Request, login string) error {
	known, _ := readEncrypted[[]string](s, r, knownCookie)
	digest := loginDigest(login)
	known = slices.Insert(slices.DeleteFunc(known, func(other string) bool { return other == digest }), 0, digest)
	return setEncrypted(s, w, knownCookie, known[:min(len(known), maxKnownLogins)])
}

// sourceOf tells whether the browser has signed in with a login before. An API key may come without one.
func (s *Service) sourceOf(r *http.Request, req *Request, login string) identity.LoginSource {
	known, _ := readEncrypted[[]string](s, r, knownCookie)
	for _, digest := range known {
		if login == "" || digest == loginDigest(login) {
			return identity.LoginSource{Address: req.Info.Address, KnownLogin: digest}
		}
	}
	return identity.LoginSource{Address: req.Info.Address}
}
