package policy

import (
	"slices"
	"strings"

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
	var steps []locale.Message
	row, tick := n.row(), n.tick(group, grant.rules[n.Model])
	needsRead := (n.Operation == Read || n.Report != "" || n.dialog() != nil) && !grant.Allows(row, Read)
	if _, listed := group.Models[row]; !listed && (needsRead || !tick.IsZero()) {
		steps = append(steps, locale.New("policy.step_add_model", row)) // which ticks Read
	} else if needsRead {
		steps = append(steps, locale.New("policy.step_operation", Read.Label(), row))
	}
	steps = append(steps, tick)
	if capability := n.capability(); capability != "" && !grant.Has(capability) {
		steps = append(steps, locale.New("policy.step_capability", capability.Label()))
	}
	return locale.Join("; ", steps...)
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
	if preset, level, ok := n.preset(group.Name); ok {
		return fault.New(fault.Denied, "policy.advice_preset", advice, fault.Safe(preset), fault.Safe(level.Label()))
	}
	return advice
}

// preset finds a preset that meets the need: the one of the model's own app, or else the one that a group came from.
func (n Need) preset(group string) (name string, level Level, ok bool) {
	if n.Model == "" || n.Field != "" {
		return "", "", false
	}
	app, _, _ := strings.Cut(n.Model, ".")
	for _, preset := range catalog.Presets(func(string) bool { return true }) {
		isApps := strings.HasPrefix(preset.Models[0], app+".")
		if !isApps && preset.Name != group {
			continue
		}
		made, at := PresetGroup(preset), LookUp
		if !n.Steps(made).IsZero() {
			made.AddWork(preset.Work)
			at = EverydayWork
		}
		if n.Steps(made).IsZero() && (isApps || !ok) {
			name, level, ok = preset.Name, at, true
		}
	}
	return name, level, ok
}
