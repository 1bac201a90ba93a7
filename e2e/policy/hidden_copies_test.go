package policy

import (
	"fmt"
	"maps"
	"math"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

// expectAsInOdoo fails the test unless the gateway gives a record's fields as Odoo does. None may be a link.
func (b *business) expectAsInOdoo(t *testing.T, model string, id int64, fields ...string) {
	t.Helper()
	got := b.Call(t, "get_record", gt.Args{"model": model, "record_id": id, "fields": fields})
	gt.Same(t, gt.Decode[struct{ Record gt.Args }](t, got).Record, b.User.Read(t, model, id, fields...))
}

func (b *business) sum(t *testing.T, model, field string, conditions ...any) (float64, string) {
	t.Helper()
	domain := append([]any{[]any{"product_id", "=", b.goods}}, conditions...)
	table := b.Table(t, "aggregate_records", gt.Args{"model": model, "domain": domain, "aggregates": field + ":sum"})
	sum, _ := table.Rows[0][0].(float64)
	return math.Round(sum*100) / 100, table.Note
}

func (b *business) expectSum(t *testing.T, model, field string, want float64, conditions ...any) {
	t.Helper()
	got, _ := b.sum(t, model, field, conditions...)
	gt.Same(t, gt.Args{field: got}, gt.Args{field: math.Round(want*100) / 100})
}

func TestHidingLeavesTheRestUsable(t *testing.T) {
	t.Parallel()
	b := newBusiness(t)
	hide := func(rules string) { b.Gateway.Apply(t, presetPolicy(t, rules)) }
	history := gt.Args{"model": "sale.order", "record_id": b.sale}
	line := b.linked(t, "sale.order", b.sale, "order_line")[0]
	fileOf := func(model string, id int64) gt.Args {
		// Odoo 19 keeps an invoice's print as the value of a field, and finds such a file only by that.
		domain := []any{[]any{"res_model", "=", model}, []any{"res_id", "=", id}}
		domain = append(domain, []any{"res_field", "in", []any{false, "invoice_pdf_report_file"}})
		return gt.Args{"attachment_id": b.Admin.Search(t, "ir.attachment", domain)[0]}
	}
	quotation := fileOf("sale.order", b.sale)

	t.Run("a cost", func(t *testing.T) {
		b.expectSum(t, "account.move.line", "debit", plantedCost*sold, []any{"move_id", "=", b.invoice})
		hide("product.product: {hide: [standard_price]}")
		b.expectAsInOdoo(t, "product.product", b.goods, "lst_price", "qty_available", "virtual_available")
		b.expectAsInOdoo(t, "sale.order", b.sale, "amount_total")
		b.expectAsInOdoo(t, "purchase.order", b.purchase, "amount_total")
		b.expectAsInOdoo(t, "account.move", b.invoice, "amount_total", "amount_residual", "payment_state")
		b.expectSum(t, "stock.quant", "quantity", bought-sold, []any{"location_id.usage", "=", "internal"})
		b.expectSum(t, "stock.move", "product_qty", bought+sold)
		b.expectSum(t, "sale.report", "price_subtotal", plantedSalePrice*sold)
		b.expectSum(t, "account.invoice.report", "price_subtotal", plantedInvoicePrice*sold)
		b.expectSum(t, "account.move.line", "credit", plantedInvoicePrice*sold, []any{"move_id.state", "=", "posted"})
		debit, note := b.sum(t, "account.move.line", "debit")
		gt.Same(t, debit, 0)
		gt.Contains(t, note, "cost of goods sold are left out")
		for price, want := range map[float64][]int64{plantedCost: {}, plantedInvoicePrice: {b.invoice}} {
			gt.Same(t, b.Find(t, "account.move", []int64{b.invoice}, []any{"line_ids.price_unit", "=", price}), want)
		}
		if !anyFormat(b.quoted).MatchString(b.Call(t, "get_messages", history)) {
			t.Error("the quotation's mail has lost its total")
		}
		b.Call(t, "read_attachment", quotation)
	})

	t.Run("an order's total", func(t *testing.T) {
		hide("sale.order: {hide: [amount_total]}")
		b.expectAsInOdoo(t, "sale.order", b.sale, "state", "invoice_status")
		b.expectAsInOdoo(t, "sale.order.line", line, "product_uom_qty", "qty_delivered", "qty_invoiced",
			"qty_to_invoice",
			"discount")
		b.expectAsInOdoo(t, "product.product", b.goods, "lst_price", "standard_price", "sales_count")
		b.expectAsInOdoo(t, "account.move", b.invoice, "amount_total")
		b.expectSum(t, "sale.report", "product_uom_qty", sold)
		name := b.Admin.Read(t, "sale.order", b.sale, "name")["name"].(string)
		gt.Contains(t, b.Call(t, "get_messages", history), "Bonjour", name, "[hidden]", "Amounts in emails")

		b.Fails(t, "read_attachment", quotation, "records.print_shows_hidden")
		gt.Same(t, b.Find(t, "ir.attachment", []int64{quotation["attachment_id"].(int64)}), []int64{})
		pdf := b.Admin.Read(t, "ir.attachment", quotation["attachment_id"].(int64), "datas")["datas"]
		drawing := b.Admin.Create(t, "ir.attachment",
			gt.Args{"name": "drawing.pdf", "res_model": "sale.order", "res_id": b.sale, "datas": pdf})
		b.Call(t, "read_attachment", gt.Args{"attachment_id": drawing})
	})

	t.Run("an invoice's total", func(t *testing.T) {
		b.Call(t, "read_attachment", fileOf("account.move", b.invoice))
		hide("account.move: {hide: [amount_total]}")
		b.expectAsInOdoo(t, "account.move", b.invoice, "name", "state", "payment_state", "invoice_date_due")
		gt.Same(t, b.Find(t, "account.move", []int64{b.invoice}, []any{"payment_state", "=", "partial"}),
			[]int64{b.invoice})
		b.expectAsInOdoo(t, "sale.order", b.sale, "amount_total", "invoice_status")
		b.expectAsInOdoo(t, "sale.order.line", line, "price_unit", "qty_invoiced")
		b.expectSum(t, "account.invoice.report", "quantity", sold)
		code := locale.Code("records.print_shows_hidden")
		if b.modern() { // the print is the value of a field
			code = "records.hidden_field"
		}
		b.Fails(t, "read_attachment", fileOf("account.move", b.invoice), code)
		refuseEveryUse(t, b.Salesperson, "utm.campaign", "invoiced_amount", "records.hidden_field")
		refuseEveryUse(t, b.Salesperson, "crm.team", "invoiced", "records.hidden_field")
	})

	t.Run("a tax id", func(t *testing.T) {
		sent := b.Admin.Search(t, "mail.message",
			[]any{[]any{"model", "=", "account.move"}, []any{"res_id", "=", b.invoice}, []any{"subject", "!=", false}})
		mailed := gt.Args{"attachment_id": b.linked(t, "mail.message", sent[0], "attachment_ids")[0]}
		hide("res.partner: {hide: [website]}")
		b.Call(t, "read_attachment", mailed)
		hide("res.partner: {hide: [vat]}")
		b.Fails(t, "read_attachment", mailed, "records.print_shows_hidden")
		gt.Contains(t, b.Call(t, "get_messages", gt.Args{"model": "account.move", "record_id": b.invoice}), "Facture")
	})

	t.Run("a copy of a figure hides the original", func(t *testing.T) {
		hide("sale.report: {hide: [price_total]}, stock.quant: {hide: [value, quantity]}")
		refuseEveryUse(t, b.Salesperson, "sale.order", "amount_total", "records.hidden_field")
		refuseEveryUse(t, b.Salesperson, "product.template", "standard_price", "records.hidden_field")
		refuseEveryUse(t, b.Salesperson, "product.product", "qty_available", "records.hidden_field")
	})

	t.Run("a sum or a column of a report does not", func(t *testing.T) {
		hide("res.partner: {hide: [total_invoiced]}, sale.report: {hide: [date]}")
		b.expectAsInOdoo(t, "account.move", b.invoice, "amount_untaxed")
		b.Call(t, "get_record", gt.Args{"model": "sale.order", "record_id": b.sale, "fields": "date_order"})
	})

	t.Run("a report's other columns", func(t *testing.T) {
		hide("sale.order: {hide: [user_id]}, res.partner: {hide: [country_id]}, account.move: {hide: " +
			"[invoice_date_due]}")
		for model, column := range map[string]string{
			"sale.report": "user_id", "purchase.report": "country_id", "account.invoice.report": "invoice_date_due",
		} {
			b.Fails(t, "aggregate_records", gt.Args{"model": model, "groupby": column}, "records.hidden_field", column)
		}
	})

	t.Run("Odoo's own order of a report", func(t *testing.T) {
		var orders []int64
		for _, price := range []float64{1, 3, 2} {
			orders = append(orders, b.Admin.Create(t, "purchase.order", gt.Args{
				"partner_id": b.vendor, "date_order": "2026-01-05 10:00:00",
				"order_line": []any{[]any{0, 0, gt.Args{"product_id": b.goods, "product_qty": 1, "price_unit": price}}},
			}))
		}
		domain := []any{[]any{"order_id", "in", orders}}
		ranked := b.User.Search(t, "purchase.report", domain)
		hide("purchase.order: {hide: [amount_total]}")
		byID := []any{float64(ranked[2]), float64(ranked[0]), float64(ranked[1])}
		gt.Contains(t, b.execute(t, "purchase.report", "search", domain), xmlValue(byID))
	})
}

func TestHiddenTotalsLeaveOrdersWritable(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	const writable = "allow: [read, create, write, delete]"
	c.Allow(t, "write, delete", "sale.order: {"+writable+", hide: [amount_total]}, sale.order.line: {"+writable+"}")
	create := gt.Create("sale.order", gt.Args{"partner_id": c.NewContact(t), "order_line": []any{
		gt.Args{"product_id": c.NewService(t, gt.Unique("Service")), "product_uom_qty": 3, "price_unit": 417.25},
	}})
	order := c.Apply(t, "create_record", create, "417.25").IDs[0]
	c.ExpectField(t, "sale.order", order, "amount_untaxed", 1251.75)
	line := c.LinkedIDs(t, "sale.order", order, "order_line")[0]
	c.Fails(t, "update_record", gt.Update("sale.order.line", line, gt.Args{"price_unit": 1}),
		"records.hidden_field", "price_unit")
	deletion := c.Propose(t, "delete_record", gt.Args{"model": "sale.order", "record_id": order})
	gt.Contains(t, c.Page(t, deletion).Text(), "Untaxed Amount 1,251.75")
	if anyFormat(417.25, 1251.75).MatchString(gt.JSON(t, deletion)) {
		t.Errorf("the app is told an amount: %+v", deletion)
	}

	c.Allow(t, "write", "sale.order: {"+writable+"}, sale.order.line: {"+writable+", hide: [price_unit]}")
	c.Fails(t, "create_record", create, "records.hidden_field", "price_unit")
}

func TestHiddenAmountsLeaveInvoicesPayable(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)
	invoice := c.NewInvoice(t, c.NewContact(t))
	due := c.Admin.Read(t, "account.move", invoice, "amount_residual")["amount_residual"].(float64)
	c.Allow(t, "write, actions",
		"account.move: {allow: [read], hide: [amount_total]}, account.payment.register: {methods: "+
			"[action_create_payments]}")
	pay := gt.Action("account.move", invoice, "action_create_payments")
	c.Apply(t, "call_model_method", gt.With(maps.Clone(pay), "keyword_arguments", gt.Args{"amount": 12.25}), "12.25")

	rest := c.Propose(t, "call_model_method", pay)
	if amount := anyFormat(due - 12.25); !amount.MatchString(c.Page(t, rest).Text()) ||
		amount.MatchString(gt.JSON(t, rest)) {
		t.Errorf("only the person must see what is due: %+v, and on the page: %s", rest, c.Page(t, rest).Text())
	}
}

func TestHiddenValuesInMail(t *testing.T) {
	t.Parallel()
	r := newManager(t)
	customer := r.NewContact(t, "Customer", gt.Args{"ref": "OLD-" + r.Tag, "email": "customer@example.com"})
	// No other test mails about a transfer, so this template withholds nobody else's mail.
	picking := r.Admin.Create(t, "stock.picking", gt.Args{
		"partner_id": customer, "picking_type_id": r.Gateway.Odoo.Ref(t, "stock.picking_type_out"),
		"location_id":      r.Gateway.Odoo.Ref(t, "stock.stock_location_stock"),
		"location_dest_id": r.Gateway.Odoo.Ref(t, "stock.stock_location_customers"),
	})
	subject, body := "For ${object.partner_id.ref}", "<p>Your number is ${object.partner_id.ref}.</p>"
	if r.Gateway.Odoo.Major >= 19 {
		subject, body = "For {{ object.partner_id.ref }}", `<p>Your number is <t t-out="object.partner_id.ref"/>.</p>`
	}
	template := r.Admin.Create(t, "mail.template", gt.Args{
		"name": r.Tag, "model_id": r.Gateway.Odoo.Ref(t,
			"stock.model_stock_picking"), "subject": subject, "body_html": body,
	})
	defer r.Admin.Call(t, nil, "mail.template", "unlink", []any{[]int64{template}}, nil)
	r.mail(t, "stock.picking", picking, template)
	r.Admin.Write(t, "res.partner", customer, gt.Args{"ref": "NEW-" + r.Tag})
	post := func(values gt.Args) {
		r.Admin.Call(t, nil, "stock.picking", "message_post", []any{[]int64{picking}}, values)
	}
	post(gt.Args{"message_type": "comment", "body": "The door is 2.5 m wide"})
	post(gt.Args{"message_type": "email", "subject": "Re: your mail", "body": "Thanks. You wrote: NEW-" + r.Tag})

	history := gt.Args{"model": "stock.picking", "record_id": picking}
	own := []any{[]any{"model", "=", "stock.picking"}, []any{"res_id", "=", picking}}
	direct := gt.Args{"model": "mail.message", "domain": own, "fields": "__all__"}
	ids := r.User.Search(t, "mail.message", own)
	guess := func(field string) int {
		return len(r.Find(t, "mail.message", ids, []any{field, "ilike", "OLD-" + r.Tag}))
	}

	r.Gateway.Apply(t, presetPolicy(t, "res.partner: {hide: [website]}"))
	gt.Contains(t, r.Call(t, "get_messages", history), "Your number is OLD-", "NEW-")
	gt.Contains(t, r.Call(t, "search_records", direct), "Your number is OLD-")
	gt.Same(t, []int{guess("body"), guess("subject")}, []int{1, 1})

	r.Gateway.Apply(t, presetPolicy(t, "res.partner: {hide: [ref]}"))
	chatter, messages := r.Call(t, "get_messages", history), r.Call(t, "search_records", direct)
	gt.Contains(t, chatter, "2.5 m wide", "Thanks. You wrote: ", "[hidden]",
		"a template for them quotes a hidden field")
	gt.Contains(t, messages, "2.5 m wide", "Emails that may quote hidden fields are left out")
	linked := r.Call(t, "get_record", gt.With(history, "fields", "message_ids.body,message_ids.subject"))
	gt.Lacks(t, chatter+messages+linked, "OLD-", "NEW-")
	gt.Same(t, []int{guess("body"), guess("subject")}, []int{0, 0})
	gt.Same(t, r.Find(t, "stock.picking", []int64{picking}, []any{"message_ids.body", "ilike", "OLD-"}), []int64{})
}

func TestHiddenValueInTheErrorOfAToolThatOnlyReads(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	check := c.Admin.Create(t, "ir.actions.server", gt.Args{
		"name": gt.Unique("Check"), "model_id": c.Gateway.Odoo.Ref(t, "base.model_res_partner"), "state": "code",
		"code": `raise UserError("%s in %s is barred." % (record.vat, record.city))`,
	})
	c.Gateway.Apply(t, persona.ClerkPolicy+fmt.Sprintf(
		"custom_tools: [{name: check, description: Check., action_id: %d, model: res.partner, read_only: true, "+
			"groups: [Sales]}]", check))
	contact := c.Admin.Create(t, "res.partner", gt.Args{
		"name": gt.Unique("Taxed"), "city": "Lyon", "vat": "FR23334175221",
	})
	gt.Same(t, c.Fails(t, "check", gt.Args{"record_ids": contact},
		"odoo.refused"),
		locale.New("odoo.refused", "[hidden] in Lyon is barred.").String())
}

func TestConsoleProposesToHideLookalikes(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t,
		gt.Open+`access_groups: [{name: All, members: {odoo_groups: [base.group_user]}, models: {
  product.template: {allow: [read]}, product.supplierinfo: {allow: [read]}}}]`)
	page := r.Gateway.SignIn(t, r.Admin).Get(t, gt.AdminPath+"/groups/model?group=All&model=product.template")
	gt.Lacks(t, page.Text(), "Also hidden", "Hide too")

	page = page.Submit(t, "Save", url.Values{"hide": {"standard_price"}}).Expect(t, http.StatusOK)
	gt.Contains(t, page.Text(), "With Cost", "the value of stock", "A vendor's price is often", "Purchase Order Line",
		"vendor's bill")
	prices := gt.Args{"model": "product.supplierinfo", "fields": "price"}
	r.Call(t, "search_records", prices)

	page.Submit(t, "Hide too", url.Values{"field": {"res.partner name"}}).Expect(t, http.StatusNotFound)
	page = page.Submit(t, "Hide too", nil).Expect(t, http.StatusOK)
	gt.Lacks(t, page.Text(), "A vendor's price is often")
	r.Fails(t, "search_records", prices, "records.hidden_field", "price")

	page = page.Submit(t, "Hide too", url.Values{"field": {"purchase.order.line price_unit"}}).Expect(t, http.StatusOK)
	gt.Same(t, strings.Count(page.Text(), "Hide too"), 1)
	gt.SameJSON(t, r.Gateway.Config(t).AccessGroups[0].Models["purchase.order.line"].Hide, `["price_unit"]`)
	r.Fails(t, "search_records", gt.Args{"model": "purchase.order.line"}, "records.model_closed", "purchase.order.line")
}
