package settings

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings/redirect"
)

// OAuth is the settings of how apps connect.
type OAuth struct {
	OAuthOn                 bool `yaml:"oauth" default:"true" title:"Connect by signing in (OAuth)" help:"People paste the MCP URL into an app, sign in and allow it. While this is off, only keys work."`
	DynamicRegistration     bool `yaml:"dynamic_registration" default:"false" title:"Apps may register themselves" help:"Most editors and desktop apps need this. An app still gets nothing until a person signs in and allows it."`
	ClientMetadataDocuments bool `yaml:"client_metadata_documents" default:"false" title:"Accept apps of trusted hosts" help:"An app may identify itself by a document on a trusted host. Apps prefer this way, so leave it off if the gateway cannot reach the internet."`
	ClientMetadataHosts     List `yaml:"client_metadata_hosts,flow" default:"claude.ai claude.com chatgpt.com vscode.dev" title:"Trusted hosts" help:"The hosts whose client ID metadata documents are fetched and believed."`
	AllowedRedirectURIs     List `yaml:"allowed_redirect_uris" default:"https://*:* http://127.0.0.1:* http://localhost:* http://[::1]:* cursor://anysphere.cursor-mcp/oauth/callback" title:"Allowed redirect URIs" help:"Where apps may have people sent back to, as patterns of the form scheme://host[:port][/path]. A host may be * or *.example.com, a port may be *, and a path may end in /*."`
	AccessTokenMinutes      int  `yaml:"access_token_minutes" default:"60" min:"1" max:"1440" title:"Access tokens last, in minutes" help:"An app renews its token without asking the person."`
	RefreshTokenDays        int  `yaml:"refresh_token_days" default:"30" min:"1" max:"365" title:"Refresh tokens last, in days" help:"An app that is not used for this long must be connected again."`
	RefreshGraceSeconds     int  `yaml:"refresh_grace_seconds" default:"60" min:"0" max:"600" title:"Grace for parallel refreshes, in seconds" help:"A refresh token may be used again for this long. Later reuse is taken for theft, and ends the connection."`
	RegistrationsPerHour    int  `yaml:"registrations_per_hour" default:"10" min:"1" max:"100000" title:"Registrations per address and hour" help:"How many apps may register themselves from one address in an hour."`
	MaxSelfRegisteredApps   int  `yaml:"max_self_registered_apps" default:"1000" min:"1" max:"100000" title:"Self-registered apps at most" help:"Beyond this number, registrations are refused. Deactivated and unused apps do not count."`
	UnusedAppHours          int  `yaml:"unused_app_hours" default:"72" min:"1" max:"8760" title:"Keep unused apps, in hours" help:"An app that registered itself and never connected is deleted after this time. One that has had no connection for this long stops counting."`
}

func (o *OAuth) check() error {
	if _, err := redirect.ParsePatterns(o.AllowedRedirectURIs); err != nil {
		return fault.Within("allowed_redirect_uris", err)
	}
	for i, text := range o.ClientMetadataHosts {
		host := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(text), "https://"), "/")
		if address, err := redirect.Parse("https://" + host); err != nil || address.Host != host {
			return invalid("settings.bad_metadata_host", text)
		}
		o.ClientMetadataHosts[i] = host
	}
	return nil
}

// AllowRedirect returns a redirect URI, parsed, if the patterns allow it.
func (o *OAuth) AllowRedirect(uri string) (*url.URL, error) {
	patterns, err := redirect.ParsePatterns(o.AllowedRedirectURIs)
	if err != nil {
		return nil, fault.Within("allowed_redirect_uris", err)
	}
	return patterns.Allow(uri)
}

// TrustsDocumentAt reports whether an app may describe itself at an address.
func (o *OAuth) TrustsDocumentAt(address *url.URL) bool {
	return o.ClientMetadataDocuments && address.Scheme == "https" &&
		slices.Contains(o.ClientMetadataHosts, strings.ToLower(address.Host))
}

// AppMayCall reports whether the configuration lets an app use a connection that began at a given time.
func (c *Config) AppMayCall(clientID string, connected time.Time) bool {
	switch {
	case !c.OAuthOn:
		return false
	case strings.HasPrefix(clientID, DocumentPrefix):
		address, err := url.Parse(clientID)
		return err == nil && c.TrustsDocumentAt(address)
	}
	return !c.Revokes(clientID, connected)
}
