package admin

import (
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

// This page is both the second step of the set-up and "Add presets".
var setupDataPage = page("setup-data")

func changesData(group policy.Group) bool {
	return slices.ContainsFunc(group.Capabilities, func(c policy.Capability) bool { return c != policy.CanBrowse })
}

// withIdleTicks names the groups that allow something for which they lack the capability. A preset may bring it.
func withIdleTicks(groups []policy.Group) (names []string) {
	for _, group := range groups {
		if !group.Portal && len(missingCapabilities(group)) > 0 {
			names = append(names, group.Name)
		}
	}
	return names
}

// postedLevel is reading, unless the form clearly asks for more.
func (r *request) postedLevel() policy.Level {
	if slices.Equal(r.values("level"), []string{string(policy.EverydayWork)}) {
		return policy.EverydayWork
	}
	return policy.LookUp
}

func showSetupData(r *request) error { return r.presetsForm(nil) }

func (r *request) presetsForm(failure error) error {
	p, err := problemOf(failure)
	if err != nil {
		return err
	}
	presets, err := r.odoo.Presets(r.ctx())
	if err != nil {
		return err
	}
	type offer struct {
		catalog.Preset
		// Added is true if a group has its name, and Changes if that group does more than read.
		Added, Changes, Ticked bool
	}
	var offers []offer
	for _, preset := range presets {
		group, err := findGroup(r.config, preset.Name)
		offers = append(offers, offer{
			preset, err == nil, err == nil && changesData(*group), slices.Contains(r.values("presets"), preset.Key),
		})
	}
	return setupDataPage.Render(r.w, p.status, r.frame, "What may apps do?", struct {
		problem
		Offers []offer
		Levels []policy.Level
		Level  policy.Level
		Idle   []string
		// Standalone is true where the page is opened from the access groups, and not as a step.
		Standalone, SomeAdded, SkipsApproval bool
	}{
		p, offers, policy.Levels, r.postedLevel(), withIdleTicks(r.config.AccessGroups),
		r.value("from") == "groups", slices.ContainsFunc(offers, func(o offer) bool { return o.Added }),
		r.config.ModeInForce() != settings.ConfirmAll,
	})
}

// tickedPresets has their work as far as this Odoo has it, or none if they are only to read.
func (r *request) tickedPresets() ([]catalog.Preset, error) {
	presets, err := r.odoo.Presets(r.ctx())
	presets = slices.DeleteFunc(presets, func(p catalog.Preset) bool {
		return !slices.Contains(r.values("presets"), p.Key)
	})
	for i := 0; i < len(presets) && err == nil; i++ {
		if r.postedLevel() == policy.EverydayWork {
			presets[i].Work, err = r.odoo.Existing(r.ctx(), presets[i].Work)
		} else {
			presets[i].Work = nil
		}
	}
	return presets, err
}

func addPreset(config *settings.Config, preset catalog.Preset) {
	group, err := findGroup(config, preset.Name)
	if err != nil {
		config.AccessGroups = append(config.AccessGroups, policy.PresetGroup(preset))
		group = &config.AccessGroups[len(config.AccessGroups)-1]
	}
	if preset.Work != nil {
		group.AddWork(preset.Work)
	}
}

func saveSetupData(r *request) error {
	presets, err := r.tickedPresets()
	if err != nil {
		return err
	}
	err = r.configure(func(config *settings.Config) error {
		for _, preset := range presets {
			addPreset(config, preset)
		}
		if !allowsAnyModel(config) {
			return fault.New(fault.Invalid, "admin.no_preset_ticked")
		}
		return nil
	})
	switch {
	case err != nil:
		return r.presetsForm(err)
	case r.value("from") != "groups":
		return r.redirect("/setup/apps", "")
	case r.postedLevel() == policy.EverydayWork:
		return r.redirect("/groups",
			"Presets saved. People whose app is read-only must connect it again to make changes.")
	}
	return r.redirect("/groups", "Presets saved.")
}
