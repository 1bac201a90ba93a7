package catalog

import (
	"slices"

	"odoo-mcpd/internal/odoo/domain"
)

var _ = register(App{
	Name: "stock", Sequence: 80,
	Preset: &Preset{
		Key: "inventory", Name: "Inventory", Sequence: 50,
		Summary:    "Stock on hand and transfers, with their products, locations and contacts.",
		OdooGroups: list("stock.group_stock_user"),
		Models: slices.Concat(
			list(`stock.picking stock.move stock.move.line stock.quant stock.picking.type stock.location
				stock.warehouse stock.warehouse.orderpoint stock.lot stock.production.lot`),
			contactModels, productModels),
		Jobs: "Receive, deliver and move goods, count and replenish stock, and keep products, lots and " +
			"reordering rules.",
		Work: joinWork(productWork, Work{
			"stock.picking": {
				Allow: edits,
				Methods: list(`action_confirm action_assign button_validate action_cancel validate_transfer duplicate
					schedule_activity`),
				Reports: list("stock.report_deliveryslip stock.report_picking"),
			},
			"sale.order":                   {Methods: list("validate_transfer")},
			"purchase.order":               {Methods: list("validate_transfer")},
			"stock.move":                   {Allow: edits}, // no delete: the form does not lock those that are done
			"stock.backorder.confirmation": {Allow: fillsIn, Methods: list("process process_cancel_backorder")},
			"stock.immediate.transfer":     {Allow: fillsIn, Methods: list("process")},
			"stock.lot":                    {Allow: edits},
			"stock.production.lot":         {Allow: edits},
			"stock.warehouse.orderpoint":   {Allow: edits},
			"product.product":              {Methods: list("count_stock replenish")},
			"product.template":             {Methods: list("count_stock replenish")},
		}),
	},
	Models: Models{
		anyModel: {
			RetiredOptions: []RetiredOption{
				{Value: "product", Successor: "is_storable", Refusal: "catalog.storable_product"},
			},
			ChosenLinks: list("picking_type_id"),
		},
		"stock.picking": {
			Nouns:        []Noun{{Plural: "Stock transfers", Sequence: 120}},
			Aliases:      phrases("delivery, shipment, receipt"),
			FieldAliases: map[string][]string{"scheduled_date": phrases("late, delayed, overdue")},

			ListFields:   list("name picking_type_id partner_id scheduled_date state origin company_id"),
			Keywords:     transferKeywords,
			DetailFields: list("move_ids move_lines location_id location_dest_id date_deadline date_done user_id"),
			LineFields:   list("product_id product_uom_qty quantity state"),
			Order:        "priority desc, scheduled_date, id desc",
			KnownBy:      list("origin"),
			Recipes:      []Recipe{lateDeliveries, lateReceipts},

			Printed: list(addressee + `partner_id.phone origin scheduled_date date_done signature
				move_line_ids.quantity move_line_ids.qty_done move_line_ids.lot_id`),

			LineModel:    "stock.move",
			LineLists:    list("move_ids move_lines"),
			ActionFields: list("is_locked"),

			Document: stockPicking, Buttons: stockPickingButtons, Actions: []*BusinessAction{validateTransfer},

			Sections: transferSections,
		},
		"stock.move": {
			ListFields: list(`reference product_id product_uom_qty product_uom location_id location_dest_id date state
				origin`),
			Order:   "date desc, id desc",
			KnownBy: list("product_id.display_name origin"),
			Reports: []Report{stockForecast},

			Figures: Figures{
				cost: list(`price_unit standard_price value value_manual remaining_value value_justification
					value_computed_justification`),
				onHand: list("availability forecast_availability remaining_qty"),
			},
			Copies: []Copy{
				// A receipt is valued at the price of its purchase order or of its bill.
				{From: "purchase.order.line", Paths: Paths{"price_unit": "price_unit", "value": "price_unit"}},
				{From: "account.move.line", Paths: Paths{"value": "price_unit"}},
				{Paths: Paths{
					"value_manual": "value", "value_justification": "value", "value_computed_justification": "value",
				}},
			},

			LineLists: list("move_line_ids"),
			Progress:  list("picked quantity quantity_done"),
			InStep:    [][]string{{"product_qty"}, {"quantity"}},
		},
		"stock.move.line": {
			Keywords:    Keywords{Secondary: true},
			FormerNames: list("stock.pack.operation"),
			Progress:    list("picked qty_done lot_id lot_name"),
			InStep:      [][]string{{"product_qty"}, {"quantity"}, {"product_uom_qty"}, {"reserved_uom_qty"}},
		},
		"stock.quant": {
			Nouns:        []Noun{{Plural: "Stock on hand", Sequence: 110}},
			Aliases:      phrases("inventory, on hand, stock level"),
			FieldAliases: map[string][]string{"value": phrases("worth, valuation")},
			FormerNames:  list("stock.inventory stock.inventory.line"),

			ListFields: list("product_id location_id lot_id quantity reserved_quantity company_id"),
			Keywords:   Keywords{Secondary: true},
			Order:      "id",
			KnownBy:    list("product_id.display_name"),
			SumCautions: []SumCaution{{
				Field: "location_id", Unless: list("location_id on_hand warehouse_id"),
				Note: "Virtual locations count too, and cancel out the stock. " +
					`For what is on hand, add ["location_id.usage","=","internal"].`,
			}},
			CostFields: []CostField{
				{Name: "value", Bias: "too low", Basis: "value uses the cost in the company that holds the stock."},
			},
			Recipes:  []Recipe{stockValue},
			Reports:  []Report{stockOnHand},
			Document: stockQuant, Buttons: stockQuantButtons,

			Figures: Figures{
				cost: list("value"),
				onHand: list(`quantity available_quantity inventory_quantity inventory_quantity_auto_apply
					inventory_diff_quantity`),
			},
		},
		"stock.warehouse.orderpoint": {
			FieldAliases: map[string][]string{"product_min_qty": phrases("stock, low, reorder, replenish, shortage")},
			ListFields: list(`product_id location_id qty_on_hand qty_forecast product_min_qty product_max_qty
				company_id`),
			Order:    "id",
			Keywords: Keywords{Secondary: true},
			KnownBy:  list("product_id.display_name"),
			Recipes:  []Recipe{reorderingRules},
			Figures:  Figures{onHand: list("qty_on_hand qty_forecast qty_to_order qty_to_order_computed")},
		},
		"stock.lot": {
			FormerNames: list("stock.production.lot"),
			Figures: Figures{
				cost: list("standard_price avg_cost total_value value_svl"), onHand: list("product_qty"),
			},
		},
		"stock.production.lot":  {Figures: Figures{onHand: list("product_qty")}},
		"stock.valuation.layer": {Figures: Figures{cost: list("unit_cost value remaining_value description")}},
		"stock.avco.report": {
			Figures: Figures{cost: list("value added_value total_value avco_value justification")},
		},
		"stock.inventory": {Document: stockInventory, Buttons: stockInventoryButtons},
		"stock.package":   {FormerNames: list("stock.quant.package")},
		"stock.route":     {FormerNames: list("stock.location.route")},
		"stock.rule":      {FormerNames: list("procurement.rule")},
		"product.value": {Figures: Figures{
			cost: list(`value description current_value current_value_details current_value_description
				computed_value_description`),
		}},

		"product.template": {
			Figures: Figures{onHand: list("qty_available virtual_available")},
			Actions: []*BusinessAction{countStock, replenish},
		},
		"product.product": {
			FieldAliases: map[string][]string{"qty_available": phrases("stock, low, inventory, shortage")},
			Actions:      []*BusinessAction{countStock, replenish},
			Recipes: []Recipe{
				runningOut(isStorable), runningOut(isStorableUpTo17), lowStock(isStorable), lowStock(isStorableUpTo17),
			},
			Figures: Figures{
				cost:   list("avg_cost total_value value_svl suggest_estimated_price"),
				onHand: list("qty_available virtual_available free_qty quantity_svl"),
			},
		},
		"sale.order.line": {
			Figures: Figures{onHand: list("qty_available_today free_qty_today virtual_available_at_date")},
		},
		"account.move": {
			// This text lists an invoice's journal items, among them its cost of goods sold.
			Copies: []Copy{{From: "product.product", Paths: Paths{"string_to_hash": "standard_price"}}},
			Exclusions: []Exclusion{
				{cost, "stock_move_ids", unset("stock_move_ids"), valuationLeftOut},
				{cost, "stock_move_id", unset("stock_move_id"), valuationLeftOut},
				{cost, "stock_valuation_layer_ids", unset("stock_valuation_layer_ids"), valuationLeftOut},
			},
		},
		"account.move.line": {Exclusions: []Exclusion{
			{cost, "display_type", differs("display_type", "cogs"), valuationLeftOut},
			{cost, "is_anglo_saxon_line", unset("is_anglo_saxon_line"), valuationLeftOut},
			{
				cost, "product_id",
				domain.Or{unset("product_id"), differs("move_id.move_type", "entry")},
				valuationLeftOut,
			},
		}},
	},
})

var onHand = &Figure{Covers: "the quantities on hand, free and forecast, of products, lots and locations"}

const valuationLeftOut = "Journal entries and items that value stock or book the cost of goods sold are left out, " +
	"since they hold a hidden cost. Sums do not include them."

// These conditions select the products of which Odoo tracks the stock.
const (
	isStorable       = `["is_storable", "=", true]`
	isStorableUpTo17 = `["type", "=", "product"]`
)

func runningOut(stocked string) Recipe {
	return Recipe{
		Sequence: 80,
		Phrases:  stockForecast.Phrases, Report: stockForecast.Name,
		Gives: "Stocked products of which fewer than 10 will be left after all confirmed deliveries and receipts, " +
			"whenever those are due. The lowest come first",
		Domain: `[` + stocked + `, ["virtual_available", "<", 10]]`,
		Fields: list("display_name qty_available incoming_qty outgoing_qty virtual_available"),
		Order:  "virtual_available, outgoing_qty desc", Limit: 30, Count: true,
	}
}

func lowStock(stocked string) Recipe {
	return Recipe{
		Sequence: 100,
		Phrases:  phrases("low stock|inventory, out of stock, running low"),
		Gives:    "Stocked products with fewer than 10 on hand or in the forecast, the lowest forecast first",
		Domain:   `[` + stocked + `, "|", ["qty_available", "<", 10], ["virtual_available", "<", 10]]`,
		Fields:   list("display_name qty_available virtual_available"),
		Order:    "virtual_available, outgoing_qty desc", Limit: 30, Count: true,
	}
}

var (
	reorderingRules = Recipe{
		Sequence: 120,
		Phrases: phrases("low stock|inventory, reorder|replenish|restock, what should|need order|buy, " +
			"below minimum"),
		Gives:  "Reordering rules, those with the most to order first. A product without a rule is not listed",
		Domain: `[]`,
		Fields: list("product_id location_id qty_on_hand qty_forecast product_min_qty qty_to_order"),
		Order:  "qty_to_order desc", Limit: 30, Count: true,
	}
	stockValue = Recipe{
		Sequence: 130,
		Phrases:  phrases("stock|inventory value|worth, valuation"), Report: stockOnHand.Name,
		Gives:      "The value and quantity of stock in each internal location. Goods in transit are not included",
		Domain:     `[["location_id.usage", "=", "internal"]]`,
		GroupBy:    list("location_id"),
		Aggregates: list("value:sum quantity:sum"),
	}
	lateDeliveries = Recipe{
		Sequence: 140,
		Phrases:  phrases("late|overdue|delayed|behind delivery|shipment, late|overdue|delayed ship"),
		Gives:    "Deliveries that are past their scheduled time",
		Domain: `[["picking_type_code", "=", "outgoing"], ["state", "not in", ["draft", "done", "cancel"]],
		["scheduled_date", "<", "now"]]`,
		Fields: list("name partner_id scheduled_date state origin"),
		Order:  "scheduled_date", Limit: 30, Count: true,
	}
	lateReceipts = Recipe{
		Sequence: 150,
		Phrases: phrases("late|overdue|delayed receipt|purchase|vendor|supplier, " +
			"late|overdue|delayed delivery|shipment vendor|supplier|incoming, " +
			"purchase|goods not|hasn't|haven't arrived|received"),
		Gives: "Receipts that are past their scheduled time",
		Domain: `[["picking_type_code", "=", "incoming"], ["state", "not in", ["draft", "done", "cancel"]],
		["scheduled_date", "<", "now"]]`,
		Fields: list("name partner_id scheduled_date state origin"),
		Order:  "scheduled_date", Limit: 30, Count: true,
	}
)

var stockPicking = &Document{
	Term: func(transfer Values) Term {
		switch transfer.text("picking_type_code") {
		case "outgoing":
			return Term{Word: "document.delivery", Plural: "document.deliveries"}
		case "incoming":
			return Term{Word: "document.receipt", Plural: "document.receipts", FromParty: true}
		}
		return Term{Word: "document.transfer", Plural: "document.transfers"}
	},
	Party: "partner_id", Reads: list("picking_type_code state"),
	Lines:   list("move_ids move_lines"),
	Columns: list("product_uom_qty reserved_availability quantity quantity_done"), Units: list("product_uom"),
}

var stockPickingButtons = map[string]*Button{
	"button_validate": validateButton,
	"action_cancel":   {Title: "document.cancel"},
	"button_scrap":    {Asks: Question{About: "catalog.asks_scrap"}},
}

var stockQuant = &Document{
	Term:  func(Values) Term { return Term{Word: "document.stock_count", Plural: "document.stock_counts"} },
	Party: "product_id",
	Facts: list("location_id lot_id quantity inventory_quantity"),
}

var stockQuantButtons = map[string]*Button{
	"action_apply_inventory": {
		Title: "document.apply", Reads: list("is_outdated"),
		Predict: func(a Action) (p Prediction) {
			if slices.ContainsFunc(a.Records, func(quant Record) bool { return quant.has("is_outdated") }) {
				p.Asks = Question{
					"catalog.asks_outdated", "stock.inventory.conflict",
					list("action_keep_counted_quantity action_keep_difference"),
				}
			}
			return p
		},
	},
}

// stockInventory is how Odoo 14 counts stock.
var stockInventory = &Document{
	Term:  func(Values) Term { return Term{Word: "document.stock_count", Plural: "document.stock_counts"} },
	Lines: list("line_ids"), Columns: list("theoretical_qty product_qty location_id"), Units: list("product_uom_id"),
}

var stockInventoryButtons = map[string]*Button{
	"action_validate": {
		Title: "document.validate", LineReads: list("product_tracking prod_lot_id"),
		Predict: func(a Action) (p Prediction) {
			lacksLot := func(line Values) bool {
				return isTracked(line.text("product_tracking")) && !line.has("prod_lot_id") &&
					line.number("theoretical_qty") != line.number("product_qty")
			}
			if slices.ContainsFunc(a.Records, func(count Record) bool {
				return slices.ContainsFunc(count.Lines, lacksLot)
			}) {
				p.Asks = Question{"catalog.asks_lots", "stock.track.confirmation", list("action_confirm")}
			}
			return p
		},
	},
}

var transferKeywords = Keywords{
	LinePaths: list("move_ids.product_id.name move_lines.product_id.name"), Date: "scheduled_date",
	Kind: "picking_type_code", Facts: list("origin"),
	Kinds: []Filter{
		filter("delivery, delivery order, shipment", `[["picking_type_code", "=", "outgoing"]]`),
		filter("receipt, incoming shipment", `[["picking_type_code", "=", "incoming"]]`),
	},
	States: []Filter{
		filter("open, pending, outstanding", `[["state", "not in", ["done", "cancel"]]]`),
		filter("late, overdue, delayed",
			`[["state", "not in", ["draft", "done", "cancel"]], ["scheduled_date", "<", "now"]]`),
	},
}
