// Package aiapps knows the common AI apps: what each needs of the gateway, and how a person connects it.
package aiapps

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/settings"
)

// App is an AI app.
type App struct {
	Key, Name, Summary string
	// Hosted apps call from their maker's servers, so they need a public https address.
	Hosted bool
	Steps  []string
	// snippet is what the person pastes, with URL in place of the MCP URL.
	snippet string
	// documentHosts serve the app's client ID metadata document. An app without one registers itself.
	documentHosts []string
}

const signIn = "Sign in with your Odoo account in the window that opens, and choose Allow."

// All lists the apps.
var All = []App{
	{
		Key: "claude", Name: "Claude", Summary: "On the web, the desktop and the phone.", Hosted: true,
		Steps: []string{
			"In Claude's settings, open Connectors and add a custom connector.",
			"Name it Odoo, paste the address below, and connect.", signIn,
		},
		snippet: "URL", documentHosts: []string{"claude.ai", "claude.com"},
	},
	{
		Key: "claude-code", Name: "Claude Code", Summary: "In the terminal.",
		Steps: []string{
			"Run the command below in a terminal.", "In Claude Code, type /mcp, choose odoo, and authenticate.", signIn,
		},
		snippet: "claude mcp add --transport http odoo URL", documentHosts: []string{"claude.ai", "claude.com"},
	},
	{
		Key: "chatgpt", Name: "ChatGPT", Summary: "As a custom app, in developer mode.", Hosted: true,
		Steps: []string{
			"In ChatGPT's settings, turn on developer mode and create an app.",
			"Name it Odoo, paste the address below, and choose OAuth.", signIn,
		},
		snippet: "URL", documentHosts: []string{"chatgpt.com"},
	},
	{
		Key: "cursor", Name: "Cursor", Summary: "The code editor.",
		Steps: []string{
			"Add the text below to the file .cursor/mcp.json in your home folder.",
			"In Cursor's MCP settings, connect odoo.", signIn,
		},
		snippet: "{\n  \"mcpServers\": {\n    \"odoo\": { \"url\": \"URL\" }\n  }\n}",
	},
	{
		Key: "vscode", Name: "VS Code", Summary: "With GitHub Copilot.",
		Steps: []string{
			"Add the text below to the file .vscode/mcp.json in your project.", "Choose Start above the server's name.",
			signIn,
		},
		snippet:       "{\n  \"servers\": {\n    \"odoo\": { \"type\": \"http\", \"url\": \"URL\" }\n  }\n}",
		documentHosts: []string{"vscode.dev"},
	},
	{
		Key: "other", Name: "Other apps", Summary: "Any app that can use a remote MCP server.",
		Steps:   []string{"Add a remote MCP server (Streamable HTTP) with the address below.", signIn},
		snippet: "URL",
	},
}

// Snippet is what a person pastes into the app.
func (a App) Snippet(mcpURL string) string { return strings.ReplaceAll(a.snippet, "URL", mcpURL) }

// CanConnect reports whether the settings let the app in without being registered by an administrator.
func (a App) CanConnect(s *settings.OAuth) bool {
	if s.ClientMetadataDocuments && a.documentHosts != nil { // an app that is offered both ways takes this one
		return s.OAuthOn && slices.Contains(s.ClientMetadataHosts, a.documentHosts[0])
	}
	return s.OAuthOn && s.DynamicRegistration
}

// Enable turns on what the apps need and no more. It turns nothing off that a connected app could depend on.
// A gateway that is offline cannot fetch an app's document, so there every app registers itself.
func Enable(s *settings.OAuth, apps []App, offline bool) {
	for _, app := range apps {
		s.OAuthOn = true
		if app.documentHosts == nil || offline {
			s.DynamicRegistration = true
			continue
		}
		if !s.ClientMetadataDocuments && slices.Equal(s.ClientMetadataHosts, settings.Defaults().ClientMetadataHosts) {
			s.ClientMetadataHosts = nil
		}
		s.ClientMetadataDocuments = true
		for _, host := range app.documentHosts {
			if !slices.Contains(s.ClientMetadataHosts, host) {
				s.ClientMetadataHosts = append(s.ClientMetadataHosts, host)
			}
		}
	}
}
