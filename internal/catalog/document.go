package catalog

import (
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// Document says which of a record's values decide whether a person approves a change to it.
type Document struct {
	// Term is a record's own word, such as "quotation" or "vendor bill". It may look at Reads.
	Term func(Values) Term
	// Party is the contact that it is for or from.
	Party string
	// Facts show above the lines, and Totals below them. The last total is the one that counts.
	Facts, Totals []string
	// Follows has, for a fact, the one without which it is not settled.
	Follows map[string]string
	// Lines are the names that its list of lines has had.
	Lines []string
	// Columns show of each line. The first one is followed by the line's unit, which is in one of Units.
	Columns, Units []string
	// Reads are further fields that the functions here need.
	Reads []string
	// Complete, if set, works out what Odoo's answer lacks, and takes out what does not hold yet.
	Complete func(*Record)
	// Pricing is nil unless Odoo computes the amounts from the lines.
	Pricing *Pricing
}

// Term is what people call a document.
type Term struct {
	Word, Plural locale.Code
	// FromParty is true if it comes from its party, as a bill does.
	FromParty bool
}

// Pricing says how to have Odoo compute a document without saving it.
type Pricing struct {
	// Inputs and LineInputs decide the amounts, and Dates only other dates.
	Inputs, LineInputs, Dates []string
	// Outputs and LineOutputs are needed of the answer, besides what is shown.
	Outputs, LineOutputs []string
	// Carrier is a many2many that leads to the model. From Odoo 17, documents are computed inside the onchange of a
	// record that lists them. That takes one call for any number of them, and it treats them as saving does: the
	// onchange of a document itself would also run its form's methods, and replace the taxes that were given.
	Carrier Field
	// DrawsOn are the fields that the computed figures give away, and PricedFrom the models that hold the prices.
	// An app that may not see one of those, or read one of these, is told no figure.
	DrawsOn    []Field
	PricedFrom []string
	MayDrawOn  []Indirect

	// Filled and LineFilled are what the form takes from the party and from a line's product.
	// Where saving does not compute them, they are sent as the form would send them.
	Filled, LineFilled []string
	// Retyped are the fields of a line that choosing a product resets, and on which its price depends.
	Retyped []string
	// TaxedBy is the product's field from which the form takes a line's taxes. Lines that agree in it share a call.
	TaxedBy string

	// Together are the fields of a line that one method computes. Saving one of them keeps the others as they are,
	// but an onchange recomputes them all, unless the line has the values Pinned. Saving a new line prices it for
	// another quantity than its own, so its price is always sent.
	Together []string
	Pinned   Values
	// Unforeseeable are the document's fields on whose change saving recomputes those otherwise than an onchange.
	Unforeseeable []string

	// The rest is for versions without a carrier.

	// InContext are the values that Odoo's defaults look for in the context, as default_NAME.
	InContext []string
	// Triggers are the fields whose onchange methods compute the amounts, of the lines that are sent in the list
	// SentIn with the values Marks.
	Triggers []string
	SentIn   string
	Marks    Values
	// TaxesOf, if set, names the field of a product that has its taxes in a document. To a product without any, the
	// form would give the company's default tax, which later versions do not.
	TaxesOf func(document Values) string
	// SentInOutputs are what Complete needs of the records in SentIn, which it gets as a []Values.
	SentInOutputs []string
}

// Indirect is a field that prices draw on only if some record of the model Through is as Where says.
type Indirect struct {
	Field   Field
	Through string
	Where   domain.Node
}

// Match says when a new record duplicates another: if both hold the same in all of some fields.
type Match struct {
	Fields []string
	// Among, if set, selects the records that count.
	Among domain.Node
}

// Namesakes says how to tell apart records of one name.
type Namesakes struct {
	// NameFields hold the displayed name. The first one that is stored counts.
	NameFields []string
	// By are the fields that may differ, the most telling first.
	By []string
}

// PriceSources are the fields of a product or a contact from which a new document takes its prices, taxes and terms.
var PriceSources = list(`list_price lst_price standard_price taxes_id supplier_taxes_id property_product_pricelist
	property_account_position_id property_payment_term_id property_supplier_payment_term_id`)

// PartyAccounts are the fields without which Odoo 14 computes no invoice for a contact. One that is not saved yet does
// not get their defaults by itself.
var PartyAccounts = list("property_account_receivable_id property_account_payable_id")
