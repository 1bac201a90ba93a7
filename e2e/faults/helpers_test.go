// Package faults breaks things around the gateway, and then checks what Odoo and the store hold.
package faults

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

const (
	// tags are what the tests create: Odoo makes one quickly, and takes the same name twice.
	tags      = "res.partner.category"
	approvals = "/mcp/console/approvals"
	callback  = "https://app.example/callback"
	automatic = `settings: {changes: follow_write_mode, write_mode: automatic}`
	config    = `
settings:
  {enabled: true, user_group: base.group_user, legacy_api: true, dynamic_registration: true,
   requests_per_minute: 0, odoo_timeout_seconds: 240, pending_proposals: 500}
access_groups:
  - name: Contacts
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models: {res.partner: {allow: [read]}, res.partner.category: {allow: [read, create, write]}}
apps:
  - {name: Known app, client_id: known, redirect_uris: ["` + callback + `"]}
`
)

var readContacts = gt.Args{"model": "res.partner", "fields": "name"}

// clerk is a person with a browser, and an app that they have connected by OAuth.
// It follows the gateway's URL, which changes when the real binary is started again.
type clerk struct {
	g       *gt.Gateway
	user    *odootest.User
	browser *gt.Browser
	tokens  tokens
}

type tokens struct {
	Access  string `json:"access_token"`
	Refresh string `json:"refresh_token"`
}

func newClerk(t *testing.T, g *gt.Gateway) *clerk {
	t.Helper()
	c := &clerk{g: g, user: g.Odoo.NewUser(t, "base.group_partner_manager")}
	c.browser = g.SignIn(t, c.user)
	verifier := rand.Text() + rand.Text()
	challenge := sha256.Sum256([]byte(verifier))
	consent := c.browser.Get(t, "/mcp/oauth/authorize?"+url.Values{
		"response_type": {"code"}, "client_id": {"known"}, "redirect_uri": {callback}, "scope": {"mcp:read mcp:write"},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])}, "code_challenge_method": {"S256"},
	}.Encode())
	code := gt.ParseURL(t, consent.Submit(t, "Allow", nil).Header.Get("Location")).Query().Get("code")
	c.exchange(t, url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {verifier},
	}).Expect(t, http.StatusOK)
	return c
}

func (c *clerk) app() *gt.App { return c.g.App(c.tokens.Access) }

// exchange asks for tokens, and keeps any that it gets.
func (c *clerk) exchange(t *testing.T, form url.Values) gt.Response {
	t.Helper()
	form.Set("client_id", "known")
	answer := c.g.App("").At(c.g.URL+"/mcp/oauth/token").With("Content-Type", formType).Send(t, http.MethodPost,
		form.Encode())
	if answer.Status == http.StatusOK {
		c.tokens = gt.Decode[tokens](t, answer.Body)
	}
	return answer
}

func (c *clerk) refresh(t *testing.T) gt.Response {
	t.Helper()
	return c.exchange(t, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {c.tokens.Refresh}})
}

// stillSignedIn checks the access token, the refresh token and the browser's session.
func (c *clerk) stillSignedIn(t *testing.T) {
	t.Helper()
	c.app().Call(t, "search_records", readContacts)
	c.refresh(t).Expect(t, http.StatusOK)
	gt.Lacks(t, c.browser.Get(t, "/mcp/console/apps").Expect(t, http.StatusOK, "Known app").Text(),
		"Odoo is not answering")
}

// change is the creation of a tag.
type change struct {
	Status string
	ID     string `json:"proposal_id"`
	IDs    []int64

	name, fingerprint string
}

func newName() string { return "Fault " + rand.Text() }

func creation(name string) gt.Args { return gt.Args{"model": tags, "values": gt.Args{"name": name}} }

// propose proposes a tag, and opens the proposal's page.
func (c *clerk) propose(t *testing.T) change {
	t.Helper()
	name := newName()
	proposed := gt.Decode[change](t, c.app().Call(t, "create_record", creation(name)))
	gt.Same(t, proposed.Status, "pending")
	proposed.name, proposed.fingerprint = name, c.browser.Get(t, approvals+"/"+proposed.ID).Expect(t,
		http.StatusOK).Field("seal")
	return proposed
}

// approve presses Approve in the list of proposals, from any goroutine.
func (c *clerk) approve(ctx context.Context, proposed change) (gt.Response, error) {
	form := url.Values{
		"csrf": {c.browser.CSRF()}, "seal": {proposed.fingerprint}, "decision": {"approve"},
		"from": {"list"},
	}
	return post(ctx, c.browser.Jar, c.g.URL+approvals+"/"+proposed.ID, http.Header{"Content-Type": {formType}},
		strings.NewReader(form.Encode()))
}

func (c *clerk) mustApprove(t *testing.T, proposed change) gt.Response {
	t.Helper()
	answer, err := c.approve(t.Context(), proposed)
	gt.Must(t, err)
	return answer
}

// saysApplied reports whether an approval led back to the list. Any other outcome shows the proposal's own page.
func saysApplied(answer gt.Response) bool { return answer.Header.Get("Location") == approvals }

// expect checks a proposal's stored status, and how many of its tags Odoo holds.
func (c *clerk) expect(t *testing.T, proposed change, status string, made int) {
	t.Helper()
	stored := gt.Decode[change](t, c.app().Call(t, "get_proposal", gt.Args{"proposal_id": proposed.ID}))
	ids := c.named(t, proposed.name)
	gt.Same(t, gt.Args{"status": stored.Status, "made": len(ids)}, gt.Args{"status": status, "made": made})
	if status == "applied" {
		gt.Same(t, stored.IDs, ids)
	}
}

func (c *clerk) named(t *testing.T, name string) []int64 {
	t.Helper()
	return c.g.Odoo.Admin().Search(t, tags, []any{[]any{"name", "=", name}})
}

const formType = "application/x-www-form-urlencoded"

// post sends a request that may well fail, and follows no redirect. jar may be nil.
func post(
	ctx context.Context, jar http.CookieJar, address string, header http.Header, body io.Reader,
) (gt.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, body)
	if err != nil {
		return gt.Response{}, err
	}
	request.Header = header.Clone()
	client := http.Client{Jar: jar, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}}
	response, err := client.Do(request)
	if err != nil {
		return gt.Response{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return gt.Response{Status: response.StatusCode, Header: response.Header, Body: string(text)}, err
}
