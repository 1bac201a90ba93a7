package admin

import (
	"errors"
	"slices"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/suggest"
	"odoo-mcpd/internal/settings"
)

var appsPage = page("apps")

// appRow is an app that an administrator registered, or that registered itself.
type appRow struct {
	ClientID, Name                        string
	RedirectURIs                          []string
	Registered, Confidential, Deactivated bool
	// Problem says why an active app cannot connect.
	Problem     string
	Connections int
}

func (r *request) registeredRow(app settings.App) appRow {
	row := appRow{
		ClientID: app.ClientID, Name: app.Name, RedirectURIs: app.RedirectURIs,
		Registered: true, Confidential: app.Confidential, Deactivated: app.Deactivated,
	}
	if app.Confidential && app.SecretHash == "" {
		row.Problem = "Needs a secret"
	} else if slices.ContainsFunc(app.RedirectURIs, func(uri string) bool {
		_, err := r.config.AllowRedirect(uri)
		return err != nil
	}) {
		row.Problem = "Redirect not allowed"
	}
	return row
}

// apps lists the apps that match the search.
func (r *request) apps() ([]appRow, error) {
	var rows []appRow
	for _, app := range r.config.Apps {
		rows = append(rows, r.registeredRow(app))
	}
	others, err := r.Apps.SelfRegistered(r.ctx(), r.config)
	for _, app := range others {
		rows = append(rows, appRow{
			ClientID: app.ClientID, Name: app.Name, RedirectURIs: app.RedirectURIs, Confidential: app.SecretHash != "",
			Deactivated: app.Deactivated,
		})
	}
	return slices.DeleteFunc(rows, func(row appRow) bool {
		return !suggest.Matches(r.value("q"), append([]string{row.Name, row.ClientID}, row.RedirectURIs...)...)
	}), err
}

func listApps(r *request) error { return r.appList(nil) }

func (r *request) appList(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	rows, err := r.apps()
	if err != nil {
		return err
	}
	connections, err := r.Identity.AllConnections(r.ctx())
	if err != nil {
		return err
	}
	perApp := map[string]int{}
	for _, connection := range connections {
		perApp[connection.AppID]++
	}
	for i := range rows {
		rows[i].Connections = perApp[rows[i].ClientID]
	}
	return appsPage.Render(r.w, p.status, r.frame, "Apps", struct {
		problem
		Rows  []appRow
		Total int
		Query string
		OAuth *settings.OAuth
	}{p, rows[:min(len(rows), maxListed)], len(rows), r.value("q"), &r.config.OAuth})
}

// setAppsActive deactivates or activates the ticked apps.
func setAppsActive(r *request) error {
	rows, err := r.apps()
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row appRow) bool { return !slices.Contains(r.values("ids"), row.ClientID) })
	if len(rows) == 0 {
		return r.appList(fault.New(fault.Invalid, "admin.no_app_ticked"))
	}
	deactivate, verb := r.value("to") != "active", "Activated"
	if deactivate {
		if verb = "Deactivated"; !r.confirmed() {
			return r.confirmDeactivating(rows)
		}
	}
	err = r.configureApps(func(config *settings.Config) error {
		var problems []error
		for _, row := range rows {
			if row.Registered {
				problems = append(problems, config.SetAppDeactivated(row.ClientID, deactivate))
			}
		}
		return fault.Join(problems...)
	})
	var lines []string
	for _, row := range rows {
		if err == nil && !row.Registered {
			if err = r.Apps.SetDeactivated(r.ctx(), row.ClientID, deactivate); err == nil {
				lines = append(lines, verb+" the app "+row.Name+" ("+row.ClientID+")")
			}
		}
	}
	if err := errors.Join(err, r.logAction(lines...)); err != nil {
		return err
	}
	return r.redirect("/apps", "%s %s.", verb, web.Count(len(rows), "app"))
}

func (r *request) confirmDeactivating(rows []appRow) error {
	c := confirmation{
		Question: "Deactivate " + web.Count(len(rows), "app") + "?", Button: "Deactivate", Back: "/apps",
		Consequence: "Everyone's connections through them end for good. While apps may register themselves, one can " +
			"come back as a new app.",
	}
	for _, row := range rows {
		c.Items = append(c.Items, row.Name)
	}
	return r.confirm(c)
}

// configureApps is configure, and then ends the connections of the apps that it has removed or deactivated.
func (r *request) configureApps(edit func(*settings.Config) error) error {
	if err := r.configure(edit); err != nil {
		return err
	}
	config, err := r.Settings.Current(r.ctx())
	if err != nil {
		return err
	}
	return r.Apps.EndRevoked(r.ctx(), config)
}
