package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// Credential is one user's Odoo session or API key, encrypted.
type Credential struct {
	ID        string
	UserID    int64
	Login     string
	IsSession bool
	// Fingerprint is the hash of the session id or the key.
	Fingerprint string
	Ciphertext  []byte
	// Used is when a session was last sent to Odoo, to the minute.
	Used time.Time
}

const (
	credentialColumns = `credentials.id, user_id, login, is_session, fingerprint, sealed, used`
	//nolint:gosec // SQL, not a secret
	credentialUnused = `NOT EXISTS (SELECT 1 FROM connections WHERE credential_id = credentials.id)`
	insertCredential = `INSERT INTO credentials (id, user_id, login, is_session, fingerprint, sealed, used)
		VALUES ($1, $2, $3, $4, $5, $6, $7)`
	// activeSessions are the web sessions that have a connection which is not paused.
	activeSessions = ` FROM credentials
		WHERE is_session
		AND EXISTS (SELECT 1 FROM connections WHERE credential_id = credentials.id AND paused IS NULL) `
)

func (c *Credential) columns() []any {
	return []any{&c.ID, &c.UserID, &c.Login, &c.IsSession, &c.Fingerprint, &c.Ciphertext, timeColumn{&c.Used}}
}

// AddCredential stores a credential with its first connection and token, unless that token is already there.
func (s *Store) AddCredential(
	ctx context.Context, credential Credential, connection Connection, tokenHash string,
) error {
	errTokenKnown := errors.New("the token is already stored")
	err := s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, insertCredential, credential.columns()...); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, insertConnection, connection.insertArgs(credential.ID)...); err != nil {
			return err
		}
		err := tx.QueryRowContext(ctx,
			`INSERT INTO tokens (hash, connection_id) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING hash`,
			tokenHash, connection.ID).Scan(&tokenHash)
		if errors.Is(err, sql.ErrNoRows) {
			return errTokenKnown
		}
		return err
	})
	if errors.Is(err, errTokenKnown) {
		return nil
	}
	return err
}

// AnyCredential returns one of the stored credentials.
func (s *Store) AnyCredential(ctx context.Context) (Credential, error) {
	return one(ctx, s.reads, (*Credential).columns, `SELECT `+credentialColumns+` FROM credentials LIMIT 1`)
}

// RotateCredential replaces a credential's secret, unless another request has done so first.
func (s *Store) RotateCredential(ctx context.Context, oldFingerprint string, rotated Credential) error {
	_, err := s.writes.exec(ctx,
		`UPDATE credentials SET fingerprint = $1, sealed = $2 WHERE id = $3 AND fingerprint = $4`,
		rotated.Fingerprint, rotated.Ciphertext, rotated.ID, oldFingerprint)
	return err
}

// DeleteUnusedCredentials removes and returns the credentials that no connection uses.
func (s *Store) DeleteUnusedCredentials(ctx context.Context) ([]Credential, error) {
	return all(ctx, s.writes, (*Credential).columns,
		`DELETE FROM credentials WHERE `+credentialUnused+` RETURNING `+credentialColumns)
}

// SessionsNotKeptAliveSince lists up to limit active sessions, those that were seen alive most recently first.
func (s *Store) SessionsNotKeptAliveSince(ctx context.Context, since time.Time, limit int) ([]Credential, error) {
	return all(ctx, s.reads, (*Credential).columns, `SELECT `+credentialColumns+activeSessions+
		`AND COALESCE(kept_alive, 0) <= $1 ORDER BY kept_alive DESC NULLS FIRST LIMIT $2`, at(since), limit)
}

// ActiveSession returns a web session that has a connection which is not paused.
func (s *Store) ActiveSession(ctx context.Context, id string) (Credential, error) {
	return one(ctx, s.reads, (*Credential).columns, `SELECT `+credentialColumns+activeSessions+`AND id = $1`, id)
}

// SessionsUsedSince lists the ids of the active sessions that were sent to Odoo since a time.
func (s *Store) SessionsUsedSince(ctx context.Context, since time.Time) ([]string, error) {
	return all(ctx, s.reads, scalar[string], `SELECT id`+activeSessions+`AND used >= $1`, at(since))
}

// MarkSessionUsed notes that a session is about to be sent to Odoo.
func (s *Store) MarkSessionUsed(ctx context.Context, id string, now time.Time) error {
	_, err := s.appends.exec(ctx, `UPDATE credentials SET used = $1 WHERE id = $2`, at(now), id)
	return err
}

// MarkKeptAlive notes that Odoo has renewed a session.
func (s *Store) MarkKeptAlive(ctx context.Context, id string, now time.Time) error {
	_, err := s.appends.exec(ctx, `UPDATE credentials SET kept_alive = $1 WHERE id = $2`, at(now), id)
	return err
}

// BearerKey is what is known of an Odoo API key's use as a bearer token.
type BearerKey struct{ Served, Disconnected bool }

// BearerKey looks a key up by its fingerprint.
func (s *Store) BearerKey(ctx context.Context, fingerprint string) (BearerKey, error) {
	disconnected, err := one(ctx, s.reads, scalar[bool], `SELECT disconnected FROM bearer_keys WHERE fingerprint = $1`,
		fingerprint)
	if errors.Is(err, ErrNotFound) {
		return BearerKey{}, nil
	}
	return BearerKey{Served: true, Disconnected: disconnected}, err
}

// AddBearerKey notes for good that a key has served as a bearer token.
func (s *Store) AddBearerKey(ctx context.Context, fingerprint string) error {
	_, err := s.writes.exec(ctx,
		`INSERT INTO bearer_keys (fingerprint, disconnected) VALUES ($1, $2) ON CONFLICT DO NOTHING`,
		fingerprint, false)
	return err
}
