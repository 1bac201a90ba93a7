package signin

import (
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/secrets"
	"odoo-mcpd/internal/web"
)

const (
	signInBodyLimit  = 64 << 10
	maxLoginBytes    = 256
	maxPasswordBytes = 4096
)

var (
	passwordPage = web.BarePage(templates, "templates/password.html")
	codePage     = web.BarePage(templates, "templates/code.html")
	codeForm     = regexp.MustCompile(`^[0-9]{6}$`)
)

// form is what the sign-in pages show.
type form struct {
	Next, Login, Odoo string
	SwitchedOff       bool
	Problem           string
}

// pending is a sign-in that waits for its two-factor code.
type pending struct {
	Login     string         `json:"login"`
	Challenge odoo.Challenge `json:"challenge"`
}

func (s *Service) showSignIn(w http.ResponseWriter, r *http.Request, v *Visitor) error {
	if s.mounted && !r.URL.Query().Has("form") {
		return s.sendToOdoo(w, r, v)
	}
	return s.render(w, r, v, passwordPage, "", nil)
}

// render shows a sign-in form, with the problem that the last attempt met if there was one.
func (s *Service) render(w http.ResponseWriter, r *http.Request, v *Visitor, page *web.Template, login string, problem error) error {
	secret := s.cookieValue(r, strangerCookie)
	if secret == "" {
		secret = secrets.New("csrf")
	}
	s.setCookie(w, strangerCookie, secret)
	v.Frame.CSRF = csrfToken(secret)
	status, title := http.StatusOK, "Sign in with Odoo"
	if page == codePage {
		title = "Two-factor code"
	}
	data := form{Next: safeNext(r.FormValue("next")), Login: login, Odoo: s.odoo.URL(), SwitchedOff: !v.Arrival.Config.Enabled}
	if problem != nil {
		status, data.Problem = gateway.Status(w.Header(), fault.From(problem)), fault.From(problem).Message
	}
	return page.Render(w, status, v.Frame, title, data)
}

func (s *Service) submitPassword(w http.ResponseWriter, r *http.Request, v *Visitor) error {
	if err := readForm(r, signInBodyLimit, s.cookieValue(r, strangerCookie)); err != nil {
		return s.render(w, r, v, passwordPage, "", err)
	}
	login, password := strings.TrimSpace(r.PostFormValue("login")), r.PostFormValue("password")
	if key := strings.TrimSpace(password); odoo.IsKey(key) {
		password = key
	}
	if !fitsOdoo(login, maxLoginBytes) || !fitsOdoo(password, maxPasswordBytes) || password == "" || login == "" && !odoo.IsKey(password) {
		return s.render(w, r, v, passwordPage, "", fault.New(fault.Invalid, "Enter your Odoo login, and your password or an API key."))
	}
	if err := s.countForm(r.Context(), v); err != nil {
		return s.render(w, r, v, passwordPage, login, err)
	}
	result, err := s.identity.SignInWithPassword(r.Context(), v.Arrival.Config, login, password, v.Arrival.Address)
	if result.Challenge != nil {
		if err := setSealed(s, w, challengeCookie, pending{login, *result.Challenge}); err != nil {
			return err
		}
		web.Redirect(w, withNext(codePath, r.FormValue("next")), "")
		return nil
	}
	if err := s.finish(w, r, v, login, result, err); err != nil {
		return s.render(w, r, v, passwordPage, login, err)
	}
	return nil
}

func fitsOdoo(text string, maxBytes int) bool {
	return len(text) <= maxBytes && utf8.ValidString(text) && !strings.ContainsRune(text, 0)
}

func (s *Service) showCode(w http.ResponseWriter, r *http.Request, v *Visitor) error {
	if waiting, ok := readSealed[pending](s, r, challengeCookie); ok {
		return s.render(w, r, v, codePage, waiting.Login, nil)
	}
	web.Redirect(w, withNext(signInPath, r.FormValue("next")), "")
	return nil
}

func (s *Service) submitCode(w http.ResponseWriter, r *http.Request, v *Visitor) error {
	err := readForm(r, signInBodyLimit, s.cookieValue(r, strangerCookie))
	waiting, ok := readSealed[pending](s, r, challengeCookie)
	code := strings.Join(strings.Fields(strings.ReplaceAll(r.PostFormValue("totp"), "-", " ")), "")
	switch {
	case !ok:
		return s.render(w, r, v, passwordPage, "", fault.New(fault.Invalid, "The time for entering the code is over. Sign in again."))
	case err != nil:
		return s.render(w, r, v, codePage, waiting.Login, err)
	case !codeForm.MatchString(code):
		return s.render(w, r, v, codePage, waiting.Login, fault.New(fault.Invalid, "The code has six digits."))
	}
	result, err := s.identity.SignInWithCode(r.Context(), v.Arrival.Config, waiting.Login, waiting.Challenge, code, v.Arrival.Address)
	again := codePage
	if !fault.Is(err, fault.Unauthenticated, fault.RateLimited, fault.Unavailable, fault.Unanswered) {
		again = passwordPage
		s.setCookie(w, challengeCookie, "")
	}
	if err := s.finish(w, r, v, waiting.Login, result, err); err != nil {
		return s.render(w, r, v, again, waiting.Login, err)
	}
	return nil
}

// finish logs an attempt. If it succeeded, the browser gets its session and goes on; if not, nothing is written.
func (s *Service) finish(w http.ResponseWriter, r *http.Request, v *Visitor, login string, result identity.SignIn, outcome error) error {
	entry := audit.Entry{Event: audit.AuthSuccess, App: identity.ConsoleApp, Tool: "sign-in"}
	if result.User != nil {
		entry.UserID, entry.Login = result.User.ID, result.User.Login
	} else if !odoo.IsKey(login) {
		entry.Login = login
	}
	if err := s.gateway.Record(r.Context(), v.Arrival, entry, outcome); err != nil {
		return err
	}
	if _, err := s.identity.SignOut(r.Context(), s.cookieValue(r, sessionCookie)); err != nil && !fault.Is(err, fault.Unauthenticated) {
		return s.gateway.Explain(r.Context(), err)
	}
	s.setCookie(w, sessionCookie, result.Token)
	web.Redirect(w, safeNext(r.FormValue("next")), "")
	return nil
}
