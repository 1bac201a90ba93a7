package catalog

import (
	_ "embed" // for the skill
	"slices"

	"odoo-mcpd/internal/kit/locale"
)

var _ = register(App{
	Name: "account", Sequence: 60,
	Preset: &Preset{
		Key: "invoicing", Name: "Invoicing", Sequence: 40,
		Summary:    "Invoices, bills, payments and journal entries, with their contacts, products and taxes.",
		OdooGroups: list("account.group_account_invoice account.group_account_readonly"),
		Models: slices.Concat(
			list(`account.move account.move.line account.payment account.invoice.report account.journal
				account.account account.partial.reconcile`),
			contactModels, productModels, amountModels),
		Jobs: "Enter, post, send and credit invoices and bills, register and match payments, send reminders, " +
			"and keep contacts and products.",
		Work: joinWork(contactWork, productWork, Work{
			"account.move": {
				Allow: edits,
				Methods: list(`action_post button_draft button_cancel send_document send_reminder create_credit_note
					match_payment duplicate schedule_activity`),
				Reports: list("account.report_invoice account.report_invoice_with_payments"),
			},
			"account.move.line": {Allow: editsLines}, // the form locks those of a posted entry
			"account.payment": {
				Allow: edits, Methods: list("action_post"), Reports: list("account.report_payment_receipt"),
			},
			"account.payment.register": {Methods: list("action_create_payments")},
			"account.move.reversal":    {Methods: list("reverse_moves")},
			"validate.account.move":    {Allow: fillsIn, Methods: list("validate_move")},
		}),
	},
	SecretFamilies: list("account_edi_proxy_client"), // credentials
	Models: Models{
		anyModel: {
			// These restate amounts that are computed beside them.
			Copies: []Copy{{Paths: Paths{
				"tax_totals": totals, "tax_totals_json": totals, "amount_by_group": totals, "string_to_hash": totals,
			}}},
			// These are edited in the list of journal items, also once their entry is posted.
			NeverLocked: list(`analytic_distribution analytic_account_id analytic_tag_ids date_maturity blocked
				no_followup`),
			ChosenLinks:      list("move_id"),
			PriceSubstitutes: list("debit credit"),
			ActsLater:        list("auto_post auto_post_until"),
		},
		"account.move": {
			Nouns:   []Noun{{Plural: "Invoices and bills", Sequence: 60}, {Plural: "Journal entries", Sequence: 70}},
			Aliases: phrases("invoice, vendor bill, credit note, refund, receipt"),
			FieldAliases: map[string][]string{
				"payment_state":         phrases("owe, owing, unpaid, outstanding, debt, debtor, receivable, payable"),
				"amount_residual":       phrases("owe, owing, outstanding, debt, debtor, receivable, payable, money"),
				"invoice_date_due":      phrases("owe, overdue, late"),
				"amount_untaxed_signed": phrases("revenue, turnover"),
			},
			FormerNames: list("account.invoice account.voucher"),

			ListFields: list(`name move_type partner_id invoice_date invoice_date_due state payment_state amount_total
				amount_residual currency_id company_id`),
			DetailFields: list("amount_untaxed invoice_line_ids ref invoice_origin date"),
			LineFields:   list("name quantity price_unit price_subtotal"),
			Order:        "date desc, name desc, id desc",
			Keywords:     moveKeywords,
			KnownBy:      list("invoice_origin payment_reference"),
			Jobs:         []Job{invoicingCustomer, billing},
			Recipes:      []Recipe{receivables, billsToPay, topCustomersByInvoices, revenueByMonth},
			Skills: []Skill{{
				Name: "overdue-invoices", Instructions: overdueInvoices,
				Description: "Find who owes money past its due date, rank the debts, and draft reminders.",
			}},

			Figures: Figures{
				journalAmounts: list(totals + ` amount_untaxed_signed amount_untaxed_in_currency_signed
					amount_tax_signed amount_total_signed amount_total_in_currency_signed amount_residual
					amount_residual_signed amount_paid tax_totals tax_totals_json amount_by_group
					quick_edit_total_amount payment_term_details invoice_payments_widget
					invoice_outstanding_credits_debits_widget`),
			},
			Copies: []Copy{{Paths: Paths{
				"partner_credit_warning":  creditWarning,
				"invoice_source_email":    "partner_id.email",
				"invoice_pdf_report_file": invoicePrint,
				"ubl_cii_xml_file":        invoicePrint + " partner_id.email partner_id.phone",
			}}},
			Printed: list(invoicePrint),

			LineModel: "account.move.line",
			LineLists: list("invoice_line_ids"), // Odoo makes the items for taxes and payment terms itself
			Progress:  list("payment_state is_move_sent"),
			Dialogs:   []Dialog{registerPayment, reverse},
			Actions:   []*BusinessAction{sendInvoice, sendReminder, createCreditNote, matchPayment},

			Document: accountMove, Buttons: moveButtons, Duplicates: duplicateInvoices,
			Overruled: map[string]string{"invoice_date_due": "invoice_payment_term_id"},

			Sections: invoiceSections,
		},
		"account.move.line": {
			Aliases:     phrases("invoice line, ledger"),
			FormerNames: list("account.invoice.line account.invoice.tax"),

			ListFields: list("move_id date account_id partner_id name debit credit date_maturity company_id"),
			Order:      "date desc, move_name desc, id",
			KnownBy:    list("move_id.name"),
			Reports: []Report{
				profitAndLoss, balanceSheet, trialBalance, agedReceivable, agedPayable, cashReport, taxReport, marginReport,
			},

			Figures: Figures{
				journalAmounts: list(`price_unit price_subtotal price_total debit credit balance cumulated_balance
					amount_currency amount_residual amount_residual_currency tax_base_amount discount_amount_currency
					discount_balance extra_tax_data`),
			},
			Copies: []Copy{{Paths: Paths{"price_subtotal": invoiceLine, "price_total": invoiceLine}}},
			Exclusions: []Exclusion{{
				journalAmounts, "payment_id", unset("payment_id"),
				"The journal items of payments are left out, since their names can quote a hidden amount.",
			}},

			PricedByForm: true, // up to Odoo 15
			InStep:       [][]string{list("debit credit balance amount_currency")},

			Sections: journalItemSections,
		},
		"account.payment": {
			Nouns:      []Noun{{Plural: "Payments", Sequence: 80}},
			ListFields: list("name date partner_id payment_type amount currency_id state journal_id company_id"),
			Keywords:   Keywords{Paths: list("memo"), Facts: list("amount currency_id")},
			Order:      "date desc, id desc",
			Figures: Figures{
				journalAmounts: list("amount amount_signed amount_company_currency_signed amount_available_for_refund"),
			},
			Printed:      list("amount date partner_id memo ref"),
			ActionFields: list("state"), // from Odoo 18, setting it posts the journal entry
			Document:     accountPayment,
			Buttons:      paymentButtons,
		},
		"account.invoice.report": {
			Order: "invoice_date desc, id desc",
			CostFields: []CostField{
				{
					Name: "price_margin", Bias: "overstated", Amount: "price_subtotal",
					Basis: "price_margin uses today's cost in each invoice's own company, " +
						"not the cost at the time of the sale.",
					ZeroCostDomain: `[["move_type","=like","out%"],["quantity","!=",0],["inventory_value","=",0]]`,
				},
				{
					Name: "inventory_value", Bias: "incomplete", Amount: "price_subtotal",
					Basis:          "inventory_value uses today's cost in each invoice's own company.",
					ZeroCostDomain: `[["product_id","!=",false],["quantity","!=",0],["inventory_value","=",0]]`,
				},
			},
			Figures: Figures{
				journalAmounts: list(`price_average price_subtotal price_subtotal_currency price_total
					price_total_currency`),
				cost: list("price_margin inventory_value"),
			},
			Copies: []Copy{
				{
					From: "account.move",
					Same: list(`state move_type partner_id invoice_user_id fiscal_position_id payment_state
						invoice_date invoice_date_due team_id journal_id company_id`),
					Paths: Paths{"commercial_partner_id": "partner_id"},
				},
				{
					From: "account.move.line",
					Same: list("move_id product_id account_id analytic_account_id quantity price_subtotal price_total"),
					Paths: Paths{
						"price_subtotal_currency": "price_subtotal", "price_total_currency": "price_total",
						"price_average": "price_subtotal", "price_margin": "price_subtotal",
						"inventory_value": "quantity",
					},
				},
				reportedContact,
				reportedProduct("product_categ_id"),
			},
		},
		"account.account": {
			CodeField: "code",
			Copies: []Copy{{From: "account.move.line", Paths: Paths{
				"current_balance": "balance", "opening_balance": "balance", "opening_debit": "debit",
				"opening_credit": "credit",
			}}},
		},
		"account.journal": {Copies: []Copy{{From: "account.move.line", Paths: Paths{
			"current_statement_balance": "balance", "kanban_dashboard": "balance", "kanban_dashboard_graph": "balance",
		}}}},
		"account.partial.reconcile": {
			Figures: Figures{journalAmounts: list("amount debit_amount_currency credit_amount_currency")},
		},
		"account.bank.statement.line": {
			Figures: Figures{journalAmounts: list("amount amount_currency amount_residual running_balance")},
		},
		"account.analytic.plan": {FormerNames: list("account.analytic.group")},
		"account.analytic.line": {FormerNames: list("hr.timesheet hr.analytic.timesheet")},

		"res.partner": {Copies: []Copy{{From: "account.move", Paths: Paths{
			"credit": "amount_residual", "debit": "amount_residual", "total_invoiced": "amount_untaxed",
		}}}},
		"product.product": {Copies: []Copy{{From: "account.move.line", Paths: Paths{
			"sale_avg_price": "price_unit", "purchase_avg_price": "price_unit", "turnover": "balance",
			"total_cost": "balance", "total_margin": "balance", "total_margin_rate": "balance",
			"sales_gap": "balance", "purchase_gap": "balance",
		}}}},
	},
	Lookalikes: []Lookalike{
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
})

// The fields in which a company has the end of its fiscal year, where this app is installed.
const (
	FiscalYearDayField   = "fiscalyear_last_day"
	FiscalYearMonthField = "fiscalyear_last_month"
)

// amountModels go into the preset of an app whose records have amounts.
var amountModels = list("res.currency account.tax account.payment.term")

// An invoice, a payment and any other entry keep their amounts in the same journal items, so these are one figure.
var journalAmounts = &Figure{Covers: "the amounts of all invoices, bills, payments and journal items, " +
	"what is due and paid of them, the amounts in the invoice analysis, and the balances of contacts, accounts and " +
	"journals"}

const (
	totals        = "amount_untaxed amount_tax amount_total"
	creditWarning = "partner_id.credit partner_id.credit_limit partner_id.credit_to_invoice"
	invoiceLine   = "price_unit quantity discount"
	invoicePrint  = totals + addressee +
		`amount_residual invoice_date invoice_date_due invoice_origin ref payment_reference
		partner_shipping_id partner_bank_id invoice_payment_term_id narration
		invoice_line_ids.name invoice_line_ids.quantity invoice_line_ids.discount`
)

var registerPayment = Dialog{
	Model: "account.payment.register", Method: "action_create_payments",
	Label: "Register Payment", Opener: "action_register_payment",
	Shown:   list("amount currency_id journal_id payment_date communication"),
	Button:  registerPaymentButton,
	Reads:   list("payment_difference early_payment_discount_mode"),
	Assumes: func(records int) Values { return Values{"can_edit_wizard": true, "group_payment": records == 1} },
	// Merely to show the memo of a grouped payment, Odoo 19 uses up a number of a sequence.
	PreviewedForOne: list("communication"),
	Ignores: func(form map[string]any) Ignored {
		if isOnePayment(form) {
			return Ignored{}
		}
		return Ignored{
			Fields: list("amount currency_id communication payment_difference_handling writeoff_account_id " +
				"writeoff_label"),
			Fix:     locale.New("catalog.group_payment"),
			Instead: "Odoo pays all that is due on each of these.",
		}
	},
}

var reverse = Dialog{
	Model: "account.move.reversal", Method: "reverse_moves",
	Label: "Reverse", Opener: "action_reverse",
	Shown: list("date journal_id"), Button: reverseButton,
}

var (
	receivables = Recipe{
		Sequence: 10,
		Phrases:  agedReceivable.Phrases, Report: agedReceivable.Name,
		Gives: "What each customer owes, net of credit notes, due yet or not, and the oldest due date. Payments not " +
			"yet matched are not deducted",
		Domain: `[["move_type", "in", ["out_invoice", "out_refund", "out_receipt"]], ["state", "=", "posted"],
		["amount_residual", "!=", 0]]`,
		GroupBy:    list("commercial_partner_id"),
		Aggregates: list("amount_residual_signed:sum invoice_date_due:min __count"),
		Order:      "amount_residual_signed:sum desc",
	}
	billsToPay = Recipe{
		Sequence: 20,
		Phrases:  agedPayable.Phrases, Report: agedPayable.Name,
		Gives: "Vendor bills and receipts to pay, the earliest due first. One in instalments shows the date of its " +
			"last. Credit notes not yet matched are not deducted",
		Domain: `[["move_type", "in", ["in_invoice", "in_receipt"]], ["state", "=", "posted"],
		["amount_residual", ">", 0]]`,
		Fields: list("name partner_id invoice_date_due amount_residual currency_id"),
		Order:  "invoice_date_due", Limit: 30, Count: true,
	}
	topCustomersByInvoices = Recipe{
		Sequence: 40,
		Phrases:  bestCustomers, Period: "this quarter",
		Gives: "Customers by invoiced revenue without tax, net of credit notes",
		Domain: `[["move_type", "in", ["out_invoice", "out_refund", "out_receipt"]], ["state", "=", "posted"],
		["invoice_date", "=", "$period"]]`,
		GroupBy:    list("commercial_partner_id"),
		Aggregates: list("amount_untaxed_signed:sum"),
		Order:      "amount_untaxed_signed:sum desc", Limit: 10,
	}
	revenueByMonth = Recipe{
		Sequence: 60,
		Phrases:  phrases("revenue, turnover, sale by|per month, monthly sale"),
		Report:   profitAndLoss.Name, Period: "last year to this year",
		Gives: "Invoiced revenue without tax by month. A month without invoices has no row",
		Domain: `[["move_type", "in", ["out_invoice", "out_refund", "out_receipt"]], ["state", "=", "posted"],
		["invoice_date", "=", "$period"]]`,
		GroupBy:    list("invoice_date:month"),
		Aggregates: list("amount_untaxed_signed:sum"),
	}
)

//go:embed skills/overdue-invoices.md
var overdueInvoices string

var moveKeywords = Keywords{
	LinePaths: list("invoice_line_ids.product_id.name"), Date: "date", Kind: KindField,
	Facts: list("payment_state amount_total currency_id"),
	Kinds: []Filter{
		filter("customer invoice, sales invoice", `[["move_type", "=", "out_invoice"]]`),
		filter("bill, vendor bill, supplier bill, vendor invoice, supplier invoice, purchase invoice",
			`[["move_type", "=", "in_invoice"]]`),
		filter("invoice", `[["move_type", "in", ["out_invoice", "in_invoice"]]]`),
		filter("credit note, refund", `[["move_type", "in", ["out_refund", "in_refund"]]]`),
		filter("receipt", `[["move_type", "in", ["out_receipt", "in_receipt"]]]`),
	},
	States: []Filter{
		filter("unpaid, not paid, open, outstanding, due, owed, owing, owe", `[`+unpaidMove+`]`),
		filter("overdue, past due, late", `[`+unpaidMove+`, ["invoice_date_due", "<", "today"]]`),
		filter("paid, settled", `[["payment_state", "in", ["paid", "in_payment"]]]`),
	},
}

const unpaidMove = `["move_type", "!=", "entry"], ["state", "=", "posted"],
	["payment_state", "in", ["not_paid", "partial"]]`

var bestCustomers = phrases("best|top|biggest|largest customer|client, customer|client|who buy|bought most, " +
	"best|top|biggest|largest customer|client revenue|sale|turnover")
