// Package account is the pages where people look after their own connected apps and personal keys.
package account

import (
	"embed"
	"net/http"
	"net/url"
	"slices"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/signin"
	"odoo-mcpd/internal/web"
)

const (
	appsPath = web.Root + "/apps"
	keysPath = web.Root + "/keys"
)

//go:embed templates
var templates embed.FS

var appsPage = web.Page(templates, "templates/apps.html", "templates/parts.html")

// Pages are the account pages.
type Pages struct {
	Gateway   *gateway.Gateway
	Identity  *identity.Service
	PublicURL *url.URL
}

// listing is what both pages show.
type listing struct {
	Connections []identity.Connection
	AreKeys     bool
	Endpoint    string
}

// Mount adds the pages to mux.
func (p Pages) Mount(mux *http.ServeMux, guard *signin.Service) {
	mux.Handle("GET "+appsPath, guard.Page(p.apps, signin.PortalToo))
	mux.Handle("POST "+appsPath+"/{id}/disconnect", guard.Page(p.disconnect, signin.PortalToo))
	mux.Handle("GET "+keysPath, guard.Page(p.keys))
	mux.Handle("POST "+keysPath, guard.Page(p.makeKey))
}

func (p Pages) apps(w http.ResponseWriter, r *http.Request, v *signin.Visitor) error {
	connections, err := p.Identity.Connections(r.Context(), v.User.ID)
	if err != nil {
		return err
	}
	title := "Connected apps"
	if v.User.Portal {
		title = "My AI apps"
	}
	apps := slices.DeleteFunc(connections, func(c identity.Connection) bool { return c.Kind == identity.PersonalKey })
	return appsPage.Render(w, http.StatusOK, v.Frame, title, listing{Connections: apps, Endpoint: p.endpoint()})
}

func (p Pages) disconnect(w http.ResponseWriter, r *http.Request, v *signin.Visitor) error {
	connection, err := p.Identity.Find(r.Context(), r.PathValue("id"))
	if fault.Is(err, fault.Unauthenticated) || err == nil && connection.UserID != v.User.ID {
		return fault.New(fault.NotFound, "You have no such connection. It may have ended already.")
	} else if err != nil {
		return err
	}
	if err := p.Identity.End(r.Context(), connection.ID); err != nil {
		return err
	}
	if err := p.log(r, v, "disconnect", connection.App); err != nil {
		return err
	}
	if connection.Kind == identity.PersonalKey {
		web.Redirect(w, keysPath, "The key no longer works.")
	} else {
		web.Redirect(w, appsPath, "The app is disconnected.")
	}
	return nil
}

func (p Pages) log(r *http.Request, v *signin.Visitor, action, app string) error {
	entry := audit.Entry{Event: audit.AuthSuccess, UserID: v.User.ID, Login: v.User.Login, App: app, Tool: action}
	return p.Gateway.Record(r.Context(), v.Arrival, entry, nil)
}

func (p Pages) endpoint() string { return p.PublicURL.String() + "/mcp" }
