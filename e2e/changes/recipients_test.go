package changes

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/odootest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestChangesRefuseAMessageThatReachesNobody(t *testing.T) {
	t.Parallel()
	c := persona.NewClerk(t)
	contactOf := func(user int64) int64 {
		return int64(c.Admin.Read(t, "res.users", user, "partner_id")["partner_id"].([]any)[0].(float64))
	}
	name := gt.Unique("Customer")
	customer := c.User.Create(t, "res.partner", gt.Args{"name": name, "email": "customer@example.com"})
	archived := c.User.Create(t, "res.partner", gt.Args{
		"name": gt.Unique("Gone"), "email": "gone@example.com", "active": false,
	})
	noEmail, author := c.NewContact(t), contactOf(c.User.ID)
	order := c.User.Create(t, "sale.order", gt.Args{"partner_id": customer})
	follow := func(contact int64) {
		c.Admin.Call(t, nil, "sale.order", "message_subscribe", []any{[]int64{order}, []int64{contact}}, nil)
	}
	comment := func(to ...int64) gt.Args {
		return gt.Args{
			"model": "sale.order", "record_id": order, "body": "Hello", "subtype": "comment", "partner_ids": to,
		}
	}

	c.Fails(t, "post_message", comment(), "changes.no_recipient", fmt.Sprintf("such as [%d]", customer))
	follow(author)
	follow(noEmail)
	c.Fails(t, "post_message", comment(), "changes.no_recipient")
	for contact, reason := range map[int64]string{
		noEmail: "has no email address", archived: "is archived", author: "is the author",
	} {
		c.Fails(t, "post_message", comment(customer, contact),
			"changes.recipient_unreachable", fmt.Sprint(contact), reason)
	}
	gt.Same(t, c.Apply(t, "post_message", comment(customer), "customer@example.com", "Not reached",
		"has no email address").Notifies, []string{name})

	waiting := c.Propose(t, "post_message", comment(customer))
	c.User.Write(t, "res.partner", customer, gt.Args{"email": false})
	c.Press(t, waiting, "Approve", "stale")

	// A colleague who reads messages in Odoo needs no address.
	colleague := c.Gateway.Odoo.NewUser(t, "sales_team.group_sale_manager")
	c.Admin.Write(t, "res.users", colleague.ID, gt.Args{"notification_type": "inbox", "email": false})
	follow(contactOf(colleague.ID))
	sent := c.Apply(t, "post_message", comment())
	gt.Same(t, len(sent.Notifies), 1)
	gt.Same(
		t, len(colleague.Search(t, "mail.message",
			append(gt.IDIn(messageID(sent)), []any{"needaction", "=", true}))), 1,
	)
}

func TestLegacyStillPostsACommentWithoutRecipients(t *testing.T) {
	t.Parallel()
	s := persona.NewScript(t)
	s.Gateway.Odoo.AddToGroup(t, s.User, "base.group_partner_manager")
	s.Gateway.Apply(t, persona.AutomaticMode)
	s.SignIn(t)
	contact := s.User.Create(t, "res.partner", gt.Args{"name": s.Tag})
	posted := s.Object(t, `"res.partner", "message_post", [[%d]], {"body":%q,"subtype_xmlid":"mail.mt_comment"}`,
		contact, s.Tag)
	stored := s.Admin.Search(t, "mail.message", []any{[]any{"res_id", "=", contact}, []any{"body", "like", s.Tag}})
	gt.Same(t, "["+strings.Trim(posted.Value, "[]")+"]", gt.JSON(t, stored))
}

func TestTheSkillForOverdueInvoicesReachesTheCustomer(t *testing.T) {
	odootest.LockInvoices(t)
	c := persona.NewClerk(t)
	w := &shop{c, gt.Unique("Overdue")}
	customer := w.customer(t, " Ltd")
	c.User.Write(t, "res.partner", customer[0].(int64), gt.Args{"email": "payables@example.com"})
	invoice := w.bill(t, "out_invoice", customer, 100, "2021-03-01")

	// The first half of this one is late, and the second is not due for years.
	half, rest := gt.Args{
		"value": "percent", "value_amount": 50, "nb_days": 0,
	}, gt.Args{"value": "percent", "value_amount": 50, "nb_days": 9000}
	if c.Gateway.Odoo.Major == 14 {
		half, rest = gt.Args{
			"value": "percent", "value_amount": 50, "days": 0,
		}, gt.Args{"value": "balance", "days": 9000}
	}
	terms := c.Admin.Create(t, "account.payment.term", gt.Args{
		"name": w.tag, "line_ids": []any{[]any{0, 0, half}, []any{0, 0, rest}},
	})
	inHalves := c.User.Create(t, "account.move", gt.Args{
		"move_type": "out_invoice", "partner_id": customer[0], "invoice_date": "2021-05-01",
		"invoice_payment_term_id": terms,
		"invoice_line_ids": []any{
			[]any{
				0, 0, gt.Args{"name": "Work", "quantity": 1, "price_unit": 80, "tax_ids": []any{[]any{6, 0, []int{}}}},
			},
		},
	})
	c.User.Call(t, nil, "account.move", "action_post", []any{[]int64{invoice, inHalves}}, nil)
	// older versions subscribe them
	c.Admin.Call(t, nil, "account.move", "message_unsubscribe", []any{[]int64{invoice}, []any{customer[0]}}, nil)

	steps := regexp.MustCompile("(?s)\\{\"tool\".*?\\}\\}").FindAllString(c.Call(t, "use_skill",
		gt.Args{"name": "overdue-invoices"}), -1)
	steps = slices.DeleteFunc(steps, func(step string) bool { return strings.Contains(step, "get_report") })
	follow := func(step string) map[string]any {
		call := gt.Decode[exampleCall](t, step)
		call.Arguments["domain"] = append(call.Arguments["domain"].([]any), []any{"partner_id", "=", customer[0]})
		found, row := c.Table(t, call.Tool, call.Arguments), map[string]any{}
		gt.Same(t, len(found.Rows), 1)
		for i, column := range found.Columns {
			row[column] = found.Rows[0][i]
		}
		return row
	}
	oldest, instalment := follow(steps[1]), follow(steps[3])
	gt.Same(t, []any{oldest["id"], instalment["move_id"].([]any)[0], instalment["amount_residual_currency"]},
		[]any{invoice, inHalves, 40})

	filled := strings.NewReplacer("INVOICE_ID", gt.JSON(t, oldest["id"]),
		"PARTNER_ID", gt.JSON(t, oldest["partner_id"].([]any)[0]))
	reminder := gt.Decode[exampleCall](t, filled.Replace(steps[4]))
	sent := c.Apply(t, reminder.Tool, reminder.Arguments, "payables@example.com")
	gt.Same(t, sent.Notifies, customer[1:])
	mailed := c.Admin.Search(t, "mail.notification", []any{
		[]any{
			"mail_message_id", "=", messageID(sent),
		}, []any{"res_partner_id", "=", customer[0]}, []any{"notification_type", "=", "email"},
	})
	gt.Same(t, len(mailed), 1)
}

func TestChangesPostToAChannelWithoutFollowers(t *testing.T) {
	t.Parallel()
	c, model := persona.NewClerk(t), "discuss.channel"
	if c.Gateway.Odoo.Major == 14 {
		model = "mail.channel"
	}
	c.Allow(t, "write", model+": {allow: [read, write]}")
	channel := c.User.Create(t, model, gt.Args{"name": gt.Unique("Channel")})
	sent := c.Apply(t, "post_message", gt.Args{
		"model": model, "record_id": channel, "body": "Hello", "subtype": "comment",
	})
	gt.Same(t, sent.Notifies, []string{"The channel's members"})
	c.ExpectField(t, "mail.message", messageID(sent), "res_id", channel)
}
