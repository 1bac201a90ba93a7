package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// ConnectionKind says how a connection was made.
type ConnectionKind string

// The kinds of connection.
const (
	OAuthConnection       ConnectionKind = "oauth"
	PersonalKeyConnection ConnectionKind = "personal_key"
	OdooKeyConnection     ConnectionKind = "odoo_key"
	ConsoleConnection     ConnectionKind = "console"
)

// Connection is one app's access on behalf of one person. One that ends is deleted.
type Connection struct {
	ID   string
	Kind ConnectionKind
	// AppID is the OAuth client id, if there is one. App is the name that people see.
	AppID, App string
	ReadOnly   bool
	UserID     int64
	// Login is the user's login when they signed in.
	Login string
	// LastUsed is zero before the first use, and Expires for a connection that does not lapse.
	Created, LastUsed, Expires time.Time
	// Paused is when it was paused, or zero.
	Paused time.Time
	// Device and Address are those of the browser in which it was allowed, and LastAddress is that of its last use.
	// Each is empty if it is not known.
	Device, Address, LastAddress string
}

// IsPaused reports whether the connection waits for its person to resume it.
func (c Connection) IsPaused() bool { return !c.Paused.IsZero() }

// Ends is when the connection ends if nothing is done, or zero.
func (c Connection) Ends() time.Time {
	if limit := c.Paused.Add(PauseLimit); c.IsPaused() && (c.Expires.IsZero() || limit.Before(c.Expires)) {
		return limit
	}
	return c.Expires
}

// Access is a connection with its credential.
type Access struct {
	Connection Connection
	Credential Credential
}

const (
	connectionColumns = `connections.id, kind, app_id, app, read_only, user_id, login, created, last_used,
		connections.expires, paused, device, address, last_address`
	// connectionLive holds for a connection that has not ended, though it may be paused.
	// It takes the present time as $1.
	connectionLive = `(connections.expires IS NULL OR connections.expires > $1)
		AND (paused IS NULL OR paused + ` + pauseLimitMillis + ` > $1)`
	liveConnections = ` FROM connections JOIN credentials ON credentials.id = credential_id
		AND ` + connectionLive + ` `
	insertConnection = `INSERT INTO connections
		(id, credential_id, kind, app_id, app, read_only, created, expires, device, address)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`
)

func (c *Connection) columns() []any {
	return []any{
		&c.ID, &c.Kind, &c.AppID, &c.App, &c.ReadOnly, &c.UserID, &c.Login,
		timeColumn{&c.Created},
		timeColumn{&c.LastUsed},
		timeColumn{&c.Expires},
		timeColumn{&c.Paused},
		&c.Device, &c.Address, &c.LastAddress,
	}
}

func (c *Connection) insertArgs(credentialID string) []any {
	return []any{
		c.ID, credentialID, c.Kind, c.AppID, c.App, c.ReadOnly, at(c.Created), at(c.Expires), c.Device, c.Address,
	}
}

func (a *Access) columns() []any { return append(a.Connection.columns(), a.Credential.columns()...) }

// ErrTooManyConnections is the limit that AddConnectionSharing can run into.
var ErrTooManyConnections = errors.New("too many connections")

// AddConnectionSharing stores a connection on the credential of another one, or returns ErrNotFound if that has ended.
// Its user may have at most limit live ones of its kind.
func (s *Store) AddConnectionSharing(ctx context.Context, otherID string, connection Connection, limit int) error {
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		var credentialID string
		var held int
		err := tx.QueryRowContext(ctx, `UPDATE connections SET last_used = $1 WHERE id = $2 RETURNING credential_id`,
			at(connection.Created), otherID).Scan(&credentialID)
		if err == nil {
			err = tx.QueryRowContext(ctx, `SELECT COUNT(*)`+liveConnections+`WHERE kind = $2 AND user_id = $3`,
				at(connection.Created), connection.Kind, connection.UserID).Scan(&held)
		}
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return ErrNotFound
		case err != nil:
			return err
		case held >= limit:
			return ErrTooManyConnections
		}
		_, err = tx.ExecContext(ctx, insertConnection, connection.insertArgs(credentialID)...)
		return err
	})
}

// TrimConnections deletes all but the most recently used of a user's connections of a kind, and reports whether it
// deleted any. It keeps paused ones, since an Odoo API key whose connection is gone would connect again.
func (s *Store) TrimConnections(
	ctx context.Context, userID int64, kind ConnectionKind, keep int,
) (trimmed bool, err error) {
	const theirs = ` FROM connections WHERE kind = $1 AND paused IS NULL
		AND credential_id IN (SELECT id FROM credentials WHERE user_id = $2)`
	rows, err := s.writes.exec(ctx,
		`DELETE`+theirs+` AND id NOT IN (SELECT id`+theirs+` ORDER BY COALESCE(last_used, created) DESC LIMIT $3)`,
		kind, userID, keep)
	return rows > 0, err
}

// AccessByID returns a live connection.
func (s *Store) AccessByID(ctx context.Context, id string, now time.Time) (Access, error) {
	return one(ctx, s.reads, (*Access).columns,
		`SELECT `+connectionColumns+`, `+credentialColumns+liveConnections+`WHERE connections.id = $2`, at(now), id)
}

// AccessByToken returns the live connection of a live token.
func (s *Store) AccessByToken(ctx context.Context, hash string, now time.Time) (Access, error) {
	return one(ctx, s.reads, (*Access).columns, `SELECT `+connectionColumns+`, `+credentialColumns+liveConnections+
		`JOIN tokens ON connection_id = connections.id
		WHERE hash = $2 AND (tokens.expires IS NULL OR tokens.expires > $1)`, at(now), hash)
}

// UserConnections lists a user's live connections other than console sessions, newest first.
func (s *Store) UserConnections(ctx context.Context, userID int64, now time.Time) ([]Connection, error) {
	return all(ctx, s.reads, (*Connection).columns,
		`SELECT `+connectionColumns+liveConnections+`WHERE kind <> $2 AND user_id = $3 ORDER BY created DESC`, at(now),
		ConsoleConnection, userID)
}

// AllConnections is UserConnections for everyone.
func (s *Store) AllConnections(ctx context.Context, now time.Time) ([]Connection, error) {
	return all(ctx, s.reads, (*Connection).columns,
		`SELECT `+connectionColumns+liveConnections+`WHERE kind <> $2 ORDER BY created DESC`, at(now),
		ConsoleConnection)
}

// MarkConnectionUsed notes a use, without waiting for the disk.
func (s *Store) MarkConnectionUsed(ctx context.Context, id, address string, now time.Time) error {
	_, err := s.appends.exec(ctx, `UPDATE connections SET last_used = $1, last_address = $2 WHERE id = $3`, at(now),
		address, id)
	return err
}

const insertToken = `INSERT INTO tokens (hash, connection_id, expires)
	SELECT $1, id, CAST($2 AS BIGINT) FROM connections WHERE id = $3`

// AddToken stores a token's hash for a connection, or returns ErrNotFound if that has ended.
func (s *Store) AddToken(ctx context.Context, hash, connectionID string, expires time.Time) error {
	return requireRow(s.writes.exec(ctx, insertToken, hash, at(expires), connectionID))
}

// DeleteToken removes one token, and leaves its connection.
func (s *Store) DeleteToken(ctx context.Context, hash string) error {
	_, err := s.writes.exec(ctx, `DELETE FROM tokens WHERE hash = $1`, hash)
	return err
}

// DeleteConnection ends a connection.
func (s *Store) DeleteConnection(ctx context.Context, id string) error {
	return s.deleteConnections(ctx, `connections.id = $1`, id)
}

// DeleteAppConnections ends every connection of an OAuth client.
func (s *Store) DeleteAppConnections(ctx context.Context, appID string) error {
	return s.deleteConnections(ctx, `app_id = $1 AND app_id <> ''`, appID)
}

// DeleteUserConnections ends every connection of a user, console sessions included.
func (s *Store) DeleteUserConnections(ctx context.Context, userID int64) error {
	return s.deleteConnections(ctx, `credential_id IN (SELECT id FROM credentials WHERE user_id = $1)`, userID)
}

// deleteConnections also marks the Odoo API keys among them, which would otherwise connect anew on their next request.
//
//nolint:gosec // the condition is one of the constants above
func (s *Store) deleteConnections(ctx context.Context, condition string, argument any) error {
	mark := `UPDATE bearer_keys SET disconnected = $2
		WHERE fingerprint IN (SELECT hash FROM tokens JOIN connections ON connections.id = connection_id WHERE ` +
		condition + `)`
	remove := `DELETE FROM connections WHERE ` + condition
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, mark, argument, true); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, remove, argument)
		return err
	})
}

// DeleteExpiredAccess removes the tokens and connections that have expired or were paused for too long,
// and those of Odoo API keys not used since keysIdle.
func (s *Store) DeleteExpiredAccess(ctx context.Context, now, keysIdle time.Time) error {
	if err := s.deleteConnections(ctx, `paused <= $1`, at(now.Add(-PauseLimit))); err != nil {
		return err
	}
	if _, err := s.writes.exec(ctx, `DELETE FROM connections
		WHERE expires <= $1 OR kind = $2 AND paused IS NULL AND COALESCE(last_used, created) < $3`,
		at(now), OdooKeyConnection, at(keysIdle)); err != nil {
		return err
	}
	_, err := s.writes.exec(ctx, `DELETE FROM tokens WHERE expires <= $1`, at(now))
	return err
}

// requireRow turns a statement that touched no row into ErrNotFound.
func requireRow(rows int64, err error) error {
	if err == nil && rows == 0 {
		return ErrNotFound
	}
	return err
}
