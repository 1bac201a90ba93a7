package tools

import (
	"slices"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

// Offer is what a new connection of a person's would get today.
type Offer struct {
	// Reading is the tools of a read-only connection, and Changing those that the other kind adds.
	Reading, Changing []string
	// MayChange says that some rule or custom tool allows a change. Otherwise write access is not offered, since the
	// connection would gain it without consent as soon as policy allowed a change.
	MayChange bool
	// Web says that some tool reaches beyond Odoo.
	Web bool
}

// OfferTo lists the tools that an app of the person's would get.
func (b *Toolbox) OfferTo(person identity.Caller) (offer Offer) {
	person.Connection.Kind, person.Connection.ReadOnly = identity.OAuth, true
	for _, tool := range b.NewCall(&person).Offered() {
		offer.Reading = append(offer.Reading, tool.Name)
		offer.Web = offer.Web || tool.OpenWorld && person.Grant.Has(policy.CanBrowse)
	}
	person.Connection.ReadOnly = false
	for _, tool := range b.NewCall(&person).Offered() {
		if !slices.Contains(offer.Reading, tool.Name) {
			offer.Changing = append(offer.Changing, tool.Name)
		}
	}
	changing := func(tool settings.CustomTool) bool { return slices.Contains(offer.Changing, tool.Name) }
	offer.MayChange = slices.ContainsFunc(person.Grant.Models(), person.Grant.MayChange) ||
		slices.ContainsFunc(person.Config.CustomTools, changing)
	return offer
}
