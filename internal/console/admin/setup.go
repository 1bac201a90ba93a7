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

func beginSetup(v *visit) error { return v.done("/setup/people", "") }

func showSetupPeople(v *visit) error {
	r, err := v.roster()
	if err != nil {
		return err
	}
	return v.show(setupPeoplePage, "Who may connect an AI app?", r)
}

func saveSetupPeople(v *visit) error {
	if err := v.saveRoster(); err != nil {
		return err
	}
	if v.text("stay") != "" {
		return v.done("/setup/people?"+v.r.URL.Query().Encode(), "Members saved in Odoo.")
	}
	return v.done("/setup/data", "")
}

func (v *visit) presets() ([]catalog.Preset, error) {
	models, err := v.odoo.Models(v.ctx())
	return catalog.Presets(func(model string) bool {
		return slices.ContainsFunc(models, func(m odoosetup.Named) bool { return m.Name == model })
	}), err
}

func hasGroup(config *settings.Config, name string) bool {
	_, err := findGroup(config, name)
	return err == nil
}

func showSetupData(v *visit) error { return v.presetsForm(nil) }

func (v *visit) presetsForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	fitting, err := v.presets()
	if err != nil {
		return err
	}
	type offer struct {
		catalog.Preset
		Added bool
	}
	var offers []offer
	for _, preset := range fitting {
		offers = append(offers, offer{preset, hasGroup(v.config, preset.Name)})
	}
	return setupDataPage.Render(v.w, p.status, v.frame, "What may apps read?", struct {
		problem
		Offers []offer
		// Alone is true where the page is opened from the access groups, and not as a step.
		Alone bool
	}{p, offers, v.text("from") == "groups"})
}

func saveSetupData(v *visit) error {
	fitting, err := v.presets()
	if err != nil {
		return err
	}
	err = v.configure(func(config *settings.Config) error {
		for _, preset := range fitting {
			if slices.Contains(v.ticked("presets"), preset.Key) && !hasGroup(config, preset.Name) {
				config.AccessGroups = append(config.AccessGroups, policy.PresetGroup(preset))
			}
		}
		if !opensAnything(config) {
			return fault.New(fault.Invalid, "admin.no_preset_ticked")
		}
		return nil
	})
	switch {
	case err != nil:
		return v.presetsForm(err)
	case v.text("from") == "groups":
		return v.done("/groups", "Presets saved.")
	}
	return v.done("/setup/apps", "")
}

func showSetupApps(v *visit) error {
	return v.show(setupAppsPage, "Which AI apps will connect?", struct {
		Apps  []aiapps.App
		OAuth *settings.OAuth
		HTTPS bool
	}{aiapps.All, &v.config.OAuth, v.PublicURL.Scheme == "https"})
}

func saveSetupApps(v *visit) error {
	chosen := slices.DeleteFunc(slices.Clone(aiapps.All), func(app aiapps.App) bool {
		return !slices.Contains(v.ticked("apps"), app.Key)
	})
	err := v.configure(func(config *settings.Config) error {
		aiapps.Admit(&config.OAuth, chosen, v.text("offline") != "")
		return nil
	})
	if err != nil {
		return err
	}
	return v.done("/setup/start", "")
}

func showSetupStart(v *visit) error {
	var summary struct {
		Groups, Apps                   []string
		Writes, On, Menu, Registration bool
	}
	for _, group := range v.config.AccessGroups {
		if !group.Portal {
			summary.Groups = append(summary.Groups, group.Name)
			summary.Writes = summary.Writes || slices.ContainsFunc(group.Capabilities, func(c policy.Capability) bool {
				return c != policy.CanBrowse
			})
		}
	}
	for _, app := range aiapps.All {
		if app.CanConnect(&v.config.OAuth) {
			summary.Apps = append(summary.Apps, app.Name)
		}
	}
	var err error
	if summary.Menu, err = v.odoo.HasMenu(v.ctx()); err != nil {
		return err
	}
	summary.On, summary.Registration = v.config.Enabled, v.config.DynamicRegistration
	return v.show(setupStartPage, "Ready to start", summary)
}

func saveSetupStart(v *visit) error {
	var err error
	switch {
	case v.text("menu") == "add":
		if err = v.odoo.AddMenu(v.ctx(), v.PublicURL.String()+web.Root, v.config.UserGroup); err == nil {
			err = v.logAct("Added the menu entry “AI apps” to Odoo")
		}
	case v.text("menu") == "remove":
		if err = v.odoo.RemoveMenu(v.ctx()); err == nil {
			err = v.logAct("Removed the menu entry “AI apps” from Odoo")
		}
	}
	if err == nil {
		err = v.configure(func(config *settings.Config) error { config.Enabled = true; return nil })
	}
	if err == nil {
		web.Redirect(v.w, web.Root+"/connect",
			"The server is on. Connect your first app, then send your colleagues the link to this page.")
	}
	return err
}
