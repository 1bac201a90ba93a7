package api

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"odoo-mcpd/internal/testkit/persona"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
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
	logged := func(t *testing.T, tool, model, reason string) {
		t.Helper()
		entry := g.Log(t)[0]
		gt.Same(t, []string{entry.Tool, entry.Model}, []string{tool, model})
		gt.Contains(t, entry.Detail, reason)
	}

	contacts := func(key string, value any) gt.Args { return gt.Args{"model": "res.partner", key: value} }
	method := func(name string) gt.Args { return gt.Action("sale.order", order, name) }
	for _, refusal := range []struct {
		tool          string
		args          gt.Args
		model, reason string
	}{
		{
			"create_record", gt.Create("sale.order", gt.Args{"partner_id": planted}), "sale.order",
			"partner_id: No record of … is named …",
		},
		{
			"search_records", contacts("domain", []any{
				[]any{"parent_id", "=", planted},
			}), "res.partner", "domain: parent_id: The name …",
		},
		{
			"search_records", contacts("company", planted), "res.partner", "company: … does not name exactly one of " +
				"your companies: …",
		},
		{"search_records", contacts("fields", planted), "res.partner", "fields: … has no field …"},
		{
			"search_records", contacts("fields", "email_normalized"), "res.partner",
			"The field email_normalized of res.partner is hidden",
		},
		{"search_records", contacts("fields", "country_id."+planted), "res.partner", "do not let you read res.country"},
		{"search_records", gt.Args{"model": planted}, "(unknown)", "… is not a model"},
		{"search_records", gt.Args{"model": "crm.lead"}, "crm.lead", `"crm.lead" is not a model`},
		{"create_record", gt.Create(planted, gt.Args{"name": planted}), "(unknown)", "do not allow create on …"},
		{
			"create_record", gt.Create("crm.lead", gt.Args{"name": planted}), "crm.lead",
			"do not allow create on crm.lead",
		},
		{"delete_record", contacts("record_id", contact), "", `lack the capability "delete"`},
		{"call_model_method", method(planted), "sale.order", "do not allow … on sale.order"},
		{"call_model_method", method("action_cancel"), "sale.order", `do not allow "action_cancel" on sale.order`},
		{
			"print_report", gt.Args{
				"model": "sale.order", "record_ids": []int64{order}, "report": planted,
			}, "sale.order", "the report …",
		},
		{"list_actions", gt.Args{"model": planted}, "(unknown)", "no rule for …"},
		{"use_skill", gt.Args{"name": planted}, "", "no skill …"},
		{"web_fetch", gt.Args{"url": "https://" + planted + ".example/"}, "", "… is not among the sites"},
		{"web_fetch", gt.Args{"url": "https://allowed.example/" + planted}, "", "… could not be reached"},
	} {
		app.Refused(t, refusal.tool, refusal.args)
		logged(t, refusal.tool, refusal.model, refusal.reason)
	}

	app.Request(t, "tools/call", gt.Args{"name": planted})
	logged(t, "(unknown)", "", "There is no tool …")
	app.Request(t, "resources/read", gt.Args{"uri": "odoo://" + planted})
	logged(t, "resources/read", "", "There is no resource …")
	app.Request(t, "prompts/get", gt.Args{"name": planted})
	app.Request(t, planted, nil)
	app.Send(t, http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/`+planted+`"}`).Expect(t,
		http.StatusAccepted)
	browser.Get(t, "/mcp/console/admin/log/"+planted).Expect(t, http.StatusForbidden)
	logged(t, "GET /mcp/console/admin/log/{id}", "", "for administrators")

	s.SignIn(t)
	s.Object(t, `%q, %[1]q, []`, planted).ExpectFault(t, 404)
	logged(t, "(unknown)", "(unknown)", "The method … is not served")
	s.Object(t, `"res.partner", "name_search", [%q]`, planted).ExpectFault(t, 404)
	logged(t, "(unknown)", "res.partner", `The method "name_search" is not served`)
	s.Object(t, `"res.partner", "search", [[]], {%q: 1}`, planted).ExpectFault(t, 400, planted)
	s.At(g.URL+"/mcp/models/"+planted+"/access").With("X-API-Key", s.User.Login+":"+s.Key).Send(t, http.MethodGet,
		"").Expect(t, http.StatusForbidden)

	// Odoo's own refusal names the user, and to some users the records.
	foreign := s.Admin.Create(t, "sale.order", gt.Args{"name": planted, "partner_id": contact, "user_id": s.Admin.ID})
	s.Object(t, `"sale.order", "read", [[%d], ["name"]]`, foreign).ExpectFault(t, 4)
	gt.Same(t, g.Log(t)[0].Detail, "Odoo refused: …")

	gt.Lacks(t, strings.ToLower(gt.JSON(t, g.Log(t))+g.Output()), strings.ToLower(planted), "holdings", "yourcompany",
		"san francisco")
}
