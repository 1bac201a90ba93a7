// Package legacy serves the REST and XML-RPC routes that clients of the mcp_server module use.
// It forwards nothing to Odoo. Each call goes through package records or changes, whose rules then apply.
package legacy

import (
	"context"
	"net/http"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
)

// Options are the routes' dependencies.
type Options struct {
	Gateway *gateway.Gateway
	Changes *changes.Service
	Version string
	// OdooInfo tells what Odoo says of itself to anyone.
	OdooInfo func(context.Context) (OdooInfo, error)
	// OdooURL is where the record links that clients build are sent on to.
	// It is empty if the gateway is on Odoo's own host.
	OdooURL string
}

// OdooInfo is what Odoo says of itself.
type OdooInfo struct {
	Database, Version string
	// VersionInfo is the answer of its version method.
	VersionInfo any
}

type handler struct{ Options }

// Mount adds the routes to mux.
func Mount(mux *http.ServeMux, options Options) {
	h := &handler{options}
	mux.Handle("GET /mcp/system/info", rest(h, "system/info", h.systemInfo))
	mux.Handle("GET /mcp/auth/validate", rest(h, "auth/validate", validate))
	mux.Handle("GET /mcp/models", rest(h, "models", listModels))
	mux.Handle("GET /mcp/models/{model}/access", rest(h, "models/access", modelAccess))
	mux.Handle("POST /mcp/xmlrpc/common", h.xmlrpcService(h.common))
	mux.Handle("POST /mcp/xmlrpc/db", h.xmlrpcService(h.db))
	mux.Handle("POST /mcp/xmlrpc/object", h.xmlrpcService(h.object))
	if h.OdooURL != "" {
		mux.Handle("POST /xmlrpc/db", h.xmlrpcService(h.db))
		mux.Handle("POST /xmlrpc/2/db", h.xmlrpcService(h.db))
		// A browser keeps the #fragment of an older link across the redirect.
		mux.Handle("GET /web", h.whenEnabled(h.redirectToOdoo))
		mux.Handle("GET /odoo/{model}/{id}", h.whenEnabled(h.redirectToOdoo))
	}
}

// whenEnabled serves a route while both the gateway and the legacy API are switched on.
func (h *handler) whenEnabled(serve func(http.ResponseWriter, *http.Request, gateway.RequestInfo)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch info, ok := h.Gateway.Accept(w, r, writeError); {
		case !ok:
		case !info.Config.LegacyAPI:
			writeError(w, fault.New(fault.SwitchedOff, "legacy.switched_off"))
		default:
			serve(w, r, info)
		}
	})
}

func (h *handler) redirectToOdoo(w http.ResponseWriter, r *http.Request, _ gateway.RequestInfo) {
	//nolint:gosec // the host is Odoo's, whatever the path
	http.Redirect(w, r, h.OdooURL+r.URL.EscapedPath(), http.StatusFound)
}

// checkDatabase refuses any database but the one that the gateway stands in front of.
func (h *handler) checkDatabase(ctx context.Context, name string) error {
	odoo, err := h.OdooInfo(ctx)
	if err == nil && name != odoo.Database {
		return fault.New(fault.Unauthenticated, "legacy.wrong_database", odoo.Database, name)
	}
	return err
}
