package catalog

import "slices"

// Noun is what people call the records of a model. Odoo's own label can mislead: an invoice is a "Journal Entry".
type Noun struct{ Model, Plural string }

// Nouns lists the main models of Odoo's apps, in the order in which to name them.
func Nouns() []Noun { return slices.Clone(nouns) }

var nouns = []Noun{
	{"res.partner", "Contacts"},
	{"hr.employee", "Employees"},
	{"crm.lead", "Leads and opportunities"},
	{"sale.order", "Sales orders"},
	{"purchase.order", "Purchase orders"},
	{"account.move", "Invoices and bills"},
	{"account.move", "Journal entries"},
	{"account.payment", "Payments"},
	{"product.template", "Products"},
	{"product.product", "Products"},
	{"stock.quant", "Stock on hand"},
	{"stock.picking", "Stock transfers"},
	{"project.project", "Projects"},
	{"project.task", "Tasks"},
}
