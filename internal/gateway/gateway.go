// Package gateway is what every call passes, whatever its protocol. A protocol takes three steps, in this order:
//
//  1. [Gateway.Accept] checks the host, the master switch and the origin (accept.go).
//  2. [Gateway.Authenticate] identifies the caller, and applies the rate limit (authenticate.go).
//  3. [AuthedRequest.CallTool] or [Run] has Odoo confirm the caller, does the work (run.go), and logs it (record.go).
package gateway

import (
	"log/slog"
	"net/netip"
	"net/url"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/tools"
)

// Options are a gateway's dependencies.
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
	// CountCall adds a call to the metrics. Its outcome is nil for success.
	CountCall func(tool string, outcome error)
}

// Gateway stands between the protocols and the tools.
type Gateway struct {
	options  Options
	origin   string
	requests *throttle.Limiter[int64]
}

// New returns a gateway.
func New(options Options) *Gateway {
	return &Gateway{
		options: options, origin: settings.Origin(options.PublicURL),
		requests: throttle.NewLimiter[int64]("requests of", options.Store),
	}
}
