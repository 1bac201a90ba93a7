package catalog

var (
	cost = &Figure{Covers: "the cost of products and lots, the value of stock and of stock moves, margins, " +
		"and the journal entries that value stock"}
	salesPrice  = &Figure{Covers: "the sales price of products and of their variants"}
	vendorPrice = &Figure{
		Covers:     "the prices in vendor pricelists, before and after discount",
		PlainNames: "use_simplified_supplier_name",
	}
)

const remakesVariants = "Odoo creates and deletes variants to match the attributes."

var product = app{
	copies: []copies{
		{model: "product.product", paths: map[string]string{"code": "default_code", "partner_ref": "default_code"}},
	},
	figures: map[*Figure]map[string]string{
		cost: {
			"product.template": "standard_price",
			"product.product":  "standard_price normal_cost expected_margin expected_margin_rate purchase_gap",
		},
		salesPrice: {
			"product.template": "list_price lst_price price",
			"product.product":  "list_price lst_price price sale_expected sales_gap",
		},
		vendorPrice: {"product.supplierinfo": "price price_discounted"},
	},
	lookalikes: []Lookalike{
		{
			Field{"product.product", "standard_price"},
			Field{"product.supplierinfo", "price"},
			"A vendor's price is often the product's cost, and a new one starts from the cost.",
		},
		{
			Field{"product.supplierinfo", "price"},
			Field{"product.product", "standard_price"},
			"A product's cost is often what its vendor charges.",
		},
	},
	Models: Models{
		anyModel: {ChosenLinks: list("product_id"), FilledFrom: list("product_id product_tmpl_id")},
		"product.template": {
			Irreversible: map[string]string{"attribute_line_ids": remakesVariants},
			Cascades: []*Cascade{
				{Triggers: list("active"), Model: "product.product", Link: "product_tmpl_id", Fields: list("active")},
			},
		},
		"product.product":                 {Irreversible: map[string]string{"attribute_line_ids": remakesVariants}},
		"product.template.attribute.line": {Irreversible: map[string]string{AnyField: remakesVariants}},
	},
}
