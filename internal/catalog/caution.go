package catalog

// SumCaution says what a sum holds that its caller is unlikely to have meant.
type SumCaution struct {
	// Field is the one that Note points to. A caller who cannot see it gets no note.
	Field string
	// Unless are the fields by which a caller who filters or groups shows that they know.
	Unless []string
	Note   string
}

// CostField is a field that Odoo works out from a product's cost in the record's own company.
// A missing cost counts as zero.
type CostField struct {
	Name string
	// Basis tells the reader which cost that is, and Bias what a missing one makes of the field.
	Basis, Bias string
	// ZeroCostDomain selects the records without a cost, if Odoo can search for them. They are reported by
	// product and company, with the sum of the field Amount.
	ZeroCostDomain, Amount string
}
