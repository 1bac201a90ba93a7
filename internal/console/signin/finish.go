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

// finish logs an attempt on the gateway's own forms. If it succeeded, the browser gets its session and goes on.
func (s *Service) finish(
	w http.ResponseWriter,
	r *http.Request,
	v *Request,
	login string,
	result identity.SignIn,
	outcome error,
) error {
	if err := s.record(r, v, login, result, outcome); err != nil {
		return err
	}
	var bound binding
	var err error
	if s.mounted {
		bound, err = s.settleOdooSession(w, r, v, result.User.ID, valueOf(r, odooCookie.name))
	}
	if err == nil {
		err = s.enter(w, r, v, result, bound)
	}
	if err != nil {
		return s.gateway.Explain(r.Context(), err)
	}
	return nil
}

// record logs an attempt, and returns what the person may be told of its failure.
func (s *Service) record(r *http.Request, v *Request, login string, result identity.SignIn, outcome error) error {
	entry := audit.Entry{Event: audit.AuthSuccess, App: identity.ConsoleApp, Tool: "sign-in"}
	if result.User != nil {
		entry.UserID, entry.Login = result.User.ID, result.User.Login
	} else if !odoo.IsKey(login) {
		entry.Login = login
	}
	return s.gateway.Record(r.Context(), v.Info, entry, outcome)
}

// enter gives the browser its console session, and sends it on.
func (s *Service) enter(
	w http.ResponseWriter, r *http.Request, v *Request, result identity.SignIn, bound binding,
) error {
	earlier := s.cookieValue(r, sessionCookie)
	token, err := s.identity.KeepOne(r.Context(), v.Info.Config, earlier, result.Token, v.Info.Address)
	if err != nil {
		return err
	}
	s.setCookie(w, sessionCookie, token)
	if s.mounted {
		if err := s.bind(w, token, bound); err != nil {
			return err
		}
	}
	if err := s.rememberLogin(w, r, result.User.Login); err != nil {
		return err
	}
	return goOn(w, r)
}

// goOn sends the browser to the page that it came for.
func goOn(w http.ResponseWriter, r *http.Request) error {
	web.Redirect(w, safeNext(r.FormValue("next")), "")
	return nil
}

// signedInAs is the login of the person who is signed in to the console, or "" if nobody can be confirmed.
func (s *Service) signedInAs(w http.ResponseWriter, r *http.Request, v *Request) string {
	token := s.cookieValue(r, sessionCookie)
	if token == "" || s.followOdoo(w, r, v, token) != nil {
		return ""
	}
	person, _, err := s.identity.Person(r.Context(), v.Info.Config, token, v.Info.Address)
	if err != nil {
		return ""
	}
	return person.User.Login
}

func loginDigest(login string) string { return secrets.Digest(strings.ToLower(login))[:16] }

// rememberLogin puts a login first among those that the browser is known for.
func (s *Service) rememberLogin(w http.ResponseWriter, r *http.Request, login string) error {
	known, _ := readSealed[[]string](s, r, knownCookie)
	digest := loginDigest(login)
	known = slices.Insert(slices.DeleteFunc(known, func(other string) bool { return other == digest }), 0, digest)
	return setSealed(s, w, knownCookie, known[:min(len(known), maxKnownLogins)])
}

// senderOf tells whether the browser has signed in with a login before. An API key may come without one.
func (s *Service) senderOf(r *http.Request, v *Request, login string) identity.Sender {
	known, _ := readSealed[[]string](s, r, knownCookie)
	for _, digest := range known {
		if login == "" || digest == loginDigest(login) {
			return identity.Sender{Address: v.Info.Address, KnownAs: digest}
		}
	}
	return identity.Sender{Address: v.Info.Address}
}
