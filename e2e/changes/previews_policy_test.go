package changes

import (
	"fmt"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// allowAllBut allows selling, buying and invoicing. A model's rule is as given, or allows all and hides nothing.
func allowAllBut(t *testing.T, c *persona.Clerk, rules map[string]string) {
	t.Helper()
	var all []string
	for _, model := range strings.Fields(`res.partner product.product product.supplierinfo sale.order sale.order.line
		purchase.order purchase.order.line account.move account.move.line
		sale.advance.payment.inv account.payment.register`) {
		rule := rules[model]
		if !strings.HasPrefix(rule, "allow") {
			rule = "allow: [read, create, write], " + rule
		}
		all = append(all, fmt.Sprintf(`%s: {methods: ["*"], %s}`, model, rule))
	}
	c.Allow(t, "write, actions", strings.Join(all, ", "))
}

func TestAppLearnsNoHiddenFigureFromAPreview(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	contact, product := c.NewContact(t), c.NewTaxedService(t, gt.Unique("Desk"), 731.17)
	c.Admin.Write(t, "product.product", product, gt.Args{"standard_price": 412.19})
	order := newQuotation(t, c, product, 1)
	c.RunInOdoo(t, "sale.order", order, "action_confirm")
	odootest.LockInvoices(t)
	posted := postedBill(t, c, contact, 474.02, nil)

	type call struct {
		tool string
		args gt.Args
	}
	line := func(quantity string) []gt.Args { return []gt.Args{{"product_id": product, quantity: 1}} }
	quote := call{"create_record", quotation(contact, product, 1)}
	request := call{"create_record", gt.Create("purchase.order",
		gt.Args{"partner_id": contact, "order_line": line("product_qty")})}
	bill := call{"create_record", gt.Create("account.move", gt.Args{
		"move_type": "in_invoice", "partner_id": contact, "invoice_date": "2026-03-01",
		"invoice_line_ids": line("quantity"),
	})}
	addition := call{"create_record", gt.Create("sale.order.line", gt.Args{"order_id": order, "product_id": product})}
	invoice := call{"call_model_method", gt.Action("sale.order", order, "create_invoices")}
	payment := call{"call_model_method", gt.With(gt.Action("account.move", posted, "action_create_payments"),
		"keyword_arguments", gt.Args{"amount": 1000})}
	plan := call{"propose_plan", gt.Plan(persona.OrderToInvoice(gt.Unique("Planned"), product)...)}
	// These are the price, the tax and the total, and what else follows from them.
	sold := []string{"731.17", "109.68", "840.85", "1,681.69", "1,462.34"}
	bought := []string{"412.19", "61.83", "474.02", "525.98", "duplicate"}

	for _, test := range []struct {
		model, rule string
		calls       []call
		secrets     []string
	}{
		{"product.product", "hide: [list_price]", []call{quote, addition, plan}, sold},
		{"product.product", "allow: []", []call{quote}, sold},
		{"res.partner", "hide: [property_product_pricelist]", []call{quote}, sold},
		{"sale.order", "hide: [amount_total]", []call{quote, invoice, plan}, sold},
		{"sale.order.line", "hide: [price_unit]", []call{addition, invoice}, sold},
		{"product.product", "hide: [standard_price]", []call{request, bill}, bought},
		{"product.supplierinfo", "hide: [price]", []call{request}, bought},
		{"product.supplierinfo", "allow: []", []call{request}, bought},
		{"account.move", "hide: [amount_total]", []call{bill, payment}, bought},
		{"account.move", "allow: [create]", []call{bill}, bought[1:]}, // its lines may be read,
	} {
		t.Run(test.model+" "+test.rule, func(t *testing.T) {
			allowAllBut(t, c, map[string]string{test.model: test.rule})
			for _, call := range test.calls {
				text := c.Call(t, call.tool, call.args)
				gt.Lacks(t, text, test.secrets...)
				c.Press(t, gt.Decode[gt.Change](t, text), "Reject", "rejected")
			}
		})
	}

	// With nothing hidden, each of them does tell.
	allowAllBut(t, c, nil)
	for figure, calls := range map[string][]call{
		"840.85": {quote, addition, invoice}, "1,681.69": {plan},
		"474.02": {request, bill, payment}, "duplicate": {bill},
	} {
		for _, call := range calls {
			gt.Contains(t, c.Call(t, call.tool, call.args), figure)
		}
	}
}

func TestOnlyThePersonIsWarnedOfWhatRestsOnAHiddenField(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	vendor := c.NewContact(t)
	odootest.LockInvoices(t)
	first := postedBill(t, c, vendor, 10, gt.Args{"ref": "AB-1"})
	second := draftBill(t, c, vendor, 20, gt.Args{"ref": "ab 1"})
	negative := draftBill(t, c, vendor, -5, nil)

	allowAllBut(t, c, map[string]string{"account.move": "hide: [ref, amount_total]"})
	name := c.Values(t, "account.move", first, "name")["name"].(string)
	change := shows(t, c, "call_model_method", gt.Action("account.move", second, "action_post"),
		"Looks the same as "+name)
	gt.Lacks(t, gt.JSON(t, change), name, "duplicate")

	change = c.Propose(t, "call_model_method", gt.Action("account.move", negative, "action_post"))
	gt.Lacks(t, gt.JSON(t, change), "negative")
	localetest.Want(t, c.Page(t, change).Text(), "catalog.post_negative")
}

func TestAppLearnsNothingByWhatItChoosesToPropose(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	name, product := gt.Unique("Secret"), c.NewTaxedService(t, gt.Unique("Desk"), 731.17)
	contact := c.Admin.Create(t, "res.partner", gt.Args{"name": name})
	for i, rule := range []string{"allow: []", "hide: [name]"} {
		allowAllBut(t, c, map[string]string{"res.partner": rule})
		answer := c.Call(t, "create_record", quotation(contact, product, float64(i+1)))
		gt.Contains(t, answer, "731.17")
		gt.Lacks(t, answer, name)
	}

	c.Admin.Write(t, "product.product", product, gt.Args{"standard_price": 412.19})
	allowAllBut(t, c, map[string]string{"product.product": "hide: [standard_price]"})
	atCost := c.Admin.Create(t, "product.pricelist", gt.Args{
		"name": gt.Unique("At cost"), "sequence": 9999, "item_ids": []any{[]any{0, 0, gt.Args{
			"compute_price": "formula", "base": "standard_price", "applied_on": "0_product_variant", "product_id": product,
		}}},
	})
	quote := quotation(contact, product, 1)
	quote["values"].(gt.Args)["pricelist_id"] = atCost
	change := shows(t, c, "create_record", quote, "412.19")
	gt.Same(t, len(change.Preview), 0)
	c.RunInOdoo(t, "product.pricelist", atCost, "unlink")

	accounts := c.Admin.Search(t, "account.account", []any{[]any{"code", "in", []string{"500000", "600000"}}})
	entry := c.Admin.Create(t, "account.move", gt.Args{"move_type": "entry", "line_ids": []any{
		[]any{0, 0, gt.Args{"name": "Valuation", "account_id": accounts[0], "debit": 412.19}},
		[]any{0, 0, gt.Args{"name": "Valuation", "account_id": accounts[1], "credit": 412.19}},
	}})
	stock := c.Gateway.Odoo.Ref(t, "stock.stock_location_stock")
	move := gt.Args{"product_id": product, "location_id": stock, "location_dest_id": stock}
	if c.Gateway.Odoo.Major >= 19 {
		c.Admin.Create(t, "stock.move", gt.With(move, "account_move_id", entry))
	} else {
		move["name"], move["product_uom"] = "Valued", c.Gateway.Odoo.Ref(t, "uom.product_uom_unit")
		c.Admin.Write(t, "account.move", entry, gt.Args{"stock_move_id": c.Admin.Create(t, "stock.move", move)})
	}
	gt.Same(t, len(shows(t, c, "call_model_method", gt.Action("account.move", entry, "action_post"), "412.19").Preview), 0)
}
