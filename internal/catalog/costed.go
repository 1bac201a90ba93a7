package catalog

// Costed is a field that Odoo works out from a product's cost in the record's own company.
// A missing cost counts as zero.
type Costed struct {
	Name string
	// Basis tells the reader which cost that is, and Bias what a missing one makes of the field.
	Basis, Bias string
	// Uncosted is the domain of the records without a cost, if Odoo can search for them. They are reported by
	// product_id and company_id, with the sum of the field Amount.
	Uncosted, Amount string
}

// CostedFields lists the fields of a model that rest on a cost.
func CostedFields(model string) (fields []Costed) {
	for _, app := range apps {
		fields = append(fields, app.costed[model]...)
	}
	return fields
}
