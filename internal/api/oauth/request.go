package oauth

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings/redirect"
)

const maxQueryBytes = 16 << 10

// challengeForm is a SHA-256 hash in base64url. Some libraries leave its padding on.
var challengeForm = regexp.MustCompile(`^[\w-]{43}=?$`)

// request is an app's request for a connection.
type request struct {
	app *client
	// redirectURI is as the app spelt it, and destination is its parsed form.
	redirectURI string
	destination *url.URL
	query       url.Values
}

// readRequest finds the app, and where it may be answered. Nothing that fails here goes back to any app.
func (s *Service) readRequest(r *http.Request) (*request, error) {
	info, err := s.Gateway.Inspect(r)
	if err != nil {
		return nil, err
	}
	if err := checkOn(info.Config); err != nil {
		return nil, err
	}
	if len(r.URL.RawQuery) > maxQueryBytes {
		return nil, invalidRequest.because("oauth.authorization_too_large", maxQueryBytes>>10)
	}
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil || len(query["client_id"]) > 1 || len(query["redirect_uri"]) > 1 {
		return nil, invalidRequest.because("oauth.authorization_malformed")
	}
	app, err := s.findClient(r.Context(), info, query.Get("client_id"))
	if fault.Is(err, fault.Unauthenticated) { // signing in would not help
		return nil, fault.New(fault.Invalid, "fault.verbatim", err).Because(err)
	} else if err != nil {
		return nil, err
	}
	uri := query.Get("redirect_uri")
	if uri == "" && len(app.redirectURIs) == 1 {
		uri = app.redirectURIs[0]
	}
	if !slices.ContainsFunc(app.redirectURIs, func(registered string) bool { return redirect.Same(registered, uri) }) {
		return nil, invalidRequest.because("oauth.redirect_uri_unregistered")
	}
	if _, err := redirect.Parse(uri); err != nil {
		return nil, invalidRequest.because("oauth.redirect_uri_invalid", err)
	}
	destination, err := info.Config.AllowRedirect(uri)
	if err != nil {
		return nil, closed(invalidRequest.because("oauth.redirect_uri_refused", uri, err))
	}
	return &request{app: app, redirectURI: uri, destination: destination, query: query}, nil
}

// check refuses all but the code flow with PKCE, for our own resource.
func (s *Service) check(asked *request) error {
	switch query, err := asked.query, checkOnce(asked.query); {
	case err != nil:
		return err
	case query.Get("response_type") == "":
		return invalidRequest.because("oauth.response_type_missing")
	case query.Get("response_type") != "code":
		return unsupportedResponseType.because("oauth.bad_response_type")
	case query.Get("response_mode") != "" && query.Get("response_mode") != "query":
		return invalidRequest.because("oauth.bad_response_mode")
	case query.Get("code_challenge_method") != "S256" || !challengeForm.MatchString(query.Get("code_challenge")):
		return invalidRequest.because("oauth.pkce_required")
	}
	return s.checkResource(asked.query)
}

// sendBack redirects the browser to the app. The URI's own query stays as it was registered.
func (s *Service) sendBack(w http.ResponseWriter, asked *request, answer url.Values) {
	answer.Set("iss", s.issuer)
	if state := asked.query.Get("state"); state != "" {
		answer.Set("state", state)
	}
	separator := "?"
	if strings.Contains(asked.redirectURI, "?") {
		separator = "&"
	}
	redirectTo(w, asked.redirectURI+separator+answer.Encode())
}

func redirectTo(w http.ResponseWriter, callback string) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Location", callback)
	w.WriteHeader(http.StatusSeeOther)
}

func (s *Service) sendBackError(w http.ResponseWriter, asked *request, err error) {
	failure := fault.From(err)
	s.sendBack(w, asked, url.Values{"error": {string(codeOf(failure))}, "error_description": {description(failure)}})
}
