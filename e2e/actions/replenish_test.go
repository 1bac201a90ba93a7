package actions

import (
	"fmt"
	"maps"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func replenish(ids any, values gt.Args) gt.Args {
	return action("product.product", "replenish", ids, values)
}

// seller is the values of a vendor's price for a product.
func (w *warehouse) seller(t *testing.T, vendor, product int64, price float64) gt.Args {
	t.Helper()
	template, partner := w.Values(t, "product.product", product, "product_tmpl_id")["product_tmpl_id"], "partner_id"
	if w.major < 16 {
		partner = "name"
	}
	return gt.Args{partner: vendor, "product_tmpl_id": linkID(template), "price": price}
}

func (w *warehouse) sells(t *testing.T, vendor, product int64, price float64, values gt.Args) {
	t.Helper()
	seller := w.seller(t, vendor, product, price)
	maps.Copy(seller, values)
	w.create(t, "product.supplierinfo", seller)
}

// expectOrder checks the one order of a change, and the quantity and the price of each of its lines.
func (w *warehouse) expectOrder(t *testing.T, change gt.Change, vendor int64, untaxed float64, lines ...string) {
	t.Helper()
	gt.Same(t, len(change.IDs), 1)
	order := w.Values(t, "purchase.order", change.IDs[0], "partner_id", "amount_untaxed", "state")
	gt.Same(t, []any{linkID(order["partner_id"]), order["amount_untaxed"], order["state"]},
		[]any{vendor, untaxed, "draft"})
	var stored []string
	for _, line := range w.rows(t, "purchase.order.line", []any{[]any{"order_id", "=", change.IDs[0]}}, "product_qty",
		"price_unit") {
		stored = append(stored, fmt.Sprint(line["product_qty"], " at ", line["price_unit"]))
	}
	gt.Same(t, stored, lines)
}

func TestReplenish(t *testing.T) {
	t.Parallel()
	w := newWarehouse(t, `product.product: {allow: [read], methods: [replenish]}, 
		product.supplierinfo: {allow: [read, create]},
		purchase.order: {allow: [read], methods: [button_confirm]}`, inventoryUser)
	buyer := warehouseOf(t, w.Colleague(t, inventoryUser, "purchase.group_purchase_manager"), 1)

	t.Run("the vendor's price for the quantity and the day", func(t *testing.T) {
		t.Parallel()
		screws, vendor, other := w.product(t, ""), w.contact(t), w.contact(t)
		w.refuses(t, replenish(screws, gt.Args{"quantity": 5}), "warehouse.no_vendor")
		w.sells(t, vendor, screws, 1, gt.Args{"min_qty": 5, "date_end": "2020-01-01"})
		w.sells(t, vendor, screws, 4, gt.Args{"min_qty": 5, "delay": 10})
		w.sells(t, vendor, screws, 3, gt.Args{"min_qty": 50})
		w.sells(t, other, screws, 2.5, gt.Args{"min_qty": 5, "sequence": 9})
		w.refuses(t, replenish(screws, nil), "warehouse.nothing_lacking")
		w.refuses(t, replenish(screws, gt.Args{"quantity": 4}), "warehouse.below_minimum", "5 Units")
		w.refuses(t, replenish(screws, gt.Args{"quantity": 5, "vendor": w.contact(t)}), "warehouse.not_its_vendor")

		first := w.do(t, replenish(screws, gt.Args{"quantity": 30}), "4.00 USD", "120.00 USD", "A new one")
		w.expectOrder(t, first, vendor, 120, "30 at 4")
		if w.major >= 19 {
			second := w.do(t, replenish(screws, gt.Args{"quantity": 25}), "It is added to", "3.00 USD", "165.00 USD")
			gt.Same(t, second.IDs, first.IDs)
			gt.Lacks(t, w.Page(t, second).Text(), "New P0")
			w.expectOrder(t, second, vendor, 165, "55 at 3")
		} else {
			w.refuses(t, replenish(screws, gt.Args{"quantity": 8, "vendor": other}), "warehouse.vendor_by_buyer")
		}
		w.expectOrder(t, buyer.do(t, replenish(screws, gt.Args{"quantity": 8, "vendor": other}), "20.00 USD"), other,
			20, "8 at 2.5")
	})

	t.Run("what the rule or the forecast lacks, once", func(t *testing.T) {
		t.Parallel()
		nuts, bolts, vendors := w.stocked(t, 3), w.stocked(t, 2), []int64{w.contact(t), w.contact(t)}
		w.sells(t, vendors[0], nuts, 2, nil)
		w.sells(t, vendors[1], bolts, 5, nil)
		w.create(t, "stock.warehouse.orderpoint", gt.Args{
			"product_id": nuts, "product_min_qty": 5, "product_max_qty": 20, "trigger": "manual",
		})
		w.ready(t, "out", nil, item(bolts, 9))
		change := w.do(t, replenish([]int64{nuts, bolts}, nil), "rule asks for 17 Units", "forecast lacks 7 Units")
		w.expectOrder(t, gt.Change{IDs: change.IDs[:1]}, vendors[0], 34, "17 at 2")
		w.expectOrder(t, gt.Change{IDs: change.IDs[1:]}, vendors[1], 35, "7 at 5")
		w.refuses(t, replenish(nuts, nil), "warehouse.nothing_lacking")
		w.refuses(t, replenish(bolts, nil), "warehouse.nothing_lacking")
	})

	t.Run("in the vendor's unit and currency", func(t *testing.T) {
		t.Parallel()
		values, vendor, dozens := w.stockedValues(""), w.contact(t), w.Gateway.Odoo.Ref(t, "uom.product_uom_dozen")
		seller := gt.Args{"currency_id": w.Gateway.Odoo.Ref(t, "base.EUR")}
		if w.major >= 19 {
			seller["product_uom_id"], seller["discount"] = dozens, 10
		} else {
			values["uom_po_id"] = dozens
		}
		eggs := w.create(t, "product.product", values)
		w.sells(t, vendor, eggs, 6, seller)
		change := w.Propose(t, "call_model_method", replenish(eggs, gt.Args{"quantity": 36}))
		page := w.Page(t, change).Text()
		change = w.Press(t, change, "Approve", "applied")
		order := w.Values(t, "purchase.order", change.IDs[0], "amount_untaxed", "currency_id")
		gt.Contains(t, page, "3 Dozens", fmt.Sprintf("%.2f %s", order["amount_untaxed"],
			order["currency_id"].([]any)[1]))
		gt.Same(t, change.Error, "")
	})

	t.Run("and confirm, in a plan", func(t *testing.T) {
		t.Parallel()
		values, vendor := w.stockedValues(""), w.contact(t)
		values["supplier_taxes_id"] = []int64{w.NewTax(t, "purchase", 10)}
		pipes := w.create(t, "product.product", values)
		seller := w.seller(t, vendor, pipes, 7)
		done := buyer.Apply(t, "propose_plan", plan(
			step("vendor", "create_record", gt.Create("product.supplierinfo", seller)),
			step("rfq", "call_model_method", replenish(pipes, gt.Args{"quantity": 10})),
			step("confirm", "call_model_method", action("purchase.order", "button_confirm", "$rfq", nil)),
		), "77.00 USD")
		w.ExpectField(t, "purchase.order", done.Steps[1].IDs[0], "amount_total", 77.0)
		w.ExpectField(t, "purchase.order", done.Steps[1].IDs[0], "state", "purchase")
	})

	t.Run("in a second company", func(t *testing.T) {
		t.Parallel()
		other, company := w.inSecondCompany(t, inventoryUser)
		tiles, vendor := w.product(t, ""), w.contact(t)
		w.sells(t, w.contact(t), tiles, 1, nil)
		other.sells(t, vendor, tiles, 9, gt.Args{"sequence": 9})
		change := other.do(t, gt.With(replenish(tiles, gt.Args{"quantity": 2}), "company", company))
		w.expectOrder(t, change, vendor, 18, "2 at 9")
		gt.Same(t, linkID(w.Values(t, "purchase.order", change.IDs[0], "company_id")["company_id"]), company)
	})
}
