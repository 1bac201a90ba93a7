package actions

import (
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestScheduleActivity(t *testing.T) {
	t.Parallel()
	c := newPerson(t, `res.partner: {allow: [read, create], methods: [schedule_activity]},
		res.country: {allow: [read], methods: [schedule_activity]}, sale.order: {allow: [read], methods: ["*"]}`,
		"base.group_partner_manager", "sales_team.group_sale_salesman")
	schedule := func(ids any, values gt.Args) gt.Args { return action("res.partner", "schedule_activity", ids, values) }
	call := gt.Args{"summary": "Call <b>back</b>", "due": "2031-03-04"}

	t.Run("for a colleague, and undone", func(t *testing.T) {
		t.Parallel()
		contacts, colleague := c.NewContacts(t, 2), c.Gateway.Odoo.NewUser(t, "base.group_user")
		change := c.Apply(t, "call_model_method", schedule(contacts, gt.Args{
			"Summary": "Call <b>back</b>", "date_deadline": "4 March 2031", "type": "Call",
			"user": "Test " + colleague.Login,
		}), "Schedule an activity on 2", "Call <b>back</b>", "4 Mar 2031", "Odoo notifies")
		gt.Same(t, len(change.IDs), 2)
		for i, contact := range contacts {
			gt.Same(t, c.LinkedIDs(t, "res.partner", contact, "activity_ids"), change.IDs[i:i+1])
			c.ExpectField(t, "mail.activity", change.IDs[i], "date_deadline", "2031-03-04")
			gt.Contains(t, gt.JSON(t, c.Values(t, "mail.activity", change.IDs[i], "activity_type_id", "user_id")),
				"Call", gt.JSON(t, colleague.ID))
		}
		c.Undo(t, change)
		gt.Same(t, c.Exists(t, "mail.activity", change.IDs[0]), false)
	})

	t.Run("on a record of an earlier step", func(t *testing.T) {
		t.Parallel()
		name := gt.Unique("Contact")
		done := c.Apply(t, "propose_plan", plan(
			step("c", "create_record", gt.Args{"model": "res.partner", "values": gt.Args{"name": name}}),
			step("a", "call_model_method", schedule("$c", call)),
		), "Schedule an activity on Contact "+name)
		gt.Same(t, done.Steps[1].Model, "mail.activity")
		gt.Same(t, c.LinkedIDs(t, "res.partner", done.Steps[0].IDs[0], "activity_ids"), done.Steps[1].IDs)
	})

	t.Run("refusals", func(t *testing.T) {
		t.Parallel()
		contact, portal := c.NewContact(t), c.Gateway.Odoo.NewUser(t, "base.group_portal").ID
		c.Fails(t, "call_model_method", schedule(contact, gt.Args{"summary": "Call"}), "changes.argument_required",
			"due")
		c.Fails(t, "call_model_method", schedule(contact, gt.Args{"when": "today"}), "actions.no_such_value", "when")
		c.Fails(t, "call_model_method", schedule(contact, gt.Args{"summary": "Call", "due": "today", "user": portal}),
			"activity.outside_user")
		c.Fails(t, "call_model_method", action("res.country", "schedule_activity", 1, call), "actions.not_on_model")
		c.Fails(t, "call_model_method", action("sale.order", "schedule_activity", 1, call),
			"changes.method_not_allowed")
	})

	t.Run("is offered where it works", func(t *testing.T) {
		t.Parallel()
		gt.Contains(t, c.Call(t, "list_actions", gt.Args{"model": "res.partner"}), `"schedule_activity"`, `"due"`)
		gt.Same(t, c.Call(t, "list_actions", gt.Args{"model": "res.country"}), `{"actions":[]}`)
		gt.Contains(t, c.Call(t, "search_docs", gt.Args{"query": "schedule a call with a contact"}),
			`"model":"res.partner","method":"schedule_activity"`)
	})
}
