// Package gateway is what every call passes, written once: the master switch,
// identity, the rate limit, the audit log and recovery from panics.
package gateway

import (
	"context"
	"log/slog"
	"net/netip"
	"net/url"
	"time"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server/telemetry"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/tools"
)

// Options are the parts that a gateway is made of.
type Options struct {
	// PublicURL is the address at which apps and browsers reach the gateway.
	PublicURL      *url.URL
	TrustedProxies []netip.Prefix

	Store    *store.Store
	Settings *settings.Source
	Odoo     *odoo.Client
	Identity *identity.Service
	Tools    *tools.Toolbox
	Audit    *audit.Log
	Logger   *slog.Logger
}

// Gateway stands between the doors and the tools.
type Gateway struct {
	parts    Options
	requests *throttle.Limiter[int64]
}

// New returns a gateway.
func New(parts Options) *Gateway {
	return &Gateway{parts: parts, requests: throttle.NewLimiter[int64]("requests of", parts.Store)}
}

// Authenticate identifies the bearer of a token and counts the request against their rate limit.
func (g *Gateway) Authenticate(ctx context.Context, info RequestInfo, token string) (*AuthedRequest, error) {
	return g.admit(ctx, info, token, g.parts.Identity.Bearer)
}

// AuthenticateOdooKey is Admit for a door that takes Odoo API keys only.
func (g *Gateway) AuthenticateOdooKey(ctx context.Context, info RequestInfo, token string) (*AuthedRequest, error) {
	return g.admit(ctx, info, token, g.parts.Identity.OdooKey)
}

type identifier func(
	ctx context.Context, config *settings.Config, token string, from netip.Addr,
) (*identity.Caller, error)

func (g *Gateway) admit(
	ctx context.Context, info RequestInfo, token string, identify identifier,
) (*AuthedRequest, error) {
	caller, err := identify(ctx, info.Config, token, info.Address)
	if err != nil {
		return nil, g.Record(ctx, info, audit.Entry{}, err)
	}
	return g.Admit(ctx, info, caller)
}

// Admit is Admit for a caller whom a door has identified in its own way.
func (g *Gateway) Admit(ctx context.Context, info RequestInfo, caller *identity.Caller) (*AuthedRequest, error) {
	request := &AuthedRequest{gateway: g, info: info, caller: caller}
	limit := throttle.Rate{Count: info.Config.RequestsPerMinute, Per: time.Minute}
	wait, err := g.requests.Take(ctx, caller.User.ID, limit)
	if err == nil && wait > 0 {
		err = fault.Wait(wait, "gateway.too_many_requests")
	}
	if err != nil {
		return nil, g.Record(ctx, info, request.entry(), err)
	}
	return request, nil
}

// Record logs how a call ended, and returns what the caller is to be told: nil or a *fault.Error.
// A call that cannot be logged fails.
func (g *Gateway) Record(ctx context.Context, info RequestInfo, entry audit.Entry, outcome error) error {
	entry.Started, entry.Address = info.Time, info.Address
	if err := g.parts.Audit.Record(ctx, info.Config, entry, outcome); err != nil {
		if outcome != nil || entry.Event == audit.WriteOperation {
			// Hiding how a change ended would invite a second one.
			g.parts.Logger.ErrorContext(ctx, "cannot write the audit log", "error", err)
		} else {
			outcome = err
		}
	}
	g.count(ctx, info, entry.Tool, outcome)
	if outcome == nil {
		return nil
	}
	return g.Explain(ctx, outcome)
}

// Explain returns what a caller may be told of err, and logs what only the operator may see.
func (g *Gateway) Explain(ctx context.Context, err error) *fault.Error {
	failure := fault.From(err)
	switch {
	case ctx.Err() != nil: // the caller hung up
	case failure.Kind == fault.Internal:
		g.parts.Logger.ErrorContext(ctx, "call failed", "error", failure.Cause)
	case failure.Kind == fault.Unavailable || failure.Kind == fault.Unanswered:
		g.parts.Logger.WarnContext(ctx, failure.Redacted(), "error", failure.Cause)
	}
	return telemetry.Cite(ctx, failure)
}

// ExplainOnPage is Explain for a page, which leaves out flags and settings. The server log gets those instead.
func (g *Gateway) ExplainOnPage(ctx context.Context, err error) *fault.Error {
	failure := g.Explain(ctx, err)
	logged := fault.Is(failure, fault.Unavailable, fault.Unanswered)
	if !logged && !failure.Message.Equal(failure.Message.Plain()) {
		g.parts.Logger.WarnContext(ctx, failure.Redacted())
	}
	return failure
}
