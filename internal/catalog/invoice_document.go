package catalog

import (
	"cmp"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file says how an invoice or a bill is previewed: its words, totals, prices and duplicates.

var moveTerms = map[string]Term{
	"out_invoice": {Word: "document.invoice", Plural: "document.invoices"},
	"out_refund":  {Word: "document.credit_note", Plural: "document.credit_notes"},
	"out_receipt": {Word: "document.sales_receipt", Plural: "document.sales_receipts"},
	"in_invoice":  {Word: "document.vendor_bill", Plural: "document.vendor_bills", FromParty: true},
	"in_refund":   {Word: "document.vendor_credit_note", Plural: "document.vendor_credit_notes", FromParty: true},
	"in_receipt":  {Word: "document.purchase_receipt", Plural: "document.purchase_receipts", FromParty: true},
}

func isInvoice(move Values) bool { return moveTerms[move.text(KindField)].Word != "" }

var accountMove = &Document{
	Term: func(move Values) Term {
		entry := Term{Word: "document.journal_entry", Plural: "document.journal_entries"}
		return cmp.Or(moveTerms[move.text(KindField)], entry)
	},
	Party: "partner_id", Facts: list("invoice_date invoice_date_due"), Totals: list(totals),
	Reads:    list("state move_type commercial_partner_id ref"),
	Lines:    list("invoice_line_ids"),
	Columns:  list("quantity price_unit discount tax_ids price_subtotal"),
	Units:    list("product_uom_id"),
	Complete: completeMove,
	Follows:  map[string]string{"invoice_date_due": "invoice_date"},
	Pricing: &Pricing{
		Inputs: list(`move_type partner_id currency_id journal_id company_id fiscal_position_id invoice_payment_term_id
			invoice_cash_rounding_id`),
		Dates: list("invoice_date invoice_date_due"),
		LineInputs: list(`display_type product_id quantity product_uom_id price_unit discount tax_ids account_id
			extra_tax_data`),
		Outputs: list("tax_totals"),
		Carrier: Field{"account.move", "duplicated_ref_ids"},
		DrawsOn: slices.Concat(salesTerms, purchaseTerms), PricedFrom: list("product.product"),
		Filled:     list("invoice_payment_term_id fiscal_position_id currency_id journal_id"),
		LineFilled: list("product_uom_id price_unit tax_ids"),
		InContext:  list("move_type journal_id"),
		Triggers:   list("currency_id"), SentIn: "line_ids", Marks: Values{"recompute_tax_line": true},
		TaxesOf: func(move Values) string {
			if moveTerms[move.text(KindField)].FromParty {
				return "supplier_taxes_id"
			}
			return "taxes_id"
		},
		SentInOutputs: list("tax_line_id amount_currency"),
	},
}

// These decide the prices, taxes and due dates of what is sold, and of what is bought.
var (
	salesTerms = slices.Concat(fieldsOf("product.product", "list_price lst_price taxes_id"),
		fieldsOf("res.partner", "property_account_position_id property_payment_term_id"))
	purchaseTerms = slices.Concat(fieldsOf("product.product", "standard_price supplier_taxes_id"),
		fieldsOf("res.partner", "property_account_position_id property_supplier_payment_term_id"))
)

// completeMove takes the totals from the summary of taxes, since only a saved invoice has the journal items that its
// total fields add up.
func completeMove(move *Record) {
	summary, _ := move.Values["tax_totals"].(map[string]any)
	delete(move.Values, "tax_totals")
	untaxed, total := summary["base_amount_currency"], summary["total_amount_currency"]
	if total == nil { // up to Odoo 17
		untaxed, total = summary["amount_untaxed"], summary[TotalField]
	}
	if items, computed := move.Values["line_ids"].([]Values); computed { // up to Odoo 15
		untaxed = move.Values["amount_untaxed"]
		total = locale.RoundAmount(move.number("amount_untaxed")+roundedTaxes(*move, items), move.currency())
		delete(move.Values, "line_ids")
	}
	if total != nil {
		move.Values["amount_untaxed"], move.Values[TotalField] = untaxed, total
		tax := move.number(TotalField) - move.number("amount_untaxed")
		move.Values["amount_tax"] = locale.RoundAmount(tax, move.currency())
	}
	if !isInvoice(move.Values) {
		move.Lines, move.Values["amount_untaxed"], move.Values["amount_tax"] = nil, nil, nil
	}
}

// roundedTaxes adds up an invoice's tax items as they will be stored. An onchange leaves them unrounded.
func roundedTaxes(move Record, items []Values) (sum float64) {
	for _, item := range items {
		if item.has("tax_line_id") {
			sum += locale.RoundAmount(item.number("amount_currency"), move.currency())
		}
	}
	if slices.Contains(list("out_invoice out_receipt in_refund"), move.text(KindField)) {
		return -sum
	}
	return sum
}

// Other entries are left out, since those that value stock may be hidden.
var openInvoices = domain.And{differs("state", "cancel"), differs(KindField, "entry")}

// Odoo gives all credit notes of an invoice the same reference, such as "Reversal of: INV/2027/00001".
var withOwnReference = domain.Or{
	unset("reversed_entry_id"), domain.Condition{Path: "ref", Operator: domain.NotLike, Value: ":"},
}

var duplicateInvoices = []Match{
	{Fields: list("move_type commercial_partner_id ref"), Among: domain.And{openInvoices, withOwnReference}},
	{Fields: list("move_type commercial_partner_id invoice_date amount_total"), Among: openInvoices},
}
