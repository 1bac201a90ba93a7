package catalog

import "odoo-mcpd/internal/odoo/domain"

var onHand = &Figure{Covers: "the quantities on hand, free and forecast, of products, lots and locations"}

const valuationLeftOut = "Journal entries and items that value stock or book the cost of goods sold are left out, " +
	"since they hold a hidden cost. Sums do not include them."

var stock = app{
	copies: []copies{
		// A receipt is valued at the price of its purchase order or of its bill.
		{model: "stock.move", from: "purchase.order.line", paths: map[string]string{
			"price_unit": "price_unit", "value": "price_unit",
		}},
		{model: "stock.move", from: "account.move.line", paths: map[string]string{"value": "price_unit"}},
		// This text lists an invoice's journal items, among them its cost of goods sold.
		{model: "account.move", from: "product.product", paths: map[string]string{"string_to_hash": "standard_price"}},
		{model: "stock.move", paths: map[string]string{
			"value_manual": "value", "value_justification": "value", "value_computed_justification": "value",
		}},
	},
	figures: map[*Figure]map[string]string{
		cost: {
			"product.product": "avg_cost total_value value_svl suggest_estimated_price",
			"stock.move": `price_unit standard_price value value_manual remaining_value
				value_justification value_computed_justification`,
			"stock.quant":           "value",
			"stock.lot":             "standard_price avg_cost total_value value_svl",
			"stock.valuation.layer": "unit_cost value remaining_value description",
			"stock.avco.report":     "value added_value total_value avco_value justification",
			"product.value": `value description current_value current_value_details current_value_description
				computed_value_description`,
		},
		onHand: {
			"product.template": "qty_available virtual_available",
			"product.product":  "qty_available virtual_available free_qty quantity_svl",
			"stock.quant": `quantity available_quantity inventory_quantity inventory_quantity_auto_apply
				inventory_diff_quantity`,
			"stock.lot":                  "product_qty",
			"stock.production.lot":       "product_qty",
			"stock.move":                 "availability forecast_availability remaining_qty",
			"stock.warehouse.orderpoint": "qty_on_hand qty_forecast qty_to_order qty_to_order_computed",
			"sale.order.line":            "qty_available_today free_qty_today virtual_available_at_date",
		},
	},
	exclusions: []Exclusion{
		{cost, "account.move", "stock_move_ids", unset("stock_move_ids"), valuationLeftOut},
		{cost, "account.move", "stock_move_id", unset("stock_move_id"), valuationLeftOut},
		{cost, "account.move", "stock_valuation_layer_ids", unset("stock_valuation_layer_ids"), valuationLeftOut},
		{cost, "account.move.line", "display_type", differs("display_type", "cogs"), valuationLeftOut},
		{cost, "account.move.line", "is_anglo_saxon_line", unset("is_anglo_saxon_line"), valuationLeftOut},
		{
			cost, "account.move.line", "product_id",
			domain.Or{unset("product_id"), differs("move_id.move_type", "entry")},
			valuationLeftOut,
		},
	},
	costed: map[string][]Costed{
		"stock.quant": {
			{Name: "value", Bias: "too low", Basis: "value uses the cost in the company that holds the stock."},
		},
	},
	printed: map[string]string{
		"stock.picking": addressee + `partner_id.phone origin scheduled_date date_done signature
			move_line_ids.quantity move_line_ids.qty_done move_line_ids.lot_id`,
	},
	Models: Models{
		anyModel:        {ChosenLinks: list("picking_type_id")},
		"stock.picking": {LineLists: list("move_ids move_lines"), ActionFields: list("is_locked")},
		"stock.move": {
			Progress: list("picked quantity quantity_done"), LineLists: list("move_line_ids"),
			InStep: [][]string{{"product_qty"}, {"quantity"}},
		},
		"stock.move.line": {
			Progress: list("picked qty_done lot_id lot_name"),
			InStep:   [][]string{{"product_qty"}, {"quantity"}, {"product_uom_qty"}, {"reserved_uom_qty"}},
		},
	},
}
