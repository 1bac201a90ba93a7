package signin

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

const (
	signInBodyLimit  = 64 << 10
	maxLoginBytes    = 256
	maxPasswordBytes = 4096
)

var (
	passwordPage = signInPage{web.BarePage(templates, "templates/password.html"), "Sign in with Odoo"}
	codePage     = signInPage{web.BarePage(templates, "templates/code.html"), "Two-factor code"}
	codePattern  = regexp.MustCompile(`^[0-9]{6}$`)
)

// pendingChallenge is a sign-in that waits for its two-factor code.
type pendingChallenge struct {
	Login     string         `json:"login"`
	Challenge odoo.Challenge `json:"challenge"`
}

func (s *Service) showSignIn(w http.ResponseWriter, r *http.Request, req *Request) error {
	if s.onOdooHost && !r.URL.Query().Has("form") && s.signedInAs(w, r, req) != "" {
		return redirectToNext(w, r)
	}
	return s.render(w, r, req, passwordPage, form{}, nil)
}

func (s *Service) submitPassword(w http.ResponseWriter, r *http.Request, req *Request) error {
	login, password := strings.TrimSpace(r.PostFormValue("login")), r.PostFormValue("password")
	if key := strings.TrimSpace(password); odoo.IsKey(key) {
		password = key
	}
	if !fitsOdoo(login, maxLoginBytes) || !fitsOdoo(password, maxPasswordBytes) || password == "" ||
		login == "" && !odoo.IsKey(password) {
		return s.render(w, r, req, passwordPage, form{}, fault.New(fault.Invalid, "signin.credentials_missing"))
	}
	result, err := s.identity.SignInWithPassword(r.Context(), req.Info.Config, login, password,
		s.sourceOf(r, req, login))
	if result.Challenge != nil {
		if policy.SameLogin(s.signedInAs(w, r, req), login) {
			return redirectToNext(w, r) // another tab has had the code, which Odoo would not take twice
		}
		if err := setEncrypted(s, w, challengeCookie, pendingChallenge{login, *result.Challenge}); err != nil {
			return err
		}
		web.Redirect(w, withNext(codePath, r.FormValue("next")), "")
		return nil
	}
	if err := s.completeSignIn(w, r, req, login, result, err); err != nil {
		return s.render(w, r, req, passwordPage, form{Login: login}, err)
	}
	return nil
}

func fitsOdoo(text string, maxBytes int) bool {
	return len(text) <= maxBytes && utf8.ValidString(text) && !strings.ContainsRune(text, 0)
}

func (s *Service) showCode(w http.ResponseWriter, r *http.Request, req *Request) error {
	if waiting, ok := readEncrypted[pendingChallenge](s, r, challengeCookie); ok {
		return s.render(w, r, req, codePage, form{Login: waiting.Login}, nil)
	}
	web.Redirect(w, withNext(signInPath, r.FormValue("next")), "")
	return nil
}

func (s *Service) submitCode(w http.ResponseWriter, r *http.Request, req *Request) error {
	waiting, ok := readEncrypted[pendingChallenge](s, r, challengeCookie)
	if !ok {
		if login := s.signedInAs(w, r, req); login != "" && policy.SameLogin(login, r.PostFormValue("login")) {
			return redirectToNext(w, r) // another tab has finished the sign-in
		}
		return s.render(w, r, req, passwordPage, form{}, fault.New(fault.Invalid, "signin.code_expired"))
	}
	data := form{Login: waiting.Login}
	code := strings.Join(strings.Fields(strings.ReplaceAll(r.PostFormValue("totp"), "-", " ")), "")
	if !codePattern.MatchString(code) {
		return s.render(w, r, req, codePage, data, fault.New(fault.Invalid, "signin.code_format"))
	}
	from := s.sourceOf(r, req, waiting.Login)
	result, err := s.identity.SignInWithCode(r.Context(), req.Info.Config, waiting.Login, waiting.Challenge, code, from)
	again := codePage
	if !challengeStillOpen(err) {
		again = passwordPage
		s.setCookie(w, challengeCookie, "")
	}
	if err := s.completeSignIn(w, r, req, waiting.Login, result, err); err != nil {
		return s.render(w, r, req, again, data, err)
	}
	return nil
}

// challengeStillOpen reports whether a challenge still stands after err. Odoo's lock on an account outlasts it.
func challengeStillOpen(err error) bool {
	return fault.Is(err, fault.Unauthenticated, fault.RateLimited, fault.Unavailable, fault.Unanswered) &&
		!errors.Is(err, odoo.ErrTooManyCodes)
}
