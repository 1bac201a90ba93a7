// Package home is the console's pages for everyone: the start page, how to connect, and one's own activity.
package home

import (
	"embed"
	"net/http"
	"net/url"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/console/aiapps"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

//go:embed templates
var templates embed.FS

var (
	homePage     = web.Page(templates, "templates/home.html")
	connectPage  = web.Page(templates, "templates/connect.html")
	activityPage = web.Page(templates, "templates/activity.html")
)

// Pages holds the pages' dependencies.
type Pages struct {
	PublicURL *url.URL
	SignIn    *signin.Service
	Identity  *identity.Service
	Changes   *changes.Service
	Store     *store.Store
}

// Mount adds the pages to a mux.
func (p Pages) Mount(mux *http.ServeMux) {
	mux.Handle("GET "+web.Root, p.SignIn.Page(p.home, signin.PortalToo))
	mux.Handle("GET "+web.Root+"/{$}", http.RedirectHandler(web.Root, http.StatusSeeOther))
	mux.Handle("GET "+web.Root+"/connect", p.SignIn.Page(p.connect, signin.PortalToo))
	mux.Handle("GET "+web.Root+"/activity", p.SignIn.Page(p.activity, signin.PortalToo))
}

func (p Pages) mcpURL() string { return p.PublicURL.String() + "/mcp" }

// needsSetup reports whether nobody has set the gateway up yet.
func needsSetup(config *settings.Config) bool {
	return !config.Enabled && !slices.ContainsFunc(config.AccessGroups, func(g policy.Group) bool { return !g.Portal })
}

func (p Pages) home(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	if req.Frame.Administrator && needsSetup(req.Config) {
		web.Redirect(w, web.Root+"/admin/setup", "")
		return nil
	}
	connections, err := p.Identity.Connections(r.Context(), req.User.ID)
	if err != nil {
		return err
	}
	checked, err := p.Identity.Check(r.Context(), req.Caller, connections)
	if err != nil {
		return err
	}
	paused := len(slices.DeleteFunc(slices.Clone(checked), func(c identity.Checked) bool { return !c.IsPaused() }))
	mayChange := req.Grant.Has(policy.CanWrite) || req.Grant.Has(policy.CanDelete) || req.Grant.Has(policy.CanAct)
	return homePage.Render(w, http.StatusOK, req.Frame, "Hello, "+req.User.Name, struct {
		On, MayChange, AlwaysAsks bool
		Connections               []identity.Checked
		Groups                    []string
		Models, Paused            int
	}{
		req.Config.Enabled, mayChange, req.Config.ModeInForce() == settings.ConfirmAll, checked, req.Grant.Groups(),
		len(req.Grant.Readable()), paused,
	})
}

func (p Pages) connect(w http.ResponseWriter, r *http.Request, req *signin.Request) error {
	needsHTTPS := func(app aiapps.App) bool { return app.Hosted && p.PublicURL.Scheme != "https" }
	chosen := slices.IndexFunc(aiapps.All, func(app aiapps.App) bool { return app.Key == r.FormValue("app") })
	if chosen < 0 {
		chosen = max(0, slices.IndexFunc(aiapps.All, func(app aiapps.App) bool {
			return app.CanConnect(&req.Config.OAuth) && !needsHTTPS(app)
		}))
	}
	app := aiapps.All[chosen]
	return connectPage.Render(w, http.StatusOK, req.Frame, "How to connect", struct {
		Apps                    []aiapps.App
		App                     aiapps.App
		URL                     string
		On, Allowed, NeedsHTTPS bool
	}{aiapps.All, app, p.mcpURL(), req.Config.Enabled, app.CanConnect(&req.Config.OAuth), needsHTTPS(app)})
}
