package records

import (
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/relevance"
)

// everydayWords are what people call a model's records, where Odoo's own label says something else.
var everydayWords = map[string]string{
	"account.move":      "invoice, vendor bill, credit note, refund, receipt",
	"account.move.line": "invoice line, ledger",
	"res.partner":       "customer, client, vendor, supplier, address",
	"sale.order":        "quotation, quote, offer",
	"purchase.order":    "request for quotation, rfq",
	"crm.lead":          "opportunity, deal, pipeline, prospect",
	"product.template":  "item, article, catalogue",
	"product.product":   "item, article, sku",
	"stock.picking":     "delivery, shipment, receipt",
	"stock.quant":       "inventory, on hand, stock level",
	"mrp.production":    "manufacturing",
	"hr.employee":       "staff",
	"hr.leave":          "holiday, vacation, absence",
	"project.task":      "todo",
	"mail.activity":     "todo, reminder, follow up",
	"calendar.event":    "meeting, appointment",
}

// everydayFields are the words in which people ask for a field, by model and field.
var everydayFields = map[[2]string]string{
	{
		"account.move", "payment_state",
	}: "owe, owing, unpaid, outstanding, debt, debtor, receivable, payable",
	{
		"account.move", "amount_residual",
	}: "owe, owing, outstanding, debt, debtor, receivable, payable, money",
	{"account.move", "invoice_date_due"}:              "owe, overdue, late",
	{"account.move", "amount_untaxed_signed"}:         "revenue, turnover",
	{"sale.order", "amount_untaxed"}:                  "revenue, turnover, sold, best, top, biggest",
	{"sale.order", "validity_date"}:                   "expire, expiry, valid",
	{"stock.quant", "value"}:                          "worth, valuation",
	{"sale.order", "partner_id"}:                      "customer, client, buyer",
	{"sale.report", "price_subtotal"}:                 "revenue, turnover, sold, selling, bestseller",
	{"purchase.order", "amount_untaxed"}:              "spend, spent, spending, bought",
	{"stock.picking", "scheduled_date"}:               "late, delayed, overdue",
	{"product.product", "qty_available"}:              "stock, low, inventory, shortage",
	{"stock.warehouse.orderpoint", "product_min_qty"}: "stock, low, reorder, replenish, shortage",
}

// everydayParts makes a list of everyday words searchable.
func everydayParts(words string) (parts []relevance.Part) {
	for word := range strings.SplitSeq(words, ", ") {
		parts = append(parts, relevance.Part{Text: word, Weight: 1})
	}
	return parts
}

// successiveNames are the names that one model has had in different versions.
var successiveNames = [][]string{
	{"account.invoice", "account.voucher", "account.move"},
	{"account.invoice.line", "account.invoice.tax", "account.move.line"},
	{"account.analytic.group", "account.analytic.plan"},
	{"hr.timesheet", "hr.analytic.timesheet", "account.analytic.line"},
	{"crm.opportunity", "crm.lead"},
	{"crm.case.section", "crm.team"},
	{"crm.lead.tag", "crm.tag"},
	{"sale.subscription", "sale.order"},
	{"project.issue", "project.task"},
	{"product.uom", "uom.uom"},
	{"stock.production.lot", "stock.lot"},
	{"stock.quant.package", "stock.package"},
	{"stock.location.route", "stock.route"},
	{"stock.pack.operation", "stock.move.line"},
	{"stock.inventory", "stock.inventory.line", "stock.quant"},
	{"procurement.rule", "stock.rule"},
	{"mail.channel", "discuss.channel"},
	{"hr.holidays", "hr.leave"},
	{"hr.holidays.status", "hr.leave.type"},
	{"hr.contract", "hr.version"},
	{"mail.mass_mailing", "mailing.mailing"},
	{"coupon.program", "loyalty.program"},
}

// otherNames lists what a model is called in other versions.
func otherNames(model string) []string {
	for _, names := range successiveNames {
		if slices.Contains(names, model) {
			return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == model })
		}
	}
	return nil
}

// modelNamesIn picks the words of a question that could be technical names, written with dots or as tables are.
func modelNamesIn(question string) []string {
	var names []string
	for word := range strings.FieldsSeq(strings.ToLower(question)) {
		word = strings.Trim(word, "\"'`.,;:?!()[]")
		names = append(names, word, strings.ReplaceAll(word, "_", "."))
	}
	return names
}
