package catalog

var orderAmounts = &Figure{Covers: "the totals of quotations and sales orders, the prices and subtotals of their " +
	"lines, " +
	"what is invoiced and paid of them, and the amounts in the sales analysis"}

var sale = app{
	copies: []copies{
		{
			model: "sale.report", from: "sale.order",
			same: `name state invoice_status partner_id user_id company_id team_id pricelist_id campaign_id medium_id source_id
				warehouse_id project_id analytic_account_id`,
			paths: map[string]string{"date": "date_order"},
		},
		{
			model: "sale.report", from: "sale.order.line",
			same: `order_id product_id product_uom_qty qty_delivered qty_invoiced qty_to_invoice discount
				price_unit price_subtotal price_total untaxed_amount_invoiced untaxed_amount_to_invoice margin`,
			paths: map[string]string{
				"order_reference": "order_id", "line_invoice_status": "invoice_status", "product_tmpl_id": "product_id",
				"qty_to_deliver":  "product_uom_qty qty_delivered",
				"discount_amount": "discount price_unit product_uom_qty",
			},
		},
		reportedCustomer("sale.report"),
		reportedProduct("sale.report", "categ_id"),
		{model: "sale.report", paths: map[string]string{
			"commercial_partner_id": "partner_id", "weight": "product_uom_qty", "volume": "product_uom_qty",
		}},
		{model: "sale.order", paths: map[string]string{"partner_credit_warning": creditWarning}},
		{model: "res.partner", from: "sale.order", paths: map[string]string{"credit_to_invoice": "amount_total"}},
		{model: "product.product", from: "sale.order.line", paths: map[string]string{"sales_count": "product_uom_qty"}},
		{model: "crm.team", from: "sale.order", paths: map[string]string{
			"quotations_amount": "amount_total", "dashboard_graph_data": "amount_untaxed",
		}},
		{model: "crm.team", from: "account.move", paths: map[string]string{"invoiced": "amount_untaxed"}},
		{model: "utm.campaign", from: "account.move", paths: map[string]string{"invoiced_amount": "amount_untaxed"}},
	},
	figures: map[*Figure]map[string]string{
		orderAmounts: {
			"sale.order": totals + ` amount_undiscounted amount_invoiced amount_to_invoice amount_paid amount_unpaid
				tax_totals tax_totals_json amount_by_group`,
			"sale.order.line": `price_unit technical_price_unit price_subtotal price_tax price_total extra_tax_data
				price_reduce price_reduce_taxexcl price_reduce_taxinc amount_invoiced amount_to_invoice
				amount_to_invoice_at_date untaxed_amount_invoiced untaxed_amount_to_invoice`,
			"sale.report": "price_unit price_subtotal price_total untaxed_amount_invoiced untaxed_amount_to_invoice",
		},
		cost: {
			"sale.order":      "margin margin_percent",
			"sale.order.line": "purchase_price margin margin_percent",
			"sale.report":     "margin",
		},
	},
	lookalikes: []Lookalike{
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
	printed: map[string]string{
		"sale.order": totals + addressee + `partner_invoice_id partner_shipping_id date_order validity_date user_id
			client_order_ref payment_term_id note signature order_line.name order_line.discount order_line.product_uom_qty`,
	},
	Models: Models{
		anyModel: {ChosenLinks: list("order_id")},
		"sale.order": {
			Progress: list("invoice_ids"), KeepsLinesIn: list("sale done"), ActionFields: list("locked"),
			Dialogs: []Dialog{createInvoice},
		},
		"sale.order.line": {Progress: list("qty_delivered qty_invoiced")},
	},
}

var createInvoice = Dialog{
	Model: "sale.advance.payment.inv", Method: "create_invoices", Source: "sale.order",
	Label:   "Create Invoice",
	Shown:   list("advance_payment_method"),
	Context: func([]int64) map[string]any { return map[string]any{"open_invoices": true} },
	Ignores: func(form map[string]any) Ignored {
		const fix = `A down payment takes advance_payment_method "percentage" with amount, or "fixed" with fixed_amount.`
		switch form["advance_payment_method"] {
		case "percentage":
			return Ignored{Fields: list("fixed_amount"), Fix: fix}
		case "fixed":
			return Ignored{Fields: list("amount"), Fix: fix}
		}
		return Ignored{Fields: list("amount fixed_amount"), Fix: fix}
	},
}

// reportedCustomer is what an analysis shows of a document's contact.
func reportedCustomer(report string) copies {
	return copies{
		model: report, from: "res.partner",
		same: "commercial_partner_id country_id state_id industry_id", paths: map[string]string{"partner_zip": "zip"},
	}
}

// reportedProduct is what an analysis shows of a line's product. Each has its own name for the category.
func reportedProduct(report, category string) copies {
	return copies{
		model: report, from: "product.product",
		same: "weight volume", paths: map[string]string{
			category: "categ_id", "product_uom": "uom_id", "product_uom_id": "uom_id",
		},
	}
}
