package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// The limits that a registration can run into.
var (
	ErrTooManyFromNetwork = errors.New("too many registrations from this network")
	ErrTooManyApps        = errors.New("too many self-registered apps")
)

// SelfRegisteredApp is an app that registered itself.
type SelfRegisteredApp struct {
	ClientID, Name string
	RedirectURIs   []string
	// SecretHash is empty for a public app.
	SecretHash string
	// Network is where the registration came from.
	Network    string
	Registered time.Time
	// Connected is when the app was last seen with a connection, or zero.
	Connected   time.Time
	Deactivated bool
}

const selectApps = `SELECT client_id, name, redirect_uris, secret_hash, network, registered, connected, deactivated
	FROM self_registered_apps WHERE (connected IS NOT NULL OR registered > $1)`

func appColumns(a *SelfRegisteredApp) []any {
	return []any{
		&a.ClientID, &a.Name, asJSON(&a.RedirectURIs), &a.SecretHash, &a.Network,
		timeColumn{&a.Registered},
		timeColumn{&a.Connected},
		&a.Deactivated,
	}
}

// hasConnection is a condition on an app. It takes the present time as $1.
const hasConnection = `EXISTS (SELECT 1 FROM connections WHERE app_id = client_id AND expires > $1)`

// RegistrationLimits bounds the apps that register themselves.
type RegistrationLimits struct {
	PerHour, Total int
	// Abandoned is the time since which an app must have registered or had a connection, to count towards Total.
	Abandoned time.Time
}

// AddSelfRegisteredApp stores an app, if that stays within the limits.
func (s *Store) AddSelfRegisteredApp(ctx context.Context, app SelfRegisteredApp, limits RegistrationLimits) error {
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		var recent, total int
		err := tx.QueryRowContext(ctx, `SELECT
			COUNT(*) FILTER (WHERE network = $2 AND registered > $3),
			COUNT(*) FILTER (WHERE NOT deactivated AND (COALESCE(connected, registered) > $4 OR `+hasConnection+`))
			FROM self_registered_apps`, at(app.Registered), app.Network, at(app.Registered.Add(-time.Hour)),
			at(limits.Abandoned)).Scan(&recent, &total)
		switch {
		case err != nil:
			return err
		case recent >= limits.PerHour:
			return ErrTooManyFromNetwork
		case total >= limits.Total:
			return ErrTooManyApps
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO self_registered_apps
			(client_id, name, redirect_uris, secret_hash, network, registered, deactivated)
			VALUES ($1, $2, $3, $4, $5, $6, $7)`,
			app.ClientID, app.Name, asJSON(&app.RedirectURIs), app.SecretHash, app.Network, at(app.Registered),
			app.Deactivated)
		return err
	})
}

// SelfRegisteredApp returns an app, unless it is abandoned.
func (s *Store) SelfRegisteredApp(
	ctx context.Context, clientID string, abandoned time.Time,
) (SelfRegisteredApp, error) {
	return one(ctx, s.reads, appColumns, selectApps+` AND client_id = $2`, at(abandoned), clientID)
}

// SelfRegisteredApps lists the apps that are not abandoned, newest first.
func (s *Store) SelfRegisteredApps(ctx context.Context, abandoned time.Time) ([]SelfRegisteredApp, error) {
	return all(ctx, s.reads, appColumns, selectApps+` ORDER BY registered DESC, client_id`, at(abandoned))
}

// SetAppDeactivated turns a self-registered app off or on.
func (s *Store) SetAppDeactivated(ctx context.Context, clientID string, deactivated bool) error {
	return requireRow(s.writes.exec(ctx, `UPDATE self_registered_apps SET deactivated = $2 WHERE client_id = $1`,
		clientID, deactivated))
}

// DeleteUnusedApps notes which apps have a connection now. Then it deletes those that registered no later than
// abandoned and never had one, and those that have had none since idleSince.
func (s *Store) DeleteUnusedApps(ctx context.Context, now, abandoned, idleSince time.Time) error {
	_, err := s.writes.exec(ctx,
		`UPDATE self_registered_apps SET connected = $1 WHERE connected IS NOT NULL AND `+hasConnection, at(now))
	if err != nil {
		return err
	}
	_, err = s.writes.exec(ctx,
		`DELETE FROM self_registered_apps WHERE connected IS NULL AND registered <= $1 OR connected <= $2`,
		at(abandoned), at(idleSince))
	return err
}

// SpendAssertion remembers a client assertion until it expires, and reports whether it was new.
func (s *Store) SpendAssertion(ctx context.Context, hash string, expires time.Time) (bool, error) {
	rows, err := s.writes.exec(ctx,
		`INSERT INTO client_assertions (hash, expires) VALUES ($1, $2) ON CONFLICT DO NOTHING`, hash, at(expires))
	return rows == 1, err
}
