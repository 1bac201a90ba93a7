package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"
)

// Grant is an authorization code or a refresh token: something that an app exchanges for tokens.
type Grant struct {
	// Type is the grant_type with which it is presented.
	Hash, Type, ConnectionID string
	// RedirectURI and Challenge are set for a code.
	RedirectURI, Challenge string
	Expires                time.Time
	// Spent is when it was first used, or zero.
	Spent time.Time
}

// AddGrant stores a grant, or returns ErrNotFound if its connection has ended.
func (s *Store) AddGrant(ctx context.Context, grant Grant) error {
	return requireRow(s.writes.exec(ctx, insertGrant, grant.insertArgs()...))
}

const insertGrant = `INSERT INTO grants (hash, type, connection_id, redirect_uri, challenge, expires)
	SELECT $1, $2, id, $3, $4, $5 FROM connections WHERE id = $6`

func (g *Grant) insertArgs() []any {
	return []any{g.Hash, g.Type, g.RedirectURI, g.Challenge, at(g.Expires), g.ConnectionID}
}

func (g *Grant) columns() []any {
	return []any{
		&g.Hash, &g.Type, &g.ConnectionID, &g.RedirectURI, &g.Challenge, timeColumn{&g.Expires}, timeColumn{&g.Spent},
	}
}

// Grant returns a grant that has not expired, spent or not.
func (s *Store) Grant(ctx context.Context, grantType, hash string, now time.Time) (Grant, error) {
	return one(ctx, s.reads, (*Grant).columns,
		`SELECT hash, type, connection_id, redirect_uri, challenge, expires, spent FROM grants
		WHERE hash = $1 AND type = $2 AND expires > $3`, hash, grantType, at(now))
}

// ErrSpent is returned by ExchangeGrant for a grant that was used before.
var ErrSpent = errors.New("the grant is spent")

// Exchange is the exchange of a grant for tokens.
type Exchange struct {
	// Spend is the hash of the grant, which is then kept until at least KeepUntil.
	Spend          string
	Now, KeepUntil time.Time
	// SpentSince, unless it is zero, admits a grant that was first spent at that time or later.
	SpentSince time.Time
	// Refresh is the new refresh token. Its connection lasts at least as long.
	Refresh       Grant
	AccessHash    string
	AccessExpires time.Time
	// ClientID, if it names a self-registered app, keeps that from counting as abandoned.
	ClientID string
}

// ExchangeGrant makes an exchange in one transaction. It returns ErrNotFound if the connection has ended.
func (s *Store) ExchangeGrant(ctx context.Context, e Exchange) error {
	connectionID, now := e.Refresh.ConnectionID, at(e.Now)
	steps := []struct {
		statement string
		args      []any
		// ifNoRows is the error if the statement touches no row.
		ifNoRows error
	}{
		{
			`UPDATE connections SET expires = CASE WHEN expires < $3 THEN $3 ELSE expires END WHERE id = $2 AND ` +
				connectionLive,
			[]any{now, connectionID, at(e.Refresh.Expires)},
			ErrNotFound,
		},
		{
			`UPDATE grants SET spent = COALESCE(spent, $2), expires = CASE WHEN expires < $3 THEN $3 ELSE expires END
				WHERE hash = $1 AND (spent IS NULL OR spent >= $4)`,
			[]any{e.Spend, now, at(e.KeepUntil), at(e.SpentSince)},
			ErrSpent,
		},
		{insertGrant, e.Refresh.insertArgs(), ErrNotFound},
		{insertToken, []any{e.AccessHash, at(e.AccessExpires), connectionID}, ErrNotFound},
		{`UPDATE self_registered_apps SET connected = $2 WHERE client_id = $1`, []any{e.ClientID, now}, nil},
	}
	return s.writes.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		for _, step := range steps {
			result, err := tx.ExecContext(ctx, step.statement, step.args...)
			if err != nil {
				return err
			}
			if rows, err := result.RowsAffected(); err != nil || rows == 0 && step.ifNoRows != nil {
				return cmp.Or(err, step.ifNoRows)
			}
		}
		return nil
	})
}

// DeleteExpiredGrants deletes the codes, refresh tokens and client assertions that have expired.
func (s *Store) DeleteExpiredGrants(ctx context.Context, now time.Time) error {
	if _, err := s.writes.exec(ctx, `DELETE FROM grants WHERE expires <= $1`, at(now)); err != nil {
		return err
	}
	_, err := s.writes.exec(ctx, `DELETE FROM client_assertions WHERE expires <= $1`, at(now))
	return err
}
