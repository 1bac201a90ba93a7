package server

import (
	"odoo-mcpd/internal/console/approvals"
	"odoo-mcpd/internal/tools"
)

// addChanges adds the tools that propose changes, and the pages on which people decide.
func (s *Server) addChanges() {
	s.tools.Add(tools.ChangeTools(s.changes))
	s.tools.Add(tools.Custom(s.changes))
	approvals.Mount(s.mux, s.signin, s.changes, s.identity)
	s.addJob("tidy proposals", s.changes.Prune)
}
