package admin

import (
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/console/admin/odoosetup"
	"odoo-mcpd/internal/console/aiapps"
	"odoo-mcpd/internal/console/web"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

// Each step of the set-up only adds, so all of them are safe to repeat.
var (
	setupPeoplePage = page("setup-people")
	setupDataPage   = page("setup-data")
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

func (r *request) presets() ([]catalog.Preset, error) {
	models, err := r.odoo.Models(r.ctx())
	return catalog.Presets(func(model string) bool {
		return slices.ContainsFunc(models, func(m odoosetup.Named) bool { return m.Name == model })
	}), err
}

func hasGroup(config *settings.Config, name string) bool {
	_, err := findGroup(config, name)
	return err == nil
}

func showSetupData(r *request) error { return r.presetsForm(nil) }

func (r *request) presetsForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	presets, err := r.presets()
	if err != nil {
		return err
	}
	type offer struct {
		catalog.Preset
		Added bool
	}
	var offers []offer
	for _, preset := range presets {
		offers = append(offers, offer{preset, hasGroup(r.config, preset.Name)})
	}
	return setupDataPage.Render(r.w, p.status, r.frame, "What may apps read?", struct {
		problem
		Offers []offer
		// Standalone is true where the page is opened from the access groups, and not as a step.
		Standalone bool
	}{p, offers, r.value("from") == "groups"})
}

func saveSetupData(r *request) error {
	presets, err := r.presets()
	if err != nil {
		return err
	}
	err = r.configure(func(config *settings.Config) error {
		for _, preset := range presets {
			if slices.Contains(r.values("presets"), preset.Key) && !hasGroup(config, preset.Name) {
				config.AccessGroups = append(config.AccessGroups, policy.PresetGroup(preset))
			}
		}
		if !allowsAnyModel(config) {
			return fault.New(fault.Invalid, "admin.no_preset_ticked")
		}
		return nil
	})
	switch {
	case err != nil:
		return r.presetsForm(err)
	case r.value("from") == "groups":
		return r.redirect("/groups", "Presets saved.")
	}
	return r.redirect("/setup/apps", "")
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
		Groups, Apps                   []string
		Writes, On, Menu, Registration bool
	}
	for _, group := range r.config.AccessGroups {
		if !group.Portal {
			summary.Groups = append(summary.Groups, group.Name)
			summary.Writes = summary.Writes || slices.ContainsFunc(group.Capabilities, func(c policy.Capability) bool {
				return c != policy.CanBrowse
			})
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
