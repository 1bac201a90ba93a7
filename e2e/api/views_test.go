package api

import (
	"net/http"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/persona"
)

// What the views show is tested in Chromium, in e2e/clients. These tests are of what reaches the app.

const chartURI, cardURI = "ui://odoo/chart", "ui://odoo/card"

func TestViewsOnTheWire(t *testing.T) {
	t.Parallel()
	clerk := persona.NewClerk(t)
	g := clerk.Gateway
	order, _ := clerk.NewOrder(t)
	values := clerk.Values(t, "sale.order", order, "name", "partner_id")
	number, customer := values["name"].(string), values["partner_id"].([]any)[1].(string)
	read := func(app *gt.App, uri string) gt.Response {
		return app.Request(t, "resources/read", gt.Args{"uri": uri}).Expect(t, http.StatusOK)
	}
	hintsOf := func(tool string, args gt.Args) string {
		body := clerk.Request(t, "tools/call", gt.Args{"name": tool, "arguments": args}).Expect(t, http.StatusOK).Body
		return gt.JSON(t, gt.Decode[struct {
			Result struct {
				Meta gt.Args `json:"_meta"`
			}
		}](t, body).Result.Meta["odoo-mcpd/view"])
	}

	clerk.Request(t, "initialize", gt.Args{
		"protocolVersion": "2025-11-25", "capabilities": gt.Args{},
		"clientInfo": gt.Args{"name": "test", "version": "1"},
	}).Expect(t, http.StatusOK, `"io.modelcontextprotocol/ui":{"mimeTypes":["text/html;profile=mcp-app"]}`)
	for _, tool := range gt.Decode[struct {
		Result struct {
			Tools []struct {
				Name        string
				Annotations struct{ ReadOnlyHint bool }
				Meta        struct{ UI struct{ ResourceURI string } } `json:"_meta"`
			}
		}
	}](t, clerk.Request(t, "tools/list", nil).Body).Result.Tools {
		want := map[string]string{"aggregate_records": chartURI, "get_report": chartURI}[tool.Name]
		if !tool.Annotations.ReadOnlyHint {
			want = cardURI
		}
		if got := tool.Meta.UI.ResourceURI; got != want {
			t.Errorf("%s has the view %q, want %q", tool.Name, got, want)
		}
	}
	gt.Contains(t, read(clerk.App, cardURI).Body, `"mimeType":"text/html;profile=mcp-app"`, "ui/open-link")

	// Hints say what a column or a figure is, and never what it holds.
	hints := hintsOf("aggregate_records", gt.Args{
		"model": "sale.order", "domain": gt.IDIn(order), "groupby": "partner_id,state", "aggregates": "amount_total",
	})
	gt.Contains(t, hints, `"title":"Sales Order by Customer and Status"`, `"draft":"Quotation"`, `"kind":"amount"`)
	gt.Lacks(t, hints, customer, "300")
	confirm := gt.Action("sale.order", order, "action_confirm")
	hints = hintsOf("call_model_method", confirm)
	gt.Contains(t, hints, "quotation", `"label":"Total"`)
	gt.Lacks(t, hints, number, customer, "300")

	clerk.Allow(t, "write, actions", `sale.order: {allow: [read, write], methods: ["*"], hide: [state, amount_total]}`)
	hints = hintsOf("update_record", gt.Update("sale.order", order, gt.Args{"client_order_ref": "A"}))
	gt.Contains(t, hints, `"title":"Change Sales Order"`)
	gt.Lacks(t, hints, "quotation", "amount_total")

	g.Apply(t, `
settings: {portal: true}
access_groups: [{name: Customers, portal: true, members: {odoo_groups: [base.group_portal]},
  models: {sale.order: {allow: [read]}}}]`)
	portal := g.Connect(t, g.Odoo.NewUser(t, "base.group_portal"))
	gt.Contains(t, read(portal, chartURI).Body, "ui/initialize")
	portal.Request(t, "tools/call", gt.Args{"name": "aggregate_records", "arguments": gt.Args{"model": "sale.order"}}).
		Expect(t, http.StatusOK, `"label":"Count"`)
	for _, uri := range []string{cardURI, "ui://odoo/other"} {
		localetest.Want(t, read(portal, uri).Body, "tools.no_such_resource", uri)
	}
}
