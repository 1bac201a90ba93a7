// Package legacy is the door for clients of the mcp_server module: its REST and XML-RPC routes.
// It forwards nothing. Each call is translated into one of records or changes, whose rules then apply.
package legacy

import (
	"context"
	"net/http"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
)

// Options configures the door.
type Options struct {
	Gateway *gateway.Gateway
	Changes *changes.Service
	Version string
	// About tells what Odoo says of itself to anyone.
	About func(context.Context) (About, error)
	// OdooURL is where the record links that clients build are sent on to.
	// It is empty if the gateway is on Odoo's own host.
	OdooURL string
}

// About is what Odoo says of itself.
type About struct {
	Database, Version string
	// VersionInfo is the answer of its version method.
	VersionInfo any
}

type door struct{ Options }

// Mount adds the routes to mux.
func Mount(mux *http.ServeMux, options Options) {
	d := &door{options}
	mux.Handle("GET /mcp/system/info", rest(d, "system/info", d.systemInfo))
	mux.Handle("GET /mcp/auth/validate", rest(d, "auth/validate", validate))
	mux.Handle("GET /mcp/models", rest(d, "models", listModels))
	mux.Handle("GET /mcp/models/{model}/access", rest(d, "models/access", modelAccess))
	mux.Handle("POST /mcp/xmlrpc/common", d.service(d.common))
	mux.Handle("POST /mcp/xmlrpc/db", d.service(d.db))
	mux.Handle("POST /mcp/xmlrpc/object", d.service(d.object))
	if d.OdooURL != "" {
		mux.Handle("POST /xmlrpc/db", d.service(d.db))
		mux.Handle("POST /xmlrpc/2/db", d.service(d.db))
		// A browser keeps the #fragment of an older link across the redirect.
		mux.Handle("GET /web", d.open(d.toOdoo))
		mux.Handle("GET /odoo/{model}/{id}", d.open(d.toOdoo))
	}
}

// open serves a route while both the gateway and this door are switched on.
func (d *door) open(serve func(http.ResponseWriter, *http.Request, gateway.RequestInfo)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch info, ok := d.Gateway.Accept(w, r, refuse); {
		case !ok:
		case !info.Config.LegacyAPI:
			refuse(w, fault.New(fault.SwitchedOff, "legacy.switched_off"))
		default:
			serve(w, r, info)
		}
	})
}

func (d *door) toOdoo(w http.ResponseWriter, r *http.Request, _ gateway.RequestInfo) {
	http.Redirect(w, r, d.OdooURL+r.URL.EscapedPath(), http.StatusFound) //nolint:gosec // the host is Odoo's, whatever the path
}

// checkDatabase refuses any database but the one that the gateway stands in front of.
func (d *door) checkDatabase(ctx context.Context, name string) error {
	about, err := d.About(ctx)
	if err == nil && name != about.Database {
		return fault.New(fault.Unauthenticated, "legacy.wrong_database", about.Database, name)
	}
	return err
}
