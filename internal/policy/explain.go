package policy

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Explanation says what policy gives one user on one model, and why.
type Explanation struct {
	// Groups are the user's access groups.
	Groups    []string
	Decisions []Decision
	// Hidden, Methods and Reports are what is in force.
	Hidden, Methods, Reports []RuleEntry
	// Ineffective are the methods and reports that a rule names to no effect.
	Ineffective []RuleEntry
}

// Decision is the decision on one operation.
type Decision struct {
	Operation Operation
	Allowed   bool
	Reason    string
}

// RuleEntry is a name, and the groups whose rules hold it.
type RuleEntry struct {
	Name   string
	Groups []string
}

// Explain gives reasons for a grant. The decisions themselves are the grant's own.
func Explain(groups []Group, user Subject, model string) Explanation {
	grant := GrantFor(groups, user)
	own := slices.DeleteFunc(slices.Clone(groups), func(g Group) bool { return !g.Includes(user) })
	e := Explanation{Groups: grant.Groups(), Hidden: ruleEntries(own, model, func(r Rule) []string { return r.Hide })}
	for _, op := range Operations {
		e.Decisions = append(e.Decisions, Decision{op, grant.Allows(model, op), reason(own, grant, user, model, op)})
	}
	inForce := func(named []RuleEntry, granted []string) (kept []RuleEntry) {
		for _, item := range named {
			if slices.Contains(granted, item.Name) {
				kept = append(kept, item)
			} else {
				e.Ineffective = append(e.Ineffective, item)
			}
		}
		return kept
	}
	e.Methods = inForce(ruleEntries(own, model, func(r Rule) []string { return r.Methods }), grant.Methods(model))
	e.Reports = inForce(ruleEntries(own, model, func(r Rule) []string { return r.Reports }), grant.Reports(model))
	return e
}

// Capability is the capability that an operation needs besides its rule, or "".
func (op Operation) Capability() Capability {
	return map[Operation]Capability{Create: CanWrite, Write: CanWrite, Delete: CanDelete}[op]
}

func reason(own []Group, grant *Grant, user Subject, model string, op Operation) string {
	ruled := groupNames(own, func(g Group) bool { return slices.Contains(g.Models[model].Allow, op) })
	switch {
	case SecretModel(model):
		return "This model holds secrets. No rule can open it."
	case op != Read && ProtectedModel(model):
		return "This model decides who may do what, or what Odoo runs. No rule can make it writable."
	case op != Read && user.Portal:
		return "Portal users can only read."
	case len(own) == 0:
		return "The user is in no access group."
	case ruled == "":
		return "None of the user's access groups allows it."
	case op == Read:
		return fmt.Sprintf("Allowed by %s.", ruled)
	case !grant.Has(op.Capability()):
		return fmt.Sprintf("Ticked in %s, but none of the user's access groups has the capability “%s”.", ruled,
			op.Capability())
	}
	capable := groupNames(own, func(g Group) bool { return slices.Contains(g.Capabilities, op.Capability()) })
	return fmt.Sprintf("Allowed by %s, with the capability “%s” from %s.", ruled, op.Capability(), capable)
}

func groupNames(groups []Group, wanted func(Group) bool) string {
	var names []string
	for _, group := range groups {
		if wanted(group) {
			names = append(names, group.Name)
		}
	}
	return strings.Join(names, ", ")
}

func ruleEntries(groups []Group, model string, names func(Rule) []string) []RuleEntry {
	from := map[string][]string{}
	for _, group := range groups {
		for _, name := range names(group.Models[model]) {
			from[name] = append(from[name], group.Name)
		}
	}
	var list []RuleEntry
	for _, name := range slices.Sorted(maps.Keys(from)) {
		list = append(list, RuleEntry{name, from[name]})
	}
	return list
}
