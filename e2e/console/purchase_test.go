package console

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// Purchase has both from internal/catalog/app_purchase.go alone, so this test shows what one file gives an app.
func TestPurchaseHasAPresetAndDefaultFields(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Open)
	admin, buyer := g.Odoo.Admin(), g.Odoo.NewUser(t, "purchase.group_purchase_user")
	order := admin.Create(t, "purchase.order", gt.Args{
		"partner_id": admin.Create(t, "res.partner", gt.Args{"name": gt.Unique("vendor")}),
		"order_line": []any{[]any{0, 0, gt.Args{
			"product_id":  admin.Create(t, "product.product", gt.Args{"name": gt.Unique("goods")}),
			"product_qty": 3, "price_unit": 12.5,
		}}},
	})
	app, search := g.Connect(t, buyer), gt.Args{"model": "purchase.order", "domain": gt.IDIn(order)}
	app.Fails(t, "search_records", search, "records.model_closed")

	g.SignIn(t, admin).Get(t, gt.AdminPath+"/setup/data?from=groups").
		Expect(t, http.StatusOK, "Requests for quotation and orders").
		Submit(t, "Add presets", url.Values{"presets": {"purchase"}}).Expect(t, http.StatusOK, "Presets saved")

	found := app.Table(t, "search_records", search)
	gt.Same(t, found.IDs(), []int64{order})
	gt.Same(t, found.Columns,
		strings.Fields("id name partner_id date_order date_planned state amount_total currency_id user_id"))
	gt.Contains(t, app.Call(t, "get_record", gt.Args{"model": "purchase.order", "record_id": order}),
		`"amount_untaxed":37.5`, `"order_line.product_qty":[3]`, `"order_line.price_unit":[12.5]`)

	// Odoo lets stock users read purchase orders too, but the preset is for the users of Purchase.
	storekeeper := g.Odoo.NewUser(t, "stock.group_stock_user")
	gt.Same(t, storekeeper.Search(t, "purchase.order", gt.IDIn(order)), []int64{order})
	g.Connect(t, storekeeper).Fails(t, "search_records", search, "records.model_closed")
}
