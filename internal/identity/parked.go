package identity

import (
	"context"
	"time"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

// ParkSession has RemoveLapsed end a browser's Odoo session after a time, unless UnparkSession comes first.
func (s *Service) ParkSession(ctx context.Context, session *odoo.Session, until time.Time) error {
	row, err := s.encryptInto(store.Credential{ID: parkedID(session.ID()), UserID: session.UserID(), IsSession: true},
		secret{Value: session.ID(), Device: session.Device()})
	if err != nil {
		return err
	}
	return s.store.ParkSession(ctx, row, time.Now(), until)
}

// UnparkSession lets an Odoo session live on, whether or not it was parked.
func (s *Service) UnparkSession(ctx context.Context, sessionID string) error {
	return s.store.UnparkSession(ctx, parkedID(sessionID))
}

func parkedID(sessionID string) string {
	return secrets.Digest("parked " + odoo.SessionPrefix(sessionID))
}
