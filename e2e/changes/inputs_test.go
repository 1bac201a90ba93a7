package changes

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesReadValuesAsTheyAreMeant(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)
	contact := c.NewContact(t)
	order, lines := c.NewOrder(t)

	t.Run("coerced by type, with text left alone", func(t *testing.T) {
		c.Apply(t, "update_record",
			gt.Args{"model": "res.partner", "record_ids": fmt.Sprint(contact), "company": "null", "values": `{
			"is_company": "true", "color": "3", "zip": 69001, "ref": 1.0, "street": "null",
			"function": "[1, 2]", "type": "Invoice", "partner_latitude": 1.0}`})
		gt.SameJSON(t, c.Admin.Read(t, "res.partner", contact, "is_company", "color", "zip", "ref", "street",
			"function", "type", "partner_latitude"),
			`{"id":%d,"is_company":true,"color":3,"zip":"69001","ref":"1.0","street":"null","function":"[1, 2]",`+
				`"type":"invoice","partner_latitude":1}`, contact)
		c.Apply(t, "update_record", gt.Update("res.partner", contact, `{'type': 'contact', 'street': None}`))
		c.ExpectField(t, "res.partner", contact, "street", false)
	})

	t.Run("times", func(t *testing.T) {
		for given, want := range map[string]string{
			"2026-07-14T12:00:00+02:00": "2026-07-14 10:00:00", "2026-07-14 12:00:00": "2026-07-14 09:00:00",
			"2026-07-15": "2026-07-14 21:00:00",
		} {
			c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{
				"commitment_date": given, "validity_date": "2026-07-14T00:30:00+09:00",
			}), "14 Jul 2026")
			c.ExpectField(t, "sale.order", order, "commitment_date", want)
			c.ExpectField(t, "sale.order", order, "validity_date", "2026-07-14")
		}
		c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{"commitment_date": "2026-01-05T08:00:00Z"}),
			"5 Jan 2026, 10:00 EET")
	})

	t.Run("a long HTML value", func(t *testing.T) {
		body := strings.Repeat("<p>Terms &amp; <b>conditions</b> 1.0</p>", 150)
		c.Apply(t, "update_record", gt.Update("res.partner", contact, gt.Args{"comment": body}), body)
		c.ExpectField(t, "res.partner", contact, "comment", body)
	})

	t.Run("text stays text on the page", func(t *testing.T) {
		page := c.Page(t, c.Propose(t, "update_record",
			gt.Update("res.partner", contact, gt.Args{"street": "<script>x</script>\u202eabc"})))
		gt.Lacks(t, page.Body, "<script>", "\u202e")
		gt.Contains(t, page.Text(), "<script>x</script>[U+202E]abc")
	})

	t.Run("lists", func(t *testing.T) {
		gold, silver := gt.Unique("Gold"), gt.Unique("Silver")
		a, b := c.Admin.Create(t, "res.partner.category", gt.Args{"name": gold}), c.Admin.Create(t,
			"res.partner.category", gt.Args{"name": silver})
		for _, step := range []struct {
			given any
			shown string
			want  []int64
		}{
			{[][]any{{4, a, 0}}, "Added " + gold, []int64{a}},
			{[]int64{b}, "Removed " + gold + " Added " + silver, []int64{b}},
			{gt.Args{"add": []string{strings.ToLower(gold)}}, "Added " + gold, []int64{a, b}},
			{fmt.Sprintf("[(3, %d)]", b), "Removed " + silver, []int64{a}},
			{[]gt.Args{{"id": b}}, "Removed " + gold, []int64{b}},
			{[]any{}, "Removed " + silver, []int64{}},
		} {
			c.Apply(t, "update_record", gt.Update("res.partner", contact, gt.Args{"category_id": step.given}),
				step.shown)
			c.ExpectField(t, "res.partner", contact, "category_id", step.want)
		}
		c.Apply(t, "update_record", gt.Update("sale.order", order, gt.Args{"user_id": "Sam Sales"}), "Sam Sales")
		gt.Contains(t, gt.JSON(t, c.Admin.Read(t, "sale.order", order, "user_id")), "Sam Sales")
	})

	t.Run("a record without a name", func(t *testing.T) {
		address := c.Apply(t, "create_record",
			gt.Create("res.partner", gt.Args{"type": "delivery", "parent_id": contact, "city": "Ghent"})).IDs[0]
		c.Apply(t, "update_record", gt.Update("res.partner", address, gt.Args{"city": "Porto"}), "Ghent")
		c.ExpectField(t, "res.partner", address, "name", false)
	})

	t.Run("read-only fields that say what a new record is", func(t *testing.T) {
		invoice := c.Apply(t, "create_record", gt.Create("account.move", gt.Args{
			"move_type": "out_invoice", "partner_id": contact, "invoice_line_ids": []gt.Args{
				{"product_id": c.NewService(t, gt.Unique("Work")), "quantity": 2, "price_unit": "1,250.50"},
			},
		}), "Customer Invoice").IDs[0]
		c.ExpectField(t, "account.move", invoice, "amount_untaxed", 2501)
		c.Fails(t, "update_record", gt.Update("account.move", invoice, gt.Args{"move_type": "in_invoice"}),
			"changes.field_set_by_action", "move_type")
	})

	t.Run("messages", func(t *testing.T) {
		post := func(args gt.Args, shown ...string) (gt.Change, map[string]any) {
			args["model"], args["record_id"] = "sale.order", order
			answer := c.Apply(t, "post_message", args, shown...)
			return answer, c.Admin.Read(t, "mail.message", messageID(answer), "body", "subtype_id",
				"notified_partner_ids")
		}
		followerName := gt.Unique("Follower")
		follower := c.User.Create(t, "res.partner", gt.Args{"name": followerName, "email": "follower@example.com"})
		c.Admin.Call(t, nil, "sale.order", "message_subscribe", []any{[]int64{order}, []int64{follower}}, nil)

		note, message := post(gt.Args{"body": "if a<b and b>c\n<b>so</b>"}, "if a<b and b>c", "Nobody")
		gt.Same(t, []any{
			message["body"], message["notified_partner_ids"], note.Notifies,
		}, []any{"<p>if a&lt;b and b&gt;c<br>&lt;b&gt;so&lt;/b&gt;</p>", []int{}, []int{}})
		gt.Contains(t, gt.JSON(t, message["subtype_id"]), "Note")

		sent, message := post(gt.Args{"body": "<p>It is <b>ready</b></p>", "body_is_html": true, "subtype": "comment"},
			followerName, "cannot be undone")
		gt.Same(t, message["body"], "<p>It is <b>ready</b></p>")
		gt.Contains(t, gt.JSON(t, sent.Notifies), followerName)
		gt.Same(t, len(sent.Notifies), len(message["notified_partner_ids"].([]any)))

		waiting := c.Propose(t, "post_message", gt.Args{
			"model": "sale.order", "record_id": order, "body": "Hello", "subtype": "comment",
		})
		c.Admin.Call(t, nil, "sale.order", "message_subscribe", []any{[]int64{order}, []int64{c.NewContact(t)}}, nil)
		c.Press(t, waiting, "Approve", "stale")
	})

	t.Run("nonsense never becomes a proposal", func(t *testing.T) {
		twin := gt.Unique("Twin")
		c.User.Create(t, "res.partner", gt.Args{"name": twin})
		c.User.Create(t, "res.partner", gt.Args{"name": twin})
		before := c.Call(t, "get_proposal", nil)
		for _, bad := range []struct {
			values string
			code   locale.Code
			named  string
		}{
			{`{"client_order_rf": "x"}`, "records.unknown_field", "client_order_ref"},
			{`{"picking_policy": "directly"}`, "records.unknown_selection_value", `"direct"`},
			{`{"state": "sale"}`, "changes.field_set_by_action", "call_model_method"},
			{`{"amount_total": 1}`, "changes.field_computed", "amount_total"},
			{`{"partner_id": "` + twin + `"}`, "records.link_ambiguous", twin},
			{`{"partner_id": "` + twin[:12] + `"}`, "records.hint_nearest", twin},
			{`{"partner_id": 99999999}`, "records.no_such_record", "99999999"},
			{`{"partner_id": null}`, "changes.required_empty", "partner_id"},
			{`{"validity_date": "07/08/2026"}`, "changes.bad_datetime", "07/08/2026"},
			{`{"validity_date": "2026-07"}`, "changes.bad_datetime", "2026-07"},
			{`{"client_order_ref": ["a"]}`, "changes.scalar_expected", "char"},
			{`{"client_order_ref": "a\u0000"}`, "changes.nul_character", "client_order_ref"},
			{`{"create_uid": 1}`, "changes.field_automatic", "create_uid"},
			{`{"default_state": "sale"}`, "records.unknown_field", "default_state"},
			{`{"order_line": [[9, 1]]}`, "changes.bad_command", "order_line"},
			{`{"order_line": [{"price_unit": "12 euro"}]}`, "records.not_a_number", "price_unit"},
			{`{"order_line": [{"name": "x", "sequence": 1e12}]}`, "changes.integer_too_large", "sequence"},
			{`{"order_line": [[1, 1, {"price_unit": 1}]]}`, "changes.not_in_list", "sale.order.line"},
			{`{}`, "changes.no_values", ""},
			{
				fmt.Sprintf(`{"order_line": [[1, %d, {"price_subtotal": 1}]]}`, lines[0]),
				"changes.field_computed", "price_subtotal",
			},
		} {
			c.Fails(t, "update_record", gt.Update("sale.order", order, json.RawMessage(bad.values)),
				bad.code, bad.named)
		}
		c.Fails(t, "create_record", gt.Create("sale.order", gt.Args{"partner_id": contact, "state": "sale"}),
			"changes.field_set_by_action", "state")
		c.Fails(t, "create_record", gt.Create("sale.order", gt.Args{"partner_id": contact, "amount_total": 5}),
			"changes.field_computed", "amount_total")
		c.Fails(t, "create_record", gt.Create("sale.order", gt.Args{"client_order_ref": "x"}),
			"changes.required_missing", "partner_id")
		c.Fails(t, "create_record", gt.Create("res.partner", []gt.Args{{"name": "x"}, {"city": "Lyon"}}),
			"changes.required_missing", "record 2", "name")
		c.Fails(t, "create_record", gt.Create("sale.ordr", gt.Args{"name": "x"}),
			"changes.operation_not_allowed", "sale.ordr", "sale.order")
		c.Fails(t, "update_record", gt.Args{"model": "sale.order", "values": gt.Args{"note": "x"}},
			"changes.ids_needed")
		c.Fails(t, "delete_record", gt.Args{"model": "sale.order", "record_ids": []int64{order, 99999999}},
			"records.no_such_record", "99999999")
		c.Fails(t, "post_message", gt.Args{"model": "sale.order.line", "record_id": lines[0], "body": "x"},
			"changes.no_chatter", "sale.order.line")
		c.Fails(t, "post_message", gt.Args{
			"model": "sale.order", "record_id": order, "body": "x", "subtype": "email",
		}, "tools.bad_subtype", "email")
		gt.Same(t, c.Call(t, "get_proposal", nil), before)
	})

	t.Run("states, up to Odoo 16", func(t *testing.T) {
		args := gt.Update("sale.order", order, gt.Args{"partner_id": contact})
		c.Propose(t, "update_record", args)
		c.User.Call(t, nil, "sale.order", "action_confirm", []any{[]int64{order}}, nil)
		if c.Gateway.Odoo.Major <= 16 {
			c.Fails(t, "update_record", args, "changes.field_locked", "partner_id")
		}
	})

	t.Run("company and language", func(t *testing.T) {
		own := c.LinkedIDs(t, "res.users", c.User.ID, "company_ids")[0]
		second := c.Admin.Search(t, "res.company", []any{[]any{"id", "!=", own}})[0]
		name := c.Admin.Read(t, "res.company", second, "name")["name"].(string)
		person := c.Gateway.Odoo.NewUser(t, "sales_team.group_sale_manager", "base.group_partner_manager")
		c.Admin.Write(t, "res.users", person.ID, gt.Args{"company_ids": []any{[]any{4, second}}, "lang": "fr_FR"})
		browser := c.Gateway.SignIn(t, person)
		french := &persona.Clerk{App: browser.Connect(t, false), Gateway: c.Gateway, Browser: browser}
		made := french.Apply(t, "create_record",
			gt.With(gt.Create("sale.order", gt.Args{"partner_id": contact}), "company", name), name, "Client")
		gt.Same(t, person.Read(t, "sale.order", made.IDs[0], "company_id")["company_id"], []any{second, name})
		french.Apply(t, "update_record", gt.Update("res.partner", contact, gt.Args{"country_id": "Allemagne"}), "Pays",
			"Allemagne")
		c.ExpectField(t, "res.partner", contact, "country_id", []any{c.Gateway.Odoo.Ref(t, "base.de"), "Germany"})
	})
}
