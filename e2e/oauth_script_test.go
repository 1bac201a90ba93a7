package e2e

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const (
	oauthCallback = "https://app.example/callback"
	oauthSecret   = "a secret+of/enough%length"
	oauthApps     = `
apps:
  - {name: Known app, client_id: known, redirect_uris: ["` + oauthCallback + `"]}
  - {name: Secret app, client_id: secret, redirect_uris: ["` + oauthCallback + `"], secret: "` + oauthSecret + `"}
`
	oauthConfig = `
settings:
  {enabled: true, user_group: base.group_user, odoo_timeout_seconds: 120, dynamic_registration: true, client_metadata_documents: true}
access_groups:
  - name: Contacts
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models: {res.partner: {allow: [read, create, write]}}
` + oauthApps
)

// oauthScript plays an app's part in OAuth. Like a real one, it starts with nothing but the MCP URL.
type oauthScript struct {
	t       testing.TB
	g       *gt.Gateway
	address string
	server  oauthServer

	id, redirect, verifier string
	// asks and proves change the parameters of the authorization request and of the token
	// requests. An empty list leaves a parameter out.
	asks, proves url.Values
	basic        string
}

type oauthServer struct {
	Issuer       string
	Authorize    string `json:"authorization_endpoint"`
	Token        string `json:"token_endpoint"`
	Revoke       string `json:"revocation_endpoint"`
	Registration string `json:"registration_endpoint"`
}

type oauthTokens struct {
	Access    string `json:"access_token"`
	Refresh   string `json:"refresh_token"`
	Type      string `json:"token_type"`
	ExpiresIn int    `json:"expires_in"`
	Scope     string
}

type oauthRegistered struct {
	ID           string   `json:"client_id"`
	Secret       string   `json:"client_secret"`
	Name         string   `json:"client_name"`
	RedirectURIs []string `json:"redirect_uris"`
}

func newOAuthScript(t testing.TB, g *gt.Gateway, id string) *oauthScript {
	t.Helper()
	s := &oauthScript{
		t: t, g: g, address: gt.NewAddress(), id: id, redirect: oauthCallback, verifier: rand.Text() + rand.Text(),
	}
	challenge := g.App("").Request(t, "tools/list", nil).Expect(t,
		http.StatusUnauthorized).Header.Get("WWW-Authenticate")
	pointer := regexp.MustCompile(`resource_metadata="([^"]+)"`).FindStringSubmatch(challenge)
	if pointer == nil {
		t.Fatalf("the challenge points nowhere: %s", challenge)
	}
	resource := gt.Decode[struct {
		Servers []string `json:"authorization_servers"`
	}](t, s.get(pointer[1]).Expect(t, http.StatusOK).Body)
	s.server = gt.Decode[oauthServer](t,
		s.get(resource.Servers[0]+"/.well-known/oauth-authorization-server").Expect(t, http.StatusOK).Body)
	return s
}

func (s *oauthScript) at(endpoint string) *gt.App {
	return s.g.App("").At(endpoint).With("X-Forwarded-For", s.address)
}

func (s *oauthScript) get(address string) gt.Response {
	return s.at(address).Send(s.t, http.MethodGet, "")
}

func (s *oauthScript) tryRegister(metadata gt.Args) gt.Response {
	return s.at(s.server.Registration).Send(s.t, http.MethodPost, gt.JSON(s.t, metadata))
}

func (s *oauthScript) register(metadata gt.Args) oauthRegistered {
	s.t.Helper()
	app := gt.Decode[oauthRegistered](s.t, s.tryRegister(metadata).Expect(s.t, http.StatusCreated).Body)
	s.id = app.ID
	return app
}

func oauthPublicApp(uris ...string) gt.Args {
	return gt.Args{"client_name": "Some app", "redirect_uris": uris, "token_endpoint_auth_method": "none"}
}

func oauthChanged(parameters url.Values, changes ...url.Values) string {
	for _, change := range changes {
		maps.Copy(parameters, change)
	}
	return parameters.Encode()
}

// request is the path and query of the authorization request.
func (s *oauthScript) request(changes ...url.Values) string {
	hash := sha256.Sum256([]byte(s.verifier))
	return strings.TrimPrefix(s.server.Authorize, s.g.URL) + "?" + oauthChanged(url.Values{
		"response_type": {"code"}, "client_id": {s.id}, "redirect_uri": {s.redirect}, "state": {"a&b =c"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(hash[:])}, "code_challenge_method": {"S256"},
		"scope": {"mcp:read mcp:write"}, "resource": {s.g.URL + "/mcp"},
	}, append([]url.Values{s.asks}, changes...)...)
}

// sentBack checks that an answer leads to the app, with the request's state and the issuer, and returns its query.
func (s *oauthScript) sentBack(page gt.Response) url.Values {
	s.t.Helper()
	location := page.Expect(s.t, http.StatusSeeOther).Header.Get("Location")
	if !strings.HasPrefix(location, s.redirect) {
		s.t.Fatalf("sent to %s, not to %s", location, s.redirect)
	}
	answer := gt.ParseURL(s.t, location).Query()
	gt.Same(s.t, answer["state"], gt.ParseURL(s.t, s.request()).Query()["state"])
	gt.Same(s.t, answer["iss"], []string{s.server.Issuer})
	return answer
}

func (s *oauthScript) allow(person *gt.Browser, choices url.Values) (code string) {
	s.t.Helper()
	return s.sentBack(person.Get(s.t, s.request()).Submit(s.t, "Allow", choices).Response).Get("code")
}

func (s *oauthScript) post(endpoint string, parameters url.Values, changes ...url.Values) gt.Response {
	s.t.Helper()
	app := s.at(endpoint).With("Content-Type", "application/x-www-form-urlencoded")
	if parameters.Set("client_id", s.id); s.basic != "" {
		parameters.Del("client_id")
		app = app.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(s.id+":"+s.basic)))
	}
	return app.Send(s.t, http.MethodPost, oauthChanged(parameters, append([]url.Values{s.proves}, changes...)...))
}

func (s *oauthScript) redeem(code string, changes ...url.Values) gt.Response {
	return s.post(s.server.Token, url.Values{
		"grant_type": {
			"authorization_code",
		}, "code": {code}, "code_verifier": {s.verifier}, "redirect_uri": {s.redirect}, "resource": {s.g.URL + "/mcp"},
	}, changes...)
}

func (s *oauthScript) refresh(token string, changes ...url.Values) gt.Response {
	return s.post(s.server.Token, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {token}}, changes...)
}

func (s *oauthScript) revoke(token string) {
	s.t.Helper()
	s.post(s.server.Revoke, url.Values{"token": {token}}).Expect(s.t, http.StatusOK)
}

func (s *oauthScript) granted(answer gt.Response) oauthTokens {
	s.t.Helper()
	return gt.Decode[oauthTokens](s.t, answer.Expect(s.t, http.StatusOK).Body)
}

func (s *oauthScript) connect(person *gt.Browser) oauthTokens {
	s.t.Helper()
	return s.granted(s.redeem(s.allow(person, nil)))
}

// works reads a record with an access token.
func (s *oauthScript) works(tokens oauthTokens) {
	s.t.Helper()
	gt.Same(
		s.t, len(s.g.App(tokens.Access).Table(s.t, "search_records", gt.Args{
			"model": "res.partner", "fields": []string{"name"}, "limit": 1,
		}).Rows), 1,
	)
}

func (s *oauthScript) unauthorized(tokens oauthTokens) {
	s.t.Helper()
	s.g.App(tokens.Access).Request(s.t, "tools/list", nil).Expect(s.t, http.StatusUnauthorized)
}

func (s *oauthScript) ended(tokens oauthTokens) {
	s.t.Helper()
	s.unauthorized(tokens)
	s.refresh(tokens.Refresh).Expect(s.t, http.StatusBadRequest, "invalid_grant")
}

// oauthAtOnce makes the same request several times in parallel.
func oauthAtOnce(times int, request func() gt.Response) []gt.Response {
	answers := make([]gt.Response, times)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = request() })
	}
	all.Wait()
	return answers
}

// oauthLater lets time pass for all that OAuth has stored, by moving its times back.
func oauthLater(t *testing.T, g *gt.Gateway, by time.Duration) {
	t.Helper()
	db := g.SQL(t)
	for _, statement := range []string{
		`UPDATE grants SET expires = expires - $1, spent = spent - $1`,
		`UPDATE connections SET expires = expires - $1 WHERE app_id <> ''`,
		`UPDATE tokens SET expires = expires - $1 WHERE connection_id IN (SELECT id FROM connections WHERE app_id <> '')`,
		`UPDATE self_registered_apps SET registered = registered - $1, connected = connected - $1`,
		`UPDATE client_assertions SET expires = expires - $1`,
	} {
		_, err := db.ExecContext(t.Context(), statement, by.Milliseconds())
		gt.Must(t, err)
	}
}

func oauthRows(t *testing.T, g *gt.Gateway, table string) (count int) {
	t.Helper()
	gt.Must(t, g.SQL(t).QueryRowContext(t.Context(), "SELECT COUNT(*) FROM "+table).Scan(&count))
	return count
}

// oauthWeb stands for the hosts at which apps publish their documents. Every name leads to it, on loopback.
type oauthWeb struct {
	server   *httptest.Server
	pages    sync.Map // address to http.Handler
	requests atomic.Int64
}

func newOAuthWeb(t *testing.T) *oauthWeb {
	web := &oauthWeb{}
	web.server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		web.requests.Add(1)
		page, _ := web.pages.LoadOrStore("https://"+r.Host+r.URL.Path, http.NotFoundHandler())
		page.(http.Handler).ServeHTTP(w, r)
	}))
	t.Cleanup(web.server.Close)
	return web
}

func (web *oauthWeb) option(options *server.Options, _ *odoo.Options) {
	transport := web.server.Client().Transport.(*http.Transport).Clone()
	transport.TLSClientConfig.ServerName = "example.com"
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, web.server.Listener.Addr().String())
	}
	options.Outbound.Transport = transport
}

func (web *oauthWeb) publish(address, text string) {
	web.pages.Store(address, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, text)
	}))
}

// describe publishes a metadata document, and returns its client id.
func (web *oauthWeb) describe(t *testing.T, address string, metadata ...gt.Args) string {
	document := gt.Args{"client_id": address}
	for _, part := range metadata {
		maps.Copy(document, part)
	}
	web.publish(address, gt.JSON(t, document))
	return address
}
