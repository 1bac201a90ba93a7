package catalog

var purchaseAmounts = &Figure{Covers: "the totals of purchase orders, the prices and subtotals of their lines, " +
	"the value of stock moves, and the amounts in the purchase analysis"}

var purchase = app{
	copies: []copies{
		{
			model: "purchase.report", from: "purchase.order",
			same: "state date_order date_approve effective_date partner_id user_id company_id fiscal_position_id " +
				"picking_type_id",
			paths: map[string]string{
				"commercial_partner_id": "partner_id", "delay": "date_order date_approve",
				"delay_pass":      "date_order date_planned",
				"days_to_arrival": "date_order effective_date",
			},
		},
		{
			model: "purchase.report", from: "purchase.order.line",
			same: "order_id product_id qty_received price_total account_analytic_id",
			paths: map[string]string{
				"product_tmpl_id": "product_id", "qty_ordered": "product_qty", "qty_billed": "qty_invoiced",
				"qty_to_be_billed": "qty_to_invoice", "weight": "product_qty", "volume": "product_qty",
				"untaxed_total": "price_subtotal", "price_average": "price_unit",
			},
		},
		reportedCustomer("purchase.report"),
		reportedProduct("purchase.report", "category_id"),
		{
			model: "product.product", from: "purchase.order.line", paths: map[string]string{
				"purchased_product_qty": "product_qty",
			},
		},
		{
			model: "product.product", from: "product.supplierinfo", paths: map[string]string{
				"suggest_estimated_price": "price",
			},
		},
		{
			model: "product.template", paths: map[string]string{
				"purchased_product_qty": "product_variant_ids.purchased_product_qty",
			},
		},
	},
	figures: map[*Figure]map[string]string{
		purchaseAmounts: {
			"purchase.order": totals + " amount_total_cc tax_totals tax_totals_json",
			"purchase.order.line": `price_unit technical_price_unit price_unit_discounted price_unit_product_uom
				price_subtotal price_tax price_total amount_to_invoice_at_date`,
			"purchase.report": "price_average untaxed_total price_total",
		},
	},
	lookalikes: []Lookalike{
		{
			Field{"product.product", "standard_price"},
			Field{"purchase.order.line", "price_unit"},
			"A purchase order line starts from the product's cost if the vendor has no price for it.",
		},
		{
			Field{"product.supplierinfo", "price"},
			Field{"purchase.order.line", "price_unit"},
			"A purchase order line starts from the vendor's price.",
		},
		{
			Field{"purchase.order.line", "price_unit"},
			Field{"product.supplierinfo", "price"},
			"When a product is first ordered from a vendor, Odoo saves the order's price as that vendor's price.",
		},
		{
			Field{"purchase.order.line", "price_unit"},
			Field{"product.product", "standard_price"},
			"With average or FIFO costing, a product's cost follows the prices that were paid for it.",
		},
		{
			Field{"purchase.order", "amount_total"},
			Field{"account.move", "amount_total"},
			"A purchase order that is billed in one go has the same total as its bill.",
		},
		{
			Field{"account.move", "amount_total"},
			Field{"purchase.order", "amount_total"},
			"A bill for a whole purchase order has the same total as the order.",
		},
	},
	printed: map[string]string{
		"purchase.order": totals + addressee +
			`partner_id.phone partner_ref date_order date_approve date_planned user_id
			payment_term_id note notes order_line.name order_line.product_qty order_line.discount`,
	},
	Models: Models{
		"purchase.order": {
			KeepsLinesIn: list("purchase done"), ActionFields: list("locked"),
			Undeletable: true, // until it is cancelled
		},
		"purchase.order.line": {Progress: list("qty_received qty_invoiced")},
	},
}
