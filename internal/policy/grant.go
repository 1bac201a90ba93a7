package policy

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
)

// Subject is what policy needs to know about a user.
type Subject struct {
	Login  string
	Portal bool
	// OdooGroups tells, by external id, whether the user is in a group.
	OdooGroups map[string]bool
}

// Includes reports whether the group applies to the user.
func (g *Group) Includes(user Subject) bool {
	return g.Portal == user.Portal &&
		(slices.ContainsFunc(g.Members.OdooGroups, func(id string) bool { return user.OdooGroups[id] }) ||
			slices.ContainsFunc(g.Members.Logins, func(login string) bool { return SameLogin(login, user.Login) }))
}

// SameLogin compares a login that an administrator typed with a user's.
func SameLogin(typed, login string) bool { return strings.EqualFold(strings.TrimSpace(typed), login) }

// OdooGroups lists the external ids whose membership decides who is in the groups.
func OdooGroups(groups []Group) []string {
	var ids []string
	for _, group := range groups {
		ids = append(ids, group.Members.OdooGroups...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Grant is what one user's access groups add up to. It never changes once made.
type Grant struct {
	groups       []string
	own          []Group
	portal       bool
	capabilities []Capability
	rules        map[string]Rule
	readable     []string
	hiddenNames  map[string]bool
	figures      []*catalog.Figure
}

// GrantFor adds up the groups that include the user. What any of them hides is hidden.
func GrantFor(groups []Group, user Subject) *Grant {
	grant := &Grant{portal: user.Portal, rules: map[string]Rule{}, hiddenNames: map[string]bool{}}
	for _, group := range groups {
		if !group.Includes(user) {
			continue
		}
		grant.groups = append(grant.groups, group.Name)
		if !user.Portal {
			grant.own = append(grant.own, group)
			grant.capabilities = append(grant.capabilities, group.Capabilities...)
		}
		for model, rule := range group.Models {
			grant.add(model, rule, user.Portal)
		}
	}
	grant.readable = slices.DeleteFunc(slices.Sorted(maps.Keys(grant.rules)), func(model string) bool {
		return !grant.Allows(model, Read)
	})
	return grant
}

// Grant is what the group alone gives a member.
func (g Group) Grant() *Grant {
	const member = "member"
	g.Members = Members{Logins: []string{member}}
	return GrantFor([]Group{g}, Subject{Login: member, Portal: g.Portal})
}

func (g *Grant) add(model string, rule Rule, portal bool) {
	sum := g.rules[model]
	sum.Allow = append(sum.Allow, rule.Allow...)
	sum.Hide = append(sum.Hide, rule.Hide...)
	for _, field := range rule.Hide {
		field = strings.ToLower(field)
		g.hiddenNames[field] = true
		if figure := cmp.Or(catalog.FigureOf(model, field), catalog.FigureOf(twin(model), field)); figure != nil {
			g.figures = append(g.figures, figure)
		}
	}
	if !portal {
		sum.Methods = append(sum.Methods, rule.Methods...)
		sum.Reports = append(sum.Reports, rule.Reports...)
	}
	g.rules[model] = sum
}

// Groups names the access groups behind the grant.
func (g *Grant) Groups() []string { return g.groups }

// Has reports whether the user holds a capability.
func (g *Grant) Has(capability Capability) bool { return slices.Contains(g.capabilities, capability) }

// Allows reports whether the model's rule, the capability that the operation needs, and the fixed limits all permit it.
func (g *Grant) Allows(model string, op Operation) bool {
	if !slices.Contains(g.rules[model].Allow, op) || SecretModel(model) {
		return false
	}
	switch op {
	case Read:
		return true
	case Delete:
		return g.Has(CanDelete) && !ProtectedModel(model)
	default:
		return g.Has(CanWrite) && !ProtectedModel(model)
	}
}

// MayChange reports whether some operation or method that changes data is allowed on a model.
func (g *Grant) MayChange(model string) bool {
	return len(g.Methods(model)) > 0 || slices.ContainsFunc(Operations, func(op Operation) bool {
		return op != Read && g.Allows(model, op)
	})
}

// Models lists, in order, the models that some rule mentions.
func (g *Grant) Models() []string { return slices.Sorted(maps.Keys(g.rules)) }

// Readable lists, in order, the models that the user may read.
func (g *Grant) Readable() []string { return g.readable }

// Methods lists the methods that the rules name for a model, which may include FormButtons.
func (g *Grant) Methods(model string) []string {
	if !g.Has(CanAct) || SecretModel(model) || ProtectedModel(model) {
		return nil
	}
	return g.rules[model].Methods
}

// Reports lists the reports that the rules name for a model.
func (g *Grant) Reports(model string) []string {
	if !g.Allows(model, Read) {
		return nil
	}
	return g.rules[model].Reports
}

// Hides reports whether a rule names the field as hidden. Fields that draw on it are hidden
// too; finding those takes Odoo's schema, and is the work of package records.
func (g *Grant) Hides(model, field string) bool {
	same := func(name string) bool { return strings.EqualFold(name, field) }
	return slices.ContainsFunc(g.rules[model].Hide, same) || slices.ContainsFunc(g.rules[twin(model)].Hide, same)
}

// Figures lists the figures of which a rule hides some field, and which are so hidden in all of their fields.
func (g *Grant) Figures() []*catalog.Figure { return g.figures }

// HidesFigure reports whether the field holds a hidden figure,
// as an order line's subtotal does if the order's total is hidden.
func (g *Grant) HidesFigure(model, field string) bool {
	return slices.Contains(g.figures, catalog.FigureOf(model, field))
}

// HidesFigureOn reports whether any field of the model may hold a hidden figure.
func (g *Grant) HidesFigureOn(model string) bool {
	return g.hasFigureField(func(field catalog.Field) bool { return field.Model == model })
}

// HidesFigureAnywhere reports whether a field of that name holds a hidden figure on any model.
func (g *Grant) HidesFigureAnywhere(name string) bool {
	return g.hasFigureField(func(field catalog.Field) bool { return field.Name == name })
}

func (g *Grant) hasFigureField(match func(catalog.Field) bool) bool {
	return slices.ContainsFunc(g.figures, func(f *catalog.Figure) bool {
		return slices.ContainsFunc(f.Fields(), match)
	})
}

// Hidden lists by model the names that the rules hide, as they were written.
func (g *Grant) Hidden() map[string][]string {
	hidden := map[string][]string{}
	for model, rule := range g.rules {
		if len(rule.Hide) > 0 {
			hidden[model] = rule.Hide
		}
	}
	return hidden
}

// twin is the model on which a model's hidden fields are hidden too, or "".
func twin(model string) string { return catalog.For(model).Twin }

// HidesOn reports whether a rule hides any field of the model.
func (g *Grant) HidesOn(model string) bool {
	return len(g.rules[model].Hide) > 0 || len(g.rules[twin(model)].Hide) > 0
}

// HidesAnywhere reports whether a rule hides a field of that name on any model.
func (g *Grant) HidesAnywhere(field string) bool { return g.hiddenNames[strings.ToLower(field)] }

// HidesAnything reports whether any rule hides a field.
func (g *Grant) HidesAnything() bool { return len(g.hiddenNames) > 0 }
