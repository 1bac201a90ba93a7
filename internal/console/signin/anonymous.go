package signin

import (
	"net/http"
	"strings"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store/secrets"
)

// signInPage is a page with a form for someone who is not signed in.
type signInPage struct {
	*web.Template
	title string
}

// form is what the sign-in pages show.
type form struct {
	Next, Login, Odoo       string
	SwitchedOff, OnOdooHost bool
	Problem                 string
	// Tab, UnderWay and TabsInterfere are for the page that leads to Odoo's login page.
	Tab                     string
	UnderWay, TabsInterfere bool
	// State is for the page that leads back from it.
	State string
}

// render shows a sign-in form, with the problem that the last attempt met if there was one.
func (s *Service) render(
	w http.ResponseWriter, r *http.Request, req *Request, page signInPage, data form, problem error,
) error {
	req.Frame.CSRF = csrfToken(s.csrfSecret(w, r))
	// Odoo's login page may send the browser straight on to a single sign-on.
	req.Frame.FormRedirectsToApp = s.onOdooHost
	data.Next, data.Odoo = safeNext(r.FormValue("next")), s.odoo.URL()
	data.SwitchedOff, data.OnOdooHost = !req.Info.Config.Enabled, s.onOdooHost
	status := http.StatusOK
	if problem != nil {
		status, data.Problem = gateway.Status(w.Header(), fault.From(problem)), req.Frame.Describe(problem)
	}
	return page.Render(w, status, req.Frame, page.title, data)
}

// csrfSecret returns the secret that the browser's sign-in forms belong to, and makes one if it has none.
func (s *Service) csrfSecret(w http.ResponseWriter, r *http.Request) string {
	if secret := s.cookieValue(r, csrfCookie); secret != "" {
		s.setCookie(w, csrfCookie, secret)
		return secret
	}
	secret := secrets.New("csrf")
	s.setCookie(w, csrfCookie, secret)
	// Two tabs that open at once each make a secret, and one replaces the other. A copy under its own name stays.
	s.setCookie(w, cookie{csrfCookie.name + "_" + secrets.Digest(secret)[:8], csrfCookie.ttl}, secret)
	return secret
}

// signInForm serves an anonymous form as Page serves a signed-in one: checked, counted, and handled once.
func (s *Service) signInForm(handle Handler) http.Handler {
	return s.public(signInBodyLimit, func(w http.ResponseWriter, r *http.Request, req *Request) error {
		err := readForm(r, signInBodyLimit, s.cookieValue(r, csrfCookie))
		for _, c := range r.Cookies() {
			if fault.Is(err, fault.Denied) && strings.HasPrefix(c.Name, s.cookies.prefix+csrfCookie.name+"_") {
				err = readForm(r, signInBodyLimit, c.Value)
			}
		}
		if err == nil {
			err = s.rateLimit(r.Context(), req)
		}
		if err != nil {
			return s.render(w, r, req, passwordPage, form{}, s.gateway.Explain(r.Context(), err))
		}
		return s.idempotent(csrfCookie, handle, replay)(w, r, req)
	})
}

// rateLimitedPage serves a page on which anyone can make the gateway call Odoo. Each request counts as a form.
func (s *Service) rateLimitedPage(handle Handler) http.Handler {
	return s.public(signInBodyLimit, func(w http.ResponseWriter, r *http.Request, req *Request) error {
		if err := s.rateLimit(r.Context(), req); err != nil {
			return err
		}
		return handle(w, r, req)
	})
}
