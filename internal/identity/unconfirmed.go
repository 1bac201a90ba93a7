package identity

import (
	"context"
	"net/netip"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
)

// UnconfirmedPerson is Person without asking Odoo, for taking access away while Odoo is down.
// The caller has no Odoo and no Grant, and administrator is what Odoo last said of this console session.
func (s *Service) UnconfirmedPerson(
	ctx context.Context,
	config *settings.Config,
	token string,
	from netip.Addr,
) (_ *Caller, administrator bool, err error) {
	access, err := s.consoleAccess(ctx, token)
	if err != nil {
		return nil, false, err
	}
	session := access.Connection
	if blocked, err := s.Blocked(ctx, config, session.UserID, session.Login); err != nil {
		return nil, false, err
	} else if blocked {
		return nil, false, blockedFault(session.Login)
	}
	user := &odoo.Profile{ID: session.UserID, Login: session.Login, Name: session.Login}
	if last, ok := s.snapshots.Peek(session.UserID); ok {
		user = last.profile
	}
	administrator, err = s.store.WasAdministrator(ctx, session.ID)
	return &Caller{User: user, Config: config, Connection: session, Address: from}, administrator, err
}

// noteAdministrator remembers Odoo's word for UnconfirmedPerson. The console must open even on a full disk.
func (s *Service) noteAdministrator(ctx context.Context, session Connection, is bool) {
	if err := s.store.SetAdministrator(context.WithoutCancel(ctx), session.ID, is); err != nil {
		s.logger.ErrorContext(
			ctx,
			"cannot note whether a console session is an administrator's",
			"login",
			session.Login,
			"error",
			err,
		)
	}
}
