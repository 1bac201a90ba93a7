package tools

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"odoo-mcpd/internal/policy"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
)

type readyCall struct {
	Tool      string
	Arguments gt.Args
}

// String is the call's tool, or its method or report, and the values that tell it from others.
func (c readyCall) String() string {
	var words []string
	steps, _ := c.Arguments["steps"].([]any)
	for _, step := range steps {
		step := step.(gt.Args)
		words = append(words, readyCall{step["tool"].(string), step["arguments"].(gt.Args)}.String())
	}
	if words != nil {
		return strings.Join(words, " > ")
	}
	words = []string{fmt.Sprint(cmp.Or[any](c.Arguments["report"], c.Arguments["method"], c.Tool))}
	for _, name := range strings.Fields("model contact period compare_to group_by") {
		if value, given := c.Arguments[name]; given {
			words = append(words, fmt.Sprint(value))
		}
	}
	return strings.Join(words, ", ")
}

func firstCall(t *testing.T, app *gt.App, question string) (first readyCall) {
	t.Helper()
	answer := app.Call(t, "search_docs", gt.Args{"query": question})
	if calls := gt.Decode[struct{ Examples []readyCall }](t, answer).Examples; calls != nil {
		return calls[0]
	}
	return first
}

// questions are model-written, and so is the first call that each should lead to.
var questions = [][2]string{
	// An owner
	{"profit and loss for last month", "profit_and_loss, last month"},
	{"Did we make money this quarter vs last quarter?", "profit_and_loss, this quarter, last quarter"},
	{"revenue by month against last year", "profit_and_loss, previous year, month"},
	{"How much cash do we have?", "cash"},
	{"Which customers are the most profitable?", "margin, partner"},
	{"What needs my attention today?", "get_overview"},
	{"Brief me on Azure Interior before my call", "get_overview, Azure Interior"},
	{"Who were our best customers in 2025?", "aggregate_records, account.move"},
	{"Raise the prices of all chairs by 5%", "update_record, product.template"},
	{"What is the weather in Paris tomorrow?", ""},
	// A bookkeeper
	{"Who owes us money?", "aged_receivable"},
	{"How much do we owe our suppliers?", "aged_payable"},
	{"balance sheet as of 30 June 2026", "balance_sheet, 30 June 2026"},
	{"trial balance for the last fiscal year", "trial_balance, last fiscal year"},
	{"How much VAT do we owe for Q4 2026?", "tax, Q4 2026"},
	{"list the unpaid invoices", "aged_receivable, invoice"},
	{"Send reminders for the overdue invoices", "send_reminder, account.move"},
	{"Post the invoice and register its payment", "action_post, account.move > action_create_payments, account.move"},
	{"Issue a credit note for INV/2026/00004", "create_credit_note, account.move"},
	// A salesperson
	{
		"Quote 4 chairs for Lumber Inc, confirm it and invoice it",
		"create_record, sale.order > action_confirm, sale.order > create_invoices, sale.order",
	},
	{"Create a quotation and email it to the customer", "create_record, sale.order > send_document, sale.order"},
	{"What does my pipeline look like?", "aggregate_records, crm.lead"},
	{"Import these contacts from a spreadsheet", "import_records, res.partner"},
	{"Which orders are waiting to be invoiced?", "search_records, sale.order"},
	{"merge the duplicate contacts", "merge_contacts, res.partner"},
	// A warehouse lead
	{"What will run out in the next 2 weeks?", "stock_forecast, next 2 weeks"},
	{"What is our stock worth, by location?", "stock_on_hand, location"},
	{"late deliveries", "search_records, stock.picking"},
	{"Validate the delivery WH/OUT/00012", "validate_transfer, stock.picking"},
	// A buyer
	{"What should we reorder?", "search_records, stock.warehouse.orderpoint"},
	{
		"Create a purchase order for Wood Corner and confirm it",
		"create_record, purchase.order > button_confirm, purchase.order",
	},
	{"How much did we spend with each vendor this year?", "profit_and_loss, this year, partner"},
	// These were held back until the phrases were written. Seven led to their call at the first try.
	{"How did the business do last quarter?", "profit_and_loss, last quarter"},
	{"Are we making a profit this year?", "profit_and_loss, this year"},
	{"Give me the full picture of Gemini Furniture", "get_overview, Gemini Furniture"},
	{"Which customers are more than 60 days late paying?", "aged_receivable"},
	{"What is left in our bank accounts?", "cash"},
	{"Which supplier bills are coming due next week?", "aged_payable, next week, invoice"},
	{"Match this payment with the open invoice", "match_payment, account.move"},
	{"Turn quotation S00031 into an order and bill it", "action_confirm, sale.order > create_invoices, sale.order"},
	{"Remind me to phone Wood Corner on Friday", "schedule_activity, res.partner"},
	{"What sold best in December?", "aggregate_records, sale.report"},
	{"How many office chairs do we have in stock?", "stock_on_hand"},
	{"I counted 12 lamps on the shelf, fix the stock", "count_stock, product.product"},
	{"Which purchase orders have not arrived yet?", "search_records, stock.picking"},
	{"Email the RFQ to the vendor", "send_document, purchase.order"},
}

func TestQuestionsLeadToTheRightCall(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Open)
	g.SignIn(t, g.Odoo.Admin()).AddPresets(t, policy.EverydayWork)
	groups := strings.Fields(`sales_team.group_sale_manager account.group_account_manager stock.group_stock_manager
		purchase.group_purchase_manager base.group_partner_manager`)
	if g.Odoo.Major >= 19 {
		groups = append(groups, "product.group_product_manager")
	}
	browser := g.SignIn(t, g.Odoo.NewUser(t, groups...))
	app := browser.Connect(t, false)

	t.Run("first call", func(t *testing.T) {
		for _, pair := range questions {
			question, want := pair[0], pair[1]
			call := firstCall(t, app, question)
			if call.String() != want {
				t.Errorf("%q leads to %q, want %q", question, call, want)
			} else if strings.HasPrefix(call.Tool, "get_") || strings.HasPrefix(call.Tool, "aggregate_") {
				app.Call(t, call.Tool, call.Arguments)
			}
		}
		gt.Contains(t, gt.JSON(t, firstCall(t, app, "top products in March 2026")), `["date","=","March 2026"]`)
		gt.Contains(t, gt.JSON(t, firstCall(t, app, "top products of FY2026")), `"2026-01-01 to 2026-12-31"`)
		gt.Lacks(t, app.Call(t, "search_docs", gt.Args{"query": "profit and loss for last month"}), "stock.location")
		gt.Contains(t, app.Call(t, "search_docs", gt.Args{"query": "weather in Paris tomorrow"}), `{"models":[],`)
	})

	t.Run("changes work once filled in", func(t *testing.T) {
		odootest.LockInvoices(t)
		name := gt.Unique("Ready")
		category := g.Odoo.Admin().Create(t, "product.category", gt.Args{"name": name})
		g.Odoo.Admin().Create(t, "res.partner", gt.Args{"name": name})
		g.Odoo.Admin().Create(t, "product.product", gt.Args{
			"name": name, "categ_id": category, "list_price": 200, "type": "service", "invoice_policy": "order",
		})
		filled := strings.NewReplacer(`\u003ccustomer\u003e`, name, `\u003cproduct\u003e`, name,
			`\u003ccategory\u003e`, name)
		for question, preview := range map[string]string{
			"quote, confirm and invoice": `"steps"`, "cut prices by 12.5 percent": "175",
		} {
			call := gt.Decode[readyCall](t, filled.Replace(gt.JSON(t, firstCall(t, app, question))))
			gt.Contains(t, app.Call(t, call.Tool, call.Arguments), `"status":"pending"`, preview)
		}
	})

	t.Run("only what the person can call", func(t *testing.T) {
		gt.Same(t, firstCall(t, browser.Connect(t, true), "quote, confirm and invoice").Tool, "")
		seller := g.SignIn(t, g.Odoo.NewUser(t, "sales_team.group_sale_salesman")).Connect(t, false)
		for _, question := range []string{"create a purchase order", "post the invoice", "raise prices by 5%"} {
			gt.Same(t, firstCall(t, seller, question).Tool, "")
		}
		g.Apply(t, gt.Allowing("account.move: {allow: [read]}"))
		gt.Same(t, firstCall(t, app, "who owes us").String(), "aggregate_records, account.move")
		gt.Same(t, firstCall(t, app, "what do we owe").String(), "search_records, account.move")
		gt.Same(t, firstCall(t, app, "balance sheet").Tool, "")
	})
}

func TestCompletions(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, policyHiding("res.partner", "vat"))
	app := g.Connect(t, g.Odoo.Admin())
	ask := func(ref gt.Args, name, value string) gt.Response {
		return app.Request(t, "completion/complete", gt.Args{
			"ref": ref, "argument": gt.Args{"name": name, "value": value},
			"context": gt.Args{"arguments": gt.Args{"model": "res.partner"}},
		})
	}
	resource := func(uri string) gt.Args { return gt.Args{"type": "ref/resource", "uri": "odoo://" + uri} }
	field, prompt := resource("{model}/record/{id}/{field}"), gt.Args{"type": "ref/prompt", "name": "overdue-invoices"}

	ask(field, "model", "sale.").Expect(t, http.StatusOK, `"values":["sale.order"`)
	ask(field, "model", "Contact").Expect(t, http.StatusOK, `"values":["res.partner"]`)
	ask(field, "model", "crm").Expect(t, http.StatusOK, `"values":[]`)
	ask(field, "field", "").Expect(t, http.StatusOK, `"hasMore":true`)
	gt.Lacks(t, ask(field, "field", "va").Body+ask(field, "field", "token").Body, `"vat"`, "signup_token")
	gt.Lacks(t, ask(resource("record/{model}/{id}/{field}"), "field", "i").Expect(t, http.StatusOK, "image_1920").Body,
		"is_company")
	ask(resource("{model}/search{?domain,fields,order,limit,offset}"), "fields", "name,zi").
		Expect(t, http.StatusOK, `"values":["name,zip"`)
	ask(prompt, "request", "last q").Expect(t, http.StatusOK, `"values":["last quarter"`)
	ask(prompt, "request", "azure int").Expect(t, http.StatusOK, `"values":["Azure Interior"`)
	ask(resource("nothing"), "model", "").Expect(t, http.StatusOK, "-32602")
	ask(gt.Args{"type": "ref/prompt", "name": "payroll"}, "request", "").Expect(t, http.StatusOK, "-32602")
}
