package tools

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

type docsResult struct {
	Models []struct {
		Model  string
		Fields []struct{ Name string }
	}
	Note string
}

func TestSearchDocs(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, readPolicy+`
model_notes: {sale.order: "We call these gigs.", crm.lead: "Gigs to come."}`)
	search := func(query string) docsResult {
		t.Helper()
		return gt.Decode[docsResult](t, r.Call(t, "search_docs", gt.Args{"query": query}))
	}
	for query, want := range map[string]string{
		"unpaid invoices":                "account.move payment_state",
		"When is a vendor bill due date": "account.move invoice_date_due",
		"overdue invoices":               "account.move invoice_date_due",
		"quotation expiration":           "sale.order validity_date",
		"customer's job position":        "res.partner function",
		"barcodes of products":           "product.product barcode",
	} {
		best := search(query).Models[0]
		model, field, _ := strings.Cut(want, " ")
		if best.Model != model ||
			!slices.Contains(best.Fields[:min(3, len(best.Fields))], struct{ Name string }{field}) {
			t.Errorf("%q leads to %v, want %s", query, best, want)
		}
	}
	gt.Contains(t, r.Call(t, "search_docs", gt.Args{"query": "date d'echeance des factures", "lang": "fr"}),
		`"invoice_date_due"`, "échéance")
	old := search("account.invoice")
	gt.Same(t, old.Models[0].Model, "account.move")
	gt.Contains(t, old.Note, "account.invoice is account.move")
	gt.Same(t, r.Call(t, "search_docs", gt.Args{"query": "gig"}),
		`{"models":[{"model":"sale.order","name":"Sales Order","administrator_note":"We call these gigs."}]}`)
	gt.Contains(t, search("xyzzy").Note, "Nothing matches")
	gt.Lacks(t, r.Call(t, "search_docs", gt.Args{"query": "security token"}), "access_token")

	r.Gateway.Apply(t, policyHiding("account.move", "payment_state"))
	gt.Lacks(t, r.Call(t, "search_docs", gt.Args{"query": "unpaid invoices"}), "payment_state")
}

func TestMenusAndDates(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, readPolicy)
	best := r.Table(t, "list_menus", gt.Args{"query": "Where do I find my quotations?"}).Rows[0]
	gt.Contains(t, best[0].(string), "Quotations")
	rows := r.Table(t, "list_menus", nil).Rows
	i := slices.IndexFunc(rows, func(row []any) bool { return row[0] == "Sales / Orders / Quotations" })
	gt.Contains(t, rows[i][1].(string), r.Gateway.Odoo.URL,
		fmt.Sprint("menu_id=", r.Gateway.Odoo.Ref(t, "sale.menu_sale_quotations")),
		fmt.Sprint(r.Gateway.Odoo.Ref(t, "sale.action_quotations_with_onboarding")))
	gt.Lacks(t, gt.JSON(t, rows), "Settings /")

	// Clocks in Bucharest go forward on 29 March 2026.
	month := r.Call(t, "compute_date", gt.Args{
		"expression": "last month", "from": "2026-03-31T22:30:00Z", "field": "date_order",
	})
	gt.Same(t, month,
		`{"start":"2026-03-01","end":"2026-03-31","starts_at":"2026-03-01T00:00:00+02:00",`+
			`"ends_before":"2026-04-01T00:00:00+03:00","time_zone":"Europe/Bucharest",`+
			`"domain":[["date_order",">=","2026-03-01"],["date_order","<=","2026-03-31"]]}`)
	customer, ids := r.NewContact(t, "dates", gt.Args{}), []int64{}
	for _, utc := range []string{
		"2026-02-28 21:59:59", "2026-02-28 22:00:00", "2026-03-31 20:59:59", "2026-03-31 21:00:00",
	} {
		ids = append(ids, r.NewOrder(t, gt.Args{"partner_id": customer, "date_order": utc}, 0))
	}
	gt.Same(t, r.Find(t, "sale.order", ids, gt.Decode[struct{ Domain []any }](t, month).Domain...), ids[1:3])

	gt.Contains(t, r.Call(t, "compute_date", gt.Args{"expression": "next friday", "from": "2026-07-15"}),
		`"date":"2026-07-17","weekday":"Friday"`)
	r.Fails(t, "compute_date", gt.Args{"expression": "01/02/2026"}, "dates.unclear", "01/02/2026")
	r.Fails(t, "compute_date", gt.Args{"expression": "today", "from": "soon"}, "dates.unclear_value", "from:", "soon")
	fiscal := gt.Args{"expression": "this fiscal year", "from": "2026-07-15"}
	gt.Contains(t, r.Call(t, "compute_date", fiscal), `"start":"2026-01-01","end":"2026-12-31"`)

	// Whoever makes a company joins it, so that must not be the administrator whom all tests share.
	founder := r.Gateway.Odoo.NewUser(t, "base.group_system", "base.group_partner_manager")
	company := founder.Create(t, "res.company", gt.Args{
		"name": r.Tag, "fiscalyear_last_day": 31, "fiscalyear_last_month": "3",
	})
	fiscal["company"] = company
	r.Fails(t, "compute_date", fiscal, "records.unknown_company", fmt.Sprint(company))
	founder.Write(t, "res.users", r.User.ID, gt.Args{"company_ids": []any{[]any{4, company}}})
	r.Gateway.Apply(t, readPolicy) // a new configuration has the user looked up again
	gt.Contains(t, r.Call(t, "compute_date", fiscal), `"start":"2026-04-01","end":"2027-03-31"`)
}

const skillsConfig = `
skills:
  - {name: Month end, description: Close the month., groups: [Readers], instructions: "# Steps\nCount."}
  - {name: payroll, description: Pay people., groups: [Others], instructions: Salaries.}
`

func TestSkills(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, readPolicy+skillsConfig)
	names := func() (names []any) {
		for _, row := range r.Table(t, "list_skills", nil).Rows {
			names = append(names, row[0])
		}
		return names
	}
	gt.Same(t, names(), []string{"month-end", "overdue-invoices"})
	gt.Same(t, r.Call(t, "use_skill", gt.Args{"name": "Month End"}), "# Steps\nCount.")
	r.Fails(t, "use_skill", gt.Args{"name": "payroll"}, "tools.no_such_skill")
	gt.Lacks(t, r.Request(t, "prompts/list", nil).Expect(t, http.StatusOK, `"name":"month-end"`).Body, "payroll")
	r.Request(t, "prompts/get", gt.Args{"name": "month-end", "arguments": gt.Args{"request": "June"}}).Expect(t,
		http.StatusOK, `Count.\n\nMy request: June`)
	gt.Lacks(t, r.Request(t, "prompts/get", gt.Args{"name": "payroll"}).Body, "Salaries")

	r.Gateway.Apply(t, "skills: [{name: overdue-invoices, description: Off., instructions: Off.}]")
	r.Fails(t, "list_skills", nil, "tools.no_skills")
}

// The calls that the shipped skills show must work as they stand, on Odoo's demo data.
func TestShippedSkillsWork(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, gt.Open+`
access_groups:
  - name: Sales
    members: {odoo_groups: [base.group_user]}
    capabilities: [write]
    models:
      res.partner: {allow: [read, create]}
      product.product: {allow: [read]}
      account.move: {allow: [read]}
      crm.lead: {allow: [read]}
      sale.order: {allow: [read, create]}
      sale.order.line: {allow: [read, create]}
`)
	app := g.Connect(t, g.Odoo.Admin())
	example := regexp.MustCompile("(?s)```json(.*?)```")
	for _, skill := range []string{"overdue-invoices", "pipeline-review", "prepare-quotation"} {
		calls := example.FindAllStringSubmatch(app.Call(t, "use_skill", gt.Args{"name": skill}), -1)
		if len(calls) < 3 {
			t.Fatalf("%s shows only %d calls", skill, len(calls))
		}
		for i, text := range calls {
			call := gt.Decode[struct {
				Tool      string
				Arguments gt.Args
			}](t, text[1])
			answer := app.Call(t, call.Tool, call.Arguments)
			if i == 0 && len(gt.Decode[gt.Table](t, answer).Rows) == 0 {
				t.Errorf("%s finds nothing in the demo data: %s", skill, answer)
			}
			if call.Tool == "create_record" || call.Tool == "propose_plan" {
				gt.Contains(t, answer, `"status":"pending"`)
			}
		}
	}
}
