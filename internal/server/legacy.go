package server

import (
	"context"

	"odoo-mcpd/internal/api/legacy"
	"odoo-mcpd/internal/settings"
)

// addLegacy adds the routes of clients that were written for the mcp_server module.
func (s *Server) addLegacy() {
	options := legacy.Options{
		Gateway: s.gateway, Changes: s.changes, Version: s.options.Version,
		OdooInfo: func(ctx context.Context) (legacy.OdooInfo, error) {
			found, err := s.options.Odoo.Server(ctx)
			if err != nil {
				return legacy.OdooInfo{}, err
			}
			return legacy.OdooInfo{
				Database: found.Database, Version: found.Version.Name, VersionInfo: map[string]any(found.VersionInfo),
			}, nil
		},
	}
	if odooURL := s.options.Odoo.URL(); odooURL != settings.Origin(s.options.PublicURL) {
		options.OdooURL = odooURL
	}
	legacy.Mount(s.mux, options)
}
