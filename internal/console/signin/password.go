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
	codeForm     = regexp.MustCompile(`^[0-9]{6}$`)
)

// pending is a sign-in that waits for its two-factor code.
type pending struct {
	Login     string         `json:"login"`
	Challenge odoo.Challenge `json:"challenge"`
}

func (s *Service) showSignIn(w http.ResponseWriter, r *http.Request, v *Request) error {
	if s.mounted && !r.URL.Query().Has("form") && s.signedInAs(w, r, v) != "" {
		return goOn(w, r)
	}
	return s.render(w, r, v, passwordPage, form{}, nil)
}

func (s *Service) submitPassword(w http.ResponseWriter, r *http.Request, v *Request) error {
	login, password := strings.TrimSpace(r.PostFormValue("login")), r.PostFormValue("password")
	if key := strings.TrimSpace(password); odoo.IsKey(key) {
		password = key
	}
	if !fitsOdoo(login, maxLoginBytes) || !fitsOdoo(password, maxPasswordBytes) || password == "" ||
		login == "" && !odoo.IsKey(password) {
		return s.render(w, r, v, passwordPage, form{}, fault.New(fault.Invalid, "signin.credentials_missing"))
	}
	result, err := s.identity.SignInWithPassword(r.Context(), v.Info.Config, login, password, s.senderOf(r, v, login))
	if result.Challenge != nil {
		if policy.SameLogin(s.signedInAs(w, r, v), login) {
			return goOn(w, r) // another tab has had the code, which Odoo would not take twice
		}
		if err := setSealed(s, w, challengeCookie, pending{login, *result.Challenge}); err != nil {
			return err
		}
		web.Redirect(w, withNext(codePath, r.FormValue("next")), "")
		return nil
	}
	if err := s.finish(w, r, v, login, result, err); err != nil {
		return s.render(w, r, v, passwordPage, form{Login: login}, err)
	}
	return nil
}

func fitsOdoo(text string, maxBytes int) bool {
	return len(text) <= maxBytes && utf8.ValidString(text) && !strings.ContainsRune(text, 0)
}

func (s *Service) showCode(w http.ResponseWriter, r *http.Request, v *Request) error {
	if waiting, ok := readSealed[pending](s, r, challengeCookie); ok {
		return s.render(w, r, v, codePage, form{Login: waiting.Login}, nil)
	}
	web.Redirect(w, withNext(signInPath, r.FormValue("next")), "")
	return nil
}

func (s *Service) submitCode(w http.ResponseWriter, r *http.Request, v *Request) error {
	waiting, ok := readSealed[pending](s, r, challengeCookie)
	if !ok {
		if login := s.signedInAs(w, r, v); login != "" && policy.SameLogin(login, r.PostFormValue("login")) {
			return goOn(w, r) // another tab has finished the sign-in
		}
		return s.render(w, r, v, passwordPage, form{}, fault.New(fault.Invalid, "signin.code_expired"))
	}
	data := form{Login: waiting.Login}
	code := strings.Join(strings.Fields(strings.ReplaceAll(r.PostFormValue("totp"), "-", " ")), "")
	if !codeForm.MatchString(code) {
		return s.render(w, r, v, codePage, data, fault.New(fault.Invalid, "signin.code_format"))
	}
	from := s.senderOf(r, v, waiting.Login)
	result, err := s.identity.SignInWithCode(r.Context(), v.Info.Config, waiting.Login, waiting.Challenge, code, from)
	again := codePage
	if !mayAnswerAgain(err) {
		again = passwordPage
		s.setCookie(w, challengeCookie, "")
	}
	if err := s.finish(w, r, v, waiting.Login, result, err); err != nil {
		return s.render(w, r, v, again, data, err)
	}
	return nil
}

// mayAnswerAgain reports whether a challenge still stands after err. Odoo's lock on an account outlasts it.
func mayAnswerAgain(err error) bool {
	return fault.Is(err, fault.Unauthenticated, fault.RateLimited, fault.Unavailable, fault.Unanswered) &&
		!errors.Is(err, odoo.ErrTooManyCodes)
}
