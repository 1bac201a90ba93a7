package admin

import (
	"errors"
	"slices"

	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
)

var appsPage = page("apps")

// appRow is an app that an administrator registered, or that registered itself.
type appRow struct {
	ClientID, Name                        string
	RedirectURIs                          []string
	Registered, Confidential, Deactivated bool
	// Trouble says why an active app cannot connect.
	Trouble     string
	Connections int
}

func (v *visit) registeredRow(app settings.App) appRow {
	row := appRow{
		ClientID: app.ClientID, Name: app.Name, RedirectURIs: app.RedirectURIs,
		Registered: true, Confidential: app.Confidential, Deactivated: app.Deactivated,
	}
	if app.Confidential && app.SecretHash == "" {
		row.Trouble = "Needs a secret"
	} else if slices.ContainsFunc(app.RedirectURIs, func(uri string) bool {
		_, err := v.config.AllowRedirect(uri)
		return err != nil
	}) {
		row.Trouble = "Redirect not allowed"
	}
	return row
}

// apps lists the apps that match the search.
func (v *visit) apps() ([]appRow, error) {
	var rows []appRow
	for _, app := range v.config.Apps {
		rows = append(rows, v.registeredRow(app))
	}
	others, err := v.Apps.SelfRegistered(v.ctx(), v.config)
	for _, app := range others {
		rows = append(rows, appRow{
			ClientID: app.ClientID, Name: app.Name, RedirectURIs: app.RedirectURIs, Confidential: app.SecretHash != "",
			Deactivated: app.Deactivated,
		})
	}
	return slices.DeleteFunc(rows, func(row appRow) bool {
		return !mentions(v.text("q"), append([]string{row.Name, row.ClientID}, row.RedirectURIs...)...)
	}), err
}

func listApps(v *visit) error { return v.appList(nil) }

func (v *visit) appList(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	rows, err := v.apps()
	if err != nil {
		return err
	}
	connections, err := v.Identity.AllConnections(v.ctx())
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
	return appsPage.Render(v.w, p.status, v.frame, "Apps", struct {
		problem
		Rows  []appRow
		Total int
		Query string
		OAuth *settings.OAuth
	}{p, rows[:min(len(rows), maxListed)], len(rows), v.text("q"), &v.config.OAuth})
}

// switchApps deactivates or activates the ticked apps.
func switchApps(v *visit) error {
	rows, err := v.apps()
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row appRow) bool { return !slices.Contains(v.ticked("ids"), row.ClientID) })
	if len(rows) == 0 {
		return v.appList(fault.New(fault.Invalid, "admin.no_app_ticked"))
	}
	deactivate, verb := v.text("to") != "active", "Activated"
	if deactivate {
		if verb = "Deactivated"; !v.confirmed() {
			return v.confirmDeactivating(rows)
		}
	}
	err = v.configureApps(func(config *settings.Config) error {
		var problems []error
		for _, row := range rows {
			if row.Registered {
				problems = append(problems, config.SetAppDeactivated(row.ClientID, deactivate))
			}
		}
		return errors.Join(problems...)
	})
	var lines []string
	for _, row := range rows {
		if err == nil && !row.Registered {
			if err = v.Apps.SetDeactivated(v.ctx(), row.ClientID, deactivate); err == nil {
				lines = append(lines, verb+" the app "+row.Name+" ("+row.ClientID+")")
			}
		}
	}
	if err := errors.Join(err, v.logAct(lines...)); err != nil {
		return err
	}
	return v.done("/apps", "%s %s.", verb, web.Count(len(rows), "app"))
}

func (v *visit) confirmDeactivating(rows []appRow) error {
	c := confirmation{
		Question: "Deactivate " + web.Count(len(rows), "app") + "?", Button: "Deactivate", Back: "/apps",
		Consequence: "Everyone's connections through them end for good. While apps may register themselves, one can " +
			"come back as a new app.",
	}
	for _, row := range rows {
		c.Items = append(c.Items, row.Name)
	}
	return v.confirm(c)
}

// configureApps is configure, and then ends the connections of the apps that it has removed or deactivated.
func (v *visit) configureApps(edit func(*settings.Config) error) error {
	if err := v.configure(edit); err != nil {
		return err
	}
	config, err := v.Settings.Current(v.ctx())
	if err != nil {
		return err
	}
	return v.Apps.EndDisowned(v.ctx(), config)
}
