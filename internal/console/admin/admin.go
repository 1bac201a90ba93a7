// Package admin is the console's administration pages. Every route in it is mounted
// through one table, behind the check that Odoo counts the user as an administrator.
package admin

import (
	"embed"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"odoo-mcpd/internal/api/oauth"
	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/signin"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
)

// Root is the path of the administration.
const Root = web.Root + "/admin"

//go:embed templates
var templates embed.FS

func page(name string) *web.Template {
	return web.Page(templates, "templates/"+name+".html", "templates/parts.html")
}

// Options are the parts that the administration works with.
type Options struct {
	PublicURL *url.URL
	SignIn    *signin.Service
	Identity  *identity.Service
	Apps      *oauth.Apps
	Settings  *settings.Source
	Audit     *audit.Log
	Store     *store.Store
	Odoo      *odoo.Client
	Logger    *slog.Logger
}

func (o *Options) mcpURL() string { return o.PublicURL.String() + "/mcp" }

// routes are a method and a path below Root.
var routes = map[string]func(*request) error{
	"GET ":         overview,
	"GET /{$}":     func(r *request) error { return r.redirect("", "") },
	"GET /":        notFound,
	"POST /switch": switchServer,

	"GET /setup":         beginSetup,
	"GET /setup/people":  showSetupPeople,
	"POST /setup/people": saveSetupPeople,
	"GET /setup/data":    showSetupData,
	"POST /setup/data":   saveSetupData,
	"GET /setup/apps":    showSetupApps,
	"POST /setup/apps":   saveSetupApps,
	"GET /setup/start":   showSetupStart,
	"POST /setup/start":  saveSetupStart,

	"GET /settings":  showSettings,
	"POST /settings": saveSettings,

	"GET /groups":          listGroups,
	"POST /groups":         createGroup,
	"GET /groups/access":   showMatrix,
	"POST /groups/access":  saveMatrix,
	"GET /groups/members":  showMembers,
	"POST /groups/members": saveMembers,
	"POST /groups/delete":  deleteGroup,
	"GET /groups/add":      showAddModels,
	"POST /groups/add":     addModels,
	"GET /groups/model":    showRule,
	"POST /groups/model":   saveRule,
	"POST /groups/hide":    hideLookalike,
	"POST /groups/remove":  removeModel,
	"GET /groups/check":    checkAccess,

	"GET /people":          showPeople,
	"POST /people":         savePeople,
	"GET /people/blocked":  showBlocked,
	"POST /people/blocked": block,
	"POST /people/unblock": unblock,

	"GET /apps":         listApps,
	"POST /apps":        setAppsActive,
	"GET /apps/new":     showNewApp,
	"POST /apps/new":    registerApp,
	"GET /apps/app":     showApp,
	"POST /apps/secret": newAppSecret,
	"POST /apps/public": makeAppPublic,
	"POST /apps/delete": deleteApp,

	"GET /connections":  listConnections,
	"POST /connections": revokeConnections,

	"GET /tools":         listTools,
	"GET /tools/edit":    showTool,
	"POST /tools/edit":   saveTool,
	"POST /tools/delete": deleteTool,

	"GET /log":      showLog,
	"GET /log/{id}": showLogEntry,
	"GET /log.csv":  exportLog,
}

// Mount adds the administration's routes to a mux.
func Mount(mux *http.ServeMux, options Options) {
	for route, serve := range routes {
		var rules []signin.Option
		if fallback := outageRoutes[route]; fallback != nil {
			rules = append(rules, signin.DuringOutage(options.handler(fallback)))
		}
		mux.Handle(strings.Replace(route, " ", " "+Root, 1), options.SignIn.AdminPage(options.handler(serve), rules...))
	}
}

func (o *Options) handler(serve func(*request) error) signin.Handler {
	return func(w http.ResponseWriter, r *http.Request, signedIn *signin.Request) error {
		return serve(&request{
			Options: o, w: w, http: r, caller: signedIn.Caller, frame: signedIn.Frame, config: signedIn.Config,
			actor: audit.Actor{
				UserID: signedIn.User.ID, Login: signedIn.User.Login, Via: "Console", Address: signedIn.Address,
			},
			odoo: odoosetup.New(signedIn.Odoo, signedIn.User),
		})
	}
}

func notFound(*request) error {
	return fault.New(fault.NotFound, "admin.no_such_page")
}
