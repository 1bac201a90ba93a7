package api

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestLegacyReadsAnswerAsOdooDoes(t *testing.T) {
	t.Parallel()
	s := persona.NewScript(t)
	o := s.Gateway.Odoo
	customer := s.NewContact(t, "Müller & <Söhne>", gt.Args{
		"vat": "V" + s.Tag, "image_1920": gt.PixelPNG, "partner_latitude": 51.25,
	})
	gone := s.NewContact(t, "Gone", gt.Args{"active": false})
	order := s.NewOrder(t, gt.Args{"partner_id": customer, "date_order": "2026-06-30 21:30:00"}, s.NewProduct(t), 10)
	s.SignIn(t)
	gt.Same(t, s.Invoke(t, s.Gateway.URL+"/mcp/xmlrpc/common", "version"),
		s.Invoke(t, o.URL+"/xmlrpc/2/common", "version"))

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
		`"sale.order", "fields_get", [["state","name","nothing"]], {"attributes":["type","string","selection"],` +
			`"context":{"lang":"fr_FR"}}`,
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
		want := s.Execute(t, o.URL+"/xmlrpc/2/object", "%s", call)
		if got := s.Object(t, "%s", call); got != want || want.Value == "" {
			t.Errorf("%s\ngot  %.700v\nwant %.700v", call, fmt.Sprint(got), fmt.Sprint(want))
		}
	}

	t.Run("a whole record does without the fields that Odoo refuses", func(t *testing.T) {
		var names []string
		for name, field := range gt.Decode[map[string]struct{ Type string }](t,
			s.Object(t, `"res.partner", "fields_get", [], {"attributes":["type"]}`).Value) {
			if field.Type != "binary" && field.Type != "html" {
				names = append(names, name)
			}
		}
		every := fmt.Sprintf(`"res.partner", "read", [[%d], %s]`, customer, gt.JSON(t, names))
		gt.Same(t, s.Execute(t, o.URL+"/xmlrpc/2/object", "%s", every).Fault, 4)
		for _, call := range []string{every, `"res.partner", "search_read", [` + both + `]`} {
			record := s.Object(t, "%s", call).Value
			gt.Contains(t, record, s.Tag, `"sale_order_ids": [`)
			gt.Lacks(t, record, "purchase_line_ids")
		}
		s.Object(t, `"res.partner", "read", [[%d], ["name","purchase_line_ids"]]`, customer).ExpectFault(t, 4,
			"odoo.refused")
		foreign := s.Admin.Create(t, "sale.order", gt.Args{"partner_id": customer, "user_id": s.Admin.ID})
		s.Object(t, `"sale.order", "read", [[%d]]`, foreign).ExpectFault(t, 4, "odoo.refused")
	})

	t.Run("policy holds", func(t *testing.T) {
		for code, calls := range map[locale.Code][]string{
			"records.model_closed":        {`"res.users", "search", [[]]`},
			"records.secret_model":        {`"ir.config_parameter", "search_read", [[]]`},
			"records.secret_field":        {`"sale.order", "search_read", [[], ["access_token"]]`},
			"records.linked_model_closed": {`"sale.order", "search_count", [[["order_line.price_unit",">",1]]]`},
			"records.hidden_field": {
				`"res.partner", "read", [[1], ["vat"]]`,
				`"res.partner", "search", [[["parent_id.vat","!=",false]]]`,
				`"res.partner", "search", [[]], {"order":"vat"}`,
				`"res.partner", "read_group", [[], ["id:count"], ["vat"]]`,
				`"res.partner", "read_group", [[], ["name:max(vat)"], []]`,
				`"res.partner", "read_group", [[], ["vat:count(id)"], ["city"]], {"orderby":"vat"}`,
				`"res.partner", "formatted_read_group", [[], [], ["vat:array_agg"]]`,
				`"res.partner", "create", [{"name":"x","vat":"y"}]`,
			},
			"changes.operation_not_allowed": {
				`"sale.order", "write", [[1], {"note":"x"}]`,
				`"res.partner", "unlink", [[1]]`,
			},
		} {
			for _, call := range calls {
				t.Run(call, func(t *testing.T) { s.Object(t, "%s", call).ExpectFault(t, 403, code) })
			}
		}
		for _, name := range []string{
			"name_search", "export_data", "copy", "web_search_read", "action_confirm", "_read",
		} {
			s.Object(t, `"sale.order", %q, []`, name).ExpectFault(t, 404, "legacy.method_not_served", "search_read")
		}
		s.Object(t, `"res.partner", "search", [["|",["id","=",1]]]`).ExpectFault(t, 400, "domain.too_few_operands")
		s.Object(t, `"res.partner", "search", [[]], {"access_rights_uid":1}`).ExpectFault(t, 400,
			"legacy.unknown_argument", "access_rights_uid")
		gt.Same(t, s.Object(t, `"res.partner", "search", [[["display_name","ilike","V%s"]]]`, s.Tag).Value, "[]")
		gt.Lacks(t, s.Object(t, `"res.partner", "fields_get", []`).Value, `"vat": {`)
		gt.Lacks(t, s.Object(t, `"res.partner", "read_group", [%s, [], ["city"]]`, both).Value, "51.25")
		named := s.Object(t, `"res.partner", "read", [[%d], ["display_name"]], {"context":{"show_vat":true}}`,
			customer).Value
		gt.Contains(t, named, s.Tag)
		gt.Lacks(t, named, "V"+s.Tag)
		closed := s.Admin.Create(t, "ir.attachment", gt.Args{
			"name": s.Tag, "res_model": "product.product", "res_id": s.NewProduct(t), "datas": gt.PixelPNG,
		})
		s.Object(t, `"ir.attachment", "read", [[%d], ["datas"]]`, closed).ExpectFault(t, 403,
			"records.print_records_closed")
		entry := s.Gateway.Log(t)[0]
		gt.Same(t, []string{
			entry.Event, entry.Tool, entry.Model,
		}, []string{"permission_denied", "read", "ir.attachment"})
	})
}

func TestLegacyChangesAreProposalsLikeAnyOther(t *testing.T) {
	t.Parallel()
	s := persona.NewScript(t)
	s.Admin.Write(t, "res.users", s.User.ID,
		gt.Args{map[bool]string{true: "group_ids", false: "groups_id"}[s.Gateway.Odoo.Major >= 19]: []any{
			[]any{
				4, s.Gateway.Odoo.Ref(t, "base.group_partner_manager"), 0,
			}, []any{4, s.Gateway.Odoo.Ref(t, "sales_team.group_sale_manager"), 0},
		}})
	s.SignIn(t)
	named := func(name string) []int64 {
		return s.Admin.Search(t, "res.partner", []any{[]any{"name", "=", s.Tag + name}})
	}

	waiting := s.Object(t, `"res.partner", "create", [{"name":"%s Waits"}]`, s.Tag)
	waiting.ExpectFault(t, 2, "legacy.change_waits")
	gt.Same(t, named(" Waits"), []int64{})
	link := regexp.MustCompile(`http://\S+/mcp/console/\S+`).FindString(waiting.Message)
	s.Gateway.SignIn(t, s.User).Get(t, link).Submit(t, "Approve", nil)
	gt.Same(t, len(named(" Waits")), 1)

	s.Gateway.Apply(t, `settings: {changes: follow_write_mode, write_mode: automatic}`)
	id := s.Object(t, `"res.partner", "create", [{"name":"%s Made"}]`, s.Tag).Value
	gt.SameJSON(t, named(" Made"), "[%s]", id)
	ids := s.Object(t, `"res.partner", "create", [[{"name":"%s Listed"}]]`, s.Tag).Value
	gt.SameJSON(t, named(" Listed"), "%s", ids)
	gt.Same(t, s.Object(t, `"res.partner", "write", [[%s]], {"vals":{"city":"Ghent"}}`, id),
		persona.ScriptAnswer{Value: "true"})
	gt.Same(t, s.Admin.Read(t, "res.partner", named(" Made")[0], "city")["city"], "Ghent")

	posted := s.Object(t, `"res.partner", "message_post", [[%s]],
		{"body":"Hello","message_type":"comment","subtype_xmlid":"mail.mt_note"}`, id)
	messages := s.Admin.Search(t, "mail.message", []any{
		[]any{"model", "=", "res.partner"}, []any{"res_id", "=", named(" Made")[0]}, []any{"body", "ilike", "Hello"},
	})
	gt.SameJSON(t, messages, "[%s]", strings.Trim(posted.Value, "[]"))

	order := s.NewOrder(t, gt.Args{"partner_id": named(" Made")[0]}, s.NewProduct(t), 1)
	gt.Same(t, s.Object(t, `"sale.order", "unlink", [[%d]]`, order), persona.ScriptAnswer{Value: "true"})
	gt.Same(t, s.Admin.Search(t, "sale.order", gt.IDIn(order)), []int64{})
	s.Object(t, `"res.partner", "write", [[%s], {"name":false}]`, id).ExpectFault(t, 2,
		"odoo.refused", "require a name")
}

func TestLegacyRoutesAuthenticateAndLimit(t *testing.T) {
	t.Parallel()
	s := persona.NewScript(t)
	g, db := s.Gateway, s.Gateway.Odoo.DB
	get := func(path, key string) gt.Response {
		return s.At(g.URL+path).With("X-API-Key", key).Send(t, http.MethodGet, "")
	}
	token := s.User.Login + ":" + s.Key

	get("/mcp/system/info", token).Expect(t, http.StatusOK, `"success":true`, `"db_name":"`+db)
	get("/mcp/auth/validate", token).Expect(t, http.StatusOK,
		fmt.Sprintf(`"data":{"valid":true,"user_id":%d}`, s.User.ID))
	const rights = `"operations":{"read":true,"write":true,"create":true,"unlink":false}`
	get("/mcp/models", token).Expect(t, http.StatusOK, `{"model":"res.partner","name":"Contact",`+rights)
	get("/mcp/models/res.partner/access", token).Expect(t, http.StatusOK,
		`{"model":"res.partner","enabled":true,`+rights)
	get("/mcp/models/res.users/access", token).ExpectError(t, http.StatusForbidden,
		"legacy.model_closed", `"success":false`, `"error":{"message":`)
	for wrong, code := range map[string]locale.Code{
		"":                                   "odoo.not_an_api_key",
		s.User.Login + ":" + s.User.Password: "odoo.not_an_api_key",
		g.Connect(t, s.User).Token():         "identity.odoo_key_needed",
	} {
		get("/mcp/auth/validate", wrong).ExpectError(t, http.StatusUnauthorized, code, `"success":false`)
	}
	s.Request(t, "tools/list", nil).ExpectError(t, http.StatusUnauthorized,
		"identity.token_unknown") // accept_odoo_api_keys is still off

	common, object := g.URL+"/mcp/xmlrpc/common", g.URL+"/mcp/xmlrpc/object"
	gt.Same(t, s.Invoke(t, common, "login", db, s.User.Login, s.User.Password).Value, "false")
	gt.Same(t, s.Invoke(t, common, "login", db, "admin", s.Key).Value, "false")
	s.Invoke(t, object, "execute_kw", db, s.Admin.ID, s.Key, "res.partner", "search", []any{[]any{}}).ExpectFault(t, 3,
		"legacy.wrong_user")
	s.Invoke(t, object, "execute_kw", "other", s.User.ID, s.Key,
		"res.partner", "search", []any{[]any{}}).ExpectFault(t, 3, "legacy.wrong_database", db)
	for _, path := range []string{"/mcp/xmlrpc/db", "/xmlrpc/db"} {
		gt.Same(t, s.Invoke(t, g.URL+path, "list").Value, `["`+db+`"]`)
		gt.Same(t, s.Invoke(t, g.URL+path, "db_exist", "other").Value, "false")
		for _, name := range []string{
			"create_database", "drop", "dump", "restore", "duplicate_database", "change_admin_password",
		} {
			s.Invoke(t, g.URL+path, name, "admin", "none").ExpectFault(t, 404, "legacy.method_not_served")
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
	get("/mcp/models", token).ExpectError(t, http.StatusForbidden, "identity.not_in_group")
	s.Object(t, `"res.partner", "search", [[]]`).ExpectFault(t, 403, "identity.not_in_group")
	g.Apply(t, "settings: {user_group: base.group_user, requests_per_minute: 1}")
	get("/mcp/models", token).Expect(t, http.StatusOK)
	get("/mcp/models", token).ExpectError(t, http.StatusTooManyRequests, "gateway.too_many_requests")
	s.Object(t, `"res.partner", "search", [[]]`).ExpectFault(t, 429, "gateway.too_many_requests")
	for off, code := range map[string]locale.Code{
		"{legacy_api: false, enabled: true}": "legacy.switched_off",
		"{legacy_api: true, enabled: false}": "gateway.switched_off",
	} {
		g.Apply(t, "settings: "+off)
		get("/mcp/models", token).ExpectError(t, http.StatusServiceUnavailable, code)
		gt.Same(t, s.Invoke(t, common, "version").Status, http.StatusServiceUnavailable)
	}
}
