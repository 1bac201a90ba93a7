package policy

import (
	"crypto/rand"
	"maps"
	"slices"
	"testing"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/policy"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// business is a product that was bought, stocked, sold and invoiced, as people do it in Odoo,
// at prices that nothing else has.
type business struct {
	*persona.Salesperson
	key string

	customer, vendor, goods, lead, sale, invoice, purchase int64
	// quoted is the order's total when it was mailed, which has changed since.
	quoted float64
}

const (
	plantedCost, plantedListPrice            = 731.57, 2468.13
	plantedSalePrice, plantedInvoicePrice    = 1873.29, 1951.43
	plantedPurchasePrice, plantedVendorPrice = 412.83, 397.61
	plantedRevenue, plantedPayment           = 86421.37, 3517.19
	plantedCreditLimit                       = 9182.73
	plantedPhone, plantedEmail               = "+33 1 99 00 73 41", "ysolde.quarrington@example.com"
	plantedStreet, plantedVAT                = "81 Quarrington Wharf", "FR40303265045"
	bought, sold                             = 13, 7
)

// presetPolicy gives everyone all of the presets, and hides what is given as YAML.
func presetPolicy(t *testing.T, hidden string) string {
	t.Helper()
	rules := gt.Args{}
	for _, model := range presetModels() {
		rules[model] = gt.Args{"allow": []policy.Operation{policy.Read}}
	}
	return `
settings: {enabled: true, accept_odoo_api_keys: true, legacy_api: true, user_group: base.group_user,
  requests_per_minute: 0, odoo_timeout_seconds: 120}
access_groups:
  - {name: Presets, members: {odoo_groups: [base.group_user]}, models: ` + gt.JSON(t, rules) + `}
  - {name: Discreet, members: {odoo_groups: [base.group_user]}, models: {` + hidden + `}}`
}

// presetModels adds messages and attachments, which a preset opens only one record at a time.
func presetModels() []string {
	models := map[string]policy.Rule{"mail.message": {}, "ir.attachment": {}}
	for _, preset := range catalog.Presets(func(string) bool { return true }) {
		maps.Copy(models, policy.PresetGroup(preset).Models)
	}
	return slices.Sorted(maps.Keys(models))
}

// newManager is a business with no records yet, whose user may see all that the presets hold and administers nothing.
func newManager(t *testing.T) *business {
	t.Helper()
	g := gt.Start(t, presetPolicy(t, ""))
	user := g.Odoo.NewUser(t, "sales_team.group_sale_manager", "account.group_account_manager",
		"account.group_account_readonly",
		"stock.group_stock_manager", "purchase.group_purchase_manager", "project.group_project_manager")
	key := gt.NewKey(t, user)
	return &business{
		Salesperson: &persona.Salesperson{
			App: g.App(key), Gateway: g, User: user, Admin: g.Odoo.Admin(), Tag: "T" + rand.Text()[:10],
		}, key: key,
	}
}

func newBusiness(t *testing.T) *business {
	t.Helper()
	defer odootest.LockInvoices(t)()
	defer odootest.LockPrinting(t)()
	b := newManager(t)
	b.customer = b.NewContact(t, "Customer", gt.Args{
		"is_company": true, "lang": "fr_FR", "credit_limit": plantedCreditLimit,
		"phone": plantedPhone, "email": plantedEmail, "street": plantedStreet, "vat": plantedVAT,
	})
	b.vendor = b.NewContact(t, "Vendor", gt.Args{"email": "vendor@example.com"})
	b.stock(t)
	b.sell(t)
	b.bill(t)
	project := b.Admin.Create(t, "project.project", gt.Args{"name": b.Tag, "partner_id": b.customer})
	b.Admin.Create(t, "project.task", gt.Args{"name": b.Tag, "project_id": project, "partner_id": b.customer})
	return b
}

func (b *business) modern() bool { return b.Gateway.Odoo.Major >= 19 }

func (b *business) press(t *testing.T, model string, id int64, method string) {
	t.Helper()
	b.Admin.Call(t, nil, model, method, []any{[]int64{id}}, nil)
}

func (b *business) linked(t *testing.T, model string, id int64, field string) []int64 {
	t.Helper()
	return gt.Decode[[]int64](t, gt.JSON(t, b.Admin.Read(t, model, id, field)[field]))
}

func (b *business) amounts(t *testing.T, model string, id int64, fields ...string) (amounts []float64) {
	t.Helper()
	record := b.Admin.Read(t, model, id, fields...)
	for _, field := range fields {
		amounts = append(amounts, record[field].(float64))
	}
	return amounts
}

// stock buys and receives the goods, which are valued as they move.
func (b *business) stock(t *testing.T) {
	t.Helper()
	goods := gt.Args{
		"name": b.Tag + " Lamp", "type": "product", "standard_price": plantedCost, "list_price": plantedListPrice,
		"invoice_policy": "order",
		"categ_id": b.Admin.Create(t, "product.category", gt.Args{
			"name": b.Tag, "property_valuation": "real_time",
		}),
		"seller_ids": []any{[]any{0, 0, gt.Args{"name": b.vendor, "price": plantedVendorPrice}}},
	}
	if b.modern() {
		goods["type"], goods["is_storable"] = "consu", true
		goods["seller_ids"] = []any{[]any{0, 0, gt.Args{"partner_id": b.vendor, "price": plantedVendorPrice}}}
	}
	b.goods = b.Admin.Create(t, "product.product", goods)
	b.purchase = b.Admin.Create(t, "purchase.order", gt.Args{"partner_id": b.vendor, "order_line": []any{
		[]any{0, 0, gt.Args{"product_id": b.goods, "product_qty": bought, "price_unit": plantedPurchasePrice}},
	}})
	b.press(t, "purchase.order", b.purchase, "button_confirm")
	b.mail(t, "purchase.order", b.purchase, b.Gateway.Odoo.Ref(t, "purchase.email_template_edi_purchase_done"))
	b.transfer(t, b.linked(t, "purchase.order", b.purchase, "picking_ids")[0], bought)
}

func (b *business) transfer(t *testing.T, picking int64, quantity int) {
	t.Helper()
	if !b.modern() {
		b.Admin.Write(t, "stock.move", b.linked(t, "stock.picking", picking, "move_lines")[0],
			gt.Args{"quantity_done": quantity})
	}
	b.Admin.Call(t, nil, "stock.picking", "button_validate", []any{[]int64{picking}}, gt.Args{
		"context": gt.Args{"skip_sms": true},
	})
	gt.Same(t, b.Admin.Read(t, "stock.picking", picking, "state")["state"], "done")
}

// sell mails a quotation in French, changes its quantity, and delivers it. The team totals only this sale.
func (b *business) sell(t *testing.T) {
	t.Helper()
	team := b.Admin.Create(t, "crm.team", gt.Args{"name": b.Tag, "use_opportunities": true})
	b.lead = b.Admin.Create(t, "crm.lead", gt.Args{
		"name": b.Tag, "type": "opportunity", "partner_id": b.customer, "team_id": team,
		"expected_revenue": plantedRevenue, "probability": 100,
	})
	b.sale = b.Admin.Create(t, "sale.order", gt.Args{
		"partner_id": b.customer, "opportunity_id": b.lead, "team_id": team,
		"order_line": []any{
			[]any{0, 0, gt.Args{"product_id": b.goods, "product_uom_qty": sold + 2, "price_unit": plantedSalePrice}},
		},
	})
	b.quoted = b.amounts(t, "sale.order", b.sale, "amount_total")[0]
	b.mail(t, "sale.order", b.sale, b.Gateway.Odoo.Ref(t, "sale.email_template_edi_sale"))
	line := b.linked(t, "sale.order", b.sale, "order_line")[0]
	b.Admin.Write(t, "sale.order.line", line, gt.Args{"product_uom_qty": sold, "price_unit": plantedSalePrice})
	b.press(t, "sale.order", b.sale, "action_confirm")
	b.transfer(t, b.linked(t, "sale.order", b.sale, "picking_ids")[0], sold)
}

// bill invoices the sale at a price of its own, mails the invoice and has a part of it paid.
func (b *business) bill(t *testing.T) {
	t.Helper()
	lines, taxes := b.linked(t, "sale.order", b.sale, "order_line"), "tax_id"
	if b.modern() {
		taxes = "tax_ids"
	}
	// Create Invoice would start from the order's price, and leave that total in the invoice's history.
	b.invoice = b.Admin.Create(t, "account.move",
		gt.Args{"move_type": "out_invoice", "partner_id": b.customer, "invoice_line_ids": []any{
			[]any{0, 0, gt.Args{
				"product_id": b.goods, "quantity": sold, "price_unit": plantedInvoicePrice,
				"sale_line_ids": []any{[]any{6, 0, lines}},
				"tax_ids":       []any{[]any{6, 0, b.linked(t, "sale.order.line", lines[0], taxes)}},
			}},
		}})
	b.press(t, "account.move", b.invoice, "action_post")
	if b.modern() {
		b.dialog(t, "account.move", b.invoice, "account.move.send.wizard", "action_send_and_print",
			gt.Args{"sending_methods": []string{"email"}})
	} else {
		b.mail(t, "account.move", b.invoice, b.Gateway.Odoo.Ref(t, "account.email_template_edi_invoice"))
	}
	b.dialog(t, "account.move", b.invoice, "account.payment.register",
		"action_create_payments", gt.Args{"amount": plantedPayment})
}

func (b *business) dialog(t *testing.T, model string, id int64, dialog, method string, values gt.Args) {
	t.Helper()
	on := gt.Args{"context": gt.Args{"active_model": model, "active_id": id, "active_ids": []int64{id}}}
	var opened int64
	b.Admin.Call(t, &opened, dialog, "create", []any{values}, on)
	b.Admin.Call(t, nil, dialog, method, []any{[]int64{opened}}, on)
}

// mail sends a template as the Send button does.
func (b *business) mail(t *testing.T, model string, id, template int64) {
	t.Helper()
	if b.Gateway.Odoo.Major < 19 {
		b.Admin.Call(t, nil, model, "message_post_with_template", []any{[]int64{id}, template},
			gt.Args{"message_type": "comment"})
		return
	}
	b.dialog(t, model, id, "mail.compose.message", "action_send_mail",
		gt.Args{"model": model, "res_ids": []int64{id}, "template_id": template})
}
