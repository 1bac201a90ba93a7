package identity

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// reject deals with Odoo's rejection of a stored credential.
//
// Odoo does not say whether a session died of a new password, a timeout or a redeploy, nor whether a key was deleted
// or ran out. So the apps and personal keys that rest on either are only paused.
func (s *Service) reject(ctx context.Context, row store.Credential) error {
	s.keys.Remove(row.ID)
	movedOn, err := s.store.PauseCredential(ctx, row.Fingerprint, row.ID, time.Now())
	if movedOn {
		// What Odoo rejected may be an id that has since been replaced.
		return fault.New(fault.Unavailable, "identity.session_renewed")
	}
	s.logger.InfoContext(ctx, "Odoo has rejected a stored credential", "login", row.Login, "session", row.IsSession)
	return err
}

// rejectAccess is reject for a caller. It returns nil if their connection has ended.
func (s *Service) rejectAccess(ctx context.Context, access store.Access) error {
	kind := access.Connection.Kind
	if err := s.reject(ctx, access.Credential); err != nil || kind == Console || kind == OdooKey {
		return err
	}
	return s.paused()
}

func (s *Service) paused() error {
	return fault.New(fault.Paused, "identity.paused", fault.Safe(s.resumeURL))
}

// refusePaused says why a paused connection is refused. A block comes first, since its person could not resume it.
func (s *Service) refusePaused(ctx context.Context, config *settings.Config, connection Connection) error {
	blocked, err := s.Blocked(ctx, config, connection.UserID, connection.Login)
	switch {
	case err != nil:
		return err
	case blocked:
		return blockedFault(connection.Login)
	}
	return s.paused()
}

// Resume moves one of a person's paused connections to the credential of their console session, and returns it.
// One that is not paused is left as it is.
func (s *Service) Resume(ctx context.Context, person *Caller, connectionID string) (Connection, error) {
	if person.Connection.Kind != Console {
		return Connection{}, fmt.Errorf("a connection of kind %s tried to resume another", person.Connection.Kind)
	}
	err := s.store.ResumeConnection(ctx, connectionID, person.Connection.ID, time.Now())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Connection{}, err
	}
	connections, err := s.Connections(ctx, person.User.ID)
	if err != nil {
		return Connection{}, err
	}
	i := slices.IndexFunc(connections, func(c Connection) bool { return c.ID == connectionID && !c.IsPaused() })
	if i < 0 {
		return Connection{}, fault.New(fault.NotFound, "identity.no_such_connection")
	}
	return connections[i], s.release(ctx)
}
