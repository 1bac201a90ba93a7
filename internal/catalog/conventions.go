package catalog

import (
	"regexp"
	"slices"
)

// This file holds the names of fields that mean the same in whichever app has them, a third party's too.

// The fields of a document's line.
const (
	ProductField  = "product_id"
	PriceField    = "price_unit"
	TaxesField    = "tax_ids"
	DiscountField = "discount"
	// SectionField is set on a line that is only a heading or a note.
	SectionField = "display_type"
)

const (
	// TotalField is what a document comes to.
	TotalField = "amount_total"
	// CurrencyField is the currency of a document's amounts.
	CurrencyField = "currency_id"
	// KindField tells invoices from bills and credit notes, whose amounts are all positive.
	KindField = "move_type"
	// InternalReferenceField shows in brackets before a record's name: [FURN_0096] Desk.
	InternalReferenceField = "default_code"
)

var (
	// StageFields say how far a record has come, though Odoo may leave them writable.
	StageFields = list("state locked is_locked")
	// StateFields say whether a record, or the document that it is a line of, is a draft or cancelled.
	StateFields = list("state parent_state")
	// ParentFields are those that child_of and parent_of walk.
	ParentFields = list("parent_id location_id")
	// IdentifierFields may be given in place of a record's name.
	IdentifierFields = list("default_code code ref barcode email login vat company_registry")
	// NamingFields tell a person most quickly which record is meant.
	NamingFields = list("product_id name partner_id")
	// LeadingFields come first among the values of a change.
	LeadingFields = slices.Concat(NamingFields,
		list("state product_uom_qty quantity price_unit amount_total currency_id email phone"))
	// KeyFields come first among the default fields of a model without ListFields.
	KeyFields = list(`name x_name code ref partner_id product_id date state stage_id amount_total amount currency_id
		quantity user_id email phone type parent_id amount_untaxed order_line invoice_line_ids
		contact_name email_from description zip vat website origin`)
)

var (
	quantity    = regexp.MustCompile(`(^|_)(qty|quantity)($|_)`)
	plainAmount = regexp.MustCompile(
		`^(price_(unit\w*|tax|reduce|\w+_currency)|amount_(paid|undiscounted|to_invoice_at_date))$`)
)

// IsQuantity reports whether a field counts goods.
// Odoo recomputes some of these when an amount changes, yet none tells it.
func IsQuantity(field string) bool { return quantity.MatchString(field) }

// IsPlainAmount reports whether a field is an amount in its document's currency, though Odoo declares a plain number.
func IsPlainAmount(field string) bool { return plainAmount.MatchString(field) }
