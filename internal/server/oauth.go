package server

import (
	"context"

	"odoo-mcpd/internal/api/mcp"
	"odoo-mcpd/internal/api/oauth"
	"odoo-mcpd/internal/console/consent"
	"odoo-mcpd/internal/console/home"
)

// addOAuth adds the MCP endpoint, and the way in which apps get a token for it.
func (s *Server) addOAuth() {
	service := oauth.Mount(s.mux, oauth.Options{
		PublicURL: s.options.PublicURL, Gateway: s.gateway, Identity: s.identity, Store: s.options.Store,
		Outbound: s.options.Outbound,
	})
	consent.Pages{Gateway: s.gateway, OAuth: service, SignIn: s.signin, Tools: s.tools}.Mount(s.mux)
	mcp.Mount(s.mux, mcp.Options{
		Gateway: s.gateway, Version: s.options.Version, Challenge: service.Challenge,
		BrowserPage: home.AddressPage{
			Gateway: s.gateway, URL: s.options.PublicURL.String() + "/mcp", Challenge: service.Challenge,
		},
	})
	s.apps = oauth.NewApps(s.options.Store, s.identity)
	s.addJob("remove expired codes and abandoned apps", func(ctx context.Context) error {
		config, err := s.settings.Current(ctx)
		if err != nil {
			return err
		}
		return s.apps.Prune(ctx, config)
	})
}
