package catalog

import "slices"

// This file holds the names of fields that mean the same in all of Odoo's apps.

// The fields of a document's line.
const (
	ProductField = "product_id"
	PriceField   = "price_unit"
	TaxesField   = "tax_ids"
	// SectionField is set on a line that is only a heading or a note.
	SectionField = "display_type"
)

var (
	// StageFields say how far a record has come, though Odoo may leave them writable.
	StageFields = list("state locked is_locked")
	// NamingFields tell a person most quickly which record is meant.
	NamingFields = list("product_id name partner_id")
	// LeadingFields come first among a record's values.
	LeadingFields = slices.Concat(NamingFields,
		list("state product_uom_qty quantity price_unit amount_total currency_id email phone"))
)
