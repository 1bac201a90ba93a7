package oauthtest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const (
	Callback = "https://app.example/callback"
	Secret   = "a secret+of/enough%length"
	Apps     = `
apps:
  - {name: Known app, client_id: known, redirect_uris: ["` + Callback + `"]}
  - {name: Secret app, client_id: secret, redirect_uris: ["` + Callback + `"], secret: "` + Secret + `"}
`
	Config = `
settings:
  {enabled: true, user_group: base.group_user, odoo_timeout_seconds: 120, dynamic_registration: true, client_metadata_documents: true}
access_groups:
  - name: Contacts
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models: {res.partner: {allow: [read, create, write]}}
` + Apps
)

// Client plays an app's part in OAuth. Like a real one, it starts with nothing but the MCP URL.
type Client struct {
	T       testing.TB
	Gateway *gt.Gateway
	Address string
	Server  ServerMetadata

	ID, RedirectURI, Verifier string
	// asks and proves change the parameters of the authorization request and of the token
	// requests. An empty list leaves a parameter out.
	AuthorizeParams, TokenParams url.Values
	BasicSecret                  string
}

type ServerMetadata struct {
	Issuer       string
	Authorize    string `json:"authorization_endpoint"`
	Token        string `json:"token_endpoint"`
	Revoke       string `json:"revocation_endpoint"`
	Registration string `json:"registration_endpoint"`
}

type Tokens struct {
	Access    string `json:"access_token"`
	Refresh   string `json:"refresh_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Scope     string
}

type Registration struct {
	ID           string   `json:"client_id"`
	Secret       string   `json:"client_secret"`
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
}

func NewClient(t testing.TB, g *gt.Gateway, id string) *Client {
	t.Helper()
	s := &Client{
		T: t, Gateway: g, Address: gt.NewAddress(), ID: id, RedirectURI: Callback, Verifier: rand.Text() + rand.Text(),
	}
	challenge := g.App("").Request(t, "tools/list", nil).Expect(t,
		http.StatusUnauthorized).Header.Get("WWW-Authenticate")
	pointer := regexp.MustCompile(`resource_metadata="([^"]+)"`).FindStringSubmatch(challenge)
	if pointer == nil {
		t.Fatalf("the challenge points nowhere: %s", challenge)
	}
	resource := gt.Decode[struct {
		Servers []string `json:"authorization_servers"`
	}](t, s.Get(pointer[1]).Expect(t, http.StatusOK).Body)
	s.Server = gt.Decode[ServerMetadata](t,
		s.Get(resource.Servers[0]+"/.well-known/oauth-authorization-server").Expect(t, http.StatusOK).Body)
	return s
}

func (s *Client) At(endpoint string) *gt.App {
	return s.Gateway.App("").At(endpoint).With("X-Forwarded-For", s.Address)
}

func (s *Client) Get(address string) gt.Response {
	return s.At(address).Send(s.T, http.MethodGet, "")
}

func (s *Client) TryRegister(metadata gt.Args) gt.Response {
	return s.At(s.Server.Registration).Send(s.T, http.MethodPost, gt.JSON(s.T, metadata))
}

func (s *Client) Register(metadata gt.Args) Registration {
	s.T.Helper()
	app := gt.Decode[Registration](s.T, s.TryRegister(metadata).Expect(s.T, http.StatusCreated).Body)
	s.ID = app.ID
	return app
}

func PublicApp(uris ...string) gt.Args {
	return gt.Args{"client_name": "Some app", "redirect_uris": uris, "token_endpoint_auth_method": "none"}
}

func encode(parameters url.Values, changes ...url.Values) string {
	for _, change := range changes {
		maps.Copy(parameters, change)
	}
	return parameters.Encode()
}

// AuthorizeURL is the path and query of the authorization request.
func (s *Client) AuthorizeURL(changes ...url.Values) string {
	hash := sha256.Sum256([]byte(s.Verifier))
	return strings.TrimPrefix(s.Server.Authorize, s.Gateway.URL) + "?" + encode(url.Values{
		"response_type": {"code"}, "client_id": {s.ID}, "redirect_uri": {s.RedirectURI}, "state": {"a&b =c"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(hash[:])}, "code_challenge_method": {"S256"},
		"scope": {"mcp:read mcp:write"}, "resource": {s.Gateway.URL + "/mcp"},
	}, append([]url.Values{s.AuthorizeParams}, changes...)...)
}

// ExpectRedirect checks that an answer leads to the app, with the request's state and the issuer,
// and returns its query.
func (s *Client) ExpectRedirect(page gt.Response) url.Values {
	s.T.Helper()
	location := page.Expect(s.T, http.StatusSeeOther).Header.Get("Location")
	if !strings.HasPrefix(location, s.RedirectURI) {
		s.T.Fatalf("sent to %s, not to %s", location, s.RedirectURI)
	}
	answer := gt.ParseURL(s.T, location).Query()
	gt.Same(s.T, answer["state"], gt.ParseURL(s.T, s.AuthorizeURL()).Query()["state"])
	gt.Same(s.T, answer["iss"], []string{s.Server.Issuer})
	return answer
}

func (s *Client) Allow(person *gt.Browser, choices url.Values) (code string) {
	s.T.Helper()
	return s.ExpectRedirect(person.Get(s.T, s.AuthorizeURL()).Submit(s.T, "Allow", choices).Response).Get("code")
}

func (s *Client) Post(endpoint string, parameters url.Values, changes ...url.Values) gt.Response {
	s.T.Helper()
	app := s.At(endpoint).With("Content-Type", "application/x-www-form-urlencoded")
	if parameters.Set("client_id", s.ID); s.BasicSecret != "" {
		parameters.Del("client_id")
		app = app.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(s.ID+":"+s.BasicSecret)))
	}
	return app.Send(s.T, http.MethodPost, encode(parameters, append([]url.Values{s.TokenParams}, changes...)...))
}

func (s *Client) Redeem(code string, changes ...url.Values) gt.Response {
	return s.Post(s.Server.Token, url.Values{
		"grant_type": {
			"authorization_code",
		}, "code": {code}, "code_verifier": {s.Verifier}, "redirect_uri": {
			s.RedirectURI,
		}, "resource": {s.Gateway.URL + "/mcp"},
	}, changes...)
}

func (s *Client) Refresh(token string, changes ...url.Values) gt.Response {
	return s.Post(s.Server.Token, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}}, changes...)
}

func (s *Client) Revoke(token string) {
	s.T.Helper()
	s.Post(s.Server.Revoke, url.Values{"token": {token}}).Expect(s.T, http.StatusOK)
}

func (s *Client) ExpectTokens(answer gt.Response) Tokens {
	s.T.Helper()
	return gt.Decode[Tokens](s.T, answer.Expect(s.T, http.StatusOK).Body)
}

func (s *Client) Connect(person *gt.Browser) Tokens {
	s.T.Helper()
	return s.ExpectTokens(s.Redeem(s.Allow(person, nil)))
}

// ExpectWorking reads a record with an access token.
func (s *Client) ExpectWorking(tokens Tokens) {
	s.T.Helper()
	gt.Same(
		s.T, len(s.Gateway.App(tokens.Access).Table(s.T, "search_records", gt.Args{
			"model": "res.partner", "fields": []string{"name"}, "limit": 1,
		}).Rows), 1,
	)
}

func (s *Client) ExpectUnauthorized(tokens Tokens) {
	s.T.Helper()
	s.Gateway.App(tokens.Access).Request(s.T, "tools/list", nil).Expect(s.T, http.StatusUnauthorized)
}

func (s *Client) ExpectRevoked(tokens Tokens) {
	s.T.Helper()
	s.ExpectUnauthorized(tokens)
	s.Refresh(tokens.Refresh).Expect(s.T, http.StatusBadRequest, "invalid_grant")
}
