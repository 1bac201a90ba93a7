package oauth

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-jose/go-jose/v4/jwt"
	"github.com/go-json-experiment/json"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/store/secrets"
)

const (
	assertionType = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
	// maxAssertionLifetime bounds how long an assertion has to be remembered.
	maxAssertionLifetime = time.Hour
	clockLeeway          = time.Minute
)

var assertionAlgorithms = []jose.SignatureAlgorithm{jose.RS256, jose.PS256, jose.ES256, jose.EdDSA}

// authenticateByAssertion is private_key_jwt (RFC 7523), for an app whose metadata document names its keys.
func (s *Service) authenticateByAssertion(
	ctx context.Context, info gateway.RequestInfo, form url.Values,
) (*Client, error) {
	var claims jwt.Claims
	assertion, err := jwt.ParseSigned(form.Get("client_assertion"), assertionAlgorithms)
	if err != nil || form.Get("client_assertion_type") != assertionType ||
		assertion.UnsafeClaimsWithoutVerification(&claims) != nil {
		return nil, invalidClient.because("oauth.bad_assertion", assertionAlgorithms, assertionType)
	}
	app, err := s.findClient(ctx, info, cmp.Or(form.Get("client_id"), claims.Subject))
	if err != nil {
		return nil, err
	}
	if app.document == nil || !app.document.allows(methodPrivateKeyJWT) {
		return nil, invalidClient.because("oauth.assertion_not_used", methodPrivateKeyJWT)
	}
	if err := s.checkSignature(ctx, info, app.document, assertion); err != nil {
		return nil, err
	}
	expected := jwt.Expected{
		Issuer: app.ID, Subject: app.ID, Time: info.Time,
		AnyAudience: jwt.Audience{s.issuer, s.issuer + tokenPath, s.issuer + revokePath},
	}
	if claims.ValidateWithLeeway(expected, clockLeeway) != nil || claims.ID == "" || claims.Expiry == nil ||
		claims.Expiry.Time().After(info.Time.Add(maxAssertionLifetime+clockLeeway)) {
		return nil, invalidClient.because("oauth.bad_assertion_claims", s.issuer)
	}
	// It is remembered a little longer than it is valid, to outlast requests that are still on their way.
	fresh, err := s.Store.SpendAssertion(ctx, secrets.Digest(app.ID+" "+claims.ID),
		claims.Expiry.Time().Add(2*clockLeeway))
	if err == nil && !fresh {
		err = invalidClient.because("oauth.assertion_replayed")
	}
	return app, err
}

func (s *Service) checkSignature(
	ctx context.Context, info gateway.RequestInfo, m *clientMetadata, assertion *jwt.JSONWebToken,
) error {
	// The second try finds a key that the app has only just published.
	for _, maxAge := range []time.Duration{documentTTL, 0} {
		keys, err := s.keysOf(ctx, info, m, maxAge)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(keys, func(key jose.JSONWebKey) bool {
			return key.IsPublic() && key.Use != "enc" && assertion.Claims(key) == nil
		}) {
			return nil
		}
	}
	return invalidClient.because("oauth.assertion_wrong_key")
}

func (s *Service) keysOf(
	ctx context.Context, info gateway.RequestInfo, m *clientMetadata, maxAge time.Duration,
) ([]jose.JSONWebKey, error) {
	if m.KeysURL == "" {
		return parseKeys(m.Keys)
	}
	address, err := trustedURL(info, m.KeysURL)
	if err != nil {
		return nil, err
	}
	return fetch(ctx, s.documents, info, address, maxAge, parseKeys)
}

func parseKeys(body []byte) ([]jose.JSONWebKey, error) {
	var set jose.JSONWebKeySet
	if json.Unmarshal(body, &set) != nil {
		return nil, invalidClient.because("oauth.no_key_set")
	}
	return set.Keys, nil
}
