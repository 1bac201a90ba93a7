package catalog

import (
	_ "embed" // for the skill
	"maps"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

var _ = register(App{
	Name: "sale", Sequence: 40,
	Preset: &Preset{
		Key: "sales", Name: "Sales", Sequence: 20,
		Summary:    "Quotations and orders, with their customers, products and pricelists.",
		OdooGroups: list("sales_team.group_sale_salesman"),
		Models: slices.Concat(list("sale.order sale.order.line sale.report crm.team crm.tag product.pricelist"),
			contactModels, productModels, amountModels),
		Jobs: "Write, send, confirm and invoice quotations, read invoices, and keep customers, products and prices.",
		Work: joinWork(contactWork, productWork, Work{
			"sale.order": {
				Allow:   edits,
				Methods: list("action_confirm action_cancel action_draft send_document duplicate schedule_activity"),
				Reports: list("sale.report_saleorder"),
			},
			"sale.order.line":          {Allow: editsLines},
			"sale.order.cancel":        {Allow: fillsIn, Methods: list("action_cancel")},
			"sale.advance.payment.inv": {Methods: list("create_invoices")},
			"account.move":             {Allow: reads},
			"account.move.line":        {Allow: reads},
			"crm.tag":                  {Allow: edits},
			"product.pricelist":        {Allow: edits},
			"product.pricelist.item":   {Allow: editsLines},
		}),
	},
	Models: Models{
		anyModel: {
			RenamedFields: map[string]string{"tax_id": "tax_ids"},
			Copies:        []Copy{{Paths: Paths{"amount_undiscounted": totals, "technical_price_unit": "price_unit"}}},
			ChosenLinks:   list("order_id"),
		},
		"sale.order": {
			Nouns:   []Noun{{Plural: "Sales orders", Sequence: 40}},
			Aliases: phrases("quotation, quote, offer"),
			FieldAliases: map[string][]string{
				"amount_untaxed": phrases("revenue, turnover, sold, best, top, biggest"),
				"validity_date":  phrases("expire, expiry, valid"),
				"partner_id":     phrases("customer, client, buyer"),
			},
			FormerNames: list("sale.subscription"),

			ListFields: list(`name partner_id date_order state amount_total currency_id invoice_status user_id
				company_id`),
			DetailFields: list(`amount_untaxed order_line client_order_ref validity_date payment_term_id
				delivery_status commitment_date`),
			LineFields: list("name product_uom_qty price_unit discount price_subtotal"),
			Order:      "date_order desc, id desc",
			Keywords:   saleKeywords,
			KnownBy:    list("client_order_ref origin"),
			Jobs:       []Job{selling},
			Recipes:    []Recipe{ordersToInvoice, topCustomersByOrders},
			Skills: []Skill{{
				Name: "prepare-quotation", Instructions: prepareQuotation, Creates: true,
				Description: "Turn a customer's request into a draft quotation with the right customer, products " +
					"and prices.",
			}},

			Figures: Figures{
				orderAmounts: list(totals + ` amount_undiscounted amount_invoiced amount_to_invoice amount_paid
					amount_unpaid tax_totals tax_totals_json amount_by_group`),
				cost: list("margin margin_percent"),
			},
			Copies: []Copy{{Paths: Paths{"partner_credit_warning": creditWarning}}},
			Printed: list(totals + addressee + `partner_invoice_id partner_shipping_id date_order validity_date user_id
				client_order_ref payment_term_id note signature
				order_line.name order_line.discount order_line.product_uom_qty`),

			LineModel:    "sale.order.line",
			Progress:     list("invoice_ids"),
			KeepsLinesIn: list("sale done"),
			ActionFields: list("locked"), // only a manager has the button that unlocks an order
			Dialogs:      []Dialog{createInvoice},

			Document: saleOrder, Buttons: saleOrderButtons, Actions: []*BusinessAction{sendOrder, deliverOrder},

			Sections: salesSections,
		},
		"sale.order.line": {
			ListFields: list("order_id product_id name product_uom_qty price_unit discount price_subtotal currency_id"),
			Order:      "order_id, sequence, id",
			KnownBy:    list("order_id.name"),
			Figures: Figures{
				orderAmounts: list(`price_unit technical_price_unit price_subtotal price_tax price_total extra_tax_data
					price_reduce price_reduce_taxexcl price_reduce_taxinc amount_invoiced amount_to_invoice
					amount_to_invoice_at_date untaxed_amount_invoiced untaxed_amount_to_invoice`),
				cost: list("purchase_price margin margin_percent"),
			},
			Progress: list("qty_delivered qty_invoiced"),
		},
		"sale.report": {
			FieldAliases: map[string][]string{
				"price_subtotal": phrases("revenue, turnover, sold, selling, bestseller"),
			},
			Recipes: []Recipe{topProducts},
			Figures: Figures{
				orderAmounts: list(`price_unit price_subtotal price_total untaxed_amount_invoiced
					untaxed_amount_to_invoice`),
				cost: list("margin"),
			},
			Copies: []Copy{
				{
					From: "sale.order",
					Same: list(`name state invoice_status partner_id user_id company_id team_id pricelist_id
						campaign_id medium_id source_id warehouse_id project_id analytic_account_id`),
					Paths: Paths{"date": "date_order"},
				},
				{
					From: "sale.order.line",
					Same: list(`order_id product_id product_uom_qty qty_delivered qty_invoiced qty_to_invoice discount
						price_unit price_subtotal price_total untaxed_amount_invoiced untaxed_amount_to_invoice
						margin`),
					Paths: Paths{
						"order_reference":     "order_id",
						"line_invoice_status": "invoice_status",
						"product_tmpl_id":     "product_id",
						"qty_to_deliver":      "product_uom_qty qty_delivered",
						"discount_amount":     "discount price_unit product_uom_qty",
					},
				},
				reportedContact,
				reportedProduct("categ_id"),
				{Paths: Paths{
					"commercial_partner_id": "partner_id", "weight": "product_uom_qty", "volume": "product_uom_qty",
				}},
			},
		},

		"res.partner":     {Copies: []Copy{{From: "sale.order", Paths: Paths{"credit_to_invoice": "amount_total"}}}},
		"product.product": {Copies: []Copy{{From: "sale.order.line", Paths: Paths{"sales_count": "product_uom_qty"}}}},
		"crm.team": {Copies: []Copy{
			{From: "sale.order", Paths: Paths{
				"quotations_amount": "amount_total", "dashboard_graph_data": "amount_untaxed",
			}},
			{From: "account.move", Paths: Paths{"invoiced": "amount_untaxed"}},
		}},
		"utm.campaign": {Copies: []Copy{{From: "account.move", Paths: Paths{"invoiced_amount": "amount_untaxed"}}}},
	},
	Lookalikes: []Lookalike{
		{
			Field{"sale.order", "amount_total"},
			Field{"account.move", "amount_total"},
			"An order that is invoiced in one go has the same total as its invoice.",
		},
		{
			Field{"account.move", "amount_total"},
			Field{"sale.order", "amount_total"},
			"An invoice for a whole sales order has the same total as the order.",
		},
		{
			Field{"product.template", "list_price"},
			Field{"sale.order.line", "price_unit"},
			"An order line has the sales price, unless a pricelist or the salesperson changes it.",
		},
		{
			Field{"sale.order.line", "discount"},
			Field{"account.move.line", "discount"},
			"An invoice line starts with the discount of its order line.",
		},
	},
})

var orderAmounts = &Figure{Covers: "the totals of quotations and sales orders, the prices and subtotals of their " +
	"lines, what is invoiced and paid of them, and the amounts in the sales analysis"}

var createInvoice = Dialog{
	Model: "sale.advance.payment.inv", Method: "create_invoices",
	Label:  "Create Invoice",
	Shown:  list("advance_payment_method"),
	Button: createInvoiceButton, Reads: list("advance_payment_method deposit_taxes_id"),
	Context: func([]int64) map[string]any { return map[string]any{"open_invoices": true} },
	Ignores: func(form map[string]any) Ignored {
		fix := locale.New("catalog.down_payment")
		switch form["advance_payment_method"] {
		case "percentage":
			return Ignored{Fields: list("fixed_amount"), Fix: fix}
		case "fixed":
			return Ignored{Fields: list("amount"), Fix: fix}
		}
		return Ignored{Fields: list("amount fixed_amount"), Fix: fix}
	},
}

var (
	ordersToInvoice = Recipe{
		Sequence: 30,
		Phrases: phrases("uninvoiced|unbilled, order invoice|bill need|not|waiting|ready|still|yet|haven't, " +
			"order to invoice"),
		Gives: "Confirmed orders with something to invoice now. amount_total is that of the whole order, " +
			"not what is left",
		Domain: `[["invoice_status", "=", "to invoice"]]`,
		Fields: list("name partner_id date_order amount_total currency_id"),
		Order:  "date_order", Limit: 30, Count: true,
	}
	topCustomersByOrders = Recipe{
		Sequence: 50,
		Phrases:  bestCustomers, Period: "this quarter",
		Gives: "Customers by confirmed orders without tax. " +
			"Each contact of a company has a row of its own",
		Domain:     `[["state", "not in", ["draft", "sent", "cancel"]], ["date_order", "=", "$period"]]`,
		GroupBy:    list("partner_id"),
		Aggregates: list("amount_untaxed:sum __count"),
		Order:      "amount_untaxed:sum desc", Limit: 10,
	}
	topProducts = Recipe{
		Sequence: 70,
		Phrases: phrases("best|top product|seller|item, bestseller, best|top selling, sell|sold best|most, " +
			"sale|revenue by|per product"), Period: "this year",
		Gives:      "Products by confirmed sales without tax",
		Domain:     `[["state", "not in", ["draft", "sent", "cancel"]], ["date", "=", "$period"]]`,
		GroupBy:    list("product_id"),
		Aggregates: list("price_subtotal:sum product_uom_qty:sum"),
		Order:      "price_subtotal:sum desc", Limit: 10,
	}
)

//go:embed skills/prepare-quotation.md
var prepareQuotation string

var saleOrder = &Document{
	Term: func(order Values) Term {
		if slices.Contains(list("sale done"), order.text("state")) {
			return Term{Word: "document.sales_order", Plural: "document.sales_orders"}
		}
		return Term{Word: "document.quotation", Plural: "document.quotations"}
	},
	Party: "partner_id", Totals: list(totals), Reads: list("state"),
	Lines:   list("order_line"),
	Columns: list("product_uom_qty price_unit discount tax_ids tax_id price_subtotal"),
	Units:   list("product_uom_id product_uom"),
	Pricing: &Pricing{
		Inputs: list(`partner_id partner_invoice_id partner_shipping_id pricelist_id fiscal_position_id payment_term_id
			date_order company_id state`),
		LineInputs: list(`display_type name product_id product_uom_qty product_uom_id product_uom price_unit discount
			tax_ids tax_id is_downpayment extra_tax_data qty_delivered qty_invoiced`),
		LineOutputs: list("qty_to_invoice"),
		Carrier:     Field{"sale.advance.payment.inv", "sale_order_ids"},
		DrawsOn: slices.Concat(salesTerms, fieldsOf("res.partner", "property_product_pricelist"),
			fieldsOf("product.pricelist.item",
				"fixed_price percent_price price_discount price_surcharge min_quantity")),
		PricedFrom: list("product.product"),
		MayDrawOn: []Indirect{{
			Field{"product.product", "standard_price"},
			"product.pricelist.item",
			domain.Condition{Path: "base", Operator: domain.Equal, Value: "standard_price"},
		}},
		Filled:     list("pricelist_id fiscal_position_id payment_term_id partner_invoice_id partner_shipping_id"),
		LineFilled: list("product_uom price_unit discount tax_id"),
	},
}

var saleOrderButtons = map[string]*Button{
	"action_confirm":        {Title: "document.confirm", Predict: confirmsAs("sale"), Contained: true},
	"action_quotation_send": {Asks: writeMail},
	"action_cancel": {
		Title: "document.cancel", Predict: predictCancelling, Reads: list("invoice_ids.state picking_ids.state"),
		Follows: func(a Action, _ string) bool { return a.Major <= 15 },
	},
}

// predictCancelling knows when Odoo asks first: up to 15 if there is a draft invoice or a delivery that is done, and
// from then up to 18 for all but a draft.
func predictCancelling(a Action) (p Prediction) {
	if slices.ContainsFunc(a.Records, isLockedOrder) {
		return refusal("presets.cancel_locked")
	}
	for _, order := range a.Records {
		if order.holds("invoice_ids.state", "draft") || order.holds("picking_ids.state", "done") ||
			a.Major >= 16 && a.Major <= 18 && order.text("state") != "draft" {
			p.Asks = Question{"catalog.asks_cancel", "sale.order.cancel", list("action_cancel")}
		}
	}
	return p
}

var createInvoiceButton = &Button{
	Title: "document.invoice_order",
	Makes: "account.move", MadeIn: "invoice_ids", Becomes: asInvoice("out_invoice", "out_refund"),
	LineReads: list("tax_ids.amount_type"),
	Follows:   func(a Action, _ string) bool { return dependsOnFixedTaxes(a) },
	Predict: func(a Action) Prediction {
		switch method := a.Form.text("advance_payment_method"); {
		case method == "percentage" || method == "fixed":
			return downPayments(a)
		case a.Form["consolidated_billing"] == false:
			return invoicesOf(a.Records, "product_uom_qty", a.Form["deduct_down_payments"] != false, nil)
		}
		groupedBy := list("company_id partner_invoice_id currency_id")
		if a.Major >= 19 {
			groupedBy = append(groupedBy, "partner_shipping_id", "fiscal_position_id")
		}
		return invoicesOf(a.Records, "product_uom_qty", a.Form["deduct_down_payments"] != false, groupedBy)
	},
}

// downPayments predicts an invoice for a share of each order, or for a fixed amount.
func downPayments(a Action) (p Prediction) {
	share, fixed := a.Form.number("amount")/100, a.Form.number("fixed_amount")
	isShare := a.Form.text("advance_payment_method") == "percentage"
	switch {
	case isShare && share <= 0 || !isShare && fixed <= 0:
		return refusal("catalog.down_payment")
	case a.Major >= 16 && len(a.Records) > 1:
		return refusal("catalog.down_payment_of_several")
	}
	for _, order := range a.Records {
		amount := func(of string) float64 {
			if isShare {
				return locale.RoundAmount(order.number(of)*share, order.currency())
			}
			return fixed
		}
		invoice, taxes := Record{Values: maps.Clone(order.Values)}, a.Form["deposit_taxes_id"]
		for _, total := range list(totals) {
			delete(invoice.Values, total)
		}
		switch {
		case a.Major >= 17 && !slices.ContainsFunc(order.Lines, hasFixedTax):
			invoice.Values[TotalField] = amount(TotalField)
		// The deposit product's taxes come on top, unless a fiscal position replaces them.
		case a.Major == 14 && (!a.Form.has("deposit_taxes_id") || !order.has("fiscal_position_id")):
			invoice.Lines = []Values{{"product_uom_qty": 1.0, PriceField: amount("amount_untaxed"), "tax_id": taxes}}
		default:
			return Prediction{Unknown: true}
		}
		p.Made = append(p.Made, invoice)
	}
	return p
}

// dependsOnFixedTaxes reports whether those would make a down payment another than its plain amount. Odoo 17 and 18
// leave them out of it, and Odoo 19 may round it to another cent.
func dependsOnFixedTaxes(a Action) bool {
	method := a.Form.text("advance_payment_method")
	return a.Major >= 17 && (method == "percentage" || method == "fixed")
}

// hasFixedTax reports whether a line has a tax that is no share of its price.
func hasFixedTax(line Values) bool { return line.holds("tax_ids.amount_type", "fixed", "code") }

var saleKeywords = Keywords{
	LinePaths: list("order_line.product_id.name"), Date: "date_order", Facts: list("amount_total currency_id"),
	Kinds: []Filter{
		filter("quotation, quote, offer, sales quotation", `[["state", "in", ["draft", "sent"]]]`),
		filter("order, sale, sales order", `[]`),
	},
	States: []Filter{
		filter("confirmed", `[["state", "not in", ["draft", "sent", "cancel"]]]`),
		filter("draft, unconfirmed, pending", `[["state", "in", ["draft", "sent"]]]`),
		filter("open", `[["state", "!=", "cancel"], ["invoice_status", "!=", "invoiced"]]`),
		filter("to invoice, uninvoiced, not invoiced", `[["invoice_status", "=", "to invoice"]]`),
		filter("expired", `[["state", "in", ["draft", "sent"]], ["validity_date", "<", "today"]]`),
	},
}
