package changes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// shows proposes a change whose page must show some texts.
func shows(t *testing.T, c *persona.Clerk, tool string, args gt.Args, texts ...string) gt.Change {
	t.Helper()
	change := c.Propose(t, tool, args)
	gt.Contains(t, c.Page(t, change).Text(), texts...)
	return change
}

func quotation(customer, product int64, quantity float64) gt.Args {
	return gt.Create("sale.order", gt.Args{
		"partner_id": customer, "order_line": []gt.Args{{"product_id": product, "product_uom_qty": quantity}},
	})
}

func newQuotation(t *testing.T, c *persona.Clerk, product int64, quantity float64) int64 {
	t.Helper()
	return c.Apply(t, "create_record", quotation(c.NewContact(t), product, quantity)).IDs[0]
}

func TestQuotationShowsItsPricesAndTheyBind(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	product := c.NewTaxedService(t, gt.Unique("Desk"), 1400)
	args := quotation(c.NewContact(t), product, 2)
	change := shows(t, c, "create_record", args, "New quotation for Contact",
		"2 Units", "1,400.00 USD", "2,800.00 USD", "420.00 USD", "Total 3,220.00 USD")
	gt.Same(t, change.Preview[0]["amount_total"], any("3,220.00 USD"))
	order := c.Press(t, change, "Approve", "applied")
	gt.Contains(t, c.Page(t, change).Text(), order.Names[0], "Total 3,220.00 USD")
	c.ExpectField(t, "sale.order", order.IDs[0], "amount_total", 3220.0)

	line := c.LinkedIDs(t, "sale.order", order.IDs[0], "order_line")[0]
	edit := c.Apply(t, "update_record", gt.Update("sale.order", order.IDs[0], gt.Args{
		"order_line": []gt.Args{{"id": line, "product_uom_qty": 3}, {"product_id": product}},
	}), "Change quotation "+order.Names[0], "Total before: 3,220.00 USD after: 6,440.00 USD")
	gt.Same(t, edit.Preview[0]["amount_total"], any("3,220.00 USD → 6,440.00 USD"))
	c.Apply(t, "update_record", gt.Update("sale.order.line", line, gt.Args{"price_unit": 100}),
		"Total before: 6,440.00 USD after: 1,955.00 USD")
	c.Apply(t, "delete_record", gt.Args{"model": "sale.order.line", "record_id": line}, "after: 1,610.00 USD")
	c.ExpectField(t, "sale.order", order.IDs[0], "amount_total", 1610.0)

	customer := c.NewContact(t)
	waiting := c.Propose(t, "create_record", quotation(customer, product, 2))
	c.Admin.Write(t, "product.product", product, gt.Args{"list_price": 14000})
	again := c.Propose(t, "create_record", quotation(customer, product, 2))
	gt.Same(t, again.Preview[0]["amount_total"], any("32,200.00 USD"))
	c.Press(t, waiting, "Approve", "stale")
	gt.Contains(t, c.Page(t, waiting).Text(), "What has changed since", "1,400.00 USD 14,000.00 USD", "32,200.00 USD")
	gt.Same(t, len(c.Admin.Search(t, "sale.order", []any{[]any{"partner_id", "=", customer}})), 0)
}

func TestInvoicesOfAnOrderShowTheirOwnAmounts(t *testing.T) {
	t.Parallel()
	odootest.LockInvoices(t)
	c := persona.NewManager(t)
	order := newQuotation(t, c, c.NewTaxedService(t, gt.Unique("Desk"), 1400), 2)
	invoice := func(values gt.Args) gt.Args {
		return gt.With(gt.Action("sale.order", order, "create_invoices"), "keyword_arguments", values)
	}
	c.Fails(t, "call_model_method", invoice(nil), "catalog.nothing_to_invoice")
	c.Apply(t, "call_model_method", gt.Action("sale.order", order, "action_confirm"), "Confirm quotation",
		"3,220.00 USD")

	// Odoo 14 takes the share of the untaxed amount, and adds the taxes of its deposit product.
	down, final := 966.0, 2254.0
	if c.Gateway.Odoo.Major == 14 {
		down, final = 840, 2380
	}
	for i, values := range []gt.Args{{"advance_payment_method": "percentage", "amount": 30}, nil} {
		total := []float64{down, final}[i]
		shown := "Total " + locale.Amount(total, "USD").String()
		change := c.Apply(t, "call_model_method", invoice(values), "Invoice sales order", shown)
		made := slices.Max(c.LinkedIDs(t, "sale.order", order, "invoice_ids"))
		c.ExpectField(t, "account.move", made, "amount_total", total)
		gt.Contains(t, c.Page(t, change).Body, fmt.Sprintf(`%d" target`, made))
		c.Apply(t, "call_model_method", gt.Action("account.move", made, "action_post"), "Post invoice for", shown)
	}
	c.Fails(t, "call_model_method", invoice(nil), "catalog.nothing_to_invoice")
}

func TestPaymentsShowWhatRemains(t *testing.T) {
	t.Parallel()
	odootest.LockInvoices(t)
	c := persona.NewManager(t)
	invoice := c.NewInvoice(t, c.NewContact(t))
	pay := func(values gt.Args) gt.Args {
		return gt.With(gt.Action("account.move", invoice, "action_create_payments"), "keyword_arguments", values)
	}
	c.Apply(t, "call_model_method", pay(gt.Args{"amount": 40}),
		"Pay invoice INV", "Due now 100.00 USD Money in 40.00 USD Remains due 60.00 USD")
	excess := shows(t, c, "call_model_method", pay(gt.Args{"amount": 100}),
		"Due now 60.00 USD Money in 100.00 USD Paid too much 40.00 USD Remains due 0.00 USD")
	localetest.Want(t, strings.Join(excess.Warnings, " "), "document.overpays", "40.00 USD")

	inFull := gt.Args{"amount": 10, "payment_difference_handling": "reconcile"}
	c.Fails(t, "call_model_method", pay(inFull), "catalog.write_off_account")
	inFull["writeoff_account_id"] = "600000"
	c.Apply(t, "call_model_method", pay(inFull), "Written off 50.00 USD to 600000 Expenses Remains due 0.00 USD")
	c.ExpectField(t, "account.move", invoice, "amount_residual", 0.0)
}

func TestBillKeepsItsDueDateAndNamesItsDuplicate(t *testing.T) {
	t.Parallel()
	odootest.LockInvoices(t)
	c := persona.NewManager(t)
	vendor, product := c.NewContact(t), c.NewTaxedService(t, gt.Unique("Desk"), 100)
	terms := c.Gateway.Odoo.Ref(t, "account.account_payment_term_30days")
	c.Admin.Write(t, "res.partner", vendor, gt.Args{"property_supplier_payment_term_id": terms})
	bill := func(values gt.Args) gt.Args {
		all := gt.Args{
			"move_type": "in_invoice", "partner_id": vendor, "invoice_date": "2027-01-01",
			"invoice_line_ids": []gt.Args{{"product_id": product, "quantity": 2}},
		}
		maps.Copy(all, values)
		return gt.Create("account.move", all)
	}
	shows(t, c, "create_record", bill(nil), "New vendor bill from Contact", "Due Date 31 Jan 2027", "Total 92.00 USD")
	c.Fails(t, "create_record", bill(gt.Args{"invoice_date_due": "2027-01-28", "invoice_payment_term_id": terms}),
		"changes.value_overruled", "invoice_payment_term_id")

	first := c.Apply(t, "create_record", bill(gt.Args{"invoice_date_due": "2027-01-28", "ref": "AB-17"}),
		"Due Date 28 Jan 2027").IDs[0]
	c.Apply(t, "update_record", gt.Update("account.move", first, gt.Args{"invoice_date_due": "2027-01-20"}))
	c.Apply(t, "call_model_method", gt.Action("account.move", first, "action_post"), "Due Date 20 Jan 2027")
	c.ExpectField(t, "account.move", first, "invoice_date_due", "2027-01-20")
	c.ExpectField(t, "account.move", first, "amount_total", 92.0)
	due := c.Admin.Search(t, "account.move.line", []any{
		[]any{"move_id", "=", first},
		[]any{"date_maturity", "=", "2027-01-20"},
	})
	gt.Same(t, len(due), 1)

	name := c.Values(t, "account.move", first, "name")["name"].(string)
	for _, same := range []gt.Args{nil, {"ref": "ab 17", "invoice_date": "2027-01-02"}} {
		change := shows(t, c, "create_record", bill(same), "Looks the same as "+name)
		localetest.Want(t, strings.Join(change.Warnings, " "), "warning.duplicate", name)
	}
	undated := c.Apply(t, "create_record", bill(gt.Args{"invoice_date": false})).IDs[0]
	c.Fails(t, "call_model_method", gt.Action("account.move", undated, "action_post"), "catalog.post_without_date")
}

func TestContactsAreToldApart(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	name, email := gt.Unique("Twin"), strings.ReplaceAll(gt.Unique("a"), " ", "_")+"@example.com"
	args := gt.Create("res.partner", gt.Args{"name": name, "city": "Ghent", "email": strings.ToLower(email)})
	waiting := c.Propose(t, "create_record", args)
	first := c.Admin.Create(t, "res.partner", gt.Args{"name": name, "city": "Oslo", "email": email})
	c.Press(t, waiting, "Approve", "stale")
	gt.Contains(t, c.Page(t, waiting).Text(), "Looks the same as")
	second := c.Apply(t, "create_record", args, "Looks the same as "+name).IDs[0]

	product := c.NewService(t, gt.Unique("Desk"))
	shows(t, c, "create_record", quotation(first, product, 1), "One of 2 with this name: Oslo")
	shows(t, c, "update_record", gt.Update("res.partner", second, gt.Args{"phone": "1"}),
		"One of 2 with this name: Ghent")
}

func TestRequestForQuotationShowsTheVendorsPrice(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	vendor, product := c.NewContact(t), c.NewTaxedService(t, gt.Unique("Desk"), 100)
	template := c.Values(t, "product.product", product, "product_tmpl_id")["product_tmpl_id"].([]any)[0]
	for least, price := range map[int]int{1: 30, 10: 20} {
		c.Admin.Create(t, "product.supplierinfo", gt.Args{
			map[bool]string{true: "name", false: "partner_id"}[c.Gateway.Odoo.Major < 16]: vendor,
			"product_tmpl_id": template, "min_qty": least, "price": price,
		})
	}
	order := c.Apply(t, "create_record", gt.Create("purchase.order", gt.Args{
		"partner_id": vendor, "order_line": []gt.Args{{"product_id": product, "product_qty": 10}},
	}), "New request for quotation for", "20.00 USD", "Total 230.00 USD").IDs[0]
	c.ExpectField(t, "purchase.order", order, "amount_total", 230.0)
	if c.Gateway.Odoo.Major >= 16 {
		change := c.Propose(t, "update_record", gt.Update("purchase.order", order,
			gt.Args{"partner_id": c.NewContact(t)}))
		localetest.Want(t, strings.Join(change.Warnings, " "), "warning.amounts_unknown")
	}
}

func TestPageNamesWhomAnAssignmentNotifies(t *testing.T) {
	t.Parallel()
	c := persona.NewManager(t)
	colleague := c.Gateway.Odoo.NewUser(t, "sales_team.group_sale_salesman")
	lead := func(user int64) gt.Args { return gt.Create("crm.lead", gt.Args{"name": "Desks", "user_id": user}) }
	shows(t, c, "create_record", lead(colleague.ID), "Odoo notifies Test "+colleague.Login, "Odoo also fills in")
	if text := c.Page(t, c.Propose(t, "create_record", lead(c.User.ID))).Text(); strings.Contains(text, "notifies") {
		t.Errorf("nobody is notified of their own record: %s", text)
	}
}
