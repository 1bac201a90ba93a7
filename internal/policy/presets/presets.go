// Package presets holds ready-made access groups, one for each of Odoo's main apps. They only read.
package presets

import (
	"slices"

	"odoo-mcpd/internal/policy"
)

// Preset is a ready-made access group.
type Preset struct {
	Key, Name, Summary string
	// odooGroups are the app's own groups, whose members get the preset.
	odooGroups []string
	// models start with the one that shows that the app is installed.
	models []string
}

// The small models that questions about an app lean on.
var (
	contacts = []string{"res.partner", "res.partner.category", "res.country", "res.country.state"}
	products = []string{"product.product", "product.template", "product.category", "uom.uom"}
	amounts  = []string{"res.currency", "account.tax", "account.payment.term"}
)

// activities go with every preset. Only those on readable models show, which get_messages gives already,
// one record at a time.
var activities = []string{"mail.activity", "mail.activity.type"}

var all = []Preset{
	{
		"contacts", "Contacts", "Companies and people, with their tags, industries and countries.",
		[]string{"base.group_user"},
		slices.Concat(contacts, []string{"res.partner.industry"}),
	},
	{
		"sales", "Sales", "Quotations and orders, with their customers, products and pricelists.",
		[]string{"sales_team.group_sale_salesman"},
		slices.Concat([]string{
			"sale.order", "sale.order.line", "sale.report", "crm.team", "crm.tag", "product.pricelist",
		}, contacts, products, amounts),
	},
	{
		"crm", "CRM", "Leads and opportunities, with their contacts, stages and teams.",
		[]string{"sales_team.group_sale_salesman"},
		slices.Concat([]string{
			"crm.lead", "crm.stage", "crm.team", "crm.tag", "crm.lost.reason", "utm.source", "utm.medium",
			"utm.campaign", "res.currency",
		}, contacts),
	},
	{
		"invoicing", "Invoicing", "Invoices, bills, payments and journal entries, with their contacts, products " +
			"and taxes.",
		[]string{"account.group_account_invoice", "account.group_account_readonly"},
		slices.Concat([]string{
			"account.move", "account.move.line", "account.payment", "account.invoice.report", "account.journal",
			"account.account",
		}, contacts, products, amounts),
	},
	{
		"inventory", "Inventory", "Stock on hand and transfers, with their products, locations and contacts.",
		[]string{"stock.group_stock_user"},
		slices.Concat([]string{
			"stock.picking", "stock.move", "stock.move.line", "stock.quant", "stock.picking.type", "stock.location",
			"stock.warehouse", "stock.warehouse.orderpoint",
			"stock.lot", "stock.production.lot", // one model, renamed in Odoo 16
		}, contacts, products),
	},
	{
		"purchase", "Purchase", "Requests for quotation and orders, with their vendors, products and prices.",
		[]string{"purchase.group_purchase_user"},
		slices.Concat([]string{"purchase.order", "purchase.order.line", "purchase.report", "product.supplierinfo"},
			contacts, products, amounts),
	},
	{
		"projects", "Projects", "Projects and tasks, with their stages, tags and customers.",
		[]string{"project.group_project_user"},
		slices.Concat([]string{
			"project.project", "project.task", "project.task.type", "project.tags", "project.milestone",
		}, contacts),
	},
}

// Fitting lists the presets of the installed apps, each without the models that this Odoo lacks.
func Fitting(installed func(model string) bool) []Preset {
	var fitting []Preset
	for _, preset := range all {
		if installed(preset.models[0]) {
			preset.models = slices.DeleteFunc(slices.Concat(preset.models, activities),
				func(model string) bool { return !installed(model) })
			fitting = append(fitting, preset)
		}
	}
	return fitting
}

// Group is the preset as an access group.
func (p Preset) Group() policy.Group {
	group := policy.Group{
		Name: p.Name, Members: policy.Members{OdooGroups: slices.Clone(p.odooGroups)}, Models: map[string]policy.Rule{},
	}
	for _, model := range p.models {
		group.Models[model] = policy.Rule{Allow: []policy.Operation{policy.Read}}
	}
	return group
}
