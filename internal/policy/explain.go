package policy

import (
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/locale"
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
	Reason    locale.Message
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
	callable := slices.DeleteFunc(slices.Clone(grant.Methods(model)), func(m string) bool { return !MayName(model, m) })
	e.Methods = inForce(ruleEntries(own, model, func(r Rule) []string { return r.Methods }), callable)
	e.Reports = inForce(ruleEntries(own, model, func(r Rule) []string { return r.Reports }), grant.Reports(model))
	return e
}

// Capability is the capability that an operation needs besides its rule, or "".
func (op Operation) Capability() Capability {
	return map[Operation]Capability{Create: CanWrite, Write: CanWrite, Delete: CanDelete}[op]
}

func reason(own []Group, grant *Grant, user Subject, model string, op Operation) locale.Message {
	ruled := groupNames(own, func(g Group) bool { return slices.Contains(g.Models[model].Allow, op) })
	switch {
	case SecretModel(model):
		return locale.New("policy.why_secret_model")
	case op != Read && model == catalog.MailDialog:
		return locale.New("policy.mail_dialog", model)
	case op != Read && ProtectedModel(model):
		return locale.New("policy.why_protected_model")
	case op != Read && user.Portal:
		return locale.New("policy.why_portal_reads")
	case len(own) == 0:
		return locale.New("policy.why_no_group")
	case ruled == "":
		return locale.New("policy.why_no_rule")
	case op == Read:
		return locale.New("policy.why_allowed", ruled)
	case !grant.Has(op.Capability()):
		return locale.New("policy.why_no_capability", ruled, op.Capability())
	}
	capable := groupNames(own, func(g Group) bool { return slices.Contains(g.Capabilities, op.Capability()) })
	return locale.New("policy.why_allowed_with_capability", ruled, op.Capability(), capable)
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
