package reading

import (
	"fmt"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
)

const costsPolicy = gt.Open + `
access_groups:
  - name: Accounting
    members: {odoo_groups: [base.group_user]}
    models:
      account.invoice.report: {allow: [read], hide: [%s]}
      product.product: {allow: [read], hide: [%s]}
`

func TestReadingSaysWhichMarginsLackACost(t *testing.T) {
	odootest.LockInvoices(t)
	g := gt.Start(t, fmt.Sprintf(costsPolicy, "", ""))
	founder := g.Odoo.NewUser(t, "base.group_system", "base.group_partner_manager")
	user, tag := g.Odoo.NewUser(t, "account.group_account_manager",
		"sales_team.group_sale_manager"), gt.Unique("Margin")
	other := founder.Create(t, "res.company", gt.Args{"name": tag + " Home"})
	founder.Write(t, "res.users", user.ID, gt.Args{"company_ids": []any{[]any{4, other}}})

	// The invoice's company has a cost for the desk. The chair has one only in the user's own company.
	admin := g.Odoo.Admin()
	desk := admin.Create(t, "product.product", gt.Args{"name": tag + " Desk", "standard_price": 60})
	chair := admin.Create(t, "product.product", gt.Args{"name": tag + " Chair"})
	line := func(product int64, price float64) []any {
		return []any{
			0, 0, gt.Args{
				"product_id": product, "quantity": 2, "price_unit": price, "tax_ids": []any{[]any{6, 0, []int{}}},
			},
		}
	}
	invoice := user.Create(t, "account.move", gt.Args{
		"move_type": "out_invoice", "partner_id": admin.Create(t, "res.partner",
			gt.Args{"name": tag}), "invoice_line_ids": []any{line(desk, 100), line(chair, 6049)},
	})
	company := admin.Read(t, "account.move", invoice, "company_id")["company_id"].([]any)[1]
	founder.Write(t, "res.users", user.ID, gt.Args{"company_id": other})
	if g.Odoo.Major >= 19 {
		g.Odoo.AddToGroup(t, user, "product.group_product_manager")
	}
	user.Call(t, nil, "product.product", "write", []any{
		[]int64{chair}, gt.Args{"standard_price": 7333},
	}, gt.Args{"context": gt.Args{"allowed_company_ids": []int64{other}}})

	app := g.App(gt.NewKey(t, user))
	lines := func(products ...int64) gt.Args {
		return gt.Args{"model": "account.invoice.report", "domain": []any{[]any{"product_id", "in", products}}}
	}
	margin := func(products ...int64) gt.Args {
		return gt.With(lines(products...), "aggregates", "price_margin:sum")
	}
	sales := app.Table(t, "aggregate_records", gt.With(lines(desk, chair), "aggregates", "price_subtotal:sum"))
	gt.Same(t, sales.Rows, [][]any{{12298}})
	gt.Contains(t, sales.Note, "all your companies")
	gt.Lacks(t, sales.Note, "cost")
	if g.Odoo.Major == 14 { // its invoice analysis has no margin
		app.Fails(t, "aggregate_records", margin(desk), "records.unknown_field", "price_margin")
		return
	}

	both := app.Table(t, "aggregate_records", margin(desk, chair))
	gt.Same(t, both.Rows, [][]any{{80 + 12098}})
	uncosted := fmt.Sprintf("%s Chair in %s (12098.00 without tax).", tag, company)
	gt.Contains(t, both.Note, "each invoice's own company", "price_margin is overstated", uncosted)
	gt.Lacks(t, both.Note, "your own", "Desk", "7333")
	gt.Contains(t, app.Table(t, "search_records", gt.With(lines(desk, chair), "fields", "price_margin")).Note,
		uncosted)
	sound := app.Table(t, "aggregate_records", margin(desk))
	gt.Same(t, sound.Rows, [][]any{{80}})
	gt.Lacks(t, sound.Note, "overstated")

	// Where the cost is hidden, so is which products have none.
	for _, policy := range []string{
		fmt.Sprintf(costsPolicy, "inventory_value", ""), fmt.Sprintf(costsPolicy, "", "standard_price"),
	} {
		g.Apply(t, policy)
		answer, refused := app.Try(t, "aggregate_records", margin(desk, chair))
		if gt.Lacks(t, answer, "Chair"); refused {
			localetest.Want(t, answer, "records.hidden_field", "price_margin")
		} else {
			gt.Contains(t, answer, "Where that company has no cost")
		}
	}
}
