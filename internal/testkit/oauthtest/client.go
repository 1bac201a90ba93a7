// Package oauthtest plays the part of an app that connects to the gateway by OAuth.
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

// Config turns on every way to register an app, and has the two Apps, whose redirect URI is Callback.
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
  {enabled: true, user_group: base.group_user, odoo_timeout_seconds: 120, dynamic_registration: true,
    client_metadata_documents: true}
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
	// AuthorizeParams and TokenParams change the parameters of those requests.
	// An empty list leaves a parameter out.
	AuthorizeParams, TokenParams url.Values
	BasicSecret                  string
}

// ServerMetadata is what the authorization server publishes about itself (RFC 8414).
type ServerMetadata struct {
	Issuer       string
	Authorize    string `json:"authorization_endpoint"`
	Token        string `json:"token_endpoint"`
	Revoke       string `json:"revocation_endpoint"`
	Registration string `json:"registration_endpoint"`
}

// Tokens is the token endpoint's answer.
type Tokens struct {
	Access    string `json:"access_token"`
	Refresh   string `json:"refresh_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Scope     string
}

// Registration is the registration endpoint's answer (RFC 7591).
type Registration struct {
	ID           string   `json:"client_id"`
	Secret       string   `json:"client_secret"`
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
}

// NewClient discovers the gateway's authorization server, as the app with a client id.
func NewClient(t testing.TB, g *gt.Gateway, id string) *Client {
	t.Helper()
	c := &Client{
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
	}](t, c.Get(pointer[1]).Expect(t, http.StatusOK).Body)
	c.Server = gt.Decode[ServerMetadata](t,
		c.Get(resource.Servers[0]+"/.well-known/oauth-authorization-server").Expect(t, http.StatusOK).Body)
	return c
}

// At returns an HTTP client for an endpoint, at the app's own address.
func (c *Client) At(endpoint string) *gt.App {
	return c.Gateway.App("").At(endpoint).With("X-Forwarded-For", c.Address)
}

// Get fetches an address.
func (c *Client) Get(address string) gt.Response {
	return c.At(address).Send(c.T, http.MethodGet, "")
}

// TryRegister asks for a registration, which may be refused.
func (c *Client) TryRegister(metadata gt.Args) gt.Response {
	return c.At(c.Server.Registration).Send(c.T, http.MethodPost, gt.JSON(c.T, metadata))
}

// Register registers the app, and goes by the new client id from then on.
func (c *Client) Register(metadata gt.Args) Registration {
	c.T.Helper()
	app := gt.Decode[Registration](c.T, c.TryRegister(metadata).Expect(c.T, http.StatusCreated).Body)
	c.ID = app.ID
	return app
}

// PublicApp is the metadata of an app that has no secret.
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
func (c *Client) AuthorizeURL(changes ...url.Values) string {
	hash := sha256.Sum256([]byte(c.Verifier))
	return strings.TrimPrefix(c.Server.Authorize, c.Gateway.URL) + "?" + encode(url.Values{
		"response_type": {"code"}, "client_id": {c.ID}, "redirect_uri": {c.RedirectURI}, "state": {"a&b =c"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(hash[:])}, "code_challenge_method": {"S256"},
		"scope": {"mcp:read mcp:write"}, "resource": {c.Gateway.URL + "/mcp"},
	}, append([]url.Values{c.AuthorizeParams}, changes...)...)
}

// ExpectRedirect returns the query of a redirect, which must lead to the app with the request's state and the issuer.
func (c *Client) ExpectRedirect(page gt.Response) url.Values {
	c.T.Helper()
	location := page.Expect(c.T, http.StatusSeeOther).Header.Get("Location")
	if !strings.HasPrefix(location, c.RedirectURI) {
		c.T.Fatalf("sent to %s, not to %s", location, c.RedirectURI)
	}
	answer := gt.ParseURL(c.T, location).Query()
	gt.Same(c.T, answer["state"], gt.ParseURL(c.T, c.AuthorizeURL()).Query()["state"])
	gt.Same(c.T, answer["iss"], []string{c.Server.Issuer})
	return answer
}

// Allow has a person consent, and returns the authorization code.
func (c *Client) Allow(person *gt.Browser, choices url.Values) (code string) {
	c.T.Helper()
	return c.ExpectRedirect(person.Get(c.T, c.AuthorizeURL()).Submit(c.T, "Allow", choices).Response).Get("code")
}

// Post sends a form to an endpoint, with the app's client authentication.
func (c *Client) Post(endpoint string, parameters url.Values, changes ...url.Values) gt.Response {
	c.T.Helper()
	app := c.At(endpoint).With("Content-Type", "application/x-www-form-urlencoded")
	if parameters.Set("client_id", c.ID); c.BasicSecret != "" {
		parameters.Del("client_id")
		app = app.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(c.ID+":"+c.BasicSecret)))
	}
	return app.Send(c.T, http.MethodPost, encode(parameters, append([]url.Values{c.TokenParams}, changes...)...))
}

// Redeem exchanges an authorization code for tokens.
func (c *Client) Redeem(code string, changes ...url.Values) gt.Response {
	return c.Post(c.Server.Token, url.Values{
		"grant_type": {
			"authorization_code",
		}, "code": {code}, "code_verifier": {c.Verifier}, "redirect_uri": {
			c.RedirectURI,
		}, "resource": {c.Gateway.URL + "/mcp"},
	}, changes...)
}

// Refresh exchanges a refresh token for new tokens.
func (c *Client) Refresh(token string, changes ...url.Values) gt.Response {
	return c.Post(c.Server.Token, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}}, changes...)
}

// Revoke revokes a token.
func (c *Client) Revoke(token string) {
	c.T.Helper()
	c.Post(c.Server.Revoke, url.Values{"token": {token}}).Expect(c.T, http.StatusOK)
}

// ExpectTokens returns the tokens of an answer that must be a success.
func (c *Client) ExpectTokens(answer gt.Response) Tokens {
	c.T.Helper()
	return gt.Decode[Tokens](c.T, answer.Expect(c.T, http.StatusOK).Body)
}

// Connect goes through the whole code flow.
func (c *Client) Connect(person *gt.Browser) Tokens {
	c.T.Helper()
	return c.ExpectTokens(c.Redeem(c.Allow(person, nil)))
}

// ExpectWorking reads a record with an access token.
func (c *Client) ExpectWorking(tokens Tokens) {
	c.T.Helper()
	gt.Same(
		c.T, len(c.Gateway.App(tokens.Access).Table(c.T, "search_records", gt.Args{
			"model": "res.partner", "fields": []string{"name"}, "limit": 1,
		}).Rows), 1,
	)
}

// ExpectUnauthorized checks that the access token no longer works.
func (c *Client) ExpectUnauthorized(tokens Tokens) {
	c.T.Helper()
	c.Gateway.App(tokens.Access).Request(c.T, "tools/list", nil).Expect(c.T, http.StatusUnauthorized)
}

// ExpectRevoked checks that neither token works.
func (c *Client) ExpectRevoked(tokens Tokens) {
	c.T.Helper()
	c.ExpectUnauthorized(tokens)
	c.Refresh(tokens.Refresh).Expect(c.T, http.StatusBadRequest, "invalid_grant")
}
