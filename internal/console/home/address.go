package home

import (
	"net/http"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/settings"
)

var addressPage = web.BarePage(templates, "templates/address.html")

// AddressPage tells a person who opens the MCP URL in a browser what it is for.
// The status and the challenge are those that an app gets, in case one asks for HTML too.
type AddressPage struct {
	Gateway *gateway.Gateway
	// URL is the address that people give their apps.
	URL string
	// Challenge gives the WWW-Authenticate header of a 401.
	Challenge func(*settings.Config) string
}

func (p AddressPage) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	info, err := p.Gateway.Inspect(r)
	if err != nil {
		gateway.Refuse(w, err)
		return
	}
	status := http.StatusNotFound
	if info.Config.Enabled {
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", p.Challenge(info.Config))
	}
	view := struct {
		URL string
		On  bool
	}{p.URL, info.Config.Enabled}
	if err := addressPage.Render(w, status, web.Frame{}, "This address is for your AI app", view); err != nil {
		gateway.Refuse(w, p.Gateway.Explain(r.Context(), err))
	}
}
