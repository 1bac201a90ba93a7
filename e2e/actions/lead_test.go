package actions

import (
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func TestConvertLead(t *testing.T) {
	t.Parallel()
	c := newPerson(t, `crm.lead: {allow: [read, create], methods: [convert_lead]}, res.partner: {allow: [read]},
		sale.order: {allow: [read, create]}`, "sales_team.group_sale_salesman", "base.group_partner_manager")
	convert := func(ids any, values gt.Args) gt.Args { return action("crm.lead", "convert_lead", ids, values) }
	newEmail := func() string {
		return strings.ToLower(strings.ReplaceAll(gt.Unique("buyer"), " ", "")) + "@example.com"
	}
	newLead := func(t *testing.T, email string) int64 {
		return c.User.Create(t, "crm.lead", gt.Args{"name": "Desks", "type": "lead", "email_from": email})
	}
	newContact := func(t *testing.T, email string) int64 {
		return c.User.Create(t, "res.partner", gt.Args{"name": gt.Unique("Contact"), "email": email})
	}
	expect := func(t *testing.T, lead, customer int64) {
		t.Helper()
		c.ExpectField(t, "crm.lead", lead, "type", "opportunity")
		gt.Same(t, c.Admin.Search(t, "crm.lead", []any{[]any{"partner_id", "=", customer}}), []int64{lead})
	}

	t.Run("with a new customer and a quotation, in one plan", func(t *testing.T) {
		t.Parallel()
		company := gt.Unique("Company")
		done := c.Apply(t, "propose_plan", plan(
			step("lead", "create_record", gt.Args{"model": "crm.lead", "values": gt.Args{
				"name": "Desks", "type": "lead", "partner_name": company, "contact_name": "Buyer",
				"email_from": newEmail(),
			}}),
			step("customer", "call_model_method", convert("$lead", nil)),
			step("", "create_record", gt.Args{"model": "sale.order", "values": gt.Args{"partner_id": "$customer"}}),
		), "to an opportunity", "New customer", company+", Buyer")
		expect(t, done.Steps[0].IDs[0], done.Steps[1].IDs[0])
		c.ExpectField(t, "res.partner", done.Steps[1].IDs[0], "display_name", company+", Buyer")
	})

	t.Run("tells the salesperson nothing of their new contact", func(t *testing.T) {
		t.Parallel()
		lead := newLead(t, newEmail())
		contact := c.Colleague(t, "sales_team.group_sale_salesman_all_leads", "base.group_partner_manager").
			Apply(t, "call_model_method", convert(lead, nil)).IDs[0]
		gt.Same(t, linkID(c.Values(t, "res.partner", contact, "user_id")["user_id"]), c.User.ID)
		gt.Same(t, len(c.User.Search(t, "mail.message", []any{
			[]any{"model", "=", "res.partner"}, []any{"res_id", "=", contact}, []any{"message_type", "=", "user_notification"},
		})), 0)
	})

	t.Run("finds the contact by its email, and merges no leads", func(t *testing.T) {
		t.Parallel()
		email := newEmail()
		contact, other := newContact(t, email), newLead(t, email)
		lead := newLead(t, "Buyer <"+strings.ToUpper(email)+">")
		gt.Same(t, c.Apply(t, "call_model_method", convert(lead, nil)).IDs, []int64{lead})
		expect(t, lead, contact)
		c.ExpectField(t, "crm.lead", other, "type", "lead")
		c.Fails(t, "call_model_method", convert(lead, nil), "lead.converted_already")
		gt.Same(t, c.Call(t, "list_actions", gt.Args{"model": "crm.lead", "record_id": lead}), `{"actions":[]}`)
	})

	t.Run("asks which of two contacts, and shows the email that is replaced", func(t *testing.T) {
		t.Parallel()
		email, chosen := newEmail(), newEmail()
		newContact(t, email)
		newContact(t, email)
		lead, contact := newLead(t, email), newContact(t, chosen)
		c.Fails(t, "call_model_method", convert(lead, nil), "lead.several_contacts")
		c.Apply(t, "call_model_method", convert(lead, gt.Args{"partner_id": contact}), email, chosen)
		expect(t, lead, contact)
		c.ExpectField(t, "res.partner", contact, "email", chosen)
	})

	t.Run("a new customer has the name that was shown", func(t *testing.T) {
		t.Parallel()
		for email, name := range map[string]string{newEmail(): "Desks", "Ann Lee <" + newEmail() + ">": "Ann Lee"} {
			change := c.Propose(t, "call_model_method", convert(newLead(t, email), nil))
			gt.Contains(t, c.Page(t, change).Text(), "New customer "+name)
			c.ExpectField(t, "res.partner", c.Press(t, change, "Approve", "applied").IDs[0], "name", name)
		}
	})

	t.Run("copies no hidden value to where the app can read it", func(t *testing.T) {
		t.Parallel()
		c := newPerson(t, `crm.lead: {allow: [read], hide: [description], methods: [convert_lead]},
			res.partner: {allow: [read]}`, "sales_team.group_sale_salesman_all_leads", "base.group_partner_manager")
		lead := newLead(t, newEmail())
		c.Fails(t, "call_model_method", convert(lead, nil), "lead.copies_hidden", "description")
		c.Propose(t, "call_model_method", convert(lead, gt.Args{"partner_id": c.NewContact(t)}))
	})

	t.Run("is stale once a contact has its email", func(t *testing.T) {
		t.Parallel()
		email := newEmail()
		lead := newLead(t, email)
		change := c.Propose(t, "call_model_method", convert(lead, nil))
		newContact(t, email)
		c.Press(t, change, "Approve", "stale")
		c.ExpectField(t, "crm.lead", lead, "type", "lead")
	})
}
