package oauth

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/browsertest"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
)

const askAdministrator = "Ask your administrator to let this app connect"

func expectNoSettingNamed(t *testing.T, page gt.Page) {
	t.Helper()
	gt.Lacks(t, page.Text(), "setting", "_", "`")
}

func TestOAuthConsent(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthtest.Config)
	user := g.Odoo.NewUser(t)
	person := g.SignIn(t, user)
	run := func(name string, test func(*testing.T, *oauthtest.Client)) {
		t.Run(name, func(t *testing.T) { test(t, oauthtest.NewClient(t, g, "known")) })
	}

	run("comes after sign-in, and on every connection", func(t *testing.T, s *oauthtest.Client) {
		browser := g.Browser(t)
		page := browser.Get(t, s.AuthorizeURL()).Submit(t, "Sign in", url.Values{
			"login": {user.Login}, "password": {user.Password},
		})
		s.ExpectWorking(s.ExpectTokens(s.Redeem(s.ExpectRedirect(page.Submit(t, "Allow", nil).Response).Get("code"))))
		page = browser.Get(t, s.AuthorizeURL(url.Values{"prompt": {"none"}}))
		gt.Contains(t, page.Text(), "Known app", user.Login, oauthtest.Callback, "An administrator registered",
			"Read only",
			"Read and propose changes")
		gt.Contains(t, page.Header.Get("Content-Security-Policy"), "frame-ancestors 'none'")
		gt.Same(t, page.Header.Get("X-Frame-Options"), "DENY")
	})

	run("needs its CSRF token", func(t *testing.T, s *oauthtest.Client) {
		before := g.CountRows(t, "grants")
		person.Get(t, s.AuthorizeURL()).Submit(t, "Allow", url.Values{"csrf": {"wrong"}}).
			ExpectError(t, http.StatusForbidden, "signin.form_expired")
		person.Get(t, s.AuthorizeURL(url.Values{"decision": {"allow"}})).Expect(t, http.StatusOK)
		gt.Same(t, g.CountRows(t, "grants"), before)
	})

	run("shows a self-registered name as text", func(t *testing.T, s *oauthtest.Client) {
		metadata := oauthtest.PublicApp(oauthtest.Callback)
		metadata["client_name"] = "<b>Odoo</b>\u202e\n official"
		s.Register(metadata)
		page := person.Get(t, s.AuthorizeURL())
		gt.Contains(t, page.Text(), "<b>Odoo</b> official", "registered itself")
		gt.Lacks(t, page.Body, "<b>Odoo", "\u202e")
	})

	run("gives the access that was chosen, and never more than was asked", func(t *testing.T, s *oauthtest.Client) {
		for _, c := range []struct {
			scope, chosen string
			writes        bool
		}{
			{"mcp", "", true},
			{"mcp:write", "", true},
			{"openid", "", true},
			{"mcp:read openid", "", false},
			{"mcp", "read", false},
			{"mcp:read", "write", false},
		} {
			s.AuthorizeParams = url.Values{"scope": {c.scope}}
			choice := url.Values{}
			if c.chosen != "" {
				choice.Set("access", c.chosen)
			}
			// A refresh cannot widen it.
			tokens := s.ExpectTokens(s.Refresh(s.ExpectTokens(s.Redeem(s.Allow(person, choice))).Refresh,
				url.Values{"scope": {"mcp mcp:write"}}))
			app := g.App(tokens.Access)
			tools := app.Tools(t)
			gt.Contains(t, person.Get(t, s.AuthorizeURL()).Text(), tools...)
			if slices.Contains(tools, "create_record") != c.writes ||
				strings.Contains(tokens.Scope, "mcp:write") != c.writes {
				t.Errorf("%+v: scope %q, tools %v", c, tokens.Scope, tools)
			}
			if !c.writes {
				app.Fails(t, "create_record", gt.Args{"model": "res.partner", "values": gt.Args{"name": "Nobody"}},
					"tools.read_only_connection")
			}
		}
		gt.Lacks(t, person.Get(t, s.AuthorizeURL()).Text(), "Read and propose changes")
		gt.Lacks(t, person.Get(t, s.AuthorizeURL(url.Values{"scope": {"mcp"}})).Text(), "delete_record")
	})

	run("says whether changes will wait for approval", func(t *testing.T, s *oauthtest.Client) {
		gt.Contains(t, person.Get(t, s.AuthorizeURL()).Text(), "Each change waits for your approval")
		g.Apply(t, "settings: {changes: follow_write_mode, write_mode: confirm_risky}")
		s.Connect(person)
		for _, path := range []string{s.AuthorizeURL(), gt.KeysPath} {
			person.Get(t, path).Expect(t, http.StatusOK, "Read and change without approval", "without asking you",
				"Deleting, archiving")
		}
		gt.Lacks(t, person.Get(t, gt.AppsPath).Expect(t, http.StatusOK, "Read and change without approval").Text(),
			"propose")
		g.SignIn(t, g.Odoo.Admin()).Get(t, gt.AdminPath+"/connections").Expect(t, http.StatusOK,
			"Read and change without approval")
		g.Apply(t, "settings: {write_mode: automatic}")
		gt.Lacks(t, person.Get(t, s.AuthorizeURL()).Expect(t, http.StatusOK, "made at once, without asking you").Text(),
			"wait for")
	})

	run("Deny goes back to any app", func(t *testing.T, s *oauthtest.Client) {
		s.RedirectURI = oauthtest.Callback + "?tenant=a%20b"
		s.Register(oauthtest.PublicApp(s.RedirectURI))
		answer := s.ExpectRedirect(person.Get(t, s.AuthorizeURL()).Submit(t, "Deny", nil).Response)
		gt.Same(t, []any{
			answer.Get("error"), answer.Has("code"), answer.Get("tenant"),
		}, []any{"access_denied", false, "a b"})
	})

	run("lets the app's callback redirect onwards, in Chromium", func(t *testing.T, s *oauthtest.Client) {
		onwards := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "Arrived")
		}))
		defer onwards.Close()
		callback := httptest.NewServer(http.RedirectHandler(onwards.URL, http.StatusFound))
		defer callback.Close()
		s.RedirectURI = callback.URL + "/" + strings.Repeat("long", 400)
		metadata := oauthtest.PublicApp(s.RedirectURI)
		metadata["client_name"] = strings.Repeat("W", 100)
		s.Register(metadata)
		browser := browsertest.Start(t)
		browser.Open(g.URL + s.AuthorizeURL())
		for _, button := range []string{"Use another account", "Allow"} {
			browser.Fill("login", user.Login)
			browser.Fill("password", user.Password)
			browser.Click("Sign in")
			browser.Screenshot("consent-long")
			browser.Click(button)
		}
		browser.See("Arrived")
	})

	run("an earlier error goes back only to a registered app", func(t *testing.T, s *oauthtest.Client) {
		selfRegistered := oauthtest.NewClient(t, g, "")
		selfRegistered.Register(oauthtest.PublicApp(oauthtest.Callback))
		for _, c := range []struct {
			change url.Values
			want   string
		}{
			{url.Values{"response_type": {"token"}}, "unsupported_response_type"},
			{url.Values{"response_type": nil}, "invalid_request"},
			{url.Values{"response_mode": {"fragment"}}, "invalid_request"},
			{url.Values{"code_challenge": nil}, "invalid_request"},
			{url.Values{"code_challenge": {"short"}}, "invalid_request"},
			{url.Values{"code_challenge_method": {"plain"}}, "invalid_request"},
			{url.Values{"code_challenge_method": nil}, "invalid_request"},
			{url.Values{"scope": {"mcp", "mcp"}}, "invalid_request"},
			{url.Values{"resource": {"https://other.example/mcp"}}, "invalid_target"},
			{url.Values{"resource": {g.URL + "/mcp", g.URL + "/web"}}, "invalid_target"},
		} {
			for _, browser := range []*gt.Browser{g.Browser(t), person} {
				gt.Same(t, s.ExpectRedirect(browser.Get(t, s.AuthorizeURL(c.change)).Response).Get("error"), c.want)
				browser.Get(t, selfRegistered.AuthorizeURL(c.change)).
					Expect(t, http.StatusBadRequest, "That did not work")
			}
		}
	})

	run("a link that is cut off anywhere says what to do first", func(t *testing.T, s *oauthtest.Client) {
		s.Register(oauthtest.PublicApp(oauthtest.Callback))
		link := s.AuthorizeURL()
		for end := strings.Index(link,
			"?"); end < strings.Index(link, "response_type=code")+len("response_type=code"); end += 7 {
			person.Get(t, link[:end]).Expect(t, http.StatusBadRequest,
				"That did not work Go back to your AI app and connect again.")
		}
		person.Get(t, s.AuthorizeURL(url.Values{"code_challenge": nil})).
			ExpectError(t, http.StatusBadRequest, "oauth.pkce_required", "administrator. ")
	})

	run("a wrong app or URI goes back to nobody", func(t *testing.T, s *oauthtest.Client) {
		for _, change := range []url.Values{
			{"client_id": {"unknown"}},
			{"client_id": nil},
			{"client_id": {"known", "secret"}},
			{"redirect_uri": {oauthtest.Callback + "/"}},
			{"redirect_uri": {"https://app.example:444/callback"}},
			{"redirect_uri": {oauthtest.Callback, "https://other.example/"}},
			{"state": {strings.Repeat("x", 17<<10)}},
		} {
			person.Get(t, s.AuthorizeURL(change)).Expect(t, http.StatusBadRequest, "That did not work")
		}
		s.AuthorizeParams = url.Values{"redirect_uri": nil, "resource": {g.URL + "/mcp/"}}
		s.ExpectWorking(s.Connect(person))
	})

	run("a portal user can only read", func(t *testing.T, s *oauthtest.Client) {
		g.Apply(t, "settings: {portal: true}\naccess_groups: [{name: Portal users (MCP), portal: true, members: "+
			"{odoo_groups: [base.group_portal]}, models: {res.partner: {allow: [read]}}}]")
		customer := g.SignIn(t, g.Odoo.NewUser(t, "base.group_portal"))
		text := customer.Get(t, s.AuthorizeURL()).Text()
		gt.Contains(t, text, "Read only", "It can read: Contacts", "search_records")
		gt.Lacks(t, text, "propose changes")
		tokens := s.ExpectTokens(s.Redeem(s.Allow(customer, url.Values{"access": {"write"}})))
		gt.Same(t, tokens.Scope, "mcp:read")
		s.ExpectWorking(s.ExpectTokens(s.Refresh(tokens.Refresh)))
	})

	run("narrower patterns bind an app that is registered already", func(t *testing.T, s *oauthtest.Client) {
		page := person.Get(t, s.AuthorizeURL())
		g.Apply(t, "settings: {allowed_redirect_uris: 'https://claude.ai, https://*.example.com'}")
		expectNoSettingNamed(t,
			page.Submit(t, "Allow", nil).ExpectError(t, http.StatusBadRequest,
				"plain.oauth.redirect_uri_refused", askAdministrator, oauthtest.Callback))
	})
}

func TestOAuthDiscoveryAndSwitches(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, "settings: {enabled: true, user_group: base.group_user}"+oauthtest.Apps)
	s := oauthtest.NewClient(t, g, "known")
	challenge := func() string { return g.App("").Request(t, "ping", nil).Header.Get("WWW-Authenticate") }
	gt.Same(t, challenge(),
		`Bearer resource_metadata="`+g.URL+`/.well-known/oauth-protected-resource/mcp", scope="mcp:read mcp:write"`)
	for _, path := range []string{"", "/mcp"} {
		s.Get(g.URL+"/.well-known/oauth-protected-resource"+path).Expect(t, http.StatusOK, `"resource":"`+g.URL+`/mcp"`)
	}
	metadata := s.At(g.URL+"/.well-known/oauth-authorization-server").With("Host", "other.example")
	body := metadata.Send(t, http.MethodGet, "").Expect(t, http.StatusOK, `"issuer":"`+g.URL+`"`,
		`"code_challenge_methods_supported":["S256"]`,
		`"scopes_supported":["mcp","mcp:read","mcp:write"]`, `"authorization_response_iss_parameter_supported":true`,
		`"none"`).Body
	gt.Lacks(t, body, "registration_endpoint", "client_id_metadata_document_supported", "other.example")
	s.Server.Registration = g.URL + "/mcp/oauth/register"
	s.TryRegister(oauthtest.PublicApp(oauthtest.Callback)).ExpectError(t, http.StatusNotFound, "oauth.registration_off")
	documented := url.Values{"client_id": {"https://claude.ai/client"}}
	expectNoSettingNamed(t, g.Browser(t).Get(t, s.AuthorizeURL(documented)).
		ExpectError(t, http.StatusBadRequest, "plain.oauth.documents_off", askAdministrator))
	s.Refresh("any", documented).ExpectError(t, http.StatusUnauthorized, "oauth.documents_off")

	browser := g.Browser(t)
	browser.Header.Set("Accept", "text/html,*/*")
	opened := browser.Get(t, "/mcp").Expect(t, http.StatusUnauthorized, "Paste it into an app", g.URL+"/mcp",
		"How to connect")
	gt.Same(t, opened.Header.Get("WWW-Authenticate"), challenge())

	g.Apply(t, "settings: {dynamic_registration: true, client_metadata_documents: true}")
	metadata.Send(t, http.MethodGet, "").Expect(t, http.StatusOK, s.Server.Registration,
		`"client_id_metadata_document_supported":true`, "private_key_jwt")

	tokens := s.Connect(g.SignIn(t, g.Odoo.NewUser(t)))
	for off, code := range map[string]locale.Code{
		"{enabled: false, oauth: true}": "gateway.switched_off", "{enabled: true, oauth: false}": "oauth.switched_off",
	} {
		g.Apply(t, "settings: "+off)
		for _, address := range []string{metadata.Endpoint, g.URL + "/.well-known/oauth-protected-resource"} {
			s.Get(address).ExpectError(t, http.StatusNotFound, code)
		}
		expectNoSettingNamed(t,
			browser.Get(t, s.AuthorizeURL()).Expect(t, http.StatusNotFound, askAdministrator, "switched off"))
		for _, address := range []string{s.Server.Token, s.Server.Revoke, s.Server.Registration} {
			s.Post(address, url.Values{}).ExpectError(t, http.StatusNotFound, code)
		}
	}
	g.Apply(t, "settings: {enabled: false}")
	expectNoSettingNamed(t,
		browser.Get(t, "/mcp").Expect(t, http.StatusNotFound, "switched off", "Paste it into an app"))
	g.Apply(t, "settings: {enabled: true, oauth: false}")
	s.ExpectUnauthorized(tokens)
	gt.Lacks(t, challenge(), "resource_metadata")
	g.Apply(t, "settings: {oauth: true}")
	s.ExpectTokens(s.Refresh(tokens.Refresh))
}

func TestOAuthConsentOffersWhatThePersonHasNow(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, oauthtest.Config)
	policy := func(capabilities, contacts string) {
		g.Apply(t, `access_groups: [{name: All, members: {odoo_groups: [base.group_user]}, capabilities: [`+
			capabilities+
			`], models: {`+
			`res.partner: {allow: [`+contacts+
			`]}, sale.order: {allow: [read]}, sale.order.line: {allow: [read]}, no.such.model: {allow: [read]}}}]`)
	}
	user := g.Odoo.NewUser(t, "sales_team.group_sale_salesman")
	s, person := oauthtest.NewClient(t, g, "known"), g.SignIn(t, user)

	policy("write, actions", "read") // capabilities with no model behind them
	consent := person.Get(t, s.AuthorizeURL()).Expect(t, http.StatusOK,
		"It can read: Contacts, Sales orders Also: Sales order lines It cannot reach the web")
	keys := person.Get(t, gt.KeysPath)
	gt.Lacks(t, consent.Body+keys.Body, `value="write"`)
	shown, folded, _ := strings.Cut(consent.Body, "<details")
	gt.Lacks(t, shown, "search_records")
	gt.Contains(t, folded, "search_records")
	forced := url.Values{"access": {"write"}, "name": {"Forced"}}
	tokens := []string{
		s.ExpectTokens(s.Redeem(s.Allow(person, forced))).Access,
		gt.KeyPattern.FindString(keys.Submit(t, "Make key", forced).Body),
	}

	policy("write, web", "read, create")
	tokens = append(tokens,
		s.ExpectTokens(s.Redeem(s.ExpectRedirect(consent.Submit(t, "Allow", nil).Response).Get("code"))).Access)
	for _, token := range tokens {
		g.App(token).Fails(t, "create_record", gt.Args{"model": "res.partner", "values": gt.Args{"name": "Nobody"}},
			"tools.read_only_connection")
	}
	person.Get(t, s.AuthorizeURL()).Expect(t, http.StatusOK, "It can change: Contacts Allow", "It can reach the web",
		"any site")
	key := gt.KeyPattern.FindString(person.Get(t, gt.KeysPath).Submit(t, "Make key", url.Values{
		"access": {"write"}, "name": {"Offered"},
	}).Body)
	gt.Same(t, slices.Contains(g.App(key).Tools(t), "create_record"), true)
	g.Apply(t, "settings: {web_hosts: example.com}")
	person.Get(t, s.AuthorizeURL()).Expect(t, http.StatusOK, "It can reach the web", "at example.com")
}
