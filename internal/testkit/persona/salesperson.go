package persona

import (
	"crypto/rand"
	"encoding/base64"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// Salesperson is a person in Bucharest who sees only their own orders, with an app that presents their API key.
type Salesperson struct {
	*gt.App
	Gateway     *gt.Gateway
	User, Admin *odootest.User
	// Tag is in the name of everything that the test makes.
	Tag string
}

// NewSalesperson starts a gateway with a configuration, and makes the user.
func NewSalesperson(t *testing.T, config string, options ...gt.Option) *Salesperson {
	t.Helper()
	g := gt.Start(t, config, options...)
	user := g.Odoo.NewUser(t, "sales_team.group_sale_salesman")
	return &Salesperson{g.App(gt.NewKey(t, user)), g, user, g.Odoo.Admin(), "T" + rand.Text()[:10]}
}

// NewContact makes a contact whose name starts with Tag.
func (s *Salesperson) NewContact(t *testing.T, name string, values gt.Args) int64 {
	t.Helper()
	values["name"] = s.Tag + " " + name
	return s.Admin.Create(t, "res.partner", values)
}

// NewProduct makes a desk with no taxes.
func (s *Salesperson) NewProduct(t *testing.T) int64 {
	t.Helper()
	return s.Admin.Create(t, "product.product", gt.Args{
		"name": s.Tag + " Desk", "default_code": s.Tag, "taxes_id": []any{},
	})
}

// NewOrder makes an order of the salesperson's, with a line for each price.
func (s *Salesperson) NewOrder(t *testing.T, values gt.Args, product int64, prices ...float64) int64 {
	t.Helper()
	var lines []any
	for _, price := range prices {
		lines = append(lines, []any{0, 0, gt.Args{"product_id": product, "product_uom_qty": 1, "price_unit": price}})
	}
	values["user_id"], values["order_line"] = s.User.ID, lines
	return s.Admin.Create(t, "sale.order", values)
}

// Find returns those of the ids that the conditions select.
func (s *Salesperson) Find(t *testing.T, model string, ids []int64, conditions ...any) []int64 {
	t.Helper()
	return s.Table(t, "search_records", gt.Args{
		"model": model, "domain": append(gt.IDIn(ids...), conditions...), "fields": "id", "order": "id",
	}).IDs()
}

// NewAttachment attaches a file to a record.
func (s *Salesperson) NewAttachment(t *testing.T, model string, id int64, name, content string) int64 {
	t.Helper()
	return s.Admin.Create(t, "ir.attachment", gt.Args{
		"res_model": model, "res_id": id, "name": name, "datas": base64.StdEncoding.EncodeToString([]byte(content)),
	})
}
