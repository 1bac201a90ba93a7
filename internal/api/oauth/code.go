package oauth

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
)

// Consent is a signed-in person's answer to an Authorization.
type Consent struct {
	Person    *identity.Caller
	Info      gateway.RequestInfo
	UserAgent string
	ReadOnly  bool
}

func (c Consent) logEntry(a *Authorization) audit.Entry {
	user := c.Person.User
	return audit.Entry{
		Event: audit.AuthSuccess, UserID: user.ID, Login: user.Login, App: a.Client.Name, Tool: "oauth/authorize",
	}
}

// Deny logs that the person said no, and returns the redirect that tells the client.
func (s *Service) Deny(ctx context.Context, a *Authorization, consent Consent) (location string) {
	denial := fault.New(fault.Denied, "oauth.consent_denied").Because(accessDenied)
	return s.errorLocation(a, s.Gateway.Record(ctx, consent.Info, consent.logEntry(a), denial))
}

// Allow makes a connection, and returns the redirect that gives the client its authorization code.
func (s *Service) Allow(ctx context.Context, a *Authorization, consent Consent) (location string, err error) {
	// The connection expires with its code, unless the client exchanges that for tokens.
	terms := identity.Terms{
		AppID: a.Client.ID, App: a.Client.Name, Expires: time.Now().Add(codeLifetime), UserAgent: consent.UserAgent,
		ReadOnly: consent.ReadOnly || a.ReadOnly(),
	}
	connection, err := s.Identity.Connect(ctx, consent.Person, terms)
	if err != nil {
		return "", err
	}
	location, err = s.issueCode(ctx, a, store.Grant{
		Type: codeGrant, ConnectionID: connection.ID, Expires: terms.Expires,
		RedirectURI: a.RedirectURI, Challenge: strings.TrimSuffix(a.query.Get("code_challenge"), "="),
	})
	if err != nil {
		return "", err
	}
	entry := consent.logEntry(a)
	entry.Detail = "allowed " + grantedScope(connection.ReadOnly)
	if err := s.Gateway.Record(ctx, consent.Info, entry, nil); err != nil {
		return "", err
	}
	return location, nil
}

// ErrCodeUsed is returned by AllowAgain if the client has already exchanged the first code.
var ErrCodeUsed = errors.New("the authorization code has been used")

// AllowAgain issues another code for the connection behind a redirect that Allow returned.
// The first code may have reached the client, and a code that is used twice ends its connection.
func (s *Service) AllowAgain(ctx context.Context, a *Authorization, firstLocation string) (location string, err error) {
	first, err := url.Parse(firstLocation)
	if err != nil {
		return "", err
	}
	var code string
	if codes := first.Query()["code"]; len(codes) > 0 {
		code = codes[len(codes)-1] // ours comes after any in the client's own URI
	}
	switch grant, err := s.Store.Grant(ctx, codeGrant, secrets.Digest(code), time.Now()); {
	case errors.Is(err, store.ErrNotFound):
		return "", fault.New(fault.Invalid, "oauth.request_over")
	case err != nil:
		return "", err
	case !grant.Spent.IsZero():
		return "", ErrCodeUsed
	default:
		return s.issueCode(ctx, a, grant)
	}
}

func (s *Service) issueCode(ctx context.Context, a *Authorization, grant store.Grant) (location string, err error) {
	code := secrets.New("code")
	grant.Hash = secrets.Digest(code)
	if err := s.Store.AddGrant(ctx, grant); err != nil {
		return "", err
	}
	return s.location(a, url.Values{"code": {code}}), nil
}
