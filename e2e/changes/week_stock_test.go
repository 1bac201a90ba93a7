package changes

import (
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestReadyCallsFindWhatWillRunOut(t *testing.T) {
	t.Parallel()
	w := newShop(t)
	customer := w.customer(t, " Buyer")
	// The screws are all sold. The bolts are fewer, but plenty, and nobody asks for the nails.
	nails, screws, bolts := w.stocked(t, " Nails", 0), w.stocked(t, " Screws", 235), w.stocked(t, " Bolts", 40)
	order := w.User.Create(t, "sale.order", gt.Args{
		"partner_id": customer[0], "order_line": []any{
			[]any{0, 0, gt.Args{"product_id": screws, "product_uom_qty": 235}},
		},
	})
	w.User.Call(t, nil, "sale.order", "action_confirm", []any{order}, nil)

	withoutReport := w.reading(t, "product.product")
	for _, question := range []string{
		"What will run out?", "what are we running out of", "products that will run out of stock", "any shortages",
	} {
		gt.Same(t, withoutReport.ask(t, question, "product.product", "name").Rows, [][]any{
			{screws, w.tag + " Screws", 235, 0, 235, 0}, {nails, w.tag + " Nails", 0, 0, 0, 0},
		})
	}
	gt.Same(t, w.ask(t, "What is low on stock?", "product.product", "name").IDs(), []int64{screws, nails})

	// The rule that is furthest from its minimum comes first, however high its forecast.
	rule := func(product int64, minimum float64) int64 {
		return w.User.Create(t, "stock.warehouse.orderpoint", gt.Args{
			"product_id": product, "product_min_qty": minimum, "product_max_qty": minimum, "trigger": "manual",
		})
	}
	content, short := rule(nails, 0), rule(bolts, 500)
	gt.Same(t, w.ask(t, "what should we reorder", "stock.warehouse.orderpoint", "product_id").IDs(),
		[]int64{short, content})
}
