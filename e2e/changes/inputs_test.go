package changes

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"odoo-mcpd/internal/testkit/odootest"

	"odoo-mcpd/internal/testkit/persona"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestChangesReadValuesAsTheyAreMeant(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)
	contact := c.NewContact(t)
	order, lines := c.NewOrder(t)

	t.Run("coerced by type, with text left alone", func(t *testing.T) {
		c.Apply(t, "update_record",
			gt.Args{"model": "res.partner", "record_ids": fmt.Sprint(contact), "company": "null", "values": `{
			"is_company": "true", "color": "3", "zip": 69001, "ref": 1.0, "street": "null", "function": "[1, 2]", "type": "Invoice", "partner_latitude": 1.0}`})
		gt.SameJSON(t, c.Admin.Read(t, "res.partner", contact, "is_company", "color", "zip", "ref", "street",
			"function", "type", "partner_latitude"),
			`{"id":%d,"is_company":true,"color":3,"zip":"69001","ref":"1.0","street":"null","function":"[1, 2]","type":"invoice","partner_latitude":1}`, contact)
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
		c.Refused(t, "update_record", gt.Update("account.move", invoice, gt.Args{"move_type": "in_invoice"}),
			"read-only")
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
		for values, want := range map[string]string{
			`{"client_order_rf": "x"}`:                          "client_order_ref",
			`{"picking_policy": "directly"}`:                    "direct",
			`{"state": "sale"}`:                                 "call_model_method",
			`{"amount_total": 1}`:                               "computes",
			`{"partner_id": "` + twin + `"}`:                    "fits several",
			`{"partner_id": "` + twin[:12] + `"}`:               "Nearest",
			`{"partner_id": 99999999}`:                          "no record 99999999",
			`{"partner_id": null}`:                              "required",
			`{"validity_date": "07/08/2026"}`:                   "not clearly one day",
			`{"validity_date": "2026-07"}`:                      "not clearly one day",
			`{"client_order_ref": ["a"]}`:                       "neither a list",
			`{"client_order_ref": "a\u0000"}`:                   "NUL",
			`{"create_uid": 1}`:                                 "Odoo sets it",
			`{"default_state": "sale"}`:                         "no field",
			`{"order_line": [[9, 1]]}`:                          "order_line",
			`{"order_line": [{"price_unit": "12 euro"}]}`:       "price_unit",
			`{"order_line": [{"name": "x", "sequence": 1e12}]}`: "too large",
			`{"order_line": [[1, 1, {"price_unit": 1}]]}`:       "not in this list",
			`{}`: "No values",
			fmt.Sprintf(`{"order_line": [[1, %d, {"price_subtotal": 1}]]}`, lines[0]): "read-only",
		} {
			c.Refused(t, "update_record", gt.Update("sale.order", order, json.RawMessage(values)), want)
		}
		c.Refused(t, "create_record", gt.Create("sale.order", gt.Args{"partner_id": contact, "state": "sale"}),
			"state", "read-only")
		c.Refused(t, "create_record", gt.Create("sale.order", gt.Args{"partner_id": contact, "amount_total": 5}),
			"computes")
		c.Refused(t, "create_record", gt.Create("sale.order", gt.Args{"client_order_ref": "x"}),
			"needs a value for partner_id")
		c.Refused(t, "create_record", gt.Create("res.partner", []gt.Args{{"name": "x"}, {"city": "Lyon"}}),
			"record 2", "name")
		c.Refused(t, "create_record", gt.Create("sale.ordr", gt.Args{"name": "x"}), "sale.order")
		c.Refused(t, "update_record", gt.Args{"model": "sale.order", "values": gt.Args{"note": "x"}}, "ids")
		c.Refused(t, "delete_record", gt.Args{"model": "sale.order", "record_ids": []int64{order, 99999999}},
			"no record 99999999")
		c.Refused(t, "post_message", gt.Args{"model": "sale.order.line", "record_id": lines[0], "body": "x"},
			"no chatter")
		c.Refused(t, "post_message", gt.Args{
			"model": "sale.order", "record_id": order, "body": "x", "subtype": "email",
		}, "neither note nor comment")
		gt.Same(t, c.Call(t, "get_proposal", nil), before)
	})

	t.Run("states, up to Odoo 16", func(t *testing.T) {
		args := gt.Update("sale.order", order, gt.Args{"partner_id": contact})
		c.Propose(t, "update_record", args)
		c.User.Call(t, nil, "sale.order", "action_confirm", []any{[]int64{order}}, nil)
		if c.Gateway.Odoo.Major <= 16 {
			c.Refused(t, "update_record", args, "present state")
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
