package policy

import (
	"slices"

	"odoo-mcpd/internal/catalog"
)

// Level is how much of a preset a group gets.
type Level string

// The levels.
const (
	LookUp       Level = "read"
	EverydayWork Level = "work"
)

// Levels lists every level, the default first.
var Levels = []Level{LookUp, EverydayWork}

// Label is what the console calls the level.
func (l Level) Label() string {
	if l == EverydayWork {
		return "Do the everyday work, with my approval"
	}
	return "Look things up"
}

// PresetGroup makes an access group of a preset, which only reads.
func PresetGroup(preset catalog.Preset) Group {
	group := Group{
		Name: preset.Name, Members: Members{OdooGroups: slices.Clone(preset.OdooGroups)}, Models: map[string]Rule{},
	}
	for _, model := range preset.Models {
		group.Models[model] = Rule{Allow: []Operation{Read}}
	}
	return group
}

// AddWork allows a preset's everyday work, with the capabilities that it needs. It takes nothing away.
func (g *Group) AddWork(work catalog.Work) {
	if g.Models == nil {
		g.Models = map[string]Rule{}
	}
	needed := slices.Clone(g.Capabilities)
	for model, permit := range work {
		rule := g.Models[model]
		allow := slices.Clone(rule.Allow)
		for _, op := range permit.Allow {
			allow, needed = append(allow, Operation(op)), append(needed, Operation(op).Capability())
		}
		if len(permit.Methods) > 0 {
			needed = append(needed, CanAct)
		}
		rule.Allow = inOrder(Operations, allow)
		rule.Methods, rule.Reports = union(rule.Methods, permit.Methods), union(rule.Reports, permit.Reports)
		g.Models[model] = rule
	}
	g.Capabilities = inOrder(Capabilities, needed)
}

// inOrder lists those of all the words that are among some, once each.
func inOrder[T comparable](all, some []T) []T {
	return slices.DeleteFunc(slices.Clone(all), func(word T) bool { return !slices.Contains(some, word) })
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
