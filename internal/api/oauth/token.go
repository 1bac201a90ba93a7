package oauth

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"regexp"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

const (
	codeGrant    = "authorization_code"
	refreshGrant = "refresh_token"

	codeLifetime = time.Minute
	// spentRetention is the least time for which the reuse of a grant is noticed.
	spentRetention = 24 * time.Hour
	// confirmTimeout counts from a request's arrival. Claude gives a token request 10 s.
	confirmTimeout = 6 * time.Second
)

// exchangeRate bounds the calls to Odoo and the stored tokens that one connection can cause here.
var exchangeRate = throttle.Rate{Count: 200, Per: 10 * time.Minute}

var verifierPattern = regexp.MustCompile(`^[\w.~-]{43,128}$`)

var errNoGrant = invalidGrant.because("oauth.unknown_grant")

var errOdooSlow = fault.New(fault.Unanswered, "oauth.odoo_slow")

// tokenResponse is the answer of the token endpoint.
type tokenResponse struct {
	AccessToken  string `json:"access_token"`
	Type         string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
	Scope        string `json:"scope"`
}

// token exchanges a code or a refresh token for new tokens. The grant is spent last, in the transaction that stores the
// tokens. So it still works after a refusal, an outage of Odoo or a failure of the store.
func (s *Service) token(ctx context.Context, req *clientRequest) (*tokenResponse, error) {
	grantType := req.form.Get("grant_type")
	secret, err := presentedGrant(req, grantType)
	if err != nil {
		return nil, err
	}
	if err := s.checkResource(req.form); err != nil {
		return nil, err
	}
	grant, connection, err := s.findGrant(ctx, req, grantType, secret)
	if err != nil {
		return nil, err
	}
	req.logFor(connection, grantType)
	// PKCE is checked first. Otherwise anyone who found a used code in a browser's history could end its connection.
	if grantType == codeGrant {
		if err := checkPKCE(req, grant); err != nil {
			return nil, err
		}
	}
	if since := graceSince(req, grant); !grant.Spent.IsZero() && (since.IsZero() || grant.Spent.Before(since)) {
		return nil, s.endReused(ctx, grant)
	}
	if err := s.confirmWithTimeout(ctx, req, connection); err != nil {
		return nil, err
	}
	return s.exchange(ctx, req, grant, connection)
}

func presentedGrant(req *clientRequest, grantType string) (string, error) {
	parameter, supported := map[string]string{codeGrant: "code", refreshGrant: "refresh_token"}[grantType]
	switch {
	case grantType == "":
		return "", invalidRequest.because("oauth.grant_type_missing")
	case !supported:
		return "", unsupportedGrantType.because("oauth.bad_grant_type", codeGrant, refreshGrant)
	case req.form.Get(parameter) == "":
		return "", invalidRequest.because("oauth.parameter_missing", parameter)
	}
	return req.form.Get(parameter), nil
}

// findGrant returns a grant of the calling app, and its connection. Another app's is as good as unknown.
func (s *Service) findGrant(
	ctx context.Context, req *clientRequest, grantType, secret string,
) (grant store.Grant, connection identity.Connection, err error) {
	if grant, err = s.Store.Grant(ctx, grantType, secrets.Digest(secret), req.Time); err != nil {
		return grant, connection, noGrantIfMissing(err)
	}
	connection, err = s.Identity.Find(ctx, grant.ConnectionID)
	if err == nil &&
		(connection.AppID != req.app.ID || !req.Config.AppMayCall(connection.AppID, connection.Created)) {
		err = errNoGrant
	}
	return grant, connection, err
}

func noGrantIfMissing(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return errNoGrant
	}
	return err
}

// graceSince is the earliest first use after which a grant may be used again, or zero.
// Only a refresh token has a grace, in which an app's parallel processes may all use it.
func graceSince(req *clientRequest, grant store.Grant) time.Time {
	if grant.Type != refreshGrant || req.Config.RefreshGraceSeconds == 0 {
		return time.Time{}
	}
	return req.Time.Add(-time.Duration(req.Config.RefreshGraceSeconds) * time.Second)
}

// endReused ends the connection of a spent grant that has come back: two parties hold it,
// and nobody can tell which is the thief.
func (s *Service) endReused(ctx context.Context, grant store.Grant) error {
	if err := s.Identity.End(context.WithoutCancel(ctx), grant.ConnectionID); err != nil {
		return err
	}
	return invalidGrant.because("oauth.grant_reused")
}

// checkPKCE is PKCE, which OAuth 2.1 lets stand in for repeating the redirect URI.
func checkPKCE(req *clientRequest, code store.Grant) error {
	verifier, uri := req.form.Get("code_verifier"), req.form.Get("redirect_uri")
	hash := sha256.Sum256([]byte(verifier))
	switch {
	case !verifierPattern.MatchString(verifier):
		return invalidGrant.because("oauth.bad_verifier")
	case !secrets.Equal(base64.RawURLEncoding.EncodeToString(hash[:]), code.Challenge):
		return invalidGrant.because("oauth.verifier_mismatch")
	case uri != "" && uri != code.RedirectURI:
		return invalidGrant.because("oauth.redirect_uri_mismatch")
	}
	return nil
}

// confirmWithTimeout gives up on a slow Odoo before the client gives up on us.
func (s *Service) confirmWithTimeout(ctx context.Context, req *clientRequest, connection identity.Connection) error {
	_, err := parallel.Within(identity.WithPriority(ctx), confirmTimeout-time.Since(req.Time), errOdooSlow,
		func(ctx context.Context) (struct{}, error) { return struct{}{}, s.confirm(ctx, req, connection) })
	// Tokens that nobody receives would make the app's next try look like theft.
	return cmp.Or(err, ctx.Err())
}

// confirm asks Odoo whether the person may still connect.
func (s *Service) confirm(ctx context.Context, req *clientRequest, connection identity.Connection) error {
	if err := s.exchanges.Allow(ctx, connection.ID, exchangeRate, "oauth.too_many_refreshes"); err != nil {
		return err
	}
	caller, err := s.Identity.CallerByConnection(ctx, req.Config, connection.ID, req.Address)
	if err == nil {
		_, err = s.Identity.Confirm(ctx, caller)
	}
	if fault.Is(err, fault.Paused) {
		return nil // its tokens open nothing, and a client that is refused new ones forgets the server
	}
	return err
}

func (s *Service) exchange(
	ctx context.Context, req *clientRequest, grant store.Grant, connection identity.Connection,
) (*tokenResponse, error) {
	now, accessLifetime := time.Now(), time.Duration(req.Config.AccessTokenMinutes)*time.Minute
	issued := &tokenResponse{
		AccessToken: secrets.New("at"), Type: "Bearer", ExpiresIn: int(accessLifetime.Seconds()),
		RefreshToken: secrets.New("rt"), Scope: grantedScope(connection.ReadOnly),
	}
	exchange := store.Exchange{
		Spend: grant.Hash, Now: now, KeepUntil: now.Add(spentRetention), SpentSince: graceSince(req, grant),
		AccessHash: secrets.Digest(issued.AccessToken), AccessExpires: now.Add(accessLifetime),
		Refresh: store.Grant{
			Hash: secrets.Digest(issued.RefreshToken), Type: refreshGrant, ConnectionID: connection.ID,
			Expires: now.Add(time.Duration(req.Config.RefreshTokenDays) * 24 * time.Hour),
		},
	}
	if grant.Type == codeGrant {
		exchange.ClientID = req.app.ID
	}
	switch err := s.Store.ExchangeGrant(ctx, exchange); {
	case errors.Is(err, store.ErrSpent): // by a parallel request, since it was read
		return nil, s.endReused(ctx, grant)
	case err != nil:
		return nil, noGrantIfMissing(err)
	}
	return issued, nil
}
