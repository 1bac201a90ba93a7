package persona

import (
	"crypto/rand"
	"encoding/base64"
	"testing"

	"odoo-mcpd/internal/testkit/odootest"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func (r *Salesperson) NewAttachment(t *testing.T, model string, id int64, name, content string) int64 {
	t.Helper()
	return r.Admin.Create(t, "ir.attachment", gt.Args{
		"res_model": model, "res_id": id, "name": name, "datas": base64.StdEncoding.EncodeToString([]byte(content)),
	})
}

// Salesperson is a salesperson in Bucharest who sees only their own orders, with an app connected.
type Salesperson struct {
	*gt.App
	Gateway     *gt.Gateway
	User, Admin *odootest.User
	// tag is in the name of everything that the test makes.
	Tag string
}

func NewSalesperson(t *testing.T, config string, options ...gt.Option) *Salesperson {
	t.Helper()
	g := gt.Start(t, config, options...)
	user := g.Odoo.NewUser(t, "sales_team.group_sale_salesman")
	return &Salesperson{g.App(gt.NewKey(t, user)), g, user, g.Odoo.Admin(), "T" + rand.Text()[:10]}
}

func (r *Salesperson) NewContact(t *testing.T, name string, values gt.Args) int64 {
	t.Helper()
	values["name"] = r.Tag + " " + name
	return r.Admin.Create(t, "res.partner", values)
}

func (r *Salesperson) NewProduct(t *testing.T) int64 {
	t.Helper()
	return r.Admin.Create(t, "product.product", gt.Args{
		"name": r.Tag + " Desk", "default_code": r.Tag, "taxes_id": []any{},
	})
}

// NewOrder makes an order of the reader's, with a line for each price.
func (r *Salesperson) NewOrder(t *testing.T, values gt.Args, product int64, prices ...float64) int64 {
	t.Helper()
	var lines []any
	for _, price := range prices {
		lines = append(lines, []any{0, 0, gt.Args{"product_id": product, "product_uom_qty": 1, "price_unit": price}})
	}
	values["user_id"], values["order_line"] = r.User.ID, lines
	return r.Admin.Create(t, "sale.order", values)
}

// Find returns those of the ids that the conditions select.
func (r *Salesperson) Find(t *testing.T, model string, ids []int64, conditions ...any) []int64 {
	t.Helper()
	return r.Table(t, "search_records", gt.Args{
		"model": model, "domain": append(gt.IDIn(ids...), conditions...), "fields": "id", "order": "id",
	}).IDs()
}
