package server

import (
	"odoo-mcpd/internal/console/account"
	"odoo-mcpd/internal/console/signin"
)

// addAccount adds sign-in, which every page needs, and the pages of a person's own connections.
func (s *Server) addAccount() (err error) {
	s.signin, err = signin.New(signin.Options{
		Gateway: s.gateway, Identity: s.identity, Odoo: s.options.Odoo, Store: s.options.Store,
		PublicURL: s.options.PublicURL, CountApprovals: s.changes.CountWaiting,
	})
	if err != nil {
		return err
	}
	s.signin.Mount(s.mux)
	account.Pages{
		Gateway: s.gateway, Identity: s.identity, Tools: s.tools, PublicURL: s.options.PublicURL,
	}.Mount(s.mux, s.signin)
	s.addJob("remove lapsed connections", s.identity.RemoveLapsed)
	s.addJob("keep Odoo sessions alive", s.identity.KeepAlive)
	s.addJob("remove expired forms", s.signin.RemoveExpiredForms)
	return nil
}
