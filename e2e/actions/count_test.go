package actions

import (
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func count(id any, values gt.Args) gt.Args {
	return action("product.product", "count_stock", id, values)
}

func TestCountStock(t *testing.T) {
	t.Parallel()
	w := newWarehouse(t, `product.product: {allow: [read], methods: [count_stock]}, stock.quant: {allow: [read]},
		product.template: {allow: [read, create], methods: [count_stock]},
		stock.picking: {allow: [read], methods: [validate_transfer]}`,
		"stock.group_stock_manager")

	t.Run("only this count is applied, to the stock that was shown", func(t *testing.T) {
		t.Parallel()
		chairs, desks := w.stocked(t, 10), w.stocked(t, 10)
		if w.major > 14 {
			for _, product := range []int64{chairs, desks} {
				w.create(t, "stock.quant", gt.Args{
					"product_id": product, "location_id": w.stock,
					"inventory_quantity": 7,
				})
			}
		}
		first := w.Propose(t, "call_model_method", count(chairs, gt.Args{"quantity": 7}))
		gt.Contains(t, w.Page(t, first).Text(), "WH/Stock", "10 Units", "7 Units", "-3 Units")
		w.do(t, count(chairs, gt.Args{"quantity": 0}))
		w.expectStock(t, chairs, `{}`)
		w.expectStock(t, desks, `{"":10}`)
		w.Press(t, first, "Approve", "stale")
		w.refuses(t, count(desks, gt.Args{"quantity": 10}), "warehouse.count_changes_nothing")
		w.refuses(t, count(desks, gt.Args{"quantity": -1}), "warehouse.negative_quantity")
		w.refuses(t, count(w.NewService(t, gt.Unique("Advice")), gt.Args{"quantity": 1}), "warehouse.not_stocked")
	})

	t.Run("where the product is kept", func(t *testing.T) {
		t.Parallel()
		nails, shelf := w.product(t, ""), w.shelf(t)
		w.put(t, nails, shelf, 5, "")
		w.do(t, count(nails, gt.Args{"quantity": 8}), "Shelf", "+3 Units")
		gt.SameJSON(t, w.onHand(t, nails, shelf), `{"":8}`)
		w.do(t, count(nails, gt.Args{"quantity": 2, "location": w.stock}), "In other locations")
		w.expectStock(t, nails, `{"":2}`)
		w.refuses(t, count(nails, gt.Args{"quantity": 1}), "warehouse.which_location")
		customers := w.Gateway.Odoo.Ref(t, "stock.stock_location_customers")
		w.refuses(t, count(nails, gt.Args{"quantity": 1, "location": customers}), "warehouse.location_holds_no_stock")
	})

	t.Run("two counts, and a delivery of what they find", func(t *testing.T) {
		t.Parallel()
		nuts, bolts := w.stocked(t, 2), w.stocked(t, 3)
		w.Apply(t, "propose_plan", plan(
			step("nuts", "call_model_method", count(nuts, gt.Args{"quantity": 9})),
			step("bolts", "call_model_method", count(bolts, gt.Args{"quantity": 9})),
			step("deliver", "call_model_method", validate(w.ready(t, "out", nil, item(nuts, 5)), nil)),
		), "+7 Units", "+6 Units")
		w.expectStock(t, nuts, `{"":4}`)
	})

	t.Run("lots", func(t *testing.T) {
		t.Parallel()
		paint := w.product(t, "lot")
		w.put(t, paint, w.stock, 5, "A")
		w.refuses(t, count(paint, gt.Args{"quantity": 1}), "warehouse.count_needs_lot")
		w.do(t, count(paint, gt.Args{"quantity": 4, "lot": "A"}), "-1 Units")
		w.do(t, count(paint, gt.Args{"quantity": 2, "lot": "B"}), "(new)")
		w.expectStock(t, paint, `{"A":4,"B":2}`)
	})

	t.Run("a template, also of an earlier step", func(t *testing.T) {
		t.Parallel()
		values := w.stockedValues("")
		delete(values, "taxes_id")
		delete(values, "supplier_taxes_id")
		maker := w
		if w.major >= 19 {
			maker = warehouseOf(t, w.Colleague(t, "stock.group_stock_manager", "product.group_product_manager"), 1)
		}
		done := maker.Apply(t, "propose_plan", plan(
			step("new", "create_record", gt.Create("product.template", values)),
			step("count", "call_model_method",
				action("product.template", "count_stock", "$new", gt.Args{"quantity": 12})),
		), "WH/Stock", "+12")
		w.ExpectField(t, "product.template", done.Steps[0].IDs[0], "qty_available", 12.0)
		desk := w.Gateway.Odoo.Ref(t, "product.product_product_4_product_template")
		w.refuses(t, action("product.template", "count_stock", desk, gt.Args{"quantity": 1}),
			"warehouse.several_variants")
	})

	t.Run("by a user of Inventory, in a second company", func(t *testing.T) {
		t.Parallel()
		group := inventoryUser
		if w.major <= 17 {
			group = "stock.group_stock_manager"
		}
		other, company := w.inSecondCompany(t, group)
		chairs := w.stocked(t, 10)
		other.do(t, gt.With(count(chairs, gt.Args{"quantity": 3}), "company", company))
		other.expectStock(t, chairs, `{"":3}`)
		w.expectStock(t, chairs, `{"":10}`)
	})
}

func TestStockActionsKeepHiddenFigures(t *testing.T) {
	t.Parallel()
	w := newWarehouse(t, `product.product: {allow: [read], hide: [qty_available], methods: [count_stock, replenish]},
		product.supplierinfo: {allow: [read], hide: [price]}, stock.quant: {allow: [read]},
		stock.move: {allow: [read], hide: [product_uom_qty]},
		stock.picking: {allow: [read], methods: [validate_transfer]}`,
		"stock.group_stock_manager", "purchase.group_purchase_user")
	chairs := w.stocked(t, 4321)
	w.sells(t, w.contact(t), chairs, 876.5, nil)
	delivery := w.draft(t, "out", nil, item(chairs, 9000))
	told := func(call gt.Args) string {
		change := w.Propose(t, "call_model_method", call)
		text := gt.JSON(t, []any{change.Preview, change.Warnings})
		gt.Lacks(t, text, "4,321", "876.5")
		return text
	}
	// A right guess looks like a wrong one.
	right := w.Propose(t, "call_model_method", count(chairs, gt.Args{"quantity": 4321}))
	wrong := w.Propose(t, "call_model_method", count(chairs, gt.Args{"quantity": 1}))
	gt.Same(t, right.Warnings, wrong.Warnings)
	gt.Lacks(t, gt.JSON(t, wrong.Preview), "on_hand", "difference")
	gt.Same(t, told(validate(delivery, moving(item(chairs, 4000)))),
		told(validate(delivery, moving(item(chairs, 5000)))))
	told(validate(delivery, nil))
	gt.Lacks(t, told(validate(w.draft(t, "in", nil, item(chairs, 223)), moving(item(chairs, 1000)))), "777")
	told(replenish(chairs, gt.Args{"quantity": 1}))
	gt.Lacks(t, w.Page(t, w.Propose(t, "call_model_method", replenish(chairs, gt.Args{"quantity": 2}))).Text(), "876.5")
}
