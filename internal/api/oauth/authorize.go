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

// challengePattern is a SHA-256 hash in base64url. Some libraries leave its padding on.
var challengePattern = regexp.MustCompile(`^[\w-]{43}=?$`)

// Authorization is a client's authorization request, once it has been checked.
type Authorization struct {
	Client *Client
	// RedirectURI is as the client wrote it, and Destination is its parsed form.
	RedirectURI string
	Destination *url.URL

	query url.Values
}

// ReadOnly reports whether the client asks only to read. It ignores unknown scopes,
// and a client that names none of ours leaves the choice to the person.
func (a *Authorization) ReadOnly() bool {
	scopes := strings.Fields(a.query.Get("scope"))
	return slices.Contains(scopes, scopeRead) && !slices.Contains(scopes, scopeWrite) &&
		!slices.Contains(scopes, scopeAll)
}

// RedirectError is a refusal that goes to the client, by way of a redirect, and not to the person.
type RedirectError struct{ Location string }

func (*RedirectError) Error() string { return "the authorization request was refused" }

// ReadAuthorization checks a request to AuthorizePath. Its error is a *RedirectError, or else one to show the person.
func (s *Service) ReadAuthorization(r *http.Request) (*Authorization, error) {
	a, err := s.parseAuthorization(r)
	if err != nil {
		return nil, err
	}
	switch err := s.checkAuthorization(a); {
	case err == nil:
		return a, nil
	case a.Client.Registered:
		return nil, &RedirectError{s.errorLocation(a, err)}
	default: // anyone can make a client of another kind, and would have an open redirect
		return nil, err
	}
}

// parseAuthorization finds the client and its redirect URI.
func (s *Service) parseAuthorization(r *http.Request) (*Authorization, error) {
	info, err := s.Gateway.Inspect(r)
	if err != nil {
		return nil, err
	}
	if err := checkEnabled(info.Config); err != nil {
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
		return nil, needsAdministrator(invalidRequest.because("oauth.redirect_uri_refused", uri, err))
	}
	return &Authorization{Client: app, RedirectURI: uri, Destination: destination, query: query}, nil
}

// checkAuthorization refuses all but the code flow with PKCE, for our own resource.
func (s *Service) checkAuthorization(a *Authorization) error {
	switch query, err := a.query, checkNoDuplicates(a.query); {
	case err != nil:
		return err
	case query.Get("response_type") == "":
		return invalidRequest.because("oauth.response_type_missing")
	case query.Get("response_type") != "code":
		return unsupportedResponseType.because("oauth.bad_response_type")
	case query.Get("response_mode") != "" && query.Get("response_mode") != "query":
		return invalidRequest.because("oauth.bad_response_mode")
	case query.Get("code_challenge_method") != "S256" || !challengePattern.MatchString(query.Get("code_challenge")):
		return invalidRequest.because("oauth.pkce_required")
	}
	return s.checkResource(a.query)
}

// location is the redirect that gives the client a response. The URI's own query stays as it was registered.
func (s *Service) location(a *Authorization, response url.Values) string {
	response.Set("iss", s.issuer)
	if state := a.query.Get("state"); state != "" {
		response.Set("state", state)
	}
	separator := "?"
	if strings.Contains(a.RedirectURI, "?") {
		separator = "&"
	}
	return a.RedirectURI + separator + response.Encode()
}

func (s *Service) errorLocation(a *Authorization, err error) string {
	failure := fault.From(err)
	return s.location(a, url.Values{"error": {string(codeOf(failure))}, "error_description": {description(failure)}})
}
