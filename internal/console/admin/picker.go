package admin

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/console/admin/odoosetup"
)

// picker is a list of choices under one field name. Note says why Odoo offered none.
type picker struct {
	Name, Note string
	Choices    []choice
}

// choice is one checkbox of a list.
type choice struct {
	Value, Label string
	On           bool
}

// choicesOf lists what is chosen, then the rest of what is offered.
// A chosen value that is not on offer stays in the list.
func choicesOf(offered []odoosetup.Named, chosen []string) []choice {
	var on, off []choice
	seen := map[string]bool{}
	add := func(name, label string) {
		switch {
		case seen[name]:
		case slices.Contains(chosen, name):
			on = append(on, choice{name, label, true})
		default:
			off = append(off, choice{name, label, false})
		}
		seen[name] = true
	}
	for _, item := range offered {
		add(item.Name, item.Label)
	}
	for _, name := range chosen {
		add(name, "")
	}
	return append(on, off...)
}

// picked is what was ticked in a list of choices or typed below it, in order and once each.
func (r *request) picked(name string) []string {
	return sortedSet(append(strings.Fields(strings.ReplaceAll(r.value(name+"_typed"), ",", " ")), r.values(name)...))
}
