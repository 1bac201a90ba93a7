package catalog

import "slices"

// Preset is a ready-made access group, which only reads.
type Preset struct {
	// Key identifies it in forms.
	Key, Name, Summary string
	Sequence           Sequence
	// OdooGroups are the external ids of the app's own groups, whose members get the preset.
	OdooGroups []string
	// Models start with the one that shows that the app is installed.
	Models []string
}

// Presets lists those of the installed apps, each without the models that this Odoo lacks.
func Presets(installed func(model string) bool) []Preset { return load().installedPresets(installed) }

func (x *index) installedPresets(installed func(model string) bool) (presets []Preset) {
	for _, preset := range x.presets {
		if installed(preset.Models[0]) {
			preset.Models = slices.DeleteFunc(slices.Concat(preset.Models, activityModels),
				func(model string) bool { return !installed(model) })
			presets = append(presets, preset)
		}
	}
	return presets
}
