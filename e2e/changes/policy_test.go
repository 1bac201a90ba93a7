package changes

import (
	"fmt"
	"slices"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesStayWithinPolicy(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	contact := c.NewContact(t)
	order, lines := c.NewOrder(t)
	const all = "{allow: [read, create, write, delete]}"

	t.Run("tools follow capabilities and the connection", func(t *testing.T) {
		changing := []string{
			"create_record", "update_record", "delete_record", "call_model_method", "post_message", "get_proposal",
			"list_actions",
		}
		offered := func(app *gt.App) []string {
			return slices.DeleteFunc(app.Tools(t), func(name string) bool { return !slices.Contains(changing, name) })
		}
		gt.Same(t, offered(c.App), changing)
		readOnly := c.Browser.Connect(t, true)
		gt.Same(t, offered(readOnly), []string{})
		readOnly.Fails(t, "update_record", gt.Update("res.partner", contact, gt.Args{"city": "x"}),
			"tools.read_only_connection")
		c.Allow(t, "", "res.partner: "+all)
		gt.Same(t, offered(c.App), []string{})
		c.Allow(t, "write", "res.partner: "+all+", sale.order: {allow: [read]}")
		gt.Same(t, offered(c.App), []string{"create_record", "update_record", "post_message", "get_proposal"})
		c.Fails(t, "delete_record", gt.Args{"model": "res.partner", "record_id": contact},
			"tools.lacks_capability", `"delete"`)
		c.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"note": "x"}),
			"changes.operation_not_allowed", "write", "sale.order")
		c.Fails(t, "post_message", gt.Args{
			"model": "sale.order", "record_id": order, "body": "x",
		}, "changes.operation_not_allowed", "write", "sale.order")
	})

	t.Run("Odoo's own rights", func(t *testing.T) {
		c.Allow(t, "write, delete", "res.country: "+all)
		france := c.Gateway.Odoo.Ref(t, "base.fr")
		c.Fails(t, "delete_record", gt.Args{"model": "res.country", "record_id": france},
			"changes.odoo_rights", "delete", "res.country")
		c.Fails(t, "create_record", gt.Create("res.country", gt.Args{"name": "Nowhere"}),
			"changes.odoo_rights", "create", "res.country")
	})

	t.Run("lines need their own rule", func(t *testing.T) {
		for rule, refused := range map[string][]any{
			"read": {
				[]any{0, 0, gt.Args{"name": "x"}}, []any{1, lines[0], gt.Args{"name": "x"}}, []any{2, lines[0]},
			},
			"read, create, write": {[]any{2, lines[0]}, []any{3, lines[0]}, []any{5}, []any{6, 0, lines[:1]}, lines[0]},
			"read, delete":        {[]any{4, 1}},
		} {
			c.Allow(t, "write, delete", "sale.order: "+all+", sale.order.line: {allow: ["+rule+"]}")
			for _, command := range refused {
				c.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"order_line": []any{command}}),
					"changes.operation_not_allowed", "sale.order.line")
			}
		}
		c.Allow(t, "write", "res.partner: "+all)
		c.Fails(t, "update_record", gt.Update("res.partner", contact, gt.Args{
			"category_id": []gt.Args{{"name": "New"}},
		}), "changes.operation_not_allowed", "create", "res.partner.category")
	})

	t.Run("hidden and secret fields", func(t *testing.T) {
		c.Gateway.Apply(t, persona.ClerkPolicy)
		c.Fails(t, "update_record", gt.Update("res.partner", contact, gt.Args{"vat": "FR1"}),
			"records.hidden_field", "vat")
		c.Fails(t, "create_record", gt.Create("res.partner", gt.Args{
			"name": "x", "child_ids": []gt.Args{{"name": "y", "VAT": "FR1"}},
		}), "records.hidden_field", "vat")
		c.Fails(t, "update_record", gt.Update("sale.order", order, gt.Args{"access_token": "known"}),
			"records.secret_field", "access_token")
		c.User.Write(t, "res.partner", contact, gt.Args{"vat": "FR23334175221"})
		deletion := c.Propose(t, "delete_record", gt.Args{"model": "res.partner", "record_id": contact})
		gt.Lacks(t, c.Page(t, deletion).Body, "FR23334175221")
	})

	t.Run("attachments and activities follow their record", func(t *testing.T) {
		c.Allow(t, "write, delete",
			"res.partner: "+all+", sale.order: {allow: [read]}, ir.attachment: "+all+", mail.activity: "+all)
		file := func(more gt.Args) gt.Args {
			more["name"], more["datas"] = "a.txt", "aGVsbG8="
			return gt.Create("ir.attachment", more)
		}
		own := c.Apply(t, "create_record", file(gt.Args{"res_model": "res.partner", "res_id": contact}),
			"5 bytes").IDs[0]
		c.ExpectField(t, "ir.attachment", own, "datas", "aGVsbG8=")
		c.Fails(t, "create_record", file(gt.Args{"res_model": "sale.order", "res_id": order}),
			"changes.operation_not_allowed", "write", "sale.order")
		c.Fails(t, "create_record", file(gt.Args{}), "changes.owner_needed", "res_model")
		c.Fails(t, "create_record",
			file(gt.Args{"res_model": "res.partner", "res_id": contact, "res_field": "image_1920"}),
			"catalog.attachment_field", "res_field")
		c.Fails(t, "update_record", gt.Update("ir.attachment", own, gt.Args{"url": "/web/login"}), "changes.bad_url")
		whyNotMoved, named := locale.Code("changes.operation_not_allowed"), []string{"write", "sale.order"}
		if c.Gateway.Odoo.Major == 14 {
			whyNotMoved, named = "changes.field_set_by_action", []string{"res_"}
		}
		c.Fails(t, "update_record",
			gt.Update("ir.attachment", own, gt.Args{"res_model": "sale.order", "res_id": order}), whyNotMoved, named...)

		onOrder := c.User.Create(t, "ir.attachment", gt.Args{
			"name": "b.txt", "res_model": "sale.order", "res_id": order,
		})
		c.Fails(t, "update_record", gt.Update("ir.attachment", onOrder, gt.Args{"name": "c.txt"}),
			"changes.operation_not_allowed", "write", "sale.order")
		c.Fails(t, "delete_record", gt.Args{
			"model": "ir.attachment", "record_id": onOrder,
		}, "changes.operation_not_allowed", "write", "sale.order")
		onLead := c.User.Create(t, "ir.attachment", gt.Args{
			"name": "d.txt", "res_model": "crm.lead", "res_id": c.User.Create(t, "crm.lead", gt.Args{"name": "Closed"}),
		})
		c.Fails(t, "post_message", gt.Args{
			"model": "res.partner", "record_id": contact, "body": "x", "attachment_ids": []int64{onLead},
		}, "records.no_such_record", "attachment_ids")
		posted := c.Apply(t, "post_message", gt.Args{
			"model": "res.partner", "record_id": contact, "body": "x", "attachment_ids": []int64{own},
		}, "a.txt")
		c.ExpectField(t, "mail.message", messageID(posted), "attachment_ids", []int64{own})

		activity := c.Apply(t, "create_record", gt.Create("mail.activity", gt.Args{
			"res_model": "res.partner", "res_id": contact, "summary": "Call", "date_deadline": "tomorrow",
		}))
		c.ExpectField(t, "res.partner", contact, "activity_ids", activity.IDs)
	})
}

func TestChangesNeverReachProtectedModels(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	const all = "{allow: [read, create, write, delete], methods: [write, action_reset_password]}"
	c.Allow(t, "write, delete, actions",
		fmt.Sprintf("res.partner: %[1]s, res.users: %[1]s, res.groups: %[1]s, ir.cron: %[1]s, ir.config_parameter: "+
			"%[1]s, "+
			"res.company: %[1]s, crm.lead: %[1]s, product.product: %[1]s", all))
	admin := c.Gateway.Connect(t, c.Admin) // Odoo would refuse this person nothing; all that follows is only proposed
	partnerOf := func(user int64) int64 {
		return int64(c.Admin.Read(t, "res.users", user, "partner_id")["partner_id"].([]any)[0].(float64))
	}
	mine, free := partnerOf(c.User.ID), c.NewContact(t)

	for model, code := range map[string]locale.Code{
		"res.users": "changes.protected_model", "res.groups": "changes.protected_model",
		"ir.cron": "changes.protected_model", "ir.config_parameter": "changes.secret_model",
	} {
		admin.Fails(t, "update_record", gt.Update(model, 1, gt.Args{"name": "x"}), code, model)
		admin.Fails(t, "delete_record", gt.Args{"model": model, "record_id": 1}, code, model)
	}
	admin.Fails(t, "call_model_method", gt.Action("res.users", c.User.ID, "action_reset_password"),
		"changes.method_not_allowed", "action_reset_password")
	admin.Fails(t, "update_record",
		gt.Update("res.partner", free, gt.Args{"user_ids": []gt.Args{{"login": "new"}}}),
		"changes.protected_model", "res.users")
	admin.Fails(t, "update_record", gt.Update("res.partner", free, gt.Args{"user_ids": [][]any{{4, c.User.ID}}}),
		"changes.protected_model", "res.users")
	admin.Fails(t, "update_record", gt.Update("res.company", 1, gt.Args{"user_ids": [][]any{{4, c.User.ID}}}),
		"catalog.company_users")

	t.Run("the email of a user's contact", func(t *testing.T) {
		const address = "elsewhere@example.com"
		c.Admin.Write(t, "res.partner", mine, gt.Args{"parent_id": free, "email": "mine@example.com"})
		lead := c.User.Create(t, "crm.lead", gt.Args{"name": "Mine", "partner_id": mine})
		other := c.User.Create(t, "crm.lead", gt.Args{"name": "Nobody's"})
		for _, args := range []gt.Args{
			gt.Update("res.partner", mine, gt.Args{"email": address}),
			gt.Update("res.partner", mine, gt.Args{"email": nil}),
			{"model": "res.partner", "record_ids": []int64{free, mine}, "values": gt.Args{"Email": address}},
			gt.Update("res.partner", free, gt.Args{"child_ids": [][]any{{1, mine, gt.Args{"email": address}}}}),
			gt.Update("crm.lead", lead, gt.Args{"email_from": address}),
			gt.Update("crm.lead", other, gt.Args{"email_from": address, "partner_id": mine}),
			gt.Update("res.partner", mine, gt.Args{
				"opportunity_ids": []gt.Args{{"name": "x", "email_from": address}},
			}),
		} {
			admin.Fails(t, "update_record", args, "changes.user_email")
		}
		moved := c.User.Create(t, "crm.lead", gt.Args{"name": "Moved", "type": "opportunity", "partner_id": free})
		admin.Fails(t, "update_record", gt.Update("res.partner", free, gt.Args{"opportunity_ids": []gt.Args{
			{"id": moved, "partner_id": mine}, {"id": moved, "email_from": address},
		}}), "changes.record_changed_twice", fmt.Sprint(moved), "crm.lead")
		admin.Fails(t, "create_record",
			gt.Create("crm.lead", gt.Args{"name": "x", "partner_id": mine, "email_from": address}),
			"changes.user_email")
		admin.Fails(t, "create_record",
			gt.Create("res.company", gt.Args{"name": "x", "partner_id": mine, "email": address}), "changes.user_email")

		// A portal user of another company is invisible to the clerk, and an archived one to everyone.
		outsider := c.Gateway.Odoo.NewUser(t, "base.group_portal")
		elsewhere := c.Admin.Search(t, "res.company", []any{
			[]any{"id", "!=", 1}, []any{"user_ids", "in", c.Admin.ID},
		})[0]
		c.Admin.Write(t, "res.users", outsider.ID, gt.Args{
			"company_ids": []any{[]any{6, 0, []int64{elsewhere}}}, "company_id": elsewhere, "active": false,
		})
		c.Admin.Write(t, "res.partner", partnerOf(outsider.ID), gt.Args{"company_id": false})
		c.Fails(t, "update_record", gt.Update("res.partner", partnerOf(outsider.ID), gt.Args{"email": address}),
			"changes.user_email")

		c.Apply(t, "update_record", gt.Update("res.partner", free, gt.Args{"email": address}))
		c.Apply(t, "create_record",
			gt.Create("crm.lead", gt.Args{"name": "x", "partner_id": mine, "email_from": "mine@example.com"}))
		c.ExpectField(t, "res.partner", mine, "email", "mine@example.com")
	})

	t.Run("a related field needs the rule of the model that stores it, a delegated one does not", func(t *testing.T) {
		c.Allow(t, "write", "res.company: "+all+", product.product: "+all)
		admin.Fails(t, "update_record", gt.Update("res.company", 1, gt.Args{"logo": gt.PixelPNG}),
			"changes.operation_not_allowed", "write", "stored in res.partner")
		product := c.NewService(t, gt.Unique("Delegated"))
		admin.Call(t, "update_record", gt.Update("product.product", product, gt.Args{"list_price": 5}))
	})
}
