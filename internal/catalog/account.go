package catalog

// An invoice, a payment and any other entry keep their amounts in the same journal items, so these are one figure.
var journalAmounts = &Figure{Covers: "the amounts of all invoices, bills, payments and journal items, " +
	"what is due and paid of them, the amounts in the invoice analysis, and the balances of contacts, accounts and " +
	"journals"}

const (
	creditWarning = "partner_id.credit partner_id.credit_limit partner_id.credit_to_invoice"
	invoiceLine   = "price_unit quantity discount"
	invoicePrint  = totals + addressee +
		`amount_residual invoice_date invoice_date_due invoice_origin ref payment_reference
		partner_shipping_id partner_bank_id invoice_payment_term_id narration
		invoice_line_ids.name invoice_line_ids.quantity invoice_line_ids.discount`
)

var account = app{
	copies: []copies{
		{
			model: "account.invoice.report", from: "account.move",
			same: `state move_type partner_id invoice_user_id fiscal_position_id payment_state invoice_date invoice_date_due
				team_id journal_id company_id`,
			paths: map[string]string{"commercial_partner_id": "partner_id"},
		},
		{
			model: "account.invoice.report", from: "account.move.line",
			same: "move_id product_id account_id analytic_account_id quantity price_subtotal price_total",
			paths: map[string]string{
				"price_subtotal_currency": "price_subtotal", "price_total_currency": "price_total",
				"price_average": "price_subtotal", "price_margin": "price_subtotal", "inventory_value": "quantity",
			},
		},
		reportedCustomer("account.invoice.report"),
		reportedProduct("account.invoice.report", "product_categ_id"),
		{model: "account.move", paths: map[string]string{
			"partner_credit_warning": creditWarning, "invoice_source_email": "partner_id.email",
			"invoice_pdf_report_file": invoicePrint, "ubl_cii_xml_file": invoicePrint +
				" partner_id.email partner_id.phone",
		}},
		{
			model: "account.move.line", paths: map[string]string{
				"price_subtotal": invoiceLine, "price_total": invoiceLine,
			},
		},
		{model: "res.partner", from: "account.move", paths: map[string]string{
			"credit": "amount_residual", "debit": "amount_residual", "total_invoiced": "amount_untaxed",
		}},
		{model: "account.account", from: "account.move.line", paths: map[string]string{
			"current_balance": "balance", "opening_balance": "balance", "opening_debit": "debit",
			"opening_credit": "credit",
		}},
		{model: "account.journal", from: "account.move.line", paths: map[string]string{
			"current_statement_balance": "balance", "kanban_dashboard": "balance", "kanban_dashboard_graph": "balance",
		}},
		{model: "product.product", from: "account.move.line", paths: map[string]string{
			"sale_avg_price": "price_unit", "purchase_avg_price": "price_unit", "turnover": "balance",
			"total_cost":   "balance",
			"total_margin": "balance", "total_margin_rate": "balance", "sales_gap": "balance",
			"purchase_gap": "balance",
		}},
	},
	figures: map[*Figure]map[string]string{
		journalAmounts: {
			"account.move": totals + ` amount_untaxed_signed amount_untaxed_in_currency_signed amount_tax_signed
				amount_total_signed amount_total_in_currency_signed amount_residual amount_residual_signed amount_paid
				tax_totals tax_totals_json amount_by_group quick_edit_total_amount payment_term_details
				invoice_payments_widget invoice_outstanding_credits_debits_widget`,
			"account.move.line": `price_unit price_subtotal price_total debit credit balance cumulated_balance amount_currency
				amount_residual amount_residual_currency tax_base_amount discount_amount_currency discount_balance extra_tax_data`,
			"account.payment": "amount amount_signed amount_company_currency_signed " +
				"amount_available_for_refund",
			"account.invoice.report": "price_average price_subtotal price_subtotal_currency price_total " +
				"price_total_currency",
			"account.partial.reconcile":   "amount debit_amount_currency credit_amount_currency",
			"account.bank.statement.line": "amount amount_currency amount_residual running_balance",
		},
		cost: {"account.invoice.report": "price_margin inventory_value"},
	},
	exclusions: []Exclusion{{
		journalAmounts, "account.move.line", "payment_id", unset("payment_id"),
		"The journal items of payments are left out, since their names can quote a hidden amount.",
	}},
	lookalikes: []Lookalike{
		{
			Field{"product.template", "list_price"},
			Field{"account.move.line", "price_unit"},
			"An invoice line has the sales price, unless its order or its author changes it.",
		},
		{
			Field{"product.product", "standard_price"},
			Field{"account.move.line", "price_unit"},
			"The price on a vendor's bill is often the product's cost.",
		},
	},
	costed: map[string][]Costed{
		"account.invoice.report": {
			{
				Name: "price_margin", Bias: "overstated", Amount: "price_subtotal",
				Basis: "price_margin uses today's cost in each invoice's own company, not the cost at the time of " +
					"the sale.",
				Uncosted: `[["move_type","=like","out%"],["quantity","!=",0],["inventory_value","=",0]]`,
			},
			{
				Name: "inventory_value", Bias: "incomplete", Amount: "price_subtotal",
				Basis:    "inventory_value uses today's cost in each invoice's own company.",
				Uncosted: `[["product_id","!=",false],["quantity","!=",0],["inventory_value","=",0]]`,
			},
		},
	},
	printed: map[string]string{
		"account.move":    invoicePrint,
		"account.payment": "amount date partner_id memo ref",
	},
	Models: Models{
		anyModel: {
			ChosenLinks: list("move_id"), PriceSubstitutes: list("debit credit"),
			ActsLater: list("auto_post auto_post_until"),
			NeverLocked: list("analytic_distribution analytic_account_id analytic_tag_ids date_maturity blocked " +
				"no_followup"),
		},
		"account.move": {
			Progress:  list("payment_state is_move_sent"),
			LineLists: list("invoice_line_ids"), // Odoo makes the items for taxes and payment terms itself
			Dialogs:   []Dialog{registerPayment, reverse},
		},
		"account.move.line": {PricedByForm: true, InStep: [][]string{list("debit credit balance amount_currency")}},
		"account.payment":   {ActionFields: list("state")},
	},
}

var registerPayment = Dialog{
	Model: "account.payment.register", Method: "action_create_payments", Source: "account.move",
	Label: "Register Payment", Opener: "action_register_payment",
	Shown: list("amount currency_id journal_id payment_date communication"),
	// Merely to show the memo of a grouped payment, Odoo 19 uses up a number of a sequence.
	PreviewedForOne: list("communication"),
	Ignores: func(form map[string]any) Ignored {
		if form["can_edit_wizard"] == true && form["group_payment"] == true {
			return Ignored{}
		}
		return Ignored{
			Fields: list("amount currency_id communication payment_difference_handling writeoff_account_id " +
				"writeoff_label"),
			Fix: "It would pay each invoice in full. Name one invoice, or several of one partner, with " +
				"group_payment true.",
			Instead: "Odoo pays all that is due on each of these.",
		}
	},
}

var reverse = Dialog{
	Model: "account.move.reversal", Method: "reverse_moves", Source: "account.move",
	Label: "Reverse", Opener: "action_reverse",
	Shown: list("date journal_id"),
}
