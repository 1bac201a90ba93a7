package identity

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

type (
	// Connection is one app's access on behalf of one person.
	Connection = store.Connection
	// Kind says how a connection was made, so that a protocol can refuse those that are not meant for it.
	Kind = store.ConnectionKind
)

// The kinds of connection.
const (
	OAuth       = store.OAuthConnection
	PersonalKey = store.PersonalKeyConnection
	OdooKey     = store.OdooKeyConnection
	// Console is a browser's session. It is never listed, and its token is no bearer token.
	Console = store.ConsoleConnection
)

// maxConnections is how many apps, console sessions and Odoo API keys one user may have, of each.
const maxConnections = 100

// Terms are what a person allows an app.
type Terms struct {
	AppID, App string
	ReadOnly   bool
	// Expires is when the connection lapses, unless it is prolonged.
	Expires time.Time
	// UserAgent is that of the browser in which the person allows it.
	UserAgent string
}

func newConnection(kind Kind, terms Terms) Connection {
	return Connection{
		ID: rand.Text(), Kind: kind, AppID: terms.AppID, App: terms.App, ReadOnly: terms.ReadOnly,
		Created: time.Now(), Expires: terms.Expires, Device: describeDevice(terms.UserAgent),
	}
}

func endedIfMissing(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fault.New(fault.Unauthenticated, "identity.connection_ended")
	}
	return err
}

// Connect starts an app's connection for a person who is signed in to the console. It outlives their visit.
func (s *Service) Connect(ctx context.Context, person *Caller, terms Terms) (Connection, error) {
	connection, err := s.connect(ctx, person, OAuth, terms, maxConnections)
	if errors.Is(err, store.ErrTooManyConnections) {
		err = fault.New(fault.Invalid, "identity.too_many_apps", maxConnections)
	}
	return connection, err
}

func (s *Service) connect(ctx context.Context, person *Caller, kind Kind, terms Terms, limit int) (Connection, error) {
	if person.Connection.Kind != Console {
		return Connection{}, fmt.Errorf("a connection of kind %s tried to start another", person.Connection.Kind)
	}
	connection := newConnection(kind, terms)
	connection.UserID, connection.Login, connection.Address = person.User.ID, person.Connection.Login,
		store.AddressText(person.Address)
	connection.ReadOnly = terms.ReadOnly || person.User.Portal
	return connection, endedIfMissing(s.store.AddConnectionSharing(ctx, person.Connection.ID, connection, limit))
}

// IssueToken returns a new access token. It works until it expires or its connection ends.
func (s *Service) IssueToken(ctx context.Context, connectionID string, expires time.Time) (string, error) {
	return s.issue(ctx, "at", connectionID, expires)
}

func (s *Service) issue(ctx context.Context, use, connectionID string, expires time.Time) (string, error) {
	token := secrets.New(use)
	if err := s.store.AddToken(ctx, secrets.Digest(token), connectionID, expires); err != nil {
		return "", endedIfMissing(err)
	}
	return token, nil
}

// RevokeToken ends one access token, and leaves its connection.
func (s *Service) RevokeToken(ctx context.Context, token string) error {
	return s.store.DeleteToken(ctx, secrets.Digest(token))
}

// Find returns a connection that has not ended, without asking Odoo.
func (s *Service) Find(ctx context.Context, connectionID string) (Connection, error) {
	access, err := s.store.AccessByID(ctx, connectionID, time.Now())
	return access.Connection, endedIfMissing(err)
}

// FindByToken is Find for an access token or a personal key.
func (s *Service) FindByToken(ctx context.Context, token string) (Connection, error) {
	access, err := s.accessByToken(ctx, token)
	return access.Connection, err
}

// Connections lists a user's connections, newest first.
func (s *Service) Connections(ctx context.Context, userID int64) ([]Connection, error) {
	return s.store.UserConnections(ctx, userID, time.Now())
}

// AllConnections lists everyone's connections, newest first.
func (s *Service) AllConnections(ctx context.Context) ([]Connection, error) {
	return s.store.AllConnections(ctx, time.Now())
}

// End ends a connection and its tokens, if it has not ended yet. An Odoo API key that is ended stays refused.
func (s *Service) End(ctx context.Context, connectionID string) error {
	return s.releaseAfter(ctx, s.store.DeleteConnection(ctx, connectionID))
}

// EndApp ends every connection of an OAuth client.
func (s *Service) EndApp(ctx context.Context, appID string) error {
	return s.releaseAfter(ctx, s.store.DeleteAppConnections(ctx, appID))
}

// EndUser ends every connection of a user, and signs them out of the console.
func (s *Service) EndUser(ctx context.Context, userID int64) error {
	return s.releaseAfter(ctx, s.store.DeleteUserConnections(ctx, userID))
}

func (s *Service) releaseAfter(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	return s.release(ctx)
}
