package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

const legacyPolicy = `
settings: {enabled: true, legacy_api: true, user_group: base.group_user, requests_per_minute: 0, odoo_timeout_seconds: 120}
access_groups:
  - name: Scripts
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, delete]
    models:
      res.partner: {allow: [read, create, write], hide: [vat, partner_latitude]}
      sale.order: {allow: [read, delete]}
      ir.attachment: {allow: [read]}
`

// script is a Python program that calls XML-RPC with a user's key.
type script struct {
	*reader
	key  string
	send *json.Encoder
	read *json.Decoder
}

type scriptAnswer struct {
	Value, Message string
	Fault, Status  int
}

func newScript(t *testing.T, options ...gt.Option) *script {
	t.Helper()
	r := newReader(t, legacyPolicy, options...)
	python := exec.CommandContext(t.Context(), "python3", "testdata/xmlrpc_call.py")
	python.Stderr = os.Stderr
	input, err := python.StdinPipe()
	gt.Must(t, err)
	output, err := python.StdoutPipe()
	gt.Must(t, err)
	gt.Must(t, python.Start())
	t.Cleanup(func() { _ = python.Wait() })
	token := r.Header.Get("Authorization")
	return &script{r, token[len(token)-40:], json.NewEncoder(input), json.NewDecoder(output)}
}

func (s *script) call(t *testing.T, url, method string, params ...any) (answer scriptAnswer) {
	t.Helper()
	gt.Must(t, s.send.Encode(gt.Args{
		"url": url, "method": method, "params": append([]any{}, params...), "address": s.Header.Get("X-Forwarded-For"),
	}))
	gt.Must(t, s.read.Decode(&answer))
	return answer
}

// execute calls execute_kw; call is JSON for its model, method, args and kwargs.
func (s *script) execute(t *testing.T, url, call string, args ...any) scriptAnswer {
	t.Helper()
	params := []any{s.gateway.Odoo.DB, s.user.ID, s.key}
	for _, param := range gt.Decode[[]json.RawMessage](t, "["+fmt.Sprintf(call, args...)+"]") {
		params = append(params, param)
	}
	return s.call(t, url, "execute_kw", params...)
}

func (s *script) object(t *testing.T, call string, args ...any) scriptAnswer {
	t.Helper()
	return s.execute(t, s.gateway.URL+"/mcp/xmlrpc/object", call, args...)
}

func (s *script) signIn(t *testing.T) {
	t.Helper()
	answer := s.call(t, s.gateway.URL+"/mcp/xmlrpc/common", "authenticate", s.gateway.Odoo.DB, s.user.Login, s.key,
		gt.Args{})
	gt.Same(t, answer, scriptAnswer{Value: fmt.Sprint(s.user.ID)})
}

func (a scriptAnswer) faults(t *testing.T, code int, texts ...string) {
	t.Helper()
	if a.Fault != code {
		t.Errorf("got %.300v, want fault %d", fmt.Sprint(a), code)
	}
	gt.Contains(t, a.Message, texts...)
}

func TestLegacyReadsAnswerAsOdooDoes(t *testing.T) {
	t.Parallel()
	s := newScript(t)
	o := s.gateway.Odoo
	customer := s.partner(t, "Müller & <Söhne>", gt.Args{
		"vat": "V" + s.tag, "image_1920": readingPixel, "partner_latitude": 51.25,
	})
	gone := s.partner(t, "Gone", gt.Args{"active": false})
	order := s.order(t, gt.Args{"partner_id": customer, "date_order": "2026-06-30 21:30:00"}, s.product(t), 10)
	s.signIn(t)
	gt.Same(t, s.call(t, s.gateway.URL+"/mcp/xmlrpc/common", "version"), s.call(t, o.URL+"/xmlrpc/2/common", "version"))

	mine, both := fmt.Sprintf(`[["id","=",%d]]`, order), fmt.Sprintf(`[["id","in",[%d,%d]]]`, customer, gone)
	calls := []string{
		`"res.partner", "search", [[["city","=","Lyon"],["id","<",300]]], {"limit":5,"offset":2,"order":"name desc"}`,
		`"res.partner", "search", [[["city","=","Lyon"],["id","<",300]], 0, 3]`,
		`"res.partner", "search", [` + both + `], {"context":{"active_test":false}}`,
		`"res.partner", "search", [[["type","=","no such type"]]]`,
		`"res.partner", "search_count", [["|",["city","=","Lyon"],["country_id.code","=","BE"],["id","<",2000]]]`,
		`"res.partner", "search_read", [], {"domain":` + both +
			`,"fields":["name","email","is_company","parent_id","category_id","image_1920"]}`,
		fmt.Sprintf(`"res.partner", "read", [[%d], ["image_1920","write_date"]], {"context":{"bin_size":true}}`,
			customer),
		fmt.Sprintf(`"sale.order", "read", [%d], {"fields":["amount_untaxed","date_order","order_line","partner_id"]}`,
			order),
		`"sale.order", "search_read", [[["date_order","<","2026-06-30 22:00:00"],["id","=",` + fmt.Sprint(order) +
			`]], ["name"]], {"limit":null}`,
		`"sale.order", "fields_get", [["state","name","nothing"]], {"attributes":["type","string","selection"],"context":{"lang":"fr_FR"}}`,
		`"sale.order", "read_group", [` + mine +
			`, ["amount_untaxed"], ["date_order:month"]], {"context":{"tz":"Europe/Bucharest"}}`,
		`"sale.order", "read_group", [` + mine +
			`, ["most:max(amount_untaxed)"], ["partner_id","state"]], {"lazy":false,"orderby":"most desc"}`,
	}
	if o.Major >= 19 {
		calls = append(calls, `"sale.order", "formatted_read_group", [`+mine+
			`, ["partner_id"], ["amount_untaxed:sum","__count"]], {"order":"__count desc"}`)
	}
	for _, call := range calls {
		want := s.execute(t, o.URL+"/xmlrpc/2/object", "%s", call)
		if got := s.object(t, "%s", call); got != want || want.Value == "" {
			t.Errorf("%s\ngot  %.700v\nwant %.700v", call, fmt.Sprint(got), fmt.Sprint(want))
		}
	}

	t.Run("a whole record does without the fields that Odoo refuses", func(t *testing.T) {
		var names []string
		for name, field := range gt.Decode[map[string]struct{ Type string }](t,
			s.object(t, `"res.partner", "fields_get", [], {"attributes":["type"]}`).Value) {
			if field.Type != "binary" && field.Type != "html" {
				names = append(names, name)
			}
		}
		every := fmt.Sprintf(`"res.partner", "read", [[%d], %s]`, customer, gt.JSON(t, names))
		s.execute(t, o.URL+"/xmlrpc/2/object", "%s", every).faults(t, 4)
		for _, call := range []string{every, `"res.partner", "search_read", [` + both + `]`} {
			record := s.object(t, "%s", call).Value
			gt.Contains(t, record, s.tag, `"sale_order_ids": [`)
			gt.Lacks(t, record, "purchase_line_ids")
		}
		s.object(t, `"res.partner", "read", [[%d], ["name","purchase_line_ids"]]`, customer).faults(t, 4)
		foreign := s.admin.Create(t, "sale.order", gt.Args{"partner_id": customer, "user_id": s.admin.ID})
		s.object(t, `"sale.order", "read", [[%d]]`, foreign).faults(t, 4)
	})

	t.Run("policy holds", func(t *testing.T) {
		for _, call := range []string{
			`"res.users", "search", [[]]`,
			`"ir.config_parameter", "search_read", [[]]`,
			`"res.partner", "read", [[1], ["vat"]]`,
			`"res.partner", "search", [[["parent_id.vat","!=",false]]]`,
			`"res.partner", "search", [[]], {"order":"vat"}`,
			`"res.partner", "read_group", [[], ["id:count"], ["vat"]]`,
			`"res.partner", "read_group", [[], ["name:max(vat)"], []]`,
			`"res.partner", "read_group", [[], ["vat:count(id)"], ["city"]], {"orderby":"vat"}`,
			`"res.partner", "formatted_read_group", [[], [], ["vat:array_agg"]]`,
			`"sale.order", "search_read", [[], ["access_token"]]`,
			`"sale.order", "search_count", [[["order_line.price_unit",">",1]]]`,
			`"sale.order", "write", [[1], {"note":"x"}]`,
			`"res.partner", "unlink", [[1]]`,
			`"res.partner", "create", [{"name":"x","vat":"y"}]`,
		} {
			t.Run(call, func(t *testing.T) { s.object(t, "%s", call).faults(t, 403) })
		}
		for _, name := range []string{
			"name_search", "export_data", "copy", "web_search_read", "action_confirm", "_read",
		} {
			s.object(t, `"sale.order", %q, []`, name).faults(t, 404, "search_read")
		}
		s.object(t, `"res.partner", "search", [["|",["id","=",1]]]`).faults(t, 400)
		s.object(t, `"res.partner", "search", [[]], {"access_rights_uid":1}`).faults(t, 400, "access_rights_uid")
		gt.Same(t, s.object(t, `"res.partner", "search", [[["display_name","ilike","V%s"]]]`, s.tag).Value, "[]")
		gt.Lacks(t, s.object(t, `"res.partner", "fields_get", []`).Value, `"vat": {`)
		gt.Lacks(t, s.object(t, `"res.partner", "read_group", [%s, [], ["city"]]`, both).Value, "51.25")
		named := s.object(t, `"res.partner", "read", [[%d], ["display_name"]], {"context":{"show_vat":true}}`,
			customer).Value
		gt.Contains(t, named, s.tag)
		gt.Lacks(t, named, "V"+s.tag)
		closed := s.admin.Create(t, "ir.attachment", gt.Args{
			"name": s.tag, "res_model": "product.product", "res_id": s.product(t), "datas": readingPixel,
		})
		s.object(t, `"ir.attachment", "read", [[%d], ["datas"]]`, closed).faults(t, 403)
		entry := s.gateway.Log(t)[0]
		gt.Same(t, []string{
			entry.Event, entry.Tool, entry.Model,
		}, []string{"permission_denied", "read", "ir.attachment"})
	})
}

func TestLegacyChangesAreProposalsLikeAnyOther(t *testing.T) {
	t.Parallel()
	s := newScript(t)
	s.admin.Write(t, "res.users", s.user.ID,
		gt.Args{map[bool]string{true: "group_ids", false: "groups_id"}[s.gateway.Odoo.Major >= 19]: []any{
			[]any{
				4, s.gateway.Odoo.Ref(t, "base.group_partner_manager"), 0,
			}, []any{4, s.gateway.Odoo.Ref(t, "sales_team.group_sale_manager"), 0},
		}})
	s.signIn(t)
	named := func(name string) []int64 {
		return s.admin.Search(t, "res.partner", []any{[]any{"name", "=", s.tag + name}})
	}

	waiting := s.object(t, `"res.partner", "create", [{"name":"%s Waits"}]`, s.tag)
	waiting.faults(t, 2, "approve")
	gt.Same(t, named(" Waits"), []int64{})
	link := regexp.MustCompile(`http://\S+/mcp/console/\S+`).FindString(waiting.Message)
	s.gateway.SignIn(t, s.user).Get(t, link).Submit(t, "Approve", nil)
	gt.Same(t, len(named(" Waits")), 1)

	s.gateway.Apply(t, `settings: {changes: follow_write_mode, write_mode: automatic}`)
	id := s.object(t, `"res.partner", "create", [{"name":"%s Made"}]`, s.tag).Value
	gt.SameJSON(t, named(" Made"), "[%s]", id)
	ids := s.object(t, `"res.partner", "create", [[{"name":"%s Listed"}]]`, s.tag).Value
	gt.SameJSON(t, named(" Listed"), "%s", ids)
	gt.Same(t, s.object(t, `"res.partner", "write", [[%s]], {"vals":{"city":"Ghent"}}`, id),
		scriptAnswer{Value: "true"})
	gt.Same(t, s.admin.Read(t, "res.partner", named(" Made")[0], "city")["city"], "Ghent")

	posted := s.object(
		t,
		`"res.partner", "message_post", [[%s]], {"body":"Hello","message_type":"comment","subtype_xmlid":"mail.mt_note"}`, id,
	)
	messages := s.admin.Search(t, "mail.message", []any{
		[]any{"model", "=", "res.partner"}, []any{"res_id", "=", named(" Made")[0]}, []any{"body", "ilike", "Hello"},
	})
	gt.SameJSON(t, messages, "[%s]", strings.Trim(posted.Value, "[]"))

	order := s.order(t, gt.Args{"partner_id": named(" Made")[0]}, s.product(t), 1)
	gt.Same(t, s.object(t, `"sale.order", "unlink", [[%d]]`, order), scriptAnswer{Value: "true"})
	gt.Same(t, s.admin.Search(t, "sale.order", among(order)), []int64{})
	s.object(t, `"res.partner", "write", [[%s], {"name":false}]`, id).faults(t, 2)
}

func TestLegacyDoor(t *testing.T) {
	t.Parallel()
	s := newScript(t)
	g, db := s.gateway, s.gateway.Odoo.DB
	get := func(path, key string) gt.Response {
		return s.At(g.URL+path).With("X-API-Key", key).Send(t, http.MethodGet, "")
	}
	token := s.user.Login + ":" + s.key

	get("/mcp/system/info", token).Expect(t, http.StatusOK, `"success":true`, `"db_name":"`+db)
	get("/mcp/auth/validate", token).Expect(t, http.StatusOK,
		fmt.Sprintf(`"data":{"valid":true,"user_id":%d}`, s.user.ID))
	const rights = `"operations":{"read":true,"write":true,"create":true,"unlink":false}`
	get("/mcp/models", token).Expect(t, http.StatusOK, `{"model":"res.partner","name":"Contact",`+rights)
	get("/mcp/models/res.partner/access", token).Expect(t, http.StatusOK,
		`{"model":"res.partner","enabled":true,`+rights)
	get("/mcp/models/res.users/access", token).Expect(t, http.StatusForbidden, `"success":false`, `"error":{"message":`)
	for _, wrong := range []string{
		"", s.user.Login + ":" + s.user.Password, strings.TrimPrefix(g.Connect(t, s.user).Header.Get("Authorization"),
			"Bearer "),
	} {
		get("/mcp/auth/validate", wrong).Expect(t, http.StatusUnauthorized, `"success":false`)
	}
	s.Request(t, "tools/list", nil).Expect(t, http.StatusUnauthorized) // accept_odoo_api_keys is still off

	common, object := g.URL+"/mcp/xmlrpc/common", g.URL+"/mcp/xmlrpc/object"
	gt.Same(t, s.call(t, common, "login", db, s.user.Login, s.user.Password).Value, "false")
	gt.Same(t, s.call(t, common, "login", db, "admin", s.key).Value, "false")
	s.call(t, object, "execute_kw", db, s.admin.ID, s.key, "res.partner", "search", []any{[]any{}}).faults(t, 3)
	s.call(t, object, "execute_kw", "other", s.user.ID, s.key, "res.partner", "search", []any{[]any{}}).faults(t, 3, db)
	for _, path := range []string{"/mcp/xmlrpc/db", "/xmlrpc/db"} {
		gt.Same(t, s.call(t, g.URL+path, "list").Value, `["`+db+`"]`)
		gt.Same(t, s.call(t, g.URL+path, "db_exist", "other").Value, "false")
		for _, name := range []string{
			"create_database", "drop", "dump", "restore", "duplicate_database", "change_admin_password",
		} {
			s.call(t, g.URL+path, name, "admin", "none").faults(t, 404)
		}
	}
	s.At(object).Send(t, http.MethodPost, `<!DOCTYPE a [<!ENTITY b "c">]><methodCall/>`).Expect(t, http.StatusOK,
		"<int>400</int>", "DTD")

	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, g.URL+"/odoo/res.partner/7", nil)
	gt.Must(t, err)
	redirect, err := http.DefaultTransport.RoundTrip(request)
	gt.Must(t, err)
	gt.Must(t, redirect.Body.Close())
	gt.Same(t, redirect.Header.Get("Location"), g.Odoo.URL+"/odoo/res.partner/7")

	g.Apply(t, "settings: {user_group: base.group_system}")
	get("/mcp/models", token).Expect(t, http.StatusForbidden)
	s.object(t, `"res.partner", "search", [[]]`).faults(t, 403, "group")
	g.Apply(t, "settings: {user_group: base.group_user, requests_per_minute: 1}")
	get("/mcp/models", token).Expect(t, http.StatusOK)
	get("/mcp/models", token).Expect(t, http.StatusTooManyRequests)
	s.object(t, `"res.partner", "search", [[]]`).faults(t, 429)
	for _, off := range []string{"{legacy_api: false}", "{legacy_api: true, enabled: false}"} {
		g.Apply(t, "settings: "+off)
		get("/mcp/models", token).Expect(t, http.StatusServiceUnavailable, "switched off")
		gt.Same(t, s.call(t, common, "version").Status, http.StatusServiceUnavailable)
	}
}
