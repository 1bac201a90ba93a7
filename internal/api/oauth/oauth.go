// Package oauth is the OAuth 2.1 authorization server of the MCP endpoint. Package identity decides who a person is
// and whether they may connect, and package consent shows them the page at AuthorizePath.
package oauth

import (
	"context"
	"net/http"
	"net/url"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/content/outbound"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// AuthorizePath is the authorization endpoint.
const AuthorizePath = "/mcp/oauth/authorize"

const (
	mcpPath              = "/mcp"
	tokenPath            = "/mcp/oauth/token" //nolint:gosec // a path, not a credential
	registerPath         = "/mcp/oauth/register"
	revokePath           = "/mcp/oauth/revoke"
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
)

// Options are the service's dependencies.
type Options struct {
	// PublicURL is the issuer.
	PublicURL *url.URL
	Gateway   *gateway.Gateway
	Identity  *identity.Service
	Store     *store.Store
	Outbound  outbound.Client
}

// Service is the authorization server.
type Service struct {
	Options
	issuer    string
	documents *documentCache
	exchanges *throttle.Limiter[string]
}

// Mount adds the routes that clients call to mux.
func Mount(mux *http.ServeMux, options Options) *Service {
	s := &Service{
		Options: options, issuer: settings.Origin(options.PublicURL),
		documents: newDocumentCache(options.Outbound),
		exchanges: throttle.NewLimiter[string]("token requests of", options.Store),
	}
	for _, resource := range []string{"", mcpPath, mcpPath + "/{$}", mcpPath + "/rpc"} {
		mux.Handle(resourceMetadataPath+resource, s.endpoint(http.MethodGet, s.serveResourceMetadata))
	}
	mux.Handle(serverMetadataPath, s.endpoint(http.MethodGet, s.serveServerMetadata))
	mux.Handle(registerPath, s.endpoint(http.MethodPost, s.register))
	mux.Handle(tokenPath, s.endpoint(http.MethodPost, s.withClient("oauth/token", s.token)))
	mux.Handle(revokePath, s.endpoint(http.MethodPost, s.withClient("oauth/revoke", s.revoke)))
	return s
}

type handler func(http.ResponseWriter, *http.Request, gateway.RequestInfo) error

// endpoint is a route that apps call, and that answers in JSON.
func (s *Service) endpoint(method string, handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		info, ok := s.Gateway.Accept(w, r, writeError)
		if !ok {
			return
		}
		w.Header().Set("Pragma", "no-cache") // RFC 6749 asks for it beside Cache-Control
		err := checkEnabled(info.Config)
		if err == nil && r.Method != method {
			w.Header().Set("Allow", method)
			err = fault.New(fault.Invalid, "oauth.wrong_method", method).Because(errMethod)
		}
		if err == nil {
			err = handle(w, r, info)
		}
		if err != nil {
			writeError(w, s.Gateway.Explain(r.Context(), err))
		}
	})
}

func checkEnabled(config *settings.Config) error {
	switch {
	case !config.Enabled:
		return needsAdministrator(fault.New(fault.SwitchedOff, "oauth.server_off"))
	case !config.OAuthOn:
		return needsAdministrator(fault.New(fault.SwitchedOff, "oauth.switched_off"))
	}
	return nil
}

// clientRequest is a request from an authenticated client.
type clientRequest struct {
	gateway.RequestInfo
	app  *Client
	form url.Values
	// entry is what the audit log will say. A call that concerns nobody's connection leaves its Event empty.
	entry audit.Entry
}

// logFor has the request logged as one of the connection's person.
func (c *clientRequest) logFor(connection identity.Connection, detail string) {
	c.entry.Event, c.entry.Detail = audit.AuthSuccess, detail
	c.entry.UserID, c.entry.Login = connection.UserID, connection.Login
}

// withClient authenticates the client, and logs the request before it is answered.
func (s *Service) withClient(name string, work func(context.Context, *clientRequest) (*tokenResponse, error)) handler {
	return func(w http.ResponseWriter, r *http.Request, info gateway.RequestInfo) (err error) {
		req := &clientRequest{RequestInfo: info, entry: audit.Entry{Tool: name}}
		if req.form, err = readForm(r); err != nil {
			return err
		}
		var response *tokenResponse
		if req.app, err = s.authenticate(r, info, req.form); err == nil {
			req.entry.App = req.app.Name
			response, err = work(r.Context(), req)
		}
		if req.entry.Event != "" || fault.Is(err, fault.Unauthenticated) {
			err = s.Gateway.Record(r.Context(), info, req.entry, err)
		}
		if response == nil {
			return err
		}
		// The tokens are sent even if logging failed. The grant is spent, so a retry would look like theft.
		gateway.WriteJSON(w, http.StatusOK, response)
		return nil
	}
}
