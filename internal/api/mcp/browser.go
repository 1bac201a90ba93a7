package mcp

import (
	"embed"
	"net/http"
	"strings"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
)

//go:embed templates
var templates embed.FS

var addressPage = web.BarePage(templates, "templates/address.html")

// explainToBrowsers tells a person who opens the MCP URL what it is for.
// The status and the challenge are those that an app gets, in case it asks for HTML too.
func (e *endpoint) explainToBrowsers(door http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || !strings.Contains(r.Header.Get("Accept"), "text/html") ||
			gateway.BearerToken(r) != "" {
			door.ServeHTTP(w, r)
			return
		}
		info, err := e.Gateway.Inspect(r)
		if err != nil {
			gateway.Refuse(w, err)
			return
		}
		status := http.StatusNotFound
		if info.Config.Enabled {
			status = http.StatusUnauthorized
			w.Header().Set("WWW-Authenticate", e.Challenge(info.Config))
		}
		if err := addressPage.Render(w, status, web.Frame{}, "This address is for your AI app", struct {
			URL string
			On  bool
		}{e.URL, info.Config.Enabled}); err != nil {
			gateway.Refuse(w, e.Gateway.Explain(r.Context(), err))
		}
	})
}
