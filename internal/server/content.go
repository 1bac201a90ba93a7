package server

import (
	"odoo-mcpd/internal/console/downloads"
	"odoo-mcpd/internal/console/knowledge"
	"odoo-mcpd/internal/content/browse"
	"odoo-mcpd/internal/content/memory"
	"odoo-mcpd/internal/records/download"
	"odoo-mcpd/internal/tools"
)

// addContent adds the tools for files, documentation and the web, and their pages.
func (s *Server) addContent() {
	notes := memory.New(s.options.Store)
	links := download.Links{Store: s.options.Store, PublicURL: s.options.PublicURL}
	s.tools.Add(tools.ContentTools(tools.ContentOptions{
		Memory: notes.Reader, Downloads: links, Changes: s.changes,
		Browser: browse.Browser{Outbound: s.options.Outbound, Key: s.identity.Key()},
	}))
	downloads.Mount(s.mux, downloads.Options{Gateway: s.gateway, SignIn: s.signin, Links: links})
	knowledge.Pages{SignIn: s.signin, Settings: s.settings, Audit: s.audit, Memory: notes}.Mount(s.mux)
	s.addJob("forget expired download links", links.Prune)
}
