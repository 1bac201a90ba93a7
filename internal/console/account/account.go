// Package account is the pages where people look after their own connected apps and personal keys.
package account

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/tools"
)

const (
	// AppsPath lists a person's apps, and all that is paused.
	AppsPath = web.Root + "/apps"
	keysPath = web.Root + "/keys"
)

//go:embed templates
var templates embed.FS

var appsPage = web.Page(templates, "templates/apps.html", "templates/parts.html")

// Pages are the account pages.
type Pages struct {
	Gateway   *gateway.Gateway
	Identity  *identity.Service
	Tools     *tools.Toolbox
	PublicURL *url.URL
}

// listing is what both pages show.
type listing struct {
	Paused, Connections []identity.Checked
	AreKeys             bool
	Endpoint, WriteMode string
}

// Mount adds the pages to mux.
func (p Pages) Mount(mux *http.ServeMux, guard *signin.Service) {
	mux.Handle("GET "+AppsPath, guard.Page(p.apps, signin.PortalToo, signin.DuringOutage(p.apps)))
	mux.Handle("POST "+AppsPath+"/{id}/disconnect",
		guard.Page(p.disconnect, signin.PortalToo, signin.DuringOutage(p.disconnect)))
	mux.Handle("POST "+AppsPath+"/{id}/resume", guard.Page(p.resume, signin.PortalToo))
	mux.Handle("GET "+keysPath, guard.Page(p.keys, signin.DuringOutage(p.keys)))
	mux.Handle("POST "+keysPath, guard.Page(p.makeKey))
}

func (p Pages) apps(w http.ResponseWriter, r *http.Request, v *signin.Request) error {
	list, err := p.list(r, v, p.Identity.Connections)
	if err != nil {
		return err
	}
	title := "Connected apps"
	if v.User.Portal {
		title = "My AI apps"
	}
	// Paused keys stay, so that one page resumes everything.
	list.Connections = slices.DeleteFunc(list.Connections, func(c identity.Checked) bool {
		return c.Kind == identity.PersonalKey
	})
	return appsPage.Render(w, http.StatusOK, v.Frame, title, list)
}

// list checks the visitor's connections that find returns.
func (p Pages) list(
	r *http.Request, v *signin.Request, find func(context.Context, int64) ([]identity.Connection, error),
) (listing, error) {
	list := listing{Endpoint: p.endpoint(), WriteMode: v.Config.ModeInForce()}
	connections, err := find(r.Context(), v.User.ID)
	if err != nil {
		return list, err
	}
	checked, err := p.Identity.Check(r.Context(), v.Caller, connections)
	for _, connection := range checked {
		if connection.IsPaused() {
			list.Paused = append(list.Paused, connection)
		} else {
			list.Connections = append(list.Connections, connection)
		}
	}
	return list, err
}

func (p Pages) disconnect(w http.ResponseWriter, r *http.Request, v *signin.Request) error {
	connection, err := p.Identity.Find(r.Context(), r.PathValue("id"))
	switch {
	case fault.Is(err, fault.Unauthenticated): // as from a second tab
		web.Redirect(w, AppsPath, "That connection had ended already.")
		return nil
	case err != nil:
		return err
	case connection.UserID != v.User.ID:
		return fault.New(fault.NotFound, "console.no_such_connection")
	}
	if err := p.Identity.End(r.Context(), connection.ID); err != nil {
		return err
	}
	if err := p.log(r, v, "disconnect", connection.App); err != nil {
		return err
	}
	if connection.Kind == identity.PersonalKey && !connection.IsPaused() {
		web.Redirect(w, keysPath, "The key "+connection.App+" no longer works.")
	} else {
		web.Redirect(w, AppsPath, "Disconnected "+describe(connection, v.Frame)+".")
	}
	return nil
}

// describe tells a connection from the others of its app.
func describe(connection identity.Connection, frame web.Frame) string {
	if connection.Kind == identity.PersonalKey {
		return "the key " + connection.App
	}
	text := fmt.Sprintf("%.80s, connected %s", connection.App, frame.When(connection.Created))
	if connection.Device != "" {
		text += " in " + connection.Device
	}
	if connection.Address != "" {
		text += " from " + connection.Address
	}
	return text
}

func (p Pages) log(r *http.Request, v *signin.Request, action, app string) error {
	entry := audit.Entry{Event: audit.AuthSuccess, UserID: v.User.ID, Login: v.User.Login, App: app, Tool: action}
	return p.Gateway.Record(r.Context(), v.Info, entry, nil)
}

func (p Pages) endpoint() string { return p.PublicURL.String() + "/mcp" }
