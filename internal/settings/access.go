package settings

import (
	"net/url"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
)

// Access is the settings that say who gets in.
type Access struct {
	Enabled           bool   `yaml:"enabled" default:"false" title:"Server on" help:"The master switch. While it is off, no app can connect or call."`
	UserGroup         string `yaml:"user_group" default:"odoo_mcpd.group_user" title:"User group" help:"The external id of the Odoo group whose members may connect apps. MCP administrators and Settings administrators always may."`
	Portal            bool   `yaml:"portal" default:"false" title:"Portal users" help:"Let portal users connect apps. They can only read, and only the models of access groups meant for them."`
	AcceptOdooAPIKeys bool   `yaml:"accept_odoo_api_keys" default:"false" title:"Accept Odoo API keys" help:"Let an app present an Odoo API key as its bearer token. Whoever holds such a key can also call Odoo directly, outside policy."`
	LegacyAPI         bool   `yaml:"legacy_api" default:"false" title:"Legacy API" help:"Serve the REST and XML-RPC routes of clients written for the mcp_server module. They take Odoo API keys, whatever the setting above says."`
	AllowedOrigins    List   `yaml:"allowed_origins,flow" title:"Allowed web origins" help:"Web pages that may call the MCP endpoint from a browser, such as https://app.example.com. Hosted and desktop apps need no entry."`
}

func (a *Access) check() error {
	if err := policy.CheckExternalID(a.UserGroup); err != nil {
		return fault.Within("user_group", err)
	}
	for i, text := range a.AllowedOrigins {
		address, err := url.Parse(text)
		if err != nil || address.Scheme == "" || address.Host == "" || strings.Contains(address.Host, "*") ||
			!strings.EqualFold(strings.TrimSuffix(text, "/"), address.Scheme+"://"+address.Host) {
			return invalid("settings.bad_origin", text)
		}
		a.AllowedOrigins[i] = Origin(address)
	}
	return nil
}

// Origin spells an address's origin as a browser does.
func Origin(address *url.URL) string {
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), defaultPort)
}
