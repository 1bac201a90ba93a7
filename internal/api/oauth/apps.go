package oauth

import (
	"context"
	"errors"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// idleAppLifetime is how long a self-registered app outlives its last connection. It is long because
// an app keeps its client id, and one that comes back with an unknown id must be set up again.
const idleAppLifetime = 365 * 24 * time.Hour

// Apps looks after the apps that are not in the configuration, and the connections of those that have left it.
type Apps struct {
	store    *store.Store
	identity *identity.Service
}

// NewApps returns the apps that a store holds.
func NewApps(s *store.Store, connections *identity.Service) *Apps {
	return &Apps{store: s, identity: connections}
}

// SelfRegistered lists the apps that registered themselves, newest first.
func (a *Apps) SelfRegistered(ctx context.Context, config *settings.Config) ([]store.SelfRegisteredApp, error) {
	return a.store.SelfRegisteredApps(ctx, abandonedBefore(config, time.Now()))
}

// SetDeactivated turns a self-registered app off, which ends its connections, or on again.
func (a *Apps) SetDeactivated(ctx context.Context, clientID string, deactivated bool) error {
	err := a.store.SetAppDeactivated(ctx, clientID, deactivated)
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.NotFound, "oauth.unknown_self_registered_client")
	} else if err != nil || !deactivated {
		return err
	}
	return a.identity.EndApp(context.WithoutCancel(ctx), clientID)
}

// EndRevoked ends the connections of registered apps that have been deactivated or removed.
// They are refused from that moment anyway; this takes them off people's lists.
func (a *Apps) EndRevoked(ctx context.Context, config *settings.Config) error {
	connections, err := a.identity.AllConnections(ctx)
	for _, connection := range connections {
		if connection.Kind == identity.OAuth && config.Revokes(connection.AppID, connection.Created) {
			err = errors.Join(err, a.identity.End(ctx, connection.ID))
		}
	}
	return err
}

// Prune deletes expired codes and refresh tokens, unused apps, and the connections of removed apps.
func (a *Apps) Prune(ctx context.Context, config *settings.Config) error {
	now := time.Now()
	return errors.Join(
		a.store.DeleteExpiredGrants(ctx, now),
		a.store.DeleteUnusedApps(ctx, now, abandonedBefore(config, now), now.Add(-idleAppLifetime)),
		a.EndRevoked(ctx, config),
	)
}
