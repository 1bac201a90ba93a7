package catalog

import (
	"maps"
	"slices"
)

// Preset is a ready-made access group, which comes at two levels.
type Preset struct {
	// Key identifies it in forms.
	Key, Name, Summary string
	Sequence           Sequence
	// OdooGroups are the external ids of the app's own groups, whose members get the preset.
	OdooGroups []string
	// Models are read at both levels. They start with the one that shows that the app is installed.
	Models []string

	// Jobs tells an administrator what the second level adds, and Work is what those jobs need.
	Jobs string
	Work Work
}

// Work is what everyday jobs need, by model. It may name what only some versions of Odoo have.
//
// A method that a rule names may be called even while the form hides its button. So one belongs here only if Odoo or
// its Button refuses it for the wrong state and the wrong person. Odoo 14 lets any buyer call button_approve.
type Work map[string]Permit

// Permit is the part of a rule that allows something. Allow has read, create, write and delete.
type Permit struct{ Allow, Methods, Reports []string }

// The usual operations of a Permit. Only lines are ever deleted.
var (
	reads      = list("read")
	edits      = list("read create write")
	editsLines = list("read create write delete")
	// fillsIn is for a dialog that a button opens.
	fillsIn = list("create")
)

// joinWork adds up several parts.
func joinWork(parts ...Work) Work {
	sum := Work{}
	for _, part := range parts {
		for model, permit := range part {
			earlier := sum[model]
			sum[model] = Permit{
				Allow:   slices.Concat(earlier.Allow, permit.Allow),
				Methods: slices.Concat(earlier.Methods, permit.Methods),
				Reports: slices.Concat(earlier.Reports, permit.Reports),
			}
		}
	}
	return sum
}

// Presets lists those of the installed apps, each without the models that this Odoo lacks.
func Presets(installed func(model string) bool) []Preset { return load().installedPresets(installed) }

func (x *index) installedPresets(installed func(model string) bool) (presets []Preset) {
	for _, preset := range x.presets {
		if installed(preset.Models[0]) {
			preset.Models = slices.DeleteFunc(slices.Concat(preset.Models, activityModels),
				func(model string) bool { return !installed(model) })
			preset.Work = joinWork(preset.Work, activityWork)
			maps.DeleteFunc(preset.Work, func(model string, _ Permit) bool { return !installed(model) })
			presets = append(presets, preset)
		}
	}
	return presets
}
