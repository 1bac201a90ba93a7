package oauth

import (
	"context"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
)

// revoke is RFC 7009. A refresh token takes its connection with it, and an access token goes alone.
// A token that is unknown, or another app's, gets the same empty answer.
func (s *Service) revoke(ctx context.Context, req *clientRequest) (*tokenResponse, error) {
	token := req.form.Get("token")
	if token == "" {
		return nil, invalidRequest.because("oauth.token_missing")
	}
	_, connection, err := s.findGrant(ctx, req, refreshGrant, token)
	if err == nil {
		req.logFor(connection, "the app ended its connection")
		return nil, s.Identity.End(ctx, connection.ID)
	}
	if fault.Is(err, fault.Unauthenticated) {
		connection, err = s.Identity.FindByToken(ctx, token)
	}
	switch {
	case fault.Is(err, fault.Unauthenticated):
		return nil, nil
	case err != nil || connection.Kind != identity.OAuth || connection.AppID != req.app.ID:
		return nil, err
	}
	req.logFor(connection, "the app revoked an access token")
	return nil, s.Identity.RevokeToken(ctx, token)
}
