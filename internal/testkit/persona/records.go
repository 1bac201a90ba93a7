package persona

import (
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// ExpectField checks the value that Odoo holds in a field.
func (c *Clerk) ExpectField(t *testing.T, model string, id int64, field string, want any) {
	t.Helper()
	gt.Same(t, map[string]any{field: c.Admin.Read(t, model, id, field)[field]}, map[string]any{field: want})
}

// ContactsNamed finds contacts in Odoo by their exact name.
func (c *Clerk) ContactsNamed(t *testing.T, name string) []int64 {
	t.Helper()
	return c.Admin.Search(t, "res.partner", []any{[]any{"name", "=", name}})
}

// NewContact makes a contact in Lyon.
func (c *Clerk) NewContact(t *testing.T) int64 {
	t.Helper()
	return c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Contact"), "city": "Lyon"})
}

// NewService makes a service that costs 100, with no taxes.
func (c *Clerk) NewService(t *testing.T, name string) int64 {
	t.Helper()
	return c.Admin.Create(t, "product.product", gt.Args{
		"name": name, "type": "service", "invoice_policy": "order", "list_price": 100, "taxes_id": []any{},
	})
}

// NewOrder makes a quotation with two lines, of 100 and 200.
func (c *Clerk) NewOrder(t *testing.T) (id int64, lines []int64) {
	t.Helper()
	product := c.NewService(t, gt.Unique("Service"))
	id = c.User.Create(t, "sale.order", gt.Args{"partner_id": c.NewContact(t), "order_line": []any{
		[]any{0, 0, gt.Args{"product_id": product, "product_uom_qty": 1, "price_unit": 100, "name": "First"}},
		[]any{0, 0, gt.Args{"product_id": product, "product_uom_qty": 2, "price_unit": 100, "name": "Second"}},
	}})
	return id, c.LinkedIDs(t, "sale.order", id, "order_line")
}

// LinkedIDs reads a one2many or many2many field.
func (c *Clerk) LinkedIDs(t *testing.T, model string, id int64, field string) []int64 {
	t.Helper()
	return gt.Decode[[]int64](t, gt.JSON(t, c.Admin.Read(t, model, id, field)[field]))
}

// NewContacts makes contacts in Lyon.
func (c *Clerk) NewContacts(t *testing.T, count int) (ids []int64) {
	t.Helper()
	values := make([]gt.Args, count)
	for i := range values {
		values[i] = gt.Args{"name": gt.Unique("Contact"), "city": "Lyon"}
	}
	c.User.Call(t, &ids, "res.partner", "create", []any{values}, nil)
	return ids
}

// ExpectCities checks the city of each contact.
func (c *Clerk) ExpectCities(t *testing.T, ids []int64, cities ...string) {
	t.Helper()
	for i, id := range ids {
		c.ExpectField(t, "res.partner", id, "city", cities[i])
	}
}

// NewInvoice makes a posted invoice of 100.
func (c *Clerk) NewInvoice(t *testing.T, customer int64) int64 {
	t.Helper()
	id := c.User.Create(t, "account.move",
		gt.Args{"move_type": "out_invoice", "partner_id": customer, "invoice_line_ids": []any{
			[]any{
				0, 0, gt.Args{"name": "Work", "quantity": 1, "price_unit": 100, "tax_ids": []any{[]any{6, 0, []int{}}}},
			},
		}})
	c.User.Call(t, nil, "account.move", "action_post", []any{[]int64{id}}, nil)
	return id
}

// Exists reports whether Odoo has a record, archived or not.
func (c *Clerk) Exists(t *testing.T, model string, id int64) bool {
	t.Helper()
	var found []int64
	c.Admin.Call(t, &found, model, "search", []any{[]any{[]any{"id", "=", id}}}, gt.Args{
		"context": gt.Args{"active_test": false},
	})
	return len(found) == 1
}

// Values reads fields of a record, to compare them with what they were.
func (c *Clerk) Values(t *testing.T, model string, id int64, fields ...string) map[string]any {
	t.Helper()
	return c.Admin.Read(t, model, id, fields...)
}

// RunInOdoo calls a record's method as the administrator, not through the gateway.
func (c *Clerk) RunInOdoo(t *testing.T, model string, id int64, method string) {
	t.Helper()
	c.Admin.Call(t, nil, model, method, []any{[]int64{id}}, nil)
}

// InvoiceOrder invoices all that is due on a confirmed order.
func (c *Clerk) InvoiceOrder(t *testing.T, order int64) {
	t.Helper()
	in := gt.Args{"context": gt.Args{"active_model": "sale.order", "active_ids": []int64{order}, "active_id": order}}
	var dialog int64
	c.Admin.Call(t, &dialog, "sale.advance.payment.inv", "create", []any{gt.Args{}}, in)
	c.Admin.Call(t, nil, "sale.advance.payment.inv", "create_invoices", []any{[]int64{dialog}}, in)
}
