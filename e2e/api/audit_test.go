package api

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

const auditPolicy = `
settings: {accept_odoo_api_keys: true, web_hosts: [allowed.example]}
access_groups:
  - name: Sales
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, actions, web]
    models:
      res.partner: {allow: [read, create, write], hide: [email]}
      sale.order: {allow: [read, create, write], methods: [action_confirm], reports: [sale.report_saleorder]}
      ir.attachment: {allow: [read]}
`

// brokenInternet fails every outbound request in words that quote its address, as net/http does.
type brokenInternet struct{}

func (brokenInternet) RoundTrip(request *http.Request) (*http.Response, error) {
	return nil, errors.New("cannot follow " + request.URL.String())
}

func TestAuditLogSaysWhyWithoutValues(t *testing.T) {
	t.Parallel()
	s := persona.NewScript(t, func(options *server.Options, _ *odoo.Options) {
		options.Outbound.Transport = brokenInternet{}
	})
	g := s.Gateway
	g.Apply(t, auditPolicy)
	browser := g.SignIn(t, s.User)
	app, planted := browser.Connect(t, false), s.Tag
	contact := s.NewContact(t, "Holdings", gt.Args{})
	order := s.NewOrder(t, gt.Args{"partner_id": contact}, 0)
	// logged wants the last entry to give a code's message with exactly these arguments.
	logged := func(t *testing.T, tool, model string, code locale.Code, args ...any) {
		t.Helper()
		entry := g.Log(t)[0]
		gt.Same(t, []string{entry.Tool, entry.Model}, []string{tool, model})
		gt.Contains(t, entry.Detail, strings.ReplaceAll(locale.New(code, args...).String(), `"…"`, "…"))
	}

	contacts := func(key string, value any) gt.Args { return gt.Args{"model": "res.partner", key: value} }
	method := func(name string) gt.Args { return gt.Action("sale.order", order, name) }
	refused := func(tool string, args gt.Args, model string, code locale.Code, kept ...any) string {
		t.Helper()
		app.Fails(t, tool, args, code)
		logged(t, tool, model, code, kept...)
		return g.Log(t)[0].Detail
	}
	const x = "…" // what the log has in place of a value
	gt.Contains(t, refused("create_record", gt.Create("sale.order", gt.Args{"partner_id": planted}), "sale.order",
		"records.link_not_found", x, x, x), "partner_id: ")
	gt.Contains(t, refused("search_records", contacts("domain", [][]any{{"parent_id", "=", planted}}), "res.partner",
		"records.name_not_found", x, x, x), "domain: parent_id: ")
	gt.Contains(t, refused("search_records", contacts("company", planted), "res.partner",
		"records.unknown_company", x, x), "company: ")
	gt.Contains(t, refused("search_records", contacts("fields", planted), "res.partner",
		"records.unknown_field", x, x, x), "fields: ")
	refused("search_records", contacts("fields", "email_normalized"), "res.partner",
		"records.hidden_field", "email_normalized", "res.partner")
	refused("search_records", contacts("fields", "country_id."+planted), "res.partner",
		"records.linked_model_closed", "res.country", x)
	refused("search_records", gt.Args{"model": planted}, "(unknown)", "records.model_closed", x, x)
	refused("search_records", gt.Args{"model": "crm.lead"}, "crm.lead", "records.model_closed", "crm.lead", x)
	refused("create_record", gt.Create(planted, gt.Args{"name": planted}), "(unknown)",
		"changes.operation_not_allowed", "create", x, x)
	refused("create_record", gt.Create("crm.lead", gt.Args{"name": planted}), "crm.lead",
		"changes.operation_not_allowed", "create", "crm.lead", x)
	refused("delete_record", contacts("record_id", contact), "", "tools.lacks_capability", "delete")
	refused("call_model_method", method(planted), "sale.order", "changes.method_not_allowed", x, "sale.order", x)
	refused("call_model_method", method("action_cancel"), "sale.order",
		"changes.method_not_allowed", "action_cancel", "sale.order", x)
	refused("print_report", gt.Args{"model": "sale.order", "record_ids": order, "report": planted}, "sale.order",
		"records.report_not_allowed", x, x, x)
	refused("list_actions", gt.Args{"model": planted}, "(unknown)", "changes.no_rule", x, x)
	refused("use_skill", gt.Args{"name": planted}, "", "tools.no_such_skill", x, x)
	refused("web_fetch", gt.Args{"url": "https://" + planted + ".example/"}, "", "content.site_not_allowed", x, x)
	refused("web_fetch", gt.Args{"url": "https://allowed.example/" + planted}, "", "content.unreachable", x)

	app.Request(t, "tools/call", gt.Args{"name": planted})
	logged(t, "(unknown)", "", "tools.no_such_tool", x, x)
	app.Request(t, "resources/read", gt.Args{"uri": "odoo://" + planted})
	logged(t, "resources/read", "", "tools.no_such_resource", x)
	app.Request(t, "prompts/get", gt.Args{"name": planted})
	app.Request(t, planted, nil)
	app.Send(t, http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/`+planted+`"}`).Expect(t,
		http.StatusAccepted)
	browser.Get(t, "/mcp/console/admin/log/"+planted).ExpectError(t, http.StatusForbidden, "signin.administrators_only")
	logged(t, "GET /mcp/console/admin/log/{id}", "", "signin.administrators_only")

	s.SignIn(t)
	s.Object(t, `%q, %[1]q, []`, planted).ExpectFault(t, 404, "legacy.method_not_served")
	logged(t, "(unknown)", "(unknown)", "legacy.method_not_served", x, x)
	s.Object(t, `"res.partner", "name_search", [%q]`, planted).ExpectFault(t, 404, "legacy.method_not_served")
	logged(t, "(unknown)", "res.partner", "legacy.method_not_served", "name_search", x)
	s.Object(t, `"res.partner", "search", [[]], {%q: 1}`, planted).ExpectFault(t, 400,
		"legacy.unknown_argument", planted)
	s.At(g.URL+"/mcp/models/"+planted+"/access").With("X-API-Key", s.User.Login+":"+s.Key).Send(t, http.MethodGet,
		"").ExpectError(t, http.StatusForbidden, "legacy.model_closed")

	// Odoo's own refusal names the user, and to some users the records.
	foreign := s.Admin.Create(t, "sale.order", gt.Args{"name": planted, "partner_id": contact, "user_id": s.Admin.ID})
	s.Object(t, `"sale.order", "read", [[%d], ["name"]]`, foreign).ExpectFault(t, 4, "odoo.refused")
	gt.Same(t, g.Log(t)[0].Detail, locale.New("odoo.refused", x).String())

	gt.Lacks(t, strings.ToLower(gt.JSON(t, g.Log(t))+g.Output()), strings.ToLower(planted), "holdings", "yourcompany",
		"san francisco")
}
