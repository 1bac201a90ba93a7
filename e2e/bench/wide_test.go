package bench

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/catalog"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
	"odoo-mcpd/internal/testkit/storetest"
)

type benchCall struct {
	name, tool string
	args       gt.Args
}

// widePolicy is benchPolicy with the models that reports and overviews read.
func widePolicy() string {
	rules := "models:\n"
	for model := range strings.FieldsSeq(`account.move.line account.account account.partial.reconcile account.tax
		product.product uom.uom stock.quant stock.location stock.move stock.picking crm.lead project.task`) {
		rules += "      " + model + ": {allow: [read]}\n"
	}
	return strings.Replace(benchPolicy, "models:\n", rules, 1)
}

// BenchmarkWide times every tool and route, in four settings.
func BenchmarkWide(b *testing.B) {
	p, o := gt.Build(b), odootest.Open(b)
	user := benchManager(b, o)
	token, calls := gt.NewKey(b, user), benchCalls(b, user)
	searxng := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"results":[{"title":"Desks","url":"https://shop.example/","content":"Of oak"}]}`)
	}))
	defer searxng.Close()
	action := o.Admin().Create(b, "ir.actions.server", gt.Args{
		"name": "Echo", "model_id": o.Ref(b,
			"sale.model_sale_order"), "state": "code", "code": `action = {"user": env.uid}`,
	})
	extras := fmt.Sprintf(`{settings: {web_search: SearXNG, searxng_url: '%s'},
  custom_tools: [{name: echo, description: Repeat., action_id: %d, groups: [Bench], read_only: true}]}`, searxng.URL,
		action)

	for _, setting := range []string{"session", "api_key", "postgres", "50ms_away"} {
		b.Run(setting, func(b *testing.B) {
			var flags []string
			switch setting {
			case "postgres":
				b.Setenv("ODOO_MCPD_STORE", storetest.Postgres(b))
			case "50ms_away":
				tap := gt.NewTap(b)
				tap.Inject(func(w http.ResponseWriter, r *http.Request) {
					time.Sleep(50 * time.Millisecond)
					tap.Odoo.ServeHTTP(w, r)
				})
				flags = []string{"--odoo-upstream", tap.URL}
			}
			r := startGateway(b, p, flags...)
			r.program.Run(b, true, widePolicy(), "config", "apply", "-")
			r.program.Run(b, true, extras, "config", "apply", "-")
			r.SignIn(b, user).Get(b, "/mcp/console/memory").Submit(b, "Add note", url.Values{"text": {"Prefers euros"}})
			app := r.App(token)
			if setting != "api_key" {
				app = r.connect(b, user)
			}
			// The real binary fetches only from the internet, so BenchmarkTenfold times those two tools.
			untimed := slices.DeleteFunc(app.Tools(b), func(tool string) bool {
				return tool == "web_fetch" || tool == "fetch_file_to_field"
			})
			offered := slices.Clone(untimed)
			for _, call := range calls {
				if slices.Contains(offered, call.tool) {
					measure(b, call.name, calling(b, app, call.tool, call.args))
				}
				untimed = slices.DeleteFunc(untimed, func(tool string) bool { return tool == call.tool })
			}
			if len(untimed) > 0 {
				b.Errorf("these tools are not timed: %v", untimed)
			}
			benchRoutes(b, r, user, app, token)
		})
	}
}

func benchManager(b *testing.B, o *odootest.Odoo) *odootest.User {
	b.Helper()
	return o.NewUser(b, "sales_team.group_sale_manager", "account.group_account_invoice", "base.group_partner_manager",
		"stock.group_stock_user", "project.group_project_user", "base.group_system")
}

func benchAttach(b *testing.B, user *odootest.User, name, content string) gt.Args {
	b.Helper()
	return gt.Args{"attachment_id": user.Create(b, "ir.attachment", gt.Args{
		"name": name, "res_model": "res.partner", "res_id": 102,
		"datas": base64.StdEncoding.EncodeToString([]byte(content)),
	})}
}

func benchCalls(b *testing.B, user *odootest.User) []benchCall {
	b.Helper()
	table := func(bytes int) gt.Args {
		return benchAttach(b, user, "a.csv", strings.Repeat("name;city;12,50\n", bytes/16))
	}
	invoice := user.Search(b, "account.move", []any{[]any{"move_type", "=", "out_invoice"}})[0]
	quotation := user.Create(b, "sale.order", gt.Args{"partner_id": 100})
	var reports []benchCall
	for _, report := range catalog.Reports() {
		reports = append(reports, benchCall{"report_" + report.Name, "get_report", gt.Args{"report": report.Name}})
	}
	return append(reports, []benchCall{
		{"report_compared", "get_report", gt.Args{"report": "profit_and_loss", "compare_to": "previous year"}},
		{"overview_day", "get_overview", nil},
		{"overview_contact", "get_overview", gt.Args{"contact": "Azure Interior"}},
		{"search_everywhere", "search", gt.Args{"query": "Azure"}},
		{"fetch_order", "fetch", gt.Args{"id": "sale.order/4"}},
		{"context", "get_current_context", nil},
		{"list_models", "list_models", nil},
		{"get_fields_move", "get_fields", gt.Args{"model": "account.move"}},
		{"search_50", "search_records", gt.Args{"model": "res.partner", "limit": 50, "fields": "name,city"}},
		{
			"search_by_link_name", "search_records", gt.Args{
				"model": "res.partner", "domain": `[["country_id","=","Belgium"]]`,
			},
		},
		{"search_moves", "search_records", gt.Args{"model": "account.move"}},
		{
			"order_with_lines", "get_record", gt.Args{
				"model": "sale.order", "record_id": 4,
				"fields": "partner_id.email,order_line.product_id,order_line.price_unit",
			},
		},
		{"get_move", "get_record", gt.Args{"model": "account.move", "record_id": invoice}},
		{"get_move_all", "get_record", gt.Args{"model": "account.move", "record_id": invoice, "fields": "__all__"}},
		{
			"revenue_by_month", "aggregate_records", gt.Args{
				"model": "sale.order", "groupby": "date_order:month", "aggregates": "amount_total:sum",
			},
		},
		{"get_messages", "get_messages", gt.Args{"model": "sale.order", "record_id": 4}},
		{"attachment_10KB", "read_attachment", table(10 << 10)},
		{"attachment_10MB", "read_attachment", table(10 << 20)},
		{"print_link", "print_report", gt.Args{"model": "sale.order", "record_ids": 4}},
		{"export_link", "export_records", gt.Args{"model": "res.partner", "format": "csv"}},
		{"resource_templates", "list_resource_templates", nil},
		{"search_docs", "search_docs", gt.Args{"query": "unpaid invoices"}},
		{"compute_date", "compute_date", gt.Args{"expression": "last quarter"}},
		{"list_menus", "list_menus", gt.Args{"query": "invoices"}},
		{"list_skills", "list_skills", nil},
		{"use_skill", "use_skill", gt.Args{"name": "overdue-invoices"}},
		{"search_memory", "search_memory", nil},
		{"web_search", "web_search", gt.Args{"query": "desks"}},
		{"custom_tool", "echo", nil},
		{"list_actions", "list_actions", gt.Args{"model": "sale.order"}},
		{
			"propose_update", "update_record", gt.Args{
				"model": "res.partner", "record_id": 100, "values": gt.Args{"city": "Elsewhere"},
			},
		},
		{
			"propose_order", "create_record", gt.Args{
				"model": "sale.order", "values": gt.Args{
					"partner_id": 100, "order_line": []gt.Args{{"product_id": 5}, {"product_id": 6}},
				},
			},
		},
		{"propose_delete", "delete_record", gt.Args{"model": "res.partner", "record_id": 103}},
		{
			"propose_confirm", "call_model_method", gt.Args{
				"model": "sale.order", "method": "action_confirm", "record_ids": quotation,
			},
		},
		{"propose_note", "post_message", gt.Args{"model": "res.partner", "record_id": 100, "body": "Hello"}},
		{
			"propose_file", "attach_file", gt.Args{
				"model": "res.partner", "record_id": 100, "filename": "a.txt", "content_base64": "SGVsbG8=",
			},
		},
		{"propose_plan", "propose_plan", gt.Plan(persona.OrderToInvoice("Planned", benchService(b, user))...)},
		{
			"propose_import", "import_records", gt.Args{
				"model": "res.partner", "records": []gt.Args{{"name": "Imported", "email": "imported@example.com"}},
			},
		},
		{"get_proposal", "get_proposal", nil},
	}...)
}

func benchService(b *testing.B, user *odootest.User) int64 {
	b.Helper()
	return user.Create(b, "product.product", gt.Args{"name": "Advice", "type": "service", "invoice_policy": "order"})
}

// approving returns the whole way of a change: proposed, opened and approved.
func approving(b *testing.B, app *gt.App, person *gt.Browser, tool string, args func() gt.Args) func() {
	return func() {
		change := gt.Decode[gt.Args](b, app.Call(b, tool, args()))
		person.Get(b, change["approve_url"].(string)).Submit(b, "Approve", nil).Expect(b, http.StatusOK)
	}
}

// legacyCall returns an XML-RPC call of a method of contacts. Its arguments are given as XML.
func legacyCall(b *testing.B, g *gt.Gateway, user *odootest.User, key, method, args string) func() {
	_, bareKey, _ := strings.Cut(key, ":")
	body := fmt.Sprintf(`<methodCall><methodName>execute_kw</methodName><params><param><value>%s</value></param>`+
		`<param><value><int>%d</int></value></param>`+
		`<param><value>%s</value></param><param><value>res.partner</value></param><param><value>%s</value></param>`+
		`<param><value><array><data>%s</data></array></value></param></params></methodCall>`, g.Odoo.DB, user.ID,
		bareKey, method, args)
	app := g.App("").At(g.URL + "/mcp/xmlrpc/object")
	return func() { app.Send(b, http.MethodPost, body).Expect(b, http.StatusOK, "<params>") }
}

// benchRoutes times what is not a tool call.
func benchRoutes(b *testing.B, r *server, user *odootest.User, app *gt.App, key string) {
	person, script := r.SignIn(b, user), oauthtest.NewClient(b, r.Gateway, "known")
	tokens := script.Connect(person)
	measure(b, "refresh_token", func() { tokens = script.ExpectTokens(script.Refresh(tokens.Refresh)) })
	measure(b, "consent_and_token", func() { script.Revoke(script.Connect(person).Refresh) })
	undoing := func(tool string, args gt.Args) func() {
		return func() {
			change := gt.Decode[gt.Args](b, app.Call(b, tool, args))
			person.Get(b, change["approve_url"].(string)).Submit(b, "Approve", nil).Submit(b, "Undo", nil).Expect(b,
				http.StatusOK, "Undone.")
		}
	}
	measure(b, "create_approve_undo",
		undoing("create_record", gt.Args{"model": "res.partner", "values": gt.Args{"name": "Undone"}}))
	measure(b, "propose_open_approve", approving(b, app, person, "update_record", func() gt.Args {
		return gt.Args{"model": "res.partner", "record_id": 101, "values": gt.Args{"city": rand.Text()}}
	}))
	service := benchService(b, user)
	measure(b, "plan_open_approve", func() {
		plan := gt.Decode[gt.Change](b, app.Call(b, "propose_plan", gt.Plan(persona.OrderToInvoice(rand.Text(), service)...)))
		person.Get(b, plan.ApproveURL).Submit(b, "Approve", nil)
		gt.Same(b, gt.Decode[gt.Change](b, app.Call(b, "get_proposal", gt.Args{"proposal_id": plan.ID})).Status, "applied")
	})
	measure(b, "legacy_read",
		legacyCall(b, r.Gateway, user, key, "read", `<value><int>100</int></value><value>name</value>`))
	for _, route := range []string{"auth/validate", "system/info", "models", "models/res.partner/access"} {
		measure(b, "legacy_"+strings.ReplaceAll(route, "/", "_"), func() {
			app.At(r.URL+"/mcp/"+route).With("X-API-Key", key).Send(b, http.MethodGet, "").Expect(b, http.StatusOK)
		})
	}
	for page := range strings.FieldsSeq(`
		. approvals history apps keys activity connect memory admin admin/settings admin/setup/people
		admin/setup/data admin/groups admin/groups/access admin/groups/members admin/groups/add
		admin/groups/model admin/groups/check admin/people admin/people/blocked admin/apps admin/apps/new
		admin/connections admin/tools admin/tools/edit admin/skills admin/notes admin/log`) {
		query := url.Values{}
		if strings.HasPrefix(page, "admin/groups/") {
			query = url.Values{"group": {"Bench"}, "model": {"sale.order"}, "login": {user.Login}}
		}
		measure(b, "page_"+strings.ReplaceAll(page, "/", "_"), func() {
			person.Get(b, path.Join("/mcp/console", page)+"?"+query.Encode()).Response.Expect(b, http.StatusOK)
		})
	}
}

// BenchmarkManyModels allows 500 models.
func BenchmarkManyModels(b *testing.B) {
	r := startGateway(b, gt.Build(b))
	var models []struct{ Model string }
	r.Odoo.Admin().Call(b, &models, "ir.model", "search_read", []any{[]any{}, []string{"model"}}, gt.Args{"limit": 500})
	rules := gt.Args{"res.partner": gt.Args{"allow": []string{"read"}}}
	for _, model := range models {
		rules[strings.TrimLeft(model.Model, "_")] = rules["res.partner"]
	}
	groups := []gt.Args{
		{"name": "All", "members": gt.Args{"odoo_groups": []string{"base.group_user"}}, "models": rules},
	}
	r.program.Run(b, true, gt.JSON(b, gt.Args{"access_groups": groups}), "config", "apply", "-")
	app := r.connect(b, r.Odoo.Admin())
	measure(b, "tools_list", sending(b, app, "tools/list", gt.Args{}))
	measure(b, "list_models", calling(b, app, "list_models", nil))
	measure(b, "search_10", calling(b, app, "search_records", gt.Args{"model": "res.partner"}))
	measure(b, "search_docs", calling(b, app, "search_docs", gt.Args{"query": "unpaid invoices"}))
}
