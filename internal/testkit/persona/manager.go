package persona

import (
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/wait"
)

const managerRules = `
	res.partner: {allow: [read, create, write]}, product.product: {allow: [read, create, write]},
	sale.order: {allow: [read, create, write, delete], methods: ["*"]},
	sale.order.line: {allow: [read, create, write, delete]},
	purchase.order: {allow: [read, create, write], methods: ["*", action_create_invoice]},
	purchase.order.line: {allow: [read, create, write, delete]},
	product.supplierinfo: {allow: [read]},
	account.move: {allow: [read, create, write], methods: ["*"]},
	account.move.line: {allow: [read, create, write, delete]},
	stock.picking: {allow: [read, create, write], methods: ["*"]}, stock.move: {allow: [read, create, write]},
	stock.quant: {allow: [read, create, write], methods: [action_apply_inventory]},
	crm.lead: {allow: [read, create, write]}, mail.activity: {allow: [read, create]},
	sale.advance.payment.inv: {methods: [create_invoices]}, account.move.reversal: {methods: [reverse_moves]},
	account.payment.register: {methods: [action_create_payments]},
	stock.backorder.confirmation: {allow: [create], methods: ["*"]},
	stock.immediate.transfer: {allow: [create], methods: ["*"]}`

// NewManager is a Clerk who also buys, keeps the books and runs the warehouse, and from whose apps nothing is hidden.
func NewManager(t *testing.T, options ...gt.Option) *Clerk {
	t.Helper()
	g := gt.Start(t, ClerkPolicy, options...)
	c := &Clerk{Gateway: g, Admin: g.Odoo.Admin()}
	c.AllowManaging(t, "")
	return c.Colleague(t, "sales_team.group_sale_manager", "account.group_account_user", "base.group_partner_manager",
		"purchase.group_purchase_user", "stock.group_stock_manager")
}

// AllowManaging gives every internal user the rules of NewManager, and some for other models.
func (c *Clerk) AllowManaging(t *testing.T, more string) {
	t.Helper()
	c.Allow(t, "write, delete, actions", strings.Join(strings.Fields(managerRules+", "+more), " "))
}

// NewTax makes a tax of so many percent, for "sale" or for "purchase".
func (c *Clerk) NewTax(t *testing.T, use string, percent float64) int64 {
	t.Helper()
	return c.Admin.Create(t, "account.tax", gt.Args{"name": gt.Unique("Tax"), "amount": percent, "type_tax_use": use})
}

// NewTaxedService makes a service with a price, which costs 40 and has a tax of 15% when it is sold or bought.
func (c *Clerk) NewTaxedService(t *testing.T, name string, price float64) int64 {
	t.Helper()
	return c.Admin.Create(t, "product.product", gt.Args{
		"name": name, "type": "service", "invoice_policy": "order", "purchase_method": "purchase",
		"list_price": price, "standard_price": 40,
		"taxes_id":          []any{[]any{6, 0, []int64{c.NewTax(t, "sale", 15)}}},
		"supplier_taxes_id": []any{[]any{6, 0, []int64{c.NewTax(t, "purchase", 15)}}},
	})
}

// OrderToInvoice is a plan of five steps: a new customer, a quotation for two of a product, its confirmation,
// the invoice and its posting. Their ids are customer, quote, confirm, invoice and post.
func OrderToInvoice(customer string, product int64) []gt.Args {
	return []gt.Args{
		gt.StepOf("customer", "create_record", gt.Create("res.partner", gt.Args{"name": customer})),
		gt.StepOf("quote", "create_record", gt.Create("sale.order", gt.Args{
			"partner_id": "$customer", "order_line": []gt.Args{{"product_id": product, "product_uom_qty": 2}},
		})),
		gt.StepOf("confirm", "call_model_method", gt.ActionOn("sale.order", "quote", "action_confirm")),
		gt.StepOf("invoice", "call_model_method", gt.ActionOn("sale.order", "quote", "create_invoices")),
		gt.StepOf("post", "call_model_method", gt.ActionOn("account.move", "invoice", "action_post")),
	}
}

// Await waits until a plan no longer runs, after which it must have the status and its steps the statuses.
func (c *Clerk) Await(t *testing.T, plan gt.Change, status, steps string) (now gt.Change) {
	t.Helper()
	var text string
	wait.Until(t, "the plan stops", func() bool {
		text = c.Call(t, "get_proposal", gt.Args{"proposal_id": plan.ID})
		now = gt.Decode[gt.Change](t, text)
		return now.Status != "pending" || now.ApproveURL != ""
	})
	if now.Status != status || now.Statuses() != steps {
		t.Fatalf("the plan is not %s with the steps %s: %s\n%s", status, steps, text, c.Page(t, plan).Text())
	}
	return now
}

// ApprovePlan presses Approve, and then does what Await does.
func (c *Clerk) ApprovePlan(t *testing.T, plan gt.Change, status, steps string) gt.Change {
	t.Helper()
	c.Page(t, plan).Submit(t, "Approve", nil)
	return c.Await(t, plan, status, steps)
}
