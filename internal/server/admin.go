package server

import (
	"context"

	"odoo-mcpd/internal/console/admin"
	"odoo-mcpd/internal/console/home"
	"odoo-mcpd/internal/console/web"
)

func (s *Server) addAdmin() {
	web.MountAssets(s.mux)
	home.Pages{
		PublicURL: s.options.PublicURL, SignIn: s.signin, Identity: s.identity, Changes: s.changes,
		Store: s.options.Store,
	}.Mount(s.mux)
	admin.Mount(s.mux, admin.Options{
		PublicURL: s.options.PublicURL, SignIn: s.signin, Identity: s.identity, Apps: s.apps, Settings: s.settings,
		Audit: s.audit, Store: s.options.Store, Odoo: s.options.Odoo, Logger: s.options.Logger,
	})
	s.addJob("log retention", func(ctx context.Context) error {
		config, err := s.settings.Current(ctx)
		if err != nil {
			return err
		}
		return s.audit.Prune(ctx, config)
	})
}
