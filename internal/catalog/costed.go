package catalog

// Costed is a field that Odoo works out from a product's cost in the record's own company. A missing cost counts as zero.
type Costed struct {
	Name string
	// Basis tells the reader which cost that is, and Bias what a missing one makes of the field.
	Basis, Bias string
	// Uncosted is the domain of the records without a cost, if Odoo can search for them. They are reported by
	// product_id and company_id, with the sum of the field Amount.
	Uncosted, Amount string
}

var costed = map[string][]Costed{
	"account.invoice.report": {
		{
			Name: "price_margin", Bias: "overstated", Amount: "price_subtotal",
			Basis:    "price_margin uses today's cost in each invoice's own company, not the cost at the time of the sale.",
			Uncosted: `[["move_type","=like","out%"],["quantity","!=",0],["inventory_value","=",0]]`,
		},
		{
			Name: "inventory_value", Bias: "incomplete", Amount: "price_subtotal",
			Basis:    "inventory_value uses today's cost in each invoice's own company.",
			Uncosted: `[["product_id","!=",false],["quantity","!=",0],["inventory_value","=",0]]`,
		},
	},
	"stock.quant": {{Name: "value", Bias: "too low", Basis: "value uses the cost in the company that holds the stock."}},
}

// CostedFields lists the fields of a model that rest on a cost.
func CostedFields(model string) []Costed { return costed[model] }
