package jobs

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

// Each call of do, act or plan is one call of a tool, and one approval.
func TestEverydayJobs(t *testing.T) {
	c := setUp(t, map[string]string{
		"owner": "sales_team.group_sale_manager base.group_partner_manager project.group_project_user " +
			productManager,
		"bookkeeper":     "account.group_account_invoice",
		"salesperson":    "sales_team.group_sale_salesman",
		"warehouse lead": "stock.group_stock_manager",
		"buyer":          "purchase.group_purchase_user stock.group_stock_user",
	})
	for role, jobs := range map[string][]job{
		"owner": {
			{"import with duplicates", importContacts},
			{"price rise", raisePrices},
			{"merge", mergeContacts},
			{"tasks", finishTask},
		},
		"bookkeeper":     {{"bill from a PDF", enterBill}, {"invoice to payment", collectInvoice}},
		"salesperson":    {{"quotation to invoice", sell}, {"leads", followLeads}},
		"warehouse lead": {{"count and deliver", countAndDeliver}},
		"buyer":          {{"replenish to bill", buy}},
	} {
		t.Run(role, func(t *testing.T) {
			t.Parallel()
			p := c.connect(t, role)
			for _, job := range jobs {
				t.Run(job.name, func(t *testing.T) { job.do(t, p) })
			}
		})
	}
}

type job struct {
	name string
	do   func(*testing.T, person)
}

func importContacts(t *testing.T, p person) {
	known, knownAddress := p.newContact(t)
	name, address := gt.Unique("Imported"), odootest.NewAddress()
	p.do(t, "import_records", gt.Args{"model": "res.partner", "records": []gt.Args{
		{"Name": name, "Email": address, "City": "Ghent"},
		{"Name": name, "Email": strings.ToUpper(address), "City": "Ghent"},
		{"Name": p.Values(t, "res.partner", known, "name")["name"], "Email": knownAddress, "City": "Porto"},
	}})
	gt.Same(t, len(p.ContactsNamed(t, name)), 1)
	gt.Same(t, p.Admin.Search(t, "res.partner", where("email", knownAddress)), []int64{known})
	p.expect(t, "res.partner", known, gt.Args{"city": "Porto"})
}

func raisePrices(t *testing.T, p person) {
	category := p.Admin.Create(t, "product.category", gt.Args{"name": gt.Unique("Category")})
	product := func(price float64) int64 {
		return p.Admin.Create(t, "product.template", gt.Args{
			"name": gt.Unique("Product"), "categ_id": category, "list_price": price,
		})
	}
	cheap, dear := product(19.99), product(200)
	p.do(t, "update_record", gt.Args{
		"model": "product.template", "domain": where("categ_id", category),
		"values": gt.Args{"list_price": gt.Args{"multiply": 1.05}},
	})
	for id, want := range map[int64]string{cheap: "20.99", dear: "210.00"} {
		gt.Same(t, fmt.Sprintf("%.2f", p.Values(t, "product.template", id, "list_price")["list_price"]), want)
	}
}

func mergeContacts(t *testing.T, p person) {
	kept, address := p.newContact(t)
	twin := p.Admin.Create(t, "res.partner", gt.Args{"name": gt.Unique("Twin"), "is_company": true, "email": address})
	order := p.Admin.Create(t, "sale.order", gt.Args{"partner_id": twin})
	p.act(t, "res.partner", []int64{kept, twin}, "merge_contacts", gt.Args{"keep": kept})
	gt.Same(t, p.Exists(t, "res.partner", twin), false)
	p.expect(t, "sale.order", order, gt.Args{"partner_id": kept})

	p.Fails(t, "delete_record", gt.Args{"model": "sale.order", "record_id": order}, "changes.operation_not_allowed")
}

func finishTask(t *testing.T, p person) {
	project := p.Admin.Create(t, "project.project",
		gt.Args{"name": gt.Unique("Project"), "privacy_visibility": "employees"})
	done := p.Admin.Create(t, "project.task.type",
		gt.Args{"name": "Done", "project_ids": []int64{project}, "sequence": 9})
	p.Admin.Create(t, "project.task.type", gt.Args{"name": "New", "project_ids": []int64{project}, "sequence": 1})
	task := p.plan(t,
		createStep("task", "project.task", gt.Args{"name": "Paint", "project_id": project}),
		gt.StepOf("note", "post_message", gt.Args{"model": "project.task", "record_id": "$task", "body": "In white"}),
	)[0]
	p.do(t, "update_record", gt.Update("project.task", task, gt.Args{"stage_id": done}))
	p.expect(t, "project.task", task, gt.Args{"stage_id": done})
}

func enterBill(t *testing.T, p person) {
	odootest.LockInvoices(t)
	vendor, _ := p.newContact(t)
	pdf := base64.StdEncoding.EncodeToString([]byte(billPDF))
	bill := p.plan(t,
		createStep("bill", "account.move", gt.Args{
			"move_type": "in_invoice", "partner_id": vendor, "ref": "F-118", "invoice_date": "today",
			"invoice_line_ids": []gt.Args{{"name": "Rent", "quantity": 1, "price_unit": 850, "tax_ids": []any{}}},
		}),
		gt.StepOf("file", "attach_file", gt.Args{
			"model": "account.move", "record_id": "$bill", "filename": "F-118.pdf", "content_base64": pdf,
		}),
		actionStep("post", "account.move", "$bill", "action_post", nil),
	)[0]
	p.expect(t, "account.move", bill, gt.Args{"state": "posted", "amount_total": 850, "ref": "F-118"})
	files := p.Admin.Search(t, "ir.attachment", append(where("res_model", "account.move"), where("res_id", bill)...))
	gt.Same(t, len(files), 1)
	p.expect(t, "ir.attachment", files[0], gt.Args{"name": "F-118.pdf", "datas": pdf})

	// The preset deletes lines, but never those of the books.
	lines := p.LinkedIDs(t, "account.move", bill, "line_ids")
	p.Fails(t, "delete_record", gt.Args{"model": "account.move.line", "record_ids": lines}, "changes.line_locked")
	if p.Gateway.Odoo.Major <= 17 { // it would skip the checks of a reset to draft
		p.Fails(t, "call_model_method", action("account.move", bill, "button_cancel", nil), "presets.cancel_posted")
	}
}

const billPDF = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n" +
	"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
	"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]>>endobj\n" +
	"trailer<</Root 1 0 R>>\n%%EOF\n"

func collectInvoice(t *testing.T, p person) {
	odootest.LockInvoices(t)
	odootest.LockPrinting(t)
	customer, address := p.newContact(t)
	lastWeek := time.Now().AddDate(0, 0, -7).Format(time.DateOnly)
	invoice := p.plan(t,
		createStep("invoice", "account.move", gt.Args{
			"move_type": "out_invoice", "partner_id": customer, "invoice_date": lastWeek, "invoice_date_due": lastWeek,
			"invoice_line_ids": []gt.Args{{"name": "Work", "quantity": 5, "price_unit": 100, "tax_ids": []any{}}},
		}),
		actionStep("post", "account.move", "$invoice", "action_post", nil),
		actionStep("send", "account.move", "$invoice", "send_document", nil),
	)[0]
	expectPDF(t, address)

	line := p.LinkedIDs(t, "account.move", invoice, "invoice_line_ids")[0]
	credit := p.plan(t,
		actionStep("credit", "account.move", invoice, "create_credit_note",
			gt.Args{"lines": []gt.Args{{"id": line, "quantity": 1}}}),
		actionStep("post", "account.move", "$credit", "action_post", nil),
	)[0]
	p.expect(t, "account.move", credit, gt.Args{"move_type": "out_refund", "state": "posted", "amount_total": 100})

	p.act(t, "account.move", invoice, "send_reminder", nil)
	gt.Contains(t, odootest.WaitForMails(t, address, 2)[1].Text, "400.00")

	payment := p.Admin.Create(t, "account.payment", gt.Args{
		"partner_id": customer, "amount": 150, "payment_type": "inbound", "partner_type": "customer",
	})
	p.RunInOdoo(t, "account.payment", payment, "action_post")
	owed := p.Values(t, "account.move", invoice, "amount_residual")["amount_residual"].(float64)
	p.act(t, "account.move", invoice, "match_payment", gt.Args{"payment": payment})
	p.expect(t, "account.move", invoice, gt.Args{"amount_residual": owed - 150})
	p.act(t, "account.move", invoice, "action_create_payments", nil)
	p.expect(t, "account.move", invoice, gt.Args{"amount_residual": 0})
}

func sell(t *testing.T, p person) {
	customer, address := p.newContact(t)
	service := p.NewService(t, gt.Unique("Service"))
	order := p.do(t, "create_record", gt.Create("sale.order", gt.Args{"partner_id": customer, "order_line": []gt.Args{
		{"product_id": service, "product_uom_qty": 1}, {"product_id": service, "product_uom_qty": 2},
	}})).IDs[0]
	lines := p.LinkedIDs(t, "sale.order", order, "order_line")
	p.do(t, "update_record", gt.Update("sale.order", order, gt.Args{"order_line": []any{
		[]any{1, lines[0], gt.Args{"product_uom_qty": 4}}, []any{2, lines[1]},
	}}))

	unlock := odootest.LockPrinting(t)
	p.act(t, "sale.order", order, "send_document", nil)
	unlock()
	p.expect(t, "sale.order", order, gt.Args{"state": "sent", "amount_total": 400})
	expectPDF(t, address)

	copied := p.act(t, "sale.order", order, "duplicate", nil).IDs[0]
	p.expect(t, "sale.order", copied, gt.Args{"state": "draft", "amount_total": 400})

	odootest.LockInvoices(t)
	invoice := p.plan(t,
		actionStep("confirm", "sale.order", order, "action_confirm", nil),
		actionStep("invoice", "sale.order", order, "create_invoices", nil),
	)[1]
	p.expect(t, "account.move", invoice, gt.Args{"state": "draft", "amount_total": 400})
}

func followLeads(t *testing.T, p person) {
	newLead := func() int64 {
		return p.User.Create(t, "crm.lead", gt.Args{
			"name": gt.Unique("Lead"), "type": "lead", "contact_name": gt.Unique("Prospect"),
			"email_from": odootest.NewAddress(), "user_id": p.User.ID,
		})
	}
	won, lost := newLead(), newLead()
	p.act(t, "crm.lead", won, "convert_lead", nil)
	p.expect(t, "crm.lead", won, gt.Args{"type": "opportunity"})

	activity := p.act(t, "crm.lead", won, "schedule_activity", gt.Args{"summary": "Call", "due": "2031-05-06"}).IDs[0]
	p.expect(t, "mail.activity", activity, gt.Args{"res_id": won, "date_deadline": "2031-05-06", "user_id": p.User.ID})

	p.plan(t,
		actionStep("called", "mail.activity", activity, "action_done", nil),
		actionStep("win", "crm.lead", won, "action_set_won", nil),
		actionStep("lose", "crm.lead", lost, "action_lost_reason_apply", nil),
	)
	p.expect(t, "crm.lead", won, gt.Args{"probability": 100, "activity_ids": []any{}})
	p.expect(t, "crm.lead", lost, gt.Args{"active": false})
}

func countAndDeliver(t *testing.T, p person) {
	firm, _ := p.newContact(t)
	goods := p.newGoods(t, firm)
	p.act(t, "product.product", goods, "count_stock", gt.Args{"quantity": 10})
	p.expect(t, "product.product", goods, gt.Args{"qty_available": 10})

	order := p.Admin.Create(t, "sale.order", gt.Args{"partner_id": firm, "order_line": []any{
		[]any{0, 0, gt.Args{"product_id": goods, "product_uom_qty": 6}},
	}})
	p.RunInOdoo(t, "sale.order", order, "action_confirm")
	delivery := p.LinkedIDs(t, "sale.order", order, "picking_ids")[0]
	p.act(t, "stock.picking", delivery, "validate_transfer", gt.Args{
		"quantities": []gt.Args{{"product_id": goods, "quantity": 4}}, "backorder": true,
	})
	p.expect(t, "stock.picking", delivery, gt.Args{"state": "done"})
	p.expect(t, "product.product", goods, gt.Args{"qty_available": 6, "outgoing_qty": 2})
}

func buy(t *testing.T, p person) {
	vendor, address := p.newContact(t)
	goods := p.newGoods(t, vendor)
	order := p.act(t, "product.product", goods, "replenish", gt.Args{"quantity": 5}).IDs[0]
	p.expect(t, "purchase.order", order, gt.Args{"partner_id": vendor, "amount_total": 60})

	unlock := odootest.LockPrinting(t)
	p.plan(t,
		actionStep("confirm", "purchase.order", order, "button_confirm", nil),
		actionStep("send", "purchase.order", order, "send_document", nil),
	)
	unlock()
	expectPDF(t, address)

	p.act(t, "purchase.order", order, "validate_transfer", nil)
	p.expect(t, "product.product", goods, gt.Args{"qty_available": 5})

	odootest.LockInvoices(t)
	p.act(t, "purchase.order", order, "action_create_invoice", nil)
	bill := p.LinkedIDs(t, "purchase.order", order, "invoice_ids")[0]
	p.expect(t, "account.move", bill, gt.Args{"move_type": "in_invoice", "amount_total": 60})
}
