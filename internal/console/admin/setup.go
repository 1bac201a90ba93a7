package admin

import (
	"slices"

	"odoo-mcpd/internal/console/aiapps"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/settings"
)

// Each step of the set-up only adds, so all of them are safe to repeat.
var (
	setupPeoplePage = page("setup-people")
	setupAppsPage   = page("setup-apps")
	setupStartPage  = page("setup-start")
)

func beginSetup(r *request) error { return r.redirect("/setup/people", "") }

func showSetupPeople(r *request) error {
	list, err := r.userList()
	if err != nil {
		return err
	}
	return r.render(setupPeoplePage, "Who may connect an AI app?", list)
}

func saveSetupPeople(r *request) error {
	if err := r.saveUserList(); err != nil {
		return err
	}
	if r.value("stay") != "" {
		return r.redirect("/setup/people?"+r.http.URL.Query().Encode(), "Members saved in Odoo.")
	}
	return r.redirect("/setup/data", "")
}

func showSetupApps(r *request) error {
	return r.render(setupAppsPage, "Which AI apps will connect?", struct {
		Apps  []aiapps.App
		OAuth *settings.OAuth
		HTTPS bool
	}{aiapps.All, &r.config.OAuth, r.PublicURL.Scheme == "https"})
}

func saveSetupApps(r *request) error {
	chosen := slices.DeleteFunc(slices.Clone(aiapps.All), func(app aiapps.App) bool {
		return !slices.Contains(r.values("apps"), app.Key)
	})
	err := r.configure(func(config *settings.Config) error {
		aiapps.Enable(&config.OAuth, chosen, r.value("offline") != "")
		return nil
	})
	if err != nil {
		return err
	}
	return r.redirect("/setup/start", "")
}

func showSetupStart(r *request) error {
	var summary struct {
		Groups, Apps                             []string
		Writes, Approved, On, Menu, Registration bool
	}
	for _, group := range r.config.AccessGroups {
		if !group.Portal {
			summary.Groups = append(summary.Groups, group.Name)
			summary.Writes = summary.Writes || changesData(group)
		}
	}
	for _, app := range aiapps.All {
		if app.CanConnect(&r.config.OAuth) {
			summary.Apps = append(summary.Apps, app.Name)
		}
	}
	var err error
	if summary.Menu, err = r.odoo.HasMenu(r.ctx()); err != nil {
		return err
	}
	summary.Approved = r.config.ModeInForce() == settings.ConfirmAll
	summary.On, summary.Registration = r.config.Enabled, r.config.DynamicRegistration
	return r.render(setupStartPage, "Ready to start", summary)
}

func saveSetupStart(r *request) error {
	var err error
	switch {
	case r.value("menu") == "add":
		if err = r.odoo.AddMenu(r.ctx(), r.PublicURL.String()+web.Root, r.config.UserGroup); err == nil {
			err = r.logAction("Added the menu entry “AI apps” to Odoo")
		}
	case r.value("menu") == "remove":
		if err = r.odoo.RemoveMenu(r.ctx()); err == nil {
			err = r.logAction("Removed the menu entry “AI apps” from Odoo")
		}
	}
	if err == nil {
		err = r.configure(func(config *settings.Config) error { config.Enabled = true; return nil })
	}
	if err == nil {
		web.Redirect(r.w, web.Root+"/connect",
			"The server is on. Connect your first app, then send your colleagues the link to this page.")
	}
	return err
}
