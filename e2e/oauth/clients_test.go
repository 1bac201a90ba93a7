package oauth

import (
	"net/http"
	"net/url"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
)

// Each case replays what one app is known to send, from the bare URL to a tool result and a refresh.
func TestOAuthRealClients(t *testing.T) {
	t.Parallel()
	web := newDocumentHosts(t)
	g := gt.Start(t, oauthtest.Config, web.option)
	person := g.SignIn(t, g.Odoo.NewUser(t))

	replay := func(t *testing.T, s *oauthtest.Client, redirects ...string) (tokens oauthtest.Tokens) {
		t.Helper()
		for _, s.RedirectURI = range redirects {
			tokens = s.ExpectTokens(s.Refresh(s.Connect(person).Refresh))
			gt.Contains(t, tokens.Scope, "mcp:read", "mcp:write")
			s.ExpectWorking(tokens)
		}
		return tokens
	}
	claude := []string{"https://claude.ai/api/mcp/auth_callback", "https://claude.com/api/mcp/auth_callback"}
	chatGPT := []string{
		"https://chatgpt.com/connector/oauth/Ab3_x", "https://chatgpt.com/connector_platform_oauth_redirect",
	}
	chatGPTMethods := gt.Args{
		"token_endpoint_auth_method":            "private_key_jwt",
		"token_endpoint_auth_methods_supported": []string{"none", "private_key_jwt"},
	}
	vsCode := oauthtest.PublicApp("https://vscode.dev/redirect", "http://127.0.0.1:33418/")
	vsCode["grant_types"] = []string{
		"authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code",
	}

	for name, play := range map[string]func(*testing.T, *oauthtest.Client){
		"Claude, by document": func(t *testing.T, s *oauthtest.Client) {
			s.ID = web.describe(t, "https://claude.ai/oauth/mcp-oauth-client-metadata", oauthtest.PublicApp(claude...))
			replay(t, s, claude...)
		},
		"Claude, registering again when it is forgotten": func(t *testing.T, s *oauthtest.Client) {
			s.ID = "self_forgotten"
			s.Refresh("any").ExpectError(t, http.StatusUnauthorized, "oauth.unknown_client", `"error":"invalid_client"`)
			gt.Same(t, s.Register(oauthtest.PublicApp(claude...)).Secret, "")
			replay(t, s, claude...)
		},
		"Claude Code": func(t *testing.T, s *oauthtest.Client) {
			s.Register(oauthtest.PublicApp("http://localhost/callback"))
			s.AuthorizeParams = url.Values{"scope": {"mcp:read mcp:write offline_access"}}
			shared := replay(t, s, "http://localhost:51234/callback", "http://localhost:3118/callback").Refresh
			for _, answer := range gt.AtOnce(8, func() gt.Response { return s.Refresh(shared, s.AuthorizeParams) }) {
				s.ExpectWorking(s.ExpectTokens(s.Refresh(s.ExpectTokens(answer).Refresh)))
			}
		},
		"Claude Code, by document": func(t *testing.T, s *oauthtest.Client) {
			s.ID = web.describe(t, "https://claude.ai/oauth/claude-code-client-metadata",
				oauthtest.PublicApp("http://localhost/callback", "http://127.0.0.1/callback"))
			s.AuthorizeParams = url.Values{"scope": {"offline_access"}}
			replay(t, s, "http://localhost:51234/callback")
		},
		"ChatGPT, with no proof": func(t *testing.T, s *oauthtest.Client) {
			s.ID = web.describe(t, "https://chatgpt.com/oauth/one/client.json", oauthtest.PublicApp(chatGPT...),
				chatGPTMethods)
			replay(t, s, chatGPT...)
		},
		"ChatGPT, with its key": func(t *testing.T, s *oauthtest.Client) {
			key := newSigningKey(t)
			web.publish("https://chatgpt.com/oauth/jwks.json", gt.JSON(t, key.set()))
			s.ID = web.describe(t, "https://chatgpt.com/oauth/client.json", oauthtest.PublicApp(chatGPT...),
				chatGPTMethods,
				gt.Args{"jwks_uri": "https://chatgpt.com/oauth/jwks.json"})
			s.RedirectURI = chatGPT[1]
			tokens := s.ExpectTokens(s.Redeem(s.Allow(person, nil), key.assert(s, nil)))
			s.ExpectWorking(s.ExpectTokens(s.Refresh(tokens.Refresh, key.assert(s, nil))))
		},
		"Cursor": func(t *testing.T, s *oauthtest.Client) {
			uris := []string{
				"cursor://anysphere.cursor-mcp/oauth/callback", "https://www.cursor.com/agents/mcp/oauth/callback",
				"http://localhost:8787/callback",
			}
			gt.Same(t, s.Register(
				oauthtest.PublicApp(append(uris, "cursor://anysphere.other/callback")...),
			).RedirectURIs,
				uris)
			replay(t, s, uris...)
		},
		"VS Code": func(t *testing.T, s *oauthtest.Client) {
			s.Register(vsCode)
			replay(t, s, "https://vscode.dev/redirect", "http://127.0.0.1:33418/", "http://127.0.0.1:59656/")
		},
		"VS Code, by document": func(t *testing.T, s *oauthtest.Client) {
			s.ID = web.describe(t, "https://vscode.dev/oauth/client-metadata.json", vsCode)
			replay(t, s, "http://127.0.0.1:59656/")
		},
		"Copilot Studio": func(t *testing.T, s *oauthtest.Client) {
			const uri = "https://global.consent.azure-apim.net/redirect/odoo-5f1a"
			s.BasicSecret = s.Register(gt.Args{"client_name": "Copilot", "redirect_uris": []string{uri}}).Secret
			replay(t, s, uri)
		},
		"Copilot Studio, registered by an administrator": func(t *testing.T, s *oauthtest.Client) {
			s.ID, s.BasicSecret = "secret", oauthtest.Secret
			replay(t, s, oauthtest.Callback)
		},
		"Gemini CLI": func(t *testing.T, s *oauthtest.Client) {
			metadata := oauthtest.PublicApp("http://localhost:7777/oauth/callback")
			metadata["scope"], s.AuthorizeParams = "", url.Values{"scope": {""}}
			s.Register(metadata)
			replay(t, s, "http://localhost:7777/oauth/callback")
		},
		"n8n": func(t *testing.T, s *oauthtest.Client) {
			const uri = "https://flows.example:5678/rest/oauth2-credential/callback"
			app := s.Register(gt.Args{
				"redirect_uris": []string{uri}, "token_endpoint_auth_method": "client_secret_post",
			})
			s.AuthorizeParams, s.TokenParams = url.Values{
				"resource": nil, "state": nil, "scope": nil,
			}, url.Values{"resource": nil, "client_secret": {app.Secret}}
			replay(t, s, uri)
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, oauthtest.NewClient(t, g, "")) })
	}
}
