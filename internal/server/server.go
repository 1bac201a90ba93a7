// Package server puts the parts of odoo-mcpd together, one area to a file.
package server

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"

	"odoo-mcpd/internal/api/oauth"
	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/console/account"
	"odoo-mcpd/internal/console/approvals"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/content/outbound"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server/telemetry"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/tools"
)

// Options is what a server is given from outside.
type Options struct {
	Odoo  *odoo.Client
	Store *store.Store
	// Data is the data folder.
	Data           string
	PublicURL      *url.URL
	TrustedProxies []netip.Prefix
	Version        string
	Logger         *slog.Logger
	// Outbound fetches from the web. Its zero value is the guarded client.
	Outbound outbound.Client
}

// Server is the handler of every route, and the jobs that run beside it.
type Server struct {
	options Options
	mux     *http.ServeMux
	handler http.Handler
	metrics *telemetry.Metrics
	jobs    []job

	settings *settings.Source
	audit    *audit.Log
	identity *identity.Service
	tools    *tools.Toolbox
	gateway  *gateway.Gateway
	signin   *signin.Service
	apps     *oauth.Apps
	changes  *changes.Service
}

// New returns a server.
func New(options Options) (*Server, error) {
	metrics := telemetry.New(options.Version)
	options.Logger = metrics.Logger(options.Logger)
	options.Odoo.Observe(metrics.CountOdooRequest)
	s := &Server{
		options: options, mux: http.NewServeMux(), metrics: metrics,
		settings: settings.NewSource(options.Store).WithKeyDir(options.Data), audit: audit.New(options.Store),
		tools: tools.New(),
	}
	var err error
	s.identity, err = identity.Open(context.Background(), identity.Options{
		Odoo: options.Odoo, Store: options.Store, Data: options.Data, Logger: options.Logger,
		ResumeURL: options.PublicURL.String() + account.AppsPath,
	})
	if err != nil {
		return nil, err
	}
	s.gateway = gateway.New(gateway.Options{
		PublicURL: options.PublicURL, TrustedProxies: options.TrustedProxies, Logger: options.Logger,
		Settings: s.settings, Odoo: options.Odoo, Identity: s.identity, Tools: s.tools, Audit: s.audit,
		Store: options.Store, CountCall: metrics.CountCall,
	})
	s.changes = changes.New(changes.Options{
		Store: options.Store, Settings: s.settings, Identity: s.identity, Audit: s.audit, Logger: options.Logger,
		ApprovalsURL: options.PublicURL.JoinPath(approvals.Path),
	})
	if err := s.addAccount(); err != nil {
		return nil, err
	}
	s.addOAuth()
	s.addChanges()
	s.addLegacy()
	s.addContent()
	s.addAdmin()
	s.mux.HandleFunc("GET "+ReadyPath, s.ready)
	s.mux.HandleFunc("/", s.notFound)
	s.handler = metrics.Middleware(s.gateway.LimitClients(s.mux), s.mux, options.Logger)
	return s, nil
}

func (s *Server) notFound(w http.ResponseWriter, r *http.Request) {
	if _, ok := s.gateway.Accept(w, r, gateway.Refuse); ok {
		gateway.Refuse(w, fault.New(fault.NotFound, "gateway.no_such_route", s.options.PublicURL))
	}
}

// Identity is the service that keeps the server's connections.
func (s *Server) Identity() *identity.Service { return s.identity }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }
