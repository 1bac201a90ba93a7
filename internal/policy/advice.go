package policy

import (
	"slices"
	"strings"
	"sync"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// This file puts a Need into the console's own words.

// Label is what the console calls the operation.
func (op Operation) Label() string { return capitalized(string(op)) }

// Label is what the console calls the capability.
func (c Capability) Label() string { return capitalized(string(c)) }

func capitalized(word string) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// Steps says what is left to tick in a group, for it alone to meet the need. It is empty if nothing is.
func (n Need) Steps(group Group) locale.Message { return n.steps(group, group.Grant()) }

// steps leaves out what a grant has already, from whichever group.
func (n Need) steps(group Group, grant *Grant) locale.Message {
	var capabilityStep locale.Message
	if capability := n.capability(); capability != "" && !grant.Has(capability) {
		capabilityStep = locale.New("policy.step_capability", capability.Label())
	}
	if n.Model == "" {
		return locale.Join("; ", n.anyModelStep(grant), capabilityStep)
	}
	var rowStep locale.Message
	row, tick := n.row(), n.tick(group, grant.rules[n.Model])
	needsRead := (n.Operation == Read || n.Report != "" || n.dialog() != nil) && !grant.Allows(row, Read)
	if _, listed := group.Models[row]; !listed && (needsRead || !tick.IsZero()) {
		rowStep = locale.New("policy.step_add_model", row) // which ticks Read
	} else if needsRead {
		rowStep = locale.New("policy.step_operation", Read.Label(), row)
	}
	return locale.Join("; ", rowStep, tick, capabilityStep)
}

func (n Need) anyModelStep(grant *Grant) locale.Message {
	met := slices.ContainsFunc(grant.Models(), func(model string) bool {
		return slices.Contains(grant.rules[model].Allow, n.Operation) || n.Report != "" && len(grant.Reports(model)) > 0
	})
	switch {
	case met:
	case n.Operation != "":
		return locale.New("policy.step_some_model", n.Operation.Label())
	case n.Report != "":
		return locale.New("policy.step_some_report")
	}
	return locale.Message{}
}

// tick is the step for the need itself, unless a rule has it.
func (n Need) tick(group Group, rule Rule) locale.Message {
	switch dialog, action := n.dialog(), ActionLabel(n.Model, n.Method); {
	case n.Field != "" && group.hides(n.Model, n.Field):
		return locale.New("policy.step_unhide", n.Model, n.Field)
	case n.Operation != "" && n.Operation != Read && !slices.Contains(rule.Allow, n.Operation):
		return locale.New("policy.step_operation", n.Operation.Label(), n.Model)
	case n.Report == AnyReport && len(rule.Reports) == 0:
		return locale.New("policy.step_any_report", n.Model)
	case n.Report != "" && n.Report != AnyReport && !slices.Contains(rule.Reports, n.Report):
		return locale.New("policy.step_report", n.Model, n.Report)
	case n.Method == "" || slices.Contains(rule.Methods, n.Method):
		return locale.Message{}
	case dialog != nil:
		return locale.New("policy.step_dialog", dialog.Label)
	case action != "":
		return locale.New("policy.step_action", n.Model, action)
	}
	return locale.New("policy.step_button", n.Model, n.Method)
}

// advice is nil if nothing is left to tick. Logs may hold all of it, since the need is a possible one.
func (n Need) advice(group Group, grant *Grant) *fault.Error {
	steps := n.steps(group, grant)
	if steps.IsZero() {
		return nil
	}
	advice := fault.New(fault.Denied, "policy.advice", fault.Safe(group.Name), fault.Safe(steps.String()))
	if preset := n.preset(group.Name); preset != nil {
		return fault.New(fault.Denied, "policy.advice_preset", advice, fault.Safe(preset.Name),
			fault.Safe(preset.level.Label()))
	}
	return advice
}

// leveledPreset is the group that a preset makes at one level. Its app is what its first model's name starts with.
type leveledPreset struct {
	Group
	level Level
	app   string
	grant *Grant
}

var leveledPresets = sync.OnceValue(func() (all []leveledPreset) {
	for _, preset := range catalog.Presets(func(string) bool { return true }) {
		for _, level := range Levels {
			group := PresetGroup(preset)
			if level == EverydayWork {
				group.AddWork(preset.Work)
			}
			all = append(all, leveledPreset{group, level, appOf(preset.Models[0]), group.Grant()})
		}
	}
	return all
})

func appOf(model string) string {
	app, _, _ := strings.Cut(model, ".")
	return app
}

// preset finds a preset that meets the need: that of the model's own app, or else the one that a group came from.
func (n Need) preset(group string) (found *leveledPreset) {
	if n.Model == "" || n.Field != "" {
		return nil
	}
	for _, preset := range leveledPresets() {
		isApps := preset.app == appOf(n.row())
		if (isApps || found == nil && preset.Name == group) && n.steps(preset.Group, preset.grant).IsZero() {
			if found = &preset; isApps {
				break
			}
		}
	}
	return found
}
