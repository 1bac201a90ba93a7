package server

import (
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/console/approvals"
	"odoo-mcpd/internal/tools"
)

type changesParts struct{ changes *changes.Service }

// addChanges adds the tools that propose changes, and the pages on which people decide.
func (s *Server) addChanges() {
	s.changes = changes.New(changes.Options{
		Store: s.options.Store, Identity: s.identity, Audit: s.audit, PublicURL: s.options.PublicURL,
		Logger: s.options.Logger,
	})
	s.tools.Add(tools.ChangeTools(s.changes))
	s.tools.Add(tools.Custom(s.changes))
	approvals.Mount(s.mux, s.signin, s.changes)
	s.addJob("tidy proposals", s.changes.Tidy)
}
