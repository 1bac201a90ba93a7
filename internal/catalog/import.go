package catalog

import (
	"regexp"
	"strings"

	"odoo-mcpd/internal/odoo/domain"
)

// Import is what is known of importing a model's records from a file.
type Import struct {
	// Keys find the record of a row, unless the import names its own. They are tried in order.
	Keys []ImportKey
	// Unique are the fields in which Odoo refuses a value that another record has.
	Unique []string
	// Headers are what people call the columns. They count before Odoo's own words, and in their order.
	Headers []Headers
	// NameParts are the headers of the columns that together make the name, in their order.
	NameParts [][]string
	// Caseless are the fields in which letter case means nothing.
	Caseless []string
	// Canonical has, for a text that Odoo rewrites when it stores it, a form in which both spellings are equal.
	Canonical map[string]func(string) string
	// Syncs add to those of the model. An import leaves out what Odoo would overwrite.
	Syncs []Sync
	// Follows has, for a field without a column, another whose value a new record gets in it, as in Odoo's form.
	Follows map[string]string
	// Unsynced is the context in which Odoo does not look, for each new record, for values to copy along the model's
	// Syncs. It is for records that have none of those links.
	Unsynced map[string]any
	// Among has, for a link, the records that its form offers.
	Among map[string]domain.Node
	// Within has, for a link, another that its record has too, and that tells it from its namesakes.
	Within map[string]string
	// Synonyms has, for a name in lower case that people give a record of this model, its code.
	Synonyms map[string]string
}

// ImportKey is a field that identifies a record.
type ImportKey struct {
	Field string
	// Unless is a link. The key does not identify a record in which that is set.
	Unless string
	// Apart, if set, says that different records may share the value. Two are different if they differ in one of these.
	Apart []string
	// Doubts says that two which share the value are different if they differ both in name and in one of these.
	Doubts []string
}

// Headers are the words that stand for a field above a column.
type Headers struct {
	Field string
	Words []string
}

var contactImport = Import{
	Keys: []ImportKey{
		{Field: "ref"},
		{Field: "email", Doubts: list("ref vat")},                      // customers may share their accountant's
		{Field: "vat", Unless: "parent_id", Doubts: list("ref email")}, // and colleagues their company's
		{Field: "name", Apart: list("ref email vat parent_id type")},
	},
	Headers: []Headers{
		{"name", phrases("full name, contact name, customer name, client name, vendor name, supplier name, contact, " +
			"customer, client, vendor, supplier, company name, company, organisation, organization")},
		// Odoo's own "Company" is the one of its companies that the contact is kept for.
		{"parent_id", phrases("company, parent, parent company, employer, organisation, organization")},
		{"email", phrases("email address, mail")},
		{"phone", phrases("phone number, telephone, telephone number, tel")},
		{"mobile", phrases("mobile phone, mobile number, cell phone")},
		{"street", phrases("address, street address, street 1, address 1, address line 1")},
		{"street2", phrases("address 2, address line 2")},
		{"zip", phrases("zip code, postal code, postcode")},
		{"city", phrases("town")},
		{"state_id", phrases("province, county")},
		{"country_id", phrases("country code")},
		{"vat", phrases("vat number, vat no, vat id, tax id, tax number")},
		{"ref", phrases("customer number, customer no, customer code, customer id, vendor number, supplier number")},
		{"function", phrases("job title, position")},
		{"website", phrases("url, homepage")},
		{"category_id", phrases("tag, category, categories")},
		{"comment", phrases("note, comments, remarks")},
	},
	NameParts: [][]string{
		phrases("first name, given name, forename, prénom, vorname, voornaam"), phrases("middle name"),
		phrases("last name, surname, family name, nom de famille, nom, nachname, achternaam"),
	},
	Caseless: list("email"),
	Unsynced: map[string]any{"_partners_skip_fields_sync": true}, // which Odoo's own import sets too
	Canonical: map[string]func(string) string{
		"website": func(address string) string { return strings.TrimPrefix(strings.ToLower(address), "http://") },
		"vat":     func(id string) string { return taxIDSeparators.ReplaceAllString(strings.ToLower(id), "") },
	},
	Syncs:  []Sync{{Link: "parent_id", Fields: list("company_name"), Covers: func(map[string]any) bool { return true }}},
	Within: map[string]string{"state_id": "country_id"},
}

var taxIDSeparators = regexp.MustCompile(`[\s.-]`)

var countryImport = Import{Synonyms: map[string]string{
	"usa": "US", "u.s.": "US", "u.s.a.": "US", "united states of america": "US", "uk": "GB", "great britain": "GB",
	"uae": "AE", "the netherlands": "NL",
}}

var productImport = Import{
	Keys: []ImportKey{
		{Field: "default_code"},
		{Field: "barcode", Doubts: list("default_code")},
		{Field: "name", Apart: list("default_code barcode")},
	},
	Unique: list("barcode"),
	// Odoo refuses a product that is sold by weight and, by default, bought by the piece.
	Follows: map[string]string{"uom_po_id": "uom_id"},
	Headers: []Headers{
		{"name", phrases("product name, item name, product, item, article, title")},
		{"default_code", phrases("sku, reference, ref, product code, item code, item number, article number, code")},
		{"barcode", phrases("ean, ean13, gtin, upc")},
		{"list_price", phrases("sales price, sale price, selling price, list price, retail price, unit price, price")},
		{"standard_price", phrases("cost price, unit cost")},
		{"categ_id", phrases("category, product category")},
		{"uom_id", phrases("unit, unit of measure, uom")},
	},
	Among: map[string]domain.Node{
		"taxes_id":          domain.Condition{Path: "type_tax_use", Operator: domain.Equal, Value: "sale"},
		"supplier_taxes_id": domain.Condition{Path: "type_tax_use", Operator: domain.Equal, Value: "purchase"},
	},
}
