package policy

import (
	"slices"

	"odoo-mcpd/internal/catalog"
)

// PresetGroup makes an access group of a preset.
func PresetGroup(preset catalog.Preset) Group {
	group := Group{
		Name: preset.Name, Members: Members{OdooGroups: slices.Clone(preset.OdooGroups)}, Models: map[string]Rule{},
	}
	for _, model := range preset.Models {
		group.Models[model] = Rule{Allow: []Operation{Read}}
	}
	return group
}
