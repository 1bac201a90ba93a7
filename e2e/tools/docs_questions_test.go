package tools

import (
	"slices"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestDocsAnswerEverydayQuestions(t *testing.T) {
	t.Parallel()
	const others = "res.partner: {allow: [read]}, sale.order: {allow: [read]}, product.product: {allow: [read]}, " +
		"crm.lead: {allow: [read]}, "
	g := gt.Start(t, gt.Allowing(others+"account.move: {allow: [read]}"))
	app := g.Connect(t, g.Odoo.Admin())
	type field struct {
		Name string `json:"name"`
	}
	type topic struct {
		Model  string  `json:"model"`
		Fields []field `json:"fields"`
	}
	for query, want := range map[string]string{
		"who owes us money":           "account.move amount_residual",
		"unpaid invoices":             "account.move payment_state",
		"overdue invoices":            "account.move invoice_date_due",
		"low on stock":                "product.product qty_available",
		"who are our best customers":  "sale.order amount_untaxed",
		"revenue from quotations":     "sale.order amount_untaxed",
		"quotations that expire soon": "sale.order validity_date",
		"customer's job position":     "res.partner function",
	} {
		answer := app.Call(t, "search_docs", gt.Args{"query": query})
		best := gt.Decode[struct{ Models []topic }](t, answer).Models[0]
		model, name, _ := strings.Cut(want, " ")
		if best.Model != model || !slices.Contains(best.Fields[:min(3, len(best.Fields))], field{name}) {
			t.Errorf("%q leads to %v, want %s", query, best, want)
		}
		gt.Lacks(t, answer, `"tz"`, `"lang"`)
	}
	g.Apply(t, gt.Allowing(others+"account.move: {allow: [read], hide: [amount_residual]}"))
	gt.Lacks(t, app.Call(t, "search_docs", gt.Args{"query": "who owes us money"}), `"amount_residual"`, `"examples"`)
	gt.Lacks(t, app.Call(t, "search_docs", gt.Args{"query": "late deliveries"}), `"stock.picking","domain"`)
}
