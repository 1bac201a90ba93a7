package e2e

import (
	"net/http"
	"net/url"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// Each case replays what one app is known to send, from the bare URL to a tool result and a refresh.
func TestOAuthRealClients(t *testing.T) {
	t.Parallel()
	web := newOAuthWeb(t)
	g := gt.Start(t, oauthConfig, web.option)
	person := g.SignIn(t, g.Odoo.NewUser(t))

	replay := func(t *testing.T, s *oauthScript, redirects ...string) (tokens oauthTokens) {
		t.Helper()
		for _, s.redirect = range redirects {
			tokens = s.granted(s.refresh(s.connect(person).Refresh))
			gt.Contains(t, tokens.Scope, "mcp:read", "mcp:write")
			s.works(tokens)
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
	vsCode := oauthPublicApp("https://vscode.dev/redirect", "http://127.0.0.1:33418/")
	vsCode["grant_types"] = []string{
		"authorization_code", "refresh_token", "urn:ietf:params:oauth:grant-type:device_code",
	}

	for name, play := range map[string]func(*testing.T, *oauthScript){
		"Claude, by document": func(t *testing.T, s *oauthScript) {
			s.id = web.describe(t, "https://claude.ai/oauth/mcp-oauth-client-metadata", oauthPublicApp(claude...))
			replay(t, s, claude...)
		},
		"Claude, registering again when it is forgotten": func(t *testing.T, s *oauthScript) {
			s.id = "self_forgotten"
			s.refresh("any").Expect(t, http.StatusUnauthorized, `"error":"invalid_client"`)
			gt.Same(t, s.register(oauthPublicApp(claude...)).Secret, "")
			replay(t, s, claude...)
		},
		"Claude Code": func(t *testing.T, s *oauthScript) {
			s.register(oauthPublicApp("http://localhost/callback"))
			s.asks = url.Values{"scope": {"mcp:read mcp:write offline_access"}}
			shared := replay(t, s, "http://localhost:51234/callback", "http://localhost:3118/callback").Refresh
			for _, answer := range oauthAtOnce(8, func() gt.Response { return s.refresh(shared, s.asks) }) {
				s.works(s.granted(s.refresh(s.granted(answer).Refresh)))
			}
		},
		"Claude Code, by document": func(t *testing.T, s *oauthScript) {
			s.id = web.describe(t, "https://claude.ai/oauth/claude-code-client-metadata",
				oauthPublicApp("http://localhost/callback", "http://127.0.0.1/callback"))
			s.asks = url.Values{"scope": {"offline_access"}}
			replay(t, s, "http://localhost:51234/callback")
		},
		"ChatGPT, with no proof": func(t *testing.T, s *oauthScript) {
			s.id = web.describe(t, "https://chatgpt.com/oauth/one/client.json", oauthPublicApp(chatGPT...),
				chatGPTMethods)
			replay(t, s, chatGPT...)
		},
		"ChatGPT, with its key": func(t *testing.T, s *oauthScript) {
			key := newOAuthKey(t)
			web.publish("https://chatgpt.com/oauth/jwks.json", gt.JSON(t, key.set()))
			s.id = web.describe(t, "https://chatgpt.com/oauth/client.json", oauthPublicApp(chatGPT...), chatGPTMethods,
				gt.Args{"jwks_uri": "https://chatgpt.com/oauth/jwks.json"})
			s.redirect = chatGPT[1]
			tokens := s.granted(s.redeem(s.allow(person, nil), key.assert(s, nil)))
			s.works(s.granted(s.refresh(tokens.Refresh, key.assert(s, nil))))
		},
		"Cursor": func(t *testing.T, s *oauthScript) {
			uris := []string{
				"cursor://anysphere.cursor-mcp/oauth/callback", "https://www.cursor.com/agents/mcp/oauth/callback",
				"http://localhost:8787/callback",
			}
			gt.Same(t, s.register(oauthPublicApp(append(uris, "cursor://anysphere.other/callback")...)).RedirectURIs,
				uris)
			replay(t, s, uris...)
		},
		"VS Code": func(t *testing.T, s *oauthScript) {
			s.register(vsCode)
			replay(t, s, "https://vscode.dev/redirect", "http://127.0.0.1:33418/", "http://127.0.0.1:59656/")
		},
		"VS Code, by document": func(t *testing.T, s *oauthScript) {
			s.id = web.describe(t, "https://vscode.dev/oauth/client-metadata.json", vsCode)
			replay(t, s, "http://127.0.0.1:59656/")
		},
		"Copilot Studio": func(t *testing.T, s *oauthScript) {
			const uri = "https://global.consent.azure-apim.net/redirect/odoo-5f1a"
			s.basic = s.register(gt.Args{"client_name": "Copilot", "redirect_uris": []string{uri}}).Secret
			replay(t, s, uri)
		},
		"Copilot Studio, registered by an administrator": func(t *testing.T, s *oauthScript) {
			s.id, s.basic = "secret", oauthSecret
			replay(t, s, oauthCallback)
		},
		"Gemini CLI": func(t *testing.T, s *oauthScript) {
			metadata := oauthPublicApp("http://localhost:7777/oauth/callback")
			metadata["scope"], s.asks = "", url.Values{"scope": {""}}
			s.register(metadata)
			replay(t, s, "http://localhost:7777/oauth/callback")
		},
		"n8n": func(t *testing.T, s *oauthScript) {
			const uri = "https://flows.example:5678/rest/oauth2-credential/callback"
			app := s.register(gt.Args{
				"redirect_uris": []string{uri}, "token_endpoint_auth_method": "client_secret_post",
			})
			s.asks, s.proves = url.Values{
				"resource": nil, "state": nil, "scope": nil,
			}, url.Values{"resource": nil, "client_secret": {app.Secret}}
			replay(t, s, uri)
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, newOAuthScript(t, g, "")) })
	}
}
