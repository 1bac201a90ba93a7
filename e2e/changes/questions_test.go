package changes

import (
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// asks checks that a button is answered at once with a question, and that Odoo does open that dialog.
func asks(t *testing.T, c *persona.Clerk, args gt.Args, about locale.Code, dialog string, in gt.Args) {
	t.Helper()
	text := c.Call(t, "call_model_method", args)
	gt.Contains(t, text, `"needs_input"`, dialog, locale.New(about).String())
	var action gt.Args
	c.User.Call(t, &action, args["model"].(string), args["method"].(string), []any{args["record_ids"]},
		gt.Args{"context": merged(in)})
	gt.Same(t, action["res_model"], any(dialog))
}

// wouldFail checks that a button is refused at once, and that Odoo refuses it too.
func wouldFail(t *testing.T, c *persona.Clerk, args gt.Args, code locale.Code) {
	t.Helper()
	c.Fails(t, "call_model_method", args, code)
	if c.User.Try(t, nil, args["model"].(string), args["method"].(string), []any{args["record_ids"]}, nil) == nil {
		t.Errorf("Odoo does not refuse %s", gt.JSON(t, args))
	}
}

func answering(args gt.Args, dialog, button string) gt.Args {
	return merged(args, gt.Args{"wizard": dialog, "wizard_method": button})
}

// warehouse makes stock and transfers in the main company's own warehouse.
type warehouse struct {
	*persona.Clerk
	t     *testing.T
	shelf int64
}

func newWarehouse(t *testing.T, rules string) warehouse {
	c := persona.NewManager(t)
	c.AllowManaging(t, rules)
	return warehouse{c, t, c.Gateway.Odoo.Ref(t, "stock.stock_location_stock")}
}

func (w warehouse) newGoods(name string, more gt.Args) int64 {
	stocked := upTo(w.Gateway.Odoo, 17, gt.Args{"type": "product"}, gt.Args{"is_storable": true})
	return w.Admin.Create(w.t, "product.product", merged(stocked, more, gt.Args{"name": name}))
}

// newTransfer confirms a transfer of a product, which goes "in" or "out", and reserves what it can.
func (w warehouse) newTransfer(way string, contact, product int64, quantity float64) (validate gt.Args, id int64) {
	odoo := w.Gateway.Odoo
	places := gt.Args{"location_id": w.shelf, "location_dest_id": odoo.Ref(w.t, "stock.stock_location_customers")}
	if way == "in" {
		places = gt.Args{"location_id": odoo.Ref(w.t, "stock.stock_location_suppliers"), "location_dest_id": w.shelf}
	}
	move := merged(places, upTo(odoo, 18, gt.Args{"name": "Goods"}, nil), gt.Args{
		"product_id": product, "product_uom_qty": quantity, "product_uom": odoo.Ref(w.t, "uom.product_uom_unit"),
	})
	id = w.User.Create(w.t, "stock.picking", merged(places, gt.Args{
		"partner_id": contact, "picking_type_id": odoo.Ref(w.t, "stock.picking_type_"+way),
		upTo(odoo, 15, "move_lines", "move_ids"): []any{[]any{0, 0, move}},
	}))
	w.RunInOdoo(w.t, "stock.picking", id, "action_confirm")
	if way == "out" {
		w.RunInOdoo(w.t, "stock.picking", id, "action_assign")
	}
	return gt.Action("stock.picking", id, "button_validate"), id
}

// validate validates a transfer of which all is reserved.
func (w warehouse) validate(args gt.Args, shown ...string) {
	w.t.Helper()
	if w.Gateway.Odoo.Major < 17 {
		asks(w.t, w.Clerk, args, "catalog.asks_immediate", "stock.immediate.transfer", nil)
		args = answering(args, "stock.immediate.transfer", "process")
	}
	w.Apply(w.t, "call_model_method", args, shown...)
}

func TestTransfersShowTheirQuantitiesAndAskFirst(t *testing.T) {
	t.Parallel()
	w, name := newWarehouse(t, ""), gt.Unique("Crate")
	c, contact, product := w.Clerk, w.NewContact(t), w.newGoods(name, nil)
	early, _ := w.newTransfer("out", contact, product, 1)
	c.Fails(t, "call_model_method", early, "catalog.nothing_to_move")
	c.Apply(t, "call_model_method", merged(early, gt.Args{"method": "action_cancel"}), "Cancel delivery")
	receipt, _ := w.newTransfer("in", contact, product, 7)
	w.validate(receipt, "Validate receipt", name, "7 Units")

	caller := c.NewContact(t)
	c.Admin.Write(t, "res.partner", caller, gt.Args{"phone": "+1 555 0100"})
	texted, id := w.newTransfer("out", caller, product, 2)
	markDone := func(id int64, quantity float64) {
		move := c.Admin.Search(t, "stock.move", []any{[]any{"picking_id", "=", id}})[0]
		c.User.Write(t, "stock.move", move, gt.Args{upTo(c.Gateway.Odoo, 16, "quantity_done", "quantity"): quantity})
	}
	markDone(id, 2)
	asks(t, c, texted, "catalog.asks_sms", "confirm.stock.sms", nil)

	short, id := w.newTransfer("out", contact, product, 9)
	if c.Gateway.Odoo.Major < 17 {
		c.Fails(t, "call_model_method", answering(short, "stock.immediate.transfer", "process"),
			"catalog.immediate_and_backorder")
		markDone(id, 5)
	}
	asks(t, c, short, "catalog.asks_backorder", "stock.backorder.confirmation", nil)
	c.Apply(t, "call_model_method", answering(short, "stock.backorder.confirmation", "process"),
		"Validate delivery", name, "9 Units", locale.New("document.backorder").String())
	gt.Same(t, len(c.LinkedIDs(t, "stock.picking", id, "backorder_ids")), 1)

	tracked, _ := w.newTransfer("in", contact, w.newGoods(gt.Unique("Lot"), gt.Args{"tracking": "lot"}), 3)
	wouldFail(t, c, tracked, "catalog.lots_missing")
}

func TestStockCountShowsItsProductAndAsksFirst(t *testing.T) {
	t.Parallel()
	w, name := newWarehouse(t, `stock.inventory: {allow: [read, create, write], methods: ["*"]},
		stock.inventory.line: {allow: [read, create, write]},
		stock.inventory.conflict: {allow: [create], methods: ["*"]}`),
		gt.Unique("Crate")
	c, product := w.Clerk, w.newGoods(name, nil)
	if c.Gateway.Odoo.Major == 14 {
		count := func(product int64, shown ...string) gt.Args {
			id := c.User.Create(t, "stock.inventory", gt.Args{"name": "Count", "product_ids": only(product)})
			c.RunInOdoo(t, "stock.inventory", id, "action_start")
			c.Apply(t, "create_record", gt.Create("stock.inventory.line", gt.Args{
				"inventory_id": id, "product_id": product, "location_id": w.shelf, "product_qty": 12,
			}), shown...)
			return gt.Action("stock.inventory", id, "action_validate")
		}
		c.Apply(t, "call_model_method", count(product, name), "Validate stock count", name, "12")
		c.ExpectField(t, "product.product", product, "qty_available", 12.0)
		asks(t, c, count(w.newGoods(gt.Unique("Lot"), gt.Args{"tracking": "lot"})),
			"catalog.asks_lots", "stock.track.confirmation", nil)
		return
	}
	quant := c.Apply(t, "create_record", gt.Create("stock.quant", gt.Args{
		"product_id": product, "location_id": w.shelf, "inventory_quantity": 12,
	}), "New stock count for "+name, "12").IDs[0]
	apply := gt.Action("stock.quant", quant, "action_apply_inventory")
	c.Apply(t, "call_model_method", apply, "Apply stock count", name, "Counted 12")
	c.Apply(t, "update_record", gt.Update("stock.quant", quant, gt.Args{"inventory_quantity": 10}), name, "Quantity 12")
	receipt, _ := w.newTransfer("in", c.NewContact(t), product, 7)
	w.validate(receipt)
	asks(t, c, apply, "catalog.asks_outdated", "stock.inventory.conflict", nil)
	c.Apply(t, "call_model_method", answering(apply, "stock.inventory.conflict", "action_keep_difference"))
	c.ExpectField(t, "product.product", product, "qty_available", 17.0)
}

func TestOrdersAndInvoicesAreRefusedOrAskFirst(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	c.AllowManaging(t, `sale.order.cancel: {allow: [create], methods: ["*"]},
		validate.account.move: {allow: [create], methods: ["*"]}`)
	contact, product := c.NewContact(t), c.NewTaxedService(t, gt.Unique("Desk"), 100)
	order, _ := c.NewOrder(t)
	gt.Lacks(t, c.Call(t, "list_actions", gt.Args{"model": "sale.order", "record_id": order}), "action_quotation_send")
	odootest.LockInvoices(t)
	empty := c.User.Create(t, "account.move", gt.Args{"move_type": "out_invoice", "partner_id": contact})
	wouldFail(t, c, gt.Action("account.move", empty, "action_post"), "catalog.post_without_lines")

	purchase := c.Apply(t, "create_record", gt.Create("purchase.order", gt.Args{
		"partner_id": contact, "order_line": []gt.Args{{"product_id": product, "product_qty": 2}},
	})).IDs[0]
	billing := gt.Action("purchase.order", purchase, "action_create_invoice")
	c.Fails(t, "call_model_method", billing, "catalog.nothing_to_invoice")
	c.RunInOdoo(t, "purchase.order", purchase, "button_confirm")
	change := c.Apply(t, "call_model_method", billing, "Bill purchase order", "Total 92.00 USD")
	bill := c.LinkedIDs(t, "purchase.order", purchase, "invoice_ids")[0]
	gt.Contains(t, c.Page(t, change).Body, fmt.Sprintf(`%d" target`, bill))
	c.User.Write(t, "account.move", bill, gt.Args{"invoice_date": "2026-03-01"})
	c.RunInOdoo(t, "account.move", bill, "action_post")
	wouldFail(t, c, gt.Action("purchase.order", purchase, "button_cancel"), "catalog.cancel_billed")

	cancel := gt.Action("sale.order", order, "action_cancel")
	c.RunInOdoo(t, "sale.order", order, "action_confirm")
	c.InvoiceOrder(t, order)
	if c.Gateway.Odoo.Major < 19 {
		asks(t, c, cancel, "catalog.asks_cancel", "sale.order.cancel", nil)
		cancel = answering(cancel, "sale.order.cancel", "action_cancel")
	}
	c.Apply(t, "call_model_method", cancel, "Cancel sales order")
	c.ExpectField(t, "sale.order", order, "state", "cancel")
	if c.Gateway.Odoo.Major < 19 {
		return
	}
	unnamed := c.User.Create(t, "sale.order", gt.Args{
		"partner_id": contact, "order_line": []any{[]any{0, 0, gt.Args{"name": "Something", "price_unit": 5}}},
	})
	wouldFail(t, c, gt.Action("sale.order", unnamed, "action_confirm"), "catalog.line_without_product")
	askBeforeAnUnusualBill(t, c)
}

func askBeforeAnUnusualBill(t *testing.T, c *persona.Clerk) {
	t.Helper()
	vendor := c.NewContact(t)
	var usual []int64
	for day := range 11 {
		usual = append(usual, draftBill(t, c, vendor, float64(100+day),
			gt.Args{"invoice_date": fmt.Sprint("2026-02-", 10+day)}))
	}
	c.User.Call(t, nil, "account.move", "action_post", []any{usual}, nil)
	bill := draftBill(t, c, vendor, 90000, nil)
	post := gt.Action("account.move", bill, "action_post")
	asks(t, c, post, "catalog.asks_abnormal", "validate.account.move",
		gt.Args{"disable_abnormal_invoice_detection": false})
	change := c.Apply(t, "call_model_method", answering(post, "validate.account.move", "validate_move"))
	localetest.Want(t, strings.Join(change.Warnings, " "), "document.abnormal")
	c.ExpectField(t, "account.move", bill, "state", "posted")
}
