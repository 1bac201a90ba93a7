package catalog

var _ = register(App{
	Name: "product", Sequence: 30,
	Models: Models{
		anyModel: {
			RenamedFields: map[string]string{"detailed_type": "type", "product_uom": "product_uom_id"},
			ChosenLinks:   list("product_id"),
			FilledFrom:    list("product_id product_tmpl_id"),
		},
		"product.template": {
			Nouns:        []Noun{{Plural: "Products", Sequence: 90}},
			Aliases:      phrases("item, article, catalogue"),
			ListFields:   list("name default_code type categ_id list_price uom_id"),
			Jobs:         []Job{repricing},
			Order:        "name, id",
			CodeField:    "default_code",
			CodeAlsoIn:   "product_variant_ids.default_code", // a template with variants has no code of its own
			Twin:         "product.product",
			Import:       productImport,
			Figures:      Figures{cost: list("standard_price"), salesPrice: list("list_price lst_price price")},
			Irreversible: map[string]string{"attribute_line_ids": remakesVariants},
			Cascades: []*Cascade{
				{Triggers: list("active"), Model: "product.product", Link: "product_tmpl_id", Fields: list("active")},
			},
		},
		"product.product": {
			Nouns:        []Noun{{Plural: "Products", Sequence: 100}},
			Aliases:      phrases("item, article, sku"),
			ListFields:   list("display_name type categ_id lst_price barcode uom_id"),
			DetailFields: list("qty_available virtual_available standard_price description_sale product_tmpl_id"),
			Order:        "default_code, name, id",
			CodeField:    "default_code",
			Twin:         "product.template",
			Import:       productImport,
			Figures: Figures{
				cost:       list("standard_price normal_cost expected_margin expected_margin_rate purchase_gap"),
				salesPrice: list("list_price lst_price price sale_expected sales_gap"),
			},
			Copies:       []Copy{{Paths: Paths{"code": "default_code", "partner_ref": "default_code"}}},
			Irreversible: map[string]string{"attribute_line_ids": remakesVariants},
		},
		"product.supplierinfo": {
			Order:    "sequence, min_qty desc, price, id",
			Keywords: Keywords{Secondary: true},
			Figures:  Figures{vendorPrice: list("price price_discounted")},
		},
		"product.template.attribute.line": {Irreversible: map[string]string{AnyField: remakesVariants}},
		"product.document":                {OwnerField: "res_model"},
		"uom.uom":                         {FormerNames: list("product.uom")},
	},
	Lookalikes: []Lookalike{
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
})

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

// productModels go into the preset of an app whose records have products.
var productModels = list("product.product product.template product.category uom.uom")

// productWork goes with them. Odoo leaves it to each app's managers.
var productWork = Work{
	"product.product":  {Allow: edits, Methods: list("schedule_activity")},
	"product.template": {Allow: edits, Methods: list("duplicate schedule_activity")},
	"product.category": {Allow: edits},
}

// reportedProduct is what an analysis shows of a line's product. Each has its own name for the category.
func reportedProduct(category string) Copy {
	return Copy{
		From:  "product.product",
		Same:  list("weight volume"),
		Paths: Paths{category: "categ_id", "product_uom": "uom_id", "product_uom_id": "uom_id"},
	}
}
