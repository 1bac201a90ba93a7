package console

import (
	"encoding/csv"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const contactsPolicy = `
settings: {enabled: true, user_group: base.group_user, requests_per_minute: 0, odoo_timeout_seconds: 120}
access_groups:
  - {name: All, members: {odoo_groups: [base.group_user]}, models: {res.partner: {allow: [read], hide: [gone_field]}}}
`

func startAsAdmin(t *testing.T, options ...gt.Option) (*gt.Gateway, *gt.Browser) {
	t.Helper()
	t.Parallel()
	g := gt.Start(t, contactsPolicy, options...)
	return g, g.SignIn(t, g.Odoo.Admin())
}

func TestConsoleSettings(t *testing.T) {
	g, admin := startAsAdmin(t)
	open := func() gt.Page { return admin.Get(t, gt.AdminPath+"/settings") }
	first, second, third := open(), open(), open()
	for _, d := range settings.Declarations {
		first.Expect(t, http.StatusOK, d.Title, d.Help)
	}
	logged := len(g.Log(t))
	first.Submit(t, "Save settings", nil).Expect(t, http.StatusOK, "Settings saved")
	gt.Same(t, len(g.Log(t)), logged)

	refused := first.Submit(t, "Save settings", url.Values{"max_limit": {"many"}, "default_limit": {"7"}}).Expect(t,
		http.StatusBadRequest, "whole number")
	gt.Same(t, g.Config(t).DefaultLimit, 10)
	refused.Submit(t, "Save settings", url.Values{"max_limit": {"99"}, "logging": nil}).Expect(t, http.StatusOK)
	second.Submit(t, "Save settings", url.Values{
		"allowed_origins": {"https://a.example\r\nhttps://b.example"},
	}).Expect(t, http.StatusOK)
	gt.Same(t, []string{
		g.Log(t)[0].Login, g.Log(t)[0].Detail,
	}, []string{"admin", "settings › allowed_origins: (none) → https://a.example https://b.example"})
	third.Submit(t, "Save settings", url.Values{"max_limit": {"5"}}).
		ExpectError(t, http.StatusConflict, "admin.edit_conflict", "“Rows at most”")
	config := g.Config(t)
	gt.Same(t, []any{config.DefaultLimit, config.MaxLimit, config.Logging, len(config.AllowedOrigins)},
		[]any{7, 99, false, 2})

	for _, d := range settings.Declarations {
		if d.Secret {
			saved := open().Submit(t, "Save settings", url.Values{d.Key: {"hush-hush"}}).Submit(t, "Save settings",
				nil).Expect(t, http.StatusOK)
			gt.Lacks(t, saved.Body+gt.JSON(t, g.Log(t)[0].Detail), "hush-hush")
			stored, err := settings.Encrypted(d.Get(&g.Config(t).Settings)).Decrypt(g.Server.Identity().Key())
			gt.Must(t, err)
			gt.Same(t, stored, "hush-hush")
			saved.Submit(t, "Save settings", url.Values{"clear." + d.Key: {"on"}})
			gt.Same(t, d.Get(&g.Config(t).Settings), "")
		}
	}
}

func TestConsoleAccessGroups(t *testing.T) {
	g, admin := startAsAdmin(t)
	user := g.Odoo.NewUser(t, "sales_team.group_sale_salesman_all_leads")
	app := g.Connect(t, user)
	const name = `Vânzări <b>& "co"/..?#+`
	at := func(page string) gt.Page {
		return admin.Get(t, gt.AdminPath+"/groups/"+page+"group="+url.QueryEscape(name)).Expect(t, http.StatusOK)
	}
	orders := gt.Args{"model": "sale.order", "fields": "name,note"}
	app.Fails(t, "search_records", orders, "records.model_closed", "sale.order")

	list := admin.Get(t, gt.AdminPath+"/groups")
	list.Submit(t, "Create group", url.Values{"name": {"All"}}).Expect(t, http.StatusBadRequest,
		"another group has this name")
	list.Submit(t, "Create group", url.Values{"name": {name}}).Expect(t, http.StatusOK, name).
		Submit(t, "Save members", url.Values{"logins": {"nobody_%"}}).
		ExpectError(t, http.StatusBadRequest, "admin.no_such_login").
		Submit(t, "Save members", url.Values{"logins": {" " + strings.ToUpper(user.Login) + "\r\n"}}).Expect(t,
		http.StatusOK, "No models yet")
	found := at("add?q=SALES+order&").Expect(t, http.StatusOK, "sale.order.line")
	gt.Lacks(t, found.Text()+at("add?q=ir.config&").Text(), "res.country", "ir.config_parameter")
	gt.Lacks(t, at("add?q=mail.thread&").Text(), "Email Thread")
	found.Submit(t, "Add the ticked models", url.Values{"models": {"sale.order", "sale.order.line"}}).Expect(t,
		http.StatusOK, "Added 2 models")
	app.Call(t, "search_records", orders)

	stale := at("access?")
	at("model?model=sale.order&").Expect(t, http.StatusOK, "action_confirm", "sale.report_saleorder",
		"Reports ignore hidden fields").
		Submit(t, "Save", url.Values{
			"hide": {"note"}, "methods": {"action_confirm"}, "reports": {"sale.report_saleorder"},
		}).
		Expect(t, http.StatusOK, "1 hidden field 1 button 1 report", "lacks: Actions")
	app.Fails(t, "search_records", orders, "records.hidden_field", "note")
	ticks := url.Values{"capabilities": {"write"}, "allow.sale.order": {"read", "write", "delete", "*"}}
	stale.Submit(t, "Save access", ticks).ExpectError(t, http.StatusConflict, "admin.edit_conflict", "this group").
		Submit(t, "Save access", ticks).Expect(t, http.StatusOK, "Access saved")
	gt.SameJSON(t, g.Config(t).AccessGroups[2].Models["sale.order"],
		`{"Allow":["read","write","delete"],"Hide":["note"],"Methods":["*","action_confirm"],`+
			`"Reports":["sale.report_saleorder"]}`)

	check := gt.AdminPath + "/groups/check?login=" + url.QueryEscape(user.Login) + "&model="
	admin.Get(t, check+"sales+order").Expect(t, http.StatusOK, "Allowed by "+name, "has the capability “delete”",
		"note by "+name)
	admin.Get(t, check+"ir.config_parameter").Expect(t, http.StatusOK, "holds secrets")
	admin.Get(t, check+"sale.ordr").ExpectError(t, http.StatusBadRequest, "admin.unknown_model", "sale.order")

	// A hidden field that Odoo does not list stays hidden.
	admin.Get(t, gt.AdminPath+"/groups/model?group=All&model=res.partner").Submit(t, "Save",
		url.Values{"hide_typed": {"vat, email"}})
	gt.Same(t, g.Config(t).AccessGroups[0].Models["res.partner"].Hide,
		[]string{"email", "gone_field", "vat"})

	at("model?model=sale.order&").Submit(t, "Remove from group", nil).Submit(t, "Remove", nil).Expect(t, http.StatusOK,
		"Removed")
	app.Fails(t, "search_records", gt.Args{"model": "sale.order"}, "records.model_closed", "sale.order")
	at("members?").Submit(t, "Delete group", nil).Submit(t, "Delete", nil).Expect(t, http.StatusOK, "Deleted")
	app.Fails(t, "search_records", gt.Args{"model": "sale.order.line"}, "records.model_closed", "sale.order.line")
}

func TestConsolePresetsOnlyRead(t *testing.T) {
	g, admin := startAsAdmin(t)
	for range 2 {
		admin.Get(t, gt.AdminPath+"/setup/data").Submit(t, "Save and continue",
			url.Values{
				"presets": strings.Fields("contacts sales crm invoicing inventory purchase projects"),
			}).Expect(t, http.StatusOK)
	}
	presets := g.Config(t).AccessGroups[2:]
	gt.Same(t, len(presets), 7)
	for _, group := range presets {
		for _, odooGroup := range group.Members.OdooGroups {
			g.Odoo.Ref(t, odooGroup)
		}
		gt.Same(t, len(group.Capabilities), 0)
		for _, rule := range group.Models {
			gt.Same(t, rule.Allow, []string{"read"})
		}
	}
	app := admin.Connect(t, false)
	for model, domain := range map[string]string{
		"sale.order.line": `[["product_id.categ_id.name","!=","x"],["order_id.partner_id.country_id.code","!=","x"]]`,
		"crm.lead":        `[["stage_id.is_won","=",false]]`,
		"account.move":    `[["journal_id.type","=","sale"]]`,
		"stock.quant":     `[["location_id.usage","=","internal"]]`,
		"purchase.order":  `[["order_line.product_id.default_code","!=","x"]]`,
		"project.task":    `[["stage_id.fold","=",false]]`,
	} {
		gt.Same(
			t, len(app.Table(t, "search_records", gt.Args{
				"model": model, "domain": domain, "limit": 1,
			}).IDs()), 1,
		)
	}
}

func TestConsoleRevokesAndBlocks(t *testing.T) {
	g, admin := startAsAdmin(t)
	user := g.Odoo.NewUser(t)
	browser := g.SignIn(t, user)
	first, second, own := browser.Connect(t, false), browser.Connect(t, true), admin.Connect(t, false)
	expect := func(app *gt.App, status int) {
		t.Helper()
		app.Request(t, "tools/list", nil).Expect(t, status)
	}
	list := admin.Get(t, gt.AdminPath+"/connections?q="+url.QueryEscape(user.Login))
	list.Submit(t, "Revoke ticked", nil).ExpectError(t, http.StatusBadRequest, "admin.no_connection_ticked")
	question := list.Submit(t, "Revoke all 2 found", nil).Expect(t, http.StatusOK, "Revoke 2 connections?")
	expect(first, http.StatusOK)
	question.Submit(t, "Revoke", nil).Expect(t, http.StatusOK, "Revoked 2 connections")
	expect(first, http.StatusUnauthorized)
	expect(second, http.StatusUnauthorized)
	expect(own, http.StatusOK)

	third, blocked := browser.Connect(t, false), admin.Get(t, gt.AdminPath+"/people/blocked")
	blocked.Submit(t, "Block", url.Values{"login": {"Admin"}}).ExpectError(t, http.StatusBadRequest, "admin.block_self")
	blocked = blocked.Submit(t, "Block", url.Values{"login": {user.Login}}).Submit(t, "Block", nil).Expect(t,
		http.StatusOK, "Blocked")
	g.Browser(t).SignIn(t, user.Login, user.Password).ExpectError(t, http.StatusForbidden, "identity.blocked")
	admin.Get(t, gt.AdminPath+"/groups/check?model=res.partner&login="+url.QueryEscape(user.Login)).Expect(t,
		http.StatusOK, "They are blocked")
	blocked.Submit(t, "Unblock", nil).Expect(t, http.StatusOK, "Nobody is blocked")
	expect(third, http.StatusUnauthorized)
	expect(g.Connect(t, user), http.StatusOK)
}

func TestConsoleApps(t *testing.T) {
	g, admin := startAsAdmin(t)
	g.Apply(t, `settings: {dynamic_registration: true}`)
	shown := admin.Get(t, gt.AdminPath+"/apps/new").
		Submit(t, "Register", url.Values{
			"name": {"Bot"}, "redirect_uris": {"javascript:alert(1)"}, "confidential": {"on"},
		}).Expect(t, http.StatusBadRequest).
		Submit(t, "Register", url.Values{"redirect_uris": {"https://bot.example/cb"}})
	bot := func() settings.App { return g.Config(t).Apps[0] }
	checkSecretOn := func(page gt.Page) {
		t.Helper()
		secret := regexp.MustCompile(`not shown again\. (\w+)`).FindStringSubmatch(page.Expect(t, http.StatusOK,
			"not shown again").Text())[1]
		gt.Same(t, bot().SecretHash, secrets.Digest(secret))
		gt.Lacks(t, admin.Get(t, gt.AdminPath+"/apps/app?id="+bot().ClientID).Body+g.Log(t)[0].Detail, secret,
			bot().SecretHash)
	}
	checkSecretOn(shown)
	question := shown.Submit(t, "Generate a secret", nil)
	shown = question.Submit(t, "Generate", nil)
	checkSecretOn(question.Submit(t, "Generate", nil))
	question.Submit(t, "Generate", url.Values{"form_id": {"another tab"}}).
		ExpectError(t, http.StatusBadRequest, "admin.client_changed")
	checkSecretOn(shown)
	shown.Submit(t, "Make public", nil).Submit(t, "Make public", nil).Expect(t, http.StatusOK, "it has no secret")

	registered := gt.Decode[map[string]any](t,
		g.Browser(t).Send(t, http.MethodPost, "/mcp/oauth/register", "application/json",
			`{"client_name":"<i>Editor","redirect_uris":["http://127.0.0.1/cb"],`+
				`"token_endpoint_auth_method":"none"}`).Body)
	both := url.Values{"ids": {bot().ClientID, registered["client_id"].(string)}}
	list := admin.Get(t, gt.AdminPath+"/apps").Submit(t, "Deactivate ticked", both).Expect(t, http.StatusOK,
		"<i>Editor").Submit(t, "Deactivate", nil)
	list.Expect(t, http.StatusOK, "An administrator Public Deactivated", "Itself Public Deactivated")
	list.Submit(t, "Activate ticked", both).Expect(t, http.StatusOK, "An administrator Public Active",
		"Itself Public Active")
	admin.Get(t, gt.AdminPath+"/apps/app?id="+bot().ClientID).Submit(t, "Delete app", nil).Submit(t, "Delete",
		nil).Expect(t, http.StatusOK)
	gt.Same(t, len(g.Config(t).Apps), 0)
}

func TestConsoleCustomTools(t *testing.T) {
	g, admin := startAsAdmin(t)
	admin.Get(t, gt.AdminPath+"/tools/edit").Expect(t, http.StatusOK, settings.CustomToolCautions...).Submit(t,
		"Save tool", url.Values{
			"name": {"get_record"}, "description": {"Reminds."}, "action_id": {"999999"}, "groups": {"All"},
			"name.1": {"tone"}, "choices.1": {"kind, mostly\r\nfirm"}, "required.1": {"on"},
		}).Expect(t, http.StatusBadRequest, "is taken").Submit(t, "Save tool", url.Values{"name": {"remind"}}).Expect(t,
		http.StatusOK, "Saved")
	members := func(group string) gt.Page { return admin.Get(t, gt.AdminPath+"/groups/members?group="+group) }
	open := func() gt.Page { return admin.Get(t, gt.AdminPath+"/tools/edit?tool=remind") }
	stale := open()
	members("All").Submit(t, "Save members", url.Values{"name": {"Staff"}}).Expect(t, http.StatusOK)
	members("Staff").Submit(t, "Delete group", nil).Submit(t, "Delete", nil).Expect(t, http.StatusBadRequest,
		"custom tool remind")
	stale.Submit(t, "Save tool", nil).ExpectError(t, http.StatusConflict,
		"admin.edit_conflict").Submit(t, "Save tool", nil).Expect(t,
		http.StatusOK)
	gt.Same(t, g.Config(t).CustomTools, []settings.CustomTool{{
		Name: "remind", Description: "Reminds.", ActionID: 999999, Groups: []string{"Staff"},
		Parameters: []settings.ToolParameter{
			{Name: "tone", Type: "string", Required: true, Choices: []string{"kind, mostly", "firm"}},
		},
	}})
	open().Submit(t, "Delete tool", nil).Submit(t, "Delete", nil).Expect(t, http.StatusOK, "No custom tools")
}

func TestConsoleLog(t *testing.T) {
	g, admin := startAsAdmin(t)
	user := g.Odoo.NewUser(t)
	browser := g.SignIn(t, user)
	browser.Connect(t, false).Call(t, "search_records", gt.Args{"model": "res.partner"})
	admin.Connect(t, false).Fails(t, "get_fields", gt.Args{"model": "sale.order"}, "records.model_closed", "sale.order")
	old := time.Now().AddDate(0, 0, -40)
	for range 60 {
		gt.Must(t, g.Store.AppendLog(t.Context(), store.LogEntry{
			Time: old, Event: "error", Login: user.Login, App: "=<script>", Tool: "old_tool",
		}))
	}

	own := browser.Get(t, "/mcp/console/activity").Expect(t, http.StatusOK, "search_records")
	gt.Lacks(t, own.Text(), "get_fields", "old_tool")
	for query, want := range map[string][3]int{
		"": {1, 1, 60}, "login=ADMIN": {0, 1, 0}, "app=Test+app": {1, 1, 0}, "tool=old_tool": {0, 0, 60},
		"model=res.partner":       {1, 0, 0},
		"event=permission_denied": {0, 1, 0}, "from=" + old.AddDate(0, 0, 2).Format(time.DateOnly): {1, 1, 0},
		"until=" + old.AddDate(0, 0, 2).Format("2006-01-02T15:04"): {0, 0, 60},
	} {
		file := admin.Get(t, gt.AdminPath+"/log.csv?"+query).Body
		_, err := csv.NewReader(strings.NewReader(file)).ReadAll()
		gt.Must(t, err)
		if got := [3]int{
			strings.Count(file, "search_records"), strings.Count(file, "get_fields"), strings.Count(file,
				",'=<script>,"),
		}; got != want {
			t.Errorf("%s: got %v, want %v", query, got, want)
		}
	}
	first := admin.Get(t, gt.AdminPath+"/log?tool=old_tool")
	gt.Lacks(t, first.Body, "<script>")
	position := regexp.MustCompile(`before=\w+`).FindString(first.Body)
	second := admin.Get(t, gt.AdminPath+"/log?tool=old_tool&"+position)
	gt.Same(t, []int{strings.Count(first.Text(), "=<script>"), strings.Count(second.Text(), "=<script>")},
		[]int{50, 10})
	admin.Get(t, regexp.MustCompile(gt.AdminPath+`/log/\d+`).FindString(second.Body)).Expect(t, http.StatusOK,
		"Tool old_tool")
	admin.Get(t, gt.AdminPath+"/log?from=yesterday").ExpectError(t, http.StatusBadRequest, "admin.bad_time")
	admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, "Answered 1 Refused 1 Errors 0", "Test app 2")

	for _, step := range []struct{ days, want string }{
		{"0", "old_tool"}, {"41", "old_tool"}, {"39", "Nothing matches"},
	} {
		g.Apply(t, "settings: {log_retention_days: "+step.days+"}")
		g.Server.RunJobs(t.Context())
		admin.Get(t, gt.AdminPath+"/log?event=error").Expect(t, http.StatusOK, step.want)
	}
	admin.Get(t, gt.AdminPath+"/log").Expect(t, http.StatusOK, "search_records")
}

func TestConsoleWarnings(t *testing.T) {
	tap := gt.NewTap(t)
	g, admin := startAsAdmin(t, tap.Upstream(t))
	app := admin.Connect(t, false)
	gt.Lacks(t, admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, "not https").Text(), "unreachable",
		"right database", "Nobody is in", "has no group")

	tap.Inject(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	app.Request(t, "tools/call", gt.Args{
		"name": "search_records", "arguments": gt.Args{"model": "res.partner"},
	})
	admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, "Odoo is not answering")
	tap.Inject(nil)
	g.Apply(t, `{settings: {user_group: `+g.Odoo.NewGroup(t)+
		`}, access_groups: [{name: X, members: {odoo_groups: [fleet.absent]}}]}`)
	admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, "Odoo was unreachable", "the right database?", "fleet.absent",
		"Nobody is in the group", "can see nothing")
	g.Apply(t, `settings: {user_group: odoo_mcpd.never_made}`)
	admin.Get(t, gt.AdminPath).Expect(t, http.StatusOK, "Odoo has no group odoo_mcpd.never_made").
		Submit(t, "Switch off", nil).Submit(t, "Switch off", nil).Expect(t, http.StatusOK, "The server is off")
	app.Request(t, "tools/list", nil).ExpectError(t, http.StatusNotFound, "gateway.switched_off")
}
