package catalog

import "slices"

var _ = register(App{
	Name: "purchase", Sequence: 50,
	Preset: &Preset{
		Key: "purchase", Name: "Purchase", Sequence: 60,
		Summary:    "Requests for quotation and orders, with their vendors, products and prices.",
		OdooGroups: list("purchase.group_purchase_user"),
		Models: slices.Concat(list("purchase.order purchase.order.line purchase.report product.supplierinfo"),
			contactModels, productModels, amountModels),
		Jobs: "Write, send and confirm orders, replenish, receive goods, draft the bills, and keep vendors, " +
			"products and vendors' prices.",
		Work: joinWork(contactWork, productWork, Work{
			"purchase.order": {
				Allow: edits,
				Methods: list(`button_confirm button_cancel action_create_invoice send_document validate_transfer
					duplicate schedule_activity`),
				Reports: list("purchase.report_purchaseorder purchase.report_purchasequotation"),
			},
			"purchase.order.line":  {Allow: editsLines},
			"product.supplierinfo": {Allow: editsLines},
			"product.product":      {Methods: list("replenish")},
			"product.template":     {Methods: list("replenish")},
			"stock.picking":        {Allow: reads, Methods: list("validate_transfer")},
			"stock.move":           {Allow: reads},
			"account.move":         {Allow: list("read write")},
			"account.move.line":    {Allow: list("read write")},
		}),
	},
	Models: Models{
		"purchase.order": {
			Nouns:        []Noun{{Plural: "Purchase orders", Sequence: 50}},
			Aliases:      phrases("request for quotation, rfq"),
			FieldAliases: map[string][]string{"amount_untaxed": phrases("spend, spent, spending, bought")},

			ListFields: list(`name partner_id date_order date_planned state amount_total currency_id user_id
				company_id`),
			DetailFields: list("amount_untaxed order_line partner_ref invoice_status receipt_status origin"),
			LineFields:   list("name product_qty qty_received price_unit price_subtotal"),
			Order:        "priority desc, id desc",
			Jobs:         []Job{buying},
			Keywords:     purchaseKeywords,
			KnownBy:      list("partner_ref origin"),

			Figures: Figures{purchaseAmounts: list(totals + " amount_total_cc tax_totals tax_totals_json")},
			Printed: list(totals + addressee + `partner_id.phone partner_ref date_order date_approve date_planned
				user_id payment_term_id note notes order_line.name order_line.product_qty order_line.discount`),

			LineModel:    "purchase.order.line",
			KeepsLinesIn: list("purchase done"),
			ActionFields: list("locked"), // only a manager has the button that unlocks an order
			Undeletable:  true,           // until it is cancelled

			Document: purchaseOrder, Buttons: purchaseOrderButtons,
			Actions: []*BusinessAction{sendPurchaseOrder, receiveOrder},
		},
		"purchase.order.line": {
			ListFields: list(`order_id product_id product_qty qty_received price_unit price_subtotal currency_id
				date_planned`),
			Order:   "order_id, sequence, id",
			KnownBy: list("order_id.name"),
			Figures: Figures{
				purchaseAmounts: list(`price_unit technical_price_unit price_unit_discounted price_unit_product_uom
					price_subtotal price_tax price_total amount_to_invoice_at_date`),
			},
			Progress: list("qty_received qty_invoiced"),
		},
		"purchase.report": {
			Order:   "date_order desc, price_total desc",
			Figures: Figures{purchaseAmounts: list("price_average untaxed_total price_total")},
			Copies: []Copy{
				{
					From: "purchase.order",
					Same: list(`state date_order date_approve effective_date partner_id user_id company_id
						fiscal_position_id picking_type_id`),
					Paths: Paths{
						"commercial_partner_id": "partner_id",
						"delay":                 "date_order date_approve",
						"delay_pass":            "date_order date_planned",
						"days_to_arrival":       "date_order effective_date",
					},
				},
				{
					From: "purchase.order.line",
					Same: list("order_id product_id qty_received price_total account_analytic_id"),
					Paths: Paths{
						"product_tmpl_id": "product_id", "qty_ordered": "product_qty", "qty_billed": "qty_invoiced",
						"qty_to_be_billed": "qty_to_invoice", "weight": "product_qty", "volume": "product_qty",
						"untaxed_total": "price_subtotal", "price_average": "price_unit",
					},
				},
				reportedContact,
				reportedProduct("category_id"),
			},
		},

		"product.product": {Copies: []Copy{
			{From: "purchase.order.line", Paths: Paths{"purchased_product_qty": "product_qty"}},
			{From: "product.supplierinfo", Paths: Paths{"suggest_estimated_price": "price"}},
		}},
		"product.template": {Copies: []Copy{
			{Paths: Paths{"purchased_product_qty": "product_variant_ids.purchased_product_qty"}},
		}},
	},
	Lookalikes: []Lookalike{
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
})

var purchaseAmounts = &Figure{Covers: "the totals of purchase orders, the prices and subtotals of their lines, " +
	"the value of stock moves, and the amounts in the purchase analysis"}

var purchaseOrder = &Document{
	Term: func(order Values) Term {
		if slices.Contains(list("purchase done"), order.text("state")) {
			return Term{Word: "document.purchase_order", Plural: "document.purchase_orders"}
		}
		return Term{Word: "document.request_for_quotation", Plural: "document.requests_for_quotation"}
	},
	Party: "partner_id", Totals: list(totals), Reads: list("state partner_ref"),
	Lines:   list("order_line"),
	Columns: list("product_qty price_unit discount tax_ids taxes_id price_subtotal"),
	Units:   list("product_uom_id product_uom"),
	Pricing: &Pricing{
		Inputs: list("partner_id currency_id fiscal_position_id payment_term_id date_order company_id state"),
		LineInputs: list(`display_type product_id product_qty product_uom_id product_uom price_unit discount tax_ids
			taxes_id qty_received qty_invoiced`),
		LineOutputs: list("qty_to_invoice"),
		Carrier:     Field{"purchase.order", "duplicated_order_ids"},
		DrawsOn:     slices.Concat(purchaseTerms, fieldsOf("product.supplierinfo", "price discount min_qty")),
		PricedFrom:  list("product.product product.supplierinfo"),
		LineFilled:  list("product_uom price_unit discount tax_ids taxes_id"),
		Retyped:     list("product_qty product_uom"),
		TaxedBy:     "supplier_taxes_id",
		Together:    list("price_unit discount name date_planned"),
		Pinned:      Values{"technical_price_unit": -1.0}, // Odoo takes a price that differs from this one as typed

		Unforeseeable: list("partner_id"),
	},
}

var purchaseOrderButtons = map[string]*Button{
	"button_confirm": {
		Title: "document.confirm", LineReads: list("is_downpayment"), Predict: confirmsAs("purchase"), Contained: true,
	},
	"button_cancel": {
		Title: "document.cancel", Reads: list("invoice_ids.state"),
		Predict: func(a Action) Prediction {
			switch isBilled := func(order Record) bool { return order.holds("invoice_ids.state", "posted") }; {
			case slices.ContainsFunc(a.Records, isLockedOrder):
				return refusal("presets.cancel_locked")
			case slices.ContainsFunc(a.Records, isBilled):
				return refusal("catalog.cancel_billed", "invoice_ids.state")
			}
			return Prediction{}
		},
	},
	"action_rfq_send": {Asks: writeMail},
	"action_create_invoice": {
		Title: "document.bill_order",
		Makes: "account.move", MadeIn: "invoice_ids", Becomes: asInvoice("in_invoice", "in_refund"),
		Predict: func(a Action) Prediction {
			return invoicesOf(a.Records, "product_qty", true, list("company_id partner_id currency_id"))
		},
	},
}

var purchaseKeywords = Keywords{
	LinePaths: list("order_line.product_id.name"), Date: "date_order", Facts: list("amount_total currency_id"),
	Kinds: []Filter{
		filter("request for quotation, rfq", `[["state", "in", ["draft", "sent", "to approve"]]]`),
		filter("order, purchase, purchase order, po", `[]`),
	},
	States: []Filter{
		filter("confirmed", `[["state", "not in", ["draft", "sent", "to approve", "cancel"]]]`),
		filter("draft, unconfirmed, pending", `[["state", "in", ["draft", "sent", "to approve"]]]`),
		filter("open", `[["state", "!=", "cancel"], ["invoice_status", "!=", "invoiced"]]`),
	},
}
