package gateway

import (
	"context"
	"net/http"
	"strings"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/throttle"
)

// AuthedRequest is one request of a known caller. It gives access to the caller only inside [Run].
type AuthedRequest struct {
	gateway *Gateway
	info    RequestInfo
	caller  *identity.Caller
}

// BearerToken is the token in a request's Authorization header, or "".
func BearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Authenticate identifies the bearer of a token, and admits them.
func (g *Gateway) Authenticate(ctx context.Context, info RequestInfo, token string) (*AuthedRequest, error) {
	caller, err := g.options.Identity.Bearer(ctx, info.Config, token, info.Address)
	if err != nil {
		return nil, g.Record(ctx, info, audit.Entry{}, err)
	}
	return g.Admit(ctx, info, caller)
}

// AuthenticateOdooKey is Authenticate for a protocol that takes Odoo API keys only.
func (g *Gateway) AuthenticateOdooKey(ctx context.Context, info RequestInfo, key string) (*AuthedRequest, error) {
	caller, err := g.options.Identity.OdooKey(ctx, info.Config, key, info.Address)
	if err != nil {
		return nil, g.Record(ctx, info, audit.Entry{}, err)
	}
	return g.Admit(ctx, info, caller)
}

// Admit counts a request against the rate limit of a caller who is already identified.
func (g *Gateway) Admit(ctx context.Context, info RequestInfo, caller *identity.Caller) (*AuthedRequest, error) {
	rate := throttle.Rate{Count: info.Config.RequestsPerMinute, Per: time.Minute}
	if err := g.requests.Allow(ctx, caller.User.ID, rate, "gateway.too_many_requests"); err != nil {
		return nil, g.Record(ctx, info, entryFor(caller), err)
	}
	return &AuthedRequest{gateway: g, info: info, caller: caller}, nil
}

// entryFor starts a log entry that names a caller.
func entryFor(caller *identity.Caller) audit.Entry {
	return audit.Entry{UserID: caller.User.ID, Login: caller.User.Login, App: caller.Connection.App}
}
