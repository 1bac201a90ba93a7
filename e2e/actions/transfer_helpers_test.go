package actions

import (
	"cmp"
	"fmt"
	"maps"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

// warehouse is a person who works in Inventory, and the means to set up goods and transfers for them.
type warehouse struct {
	*persona.Clerk
	major int
	// stock is the warehouse's stock location, and types has its operation types by their code.
	stock int64
	types map[string]int64
	// context is that of the administrator's calls, which decides their company.
	context gt.Args
}

func newWarehouse(t *testing.T, rules string, groups ...string) *warehouse {
	t.Helper()
	c := newPerson(t, rules, groups...)
	return warehouseOf(t, c, c.Gateway.Odoo.Ref(t, "stock.warehouse0"))
}

func warehouseOf(t *testing.T, c *persona.Clerk, id int64) *warehouse {
	t.Helper()
	read := c.Admin.Read(t, "stock.warehouse", id, "lot_stock_id", "in_type_id", "out_type_id", "int_type_id",
		"company_id")
	return &warehouse{
		Clerk: c, major: c.Gateway.Odoo.Major, stock: linkID(read["lot_stock_id"]),
		types: map[string]int64{
			"in": linkID(read["in_type_id"]), "out": linkID(read["out_type_id"]),
			"internal": linkID(read["int_type_id"]),
		},
		context: gt.Args{"allowed_company_ids": []int64{linkID(read["company_id"])}, "inventory_mode": true},
	}
}

// inSecondCompany returns the warehouse of another company, which the person may then work in.
func (w *warehouse) inSecondCompany(t *testing.T, groups ...string) (other *warehouse, company int64) {
	t.Helper()
	found := w.rows(t, "stock.warehouse", []any{[]any{"company_id", "!=", 1}}, "company_id")[0]
	c, company := w.Colleague(t, groups...), linkID(found["company_id"])
	w.Admin.Write(t, "res.users", c.User.ID, gt.Args{"company_ids": []any{[]any{4, company}}})
	return warehouseOf(t, c, linkID(found["id"])), company
}

// linkID reads an id, or the id in a many2one.
func linkID(value any) int64 {
	if pair, ok := value.([]any); ok {
		value = pair[0]
	}
	id, _ := value.(float64)
	return int64(id)
}

func (w *warehouse) create(t *testing.T, model string, values gt.Args) (id int64) {
	t.Helper()
	w.Admin.Call(t, &id, model, "create", []any{values}, gt.Args{"context": w.context})
	return id
}

// rows reads what Odoo holds, in all companies.
func (w *warehouse) rows(t *testing.T, model string, where []any, fields ...string) (rows []map[string]any) {
	t.Helper()
	w.Admin.Call(t, &rows, model, "search_read", []any{where, fields}, gt.Args{"order": "id"})
	return rows
}

// stockedValues are those of a product whose stock Odoo tracks, which costs 70 and has no taxes.
func (w *warehouse) stockedValues(tracking string) gt.Args {
	values := gt.Args{
		"name": gt.Unique("Goods"), "type": "product", "tracking": cmp.Or(tracking, "none"), "list_price": 70,
		"taxes_id": []any{}, "supplier_taxes_id": []any{}, "invoice_policy": "delivery",
	}
	if w.major >= 18 {
		values["type"], values["is_storable"] = "consu", true
	}
	return values
}

func (w *warehouse) product(t *testing.T, tracking string) int64 {
	t.Helper()
	return w.create(t, "product.product", w.stockedValues(tracking))
}

// stocked makes a product of which there is so much.
func (w *warehouse) stocked(t *testing.T, quantity float64) int64 {
	t.Helper()
	product := w.product(t, "")
	w.put(t, product, w.stock, quantity, "")
	return product
}

// put sets what is on hand, of a new lot unless that is "".
func (w *warehouse) put(t *testing.T, product, location int64, quantity float64, lot string) {
	t.Helper()
	lots := "stock.lot"
	if w.major < 16 {
		lots = "stock.production.lot"
	}
	quant := gt.Args{"product_id": product, "location_id": location, w.countedField(): quantity}
	if lot != "" {
		company := w.context["allowed_company_ids"].([]int64)[0]
		quant["lot_id"] = w.create(t, lots, gt.Args{"name": lot, "product_id": product, "company_id": company})
	}
	w.create(t, "stock.quant", quant)
}

// countedField is the field of a quant that applies a count at once.
func (w *warehouse) countedField() string {
	if w.major == 14 {
		return "inventory_quantity"
	}
	return "inventory_quantity_auto_apply"
}

func (w *warehouse) shelf(t *testing.T) int64 {
	t.Helper()
	return w.create(t, "stock.location", gt.Args{"name": gt.Unique("Shelf"), "location_id": w.stock})
}

// onHand returns what lies in a location by lot. Stock without a lot is under "".
func (w *warehouse) onHand(t *testing.T, product, location int64) map[string]float64 {
	t.Helper()
	byLot := map[string]float64{}
	where := []any{[]any{"product_id", "=", product}, []any{"location_id", "=", location}, []any{"quantity", "!=", 0}}
	for _, quant := range w.rows(t, "stock.quant", where, "lot_id", "quantity") {
		var lot string
		if pair, ok := quant["lot_id"].([]any); ok {
			lot = pair[1].(string)
		}
		byLot[lot] += quant["quantity"].(float64)
	}
	return byLot
}

// expectStock checks what lies in the stock location, as JSON.
func (w *warehouse) expectStock(t *testing.T, product int64, want string) {
	t.Helper()
	gt.SameJSON(t, w.onHand(t, product, w.stock), "%s", want)
}

// item is a quantity of a product, with its lot if there is one.
func item(product any, quantity float64, lot ...any) gt.Args {
	values := gt.Args{"product_id": product, "quantity": quantity}
	if lot != nil {
		values["lot"] = lot[0]
	}
	return values
}

// draft makes a transfer of a kind, "in", "out" or "internal", with a move for each item.
func (w *warehouse) draft(t *testing.T, kind string, values gt.Args, items ...gt.Args) int64 {
	t.Helper()
	transfer := gt.Args{"picking_type_id": w.types[kind], "location_id": w.stock, "location_dest_id": w.stock}
	switch kind {
	case "in":
		transfer["location_id"] = w.Gateway.Odoo.Ref(t, "stock.stock_location_suppliers")
	case "out":
		transfer["location_dest_id"] = w.Gateway.Odoo.Ref(t, "stock.stock_location_customers")
	}
	maps.Copy(transfer, values)
	list, units := "move_ids", w.Gateway.Odoo.Ref(t, "uom.product_uom_unit")
	var moves []any
	for i, item := range items {
		move := gt.Args{
			"product_id": item["product_id"], "product_uom_qty": item["quantity"],
			"product_uom": cmp.Or[any](item["unit"], units),
			"location_id": transfer["location_id"], "location_dest_id": transfer["location_dest_id"],
			"price_unit": i, // or Odoo would merge the moves of one product
		}
		if w.major < 19 {
			move["name"] = "Goods"
		}
		moves = append(moves, []any{0, 0, move})
	}
	if w.major < 16 {
		list = "move_lines"
	}
	transfer[list] = moves
	return w.create(t, "stock.picking", transfer)
}

// ready is draft, confirmed and with what there is reserved.
func (w *warehouse) ready(t *testing.T, kind string, values gt.Args, items ...gt.Args) int64 {
	t.Helper()
	id := w.draft(t, kind, values, items...)
	w.RunInOdoo(t, "stock.picking", id, "action_assign")
	return id
}

// demand returns what a transfer has of each product in some state.
func (w *warehouse) demand(t *testing.T, transfer int64) (all []string) {
	t.Helper()
	for _, move := range w.rows(t, "stock.move", []any{[]any{"picking_id", "=", transfer}}, "product_id",
		"product_uom_qty") {
		all = append(all, fmt.Sprint(linkID(move["product_id"]), ":", move["product_uom_qty"]))
	}
	return all
}

func (w *warehouse) do(t *testing.T, call gt.Args, shown ...string) gt.Change {
	t.Helper()
	change := w.Apply(t, "call_model_method", call, shown...)
	gt.Same(t, change.Error, "")
	return change
}

func (w *warehouse) refuses(t *testing.T, call gt.Args, code locale.Code, named ...string) {
	t.Helper()
	w.Fails(t, "call_model_method", call, code, named...)
}

func (w *warehouse) contact(t *testing.T) int64 {
	t.Helper()
	return w.create(t, "res.partner", gt.Args{"name": gt.Unique("Contact")})
}
