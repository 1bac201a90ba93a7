package catalog

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
)

var convertLead = &BusinessAction{
	Method: "convert_lead", Label: "Convert to an opportunity",
	Help:    "Turns leads into opportunities, each with a customer.",
	Phrases: phrases("convert lead, qualify lead, lead opportunity"),
	Parameters: []Parameter{{
		Name: "partner_id", Aliases: list("partner customer contact customer_id"), Type: Link,
		Relations: []string{contactModel}, Help: "By default the lead's own, the contact with its email, or a new one",
	}},
	Rights: []Right{{Operation: "write"}, {leadDialog, "create"}},
	Fits:   func(lead Values) bool { return checkLead(lead) == "" },
	Button: Button{
		Title: "lead.title", Makes: contactModel, Contained: true,
		Reads: list("type active probability partner_id partner_name contact_name email_from phone"),
	},
	Prepare: prepareConversions, Summarizes: true,
}

const (
	leadModel  = "crm.lead"
	leadDialog = "crm.lead2opportunity.partner"
)

func checkLead(lead Values) locale.Code {
	switch {
	case lead["type"] == "opportunity":
		return "lead.converted_already"
	case lead["active"] == false || lead.number("probability") == 100:
		return "lead.closed"
	}
	return ""
}

// conversion is a lead with the customer that it gets. That is nil if Odoo is to create one.
type conversion struct{ lead, customer Values }

func prepareConversions(ctx context.Context, env Env, a Action) (p Prediction, _ error) {
	var conversions []conversion
	for _, lead := range a.Records {
		if reason := checkLead(lead.Values); reason != "" && !a.Unsettled {
			return Prediction{Refusal: locale.New(reason, lead.id()), RestsOn: list("type active probability")}, nil
		}
		customers, err := customersFor(ctx, env, lead.Values, a.Form.ref("partner_id"))
		if err != nil {
			return p, err
		} else if len(customers) > 1 {
			return Prediction{
				Refusal: locale.New("lead.several_contacts", lead.id(), customers[0].id(), customers[1].id()),
				RestsOn: list("email_from"), DrawsOn: fieldsOf(contactModel, "email"),
			}, nil
		}
		c := conversion{lead: lead.Values}
		if len(customers) == 1 {
			c.customer = customers[0]
		} else if field := exposedByNewCustomer(ctx, env); field != "" {
			return Prediction{Refusal: locale.New("lead.copies_hidden", field)}, nil
		} else if slices.ContainsFunc(conversions, c.isSameCustomer) {
			return refusal("lead.same_new_customer", "email_from", "partner_name"), nil
		}
		conversions, p.Entries = append(conversions, c), append(p.Entries, c.entry(ctx, env))
		p.Sets = append(p.Sets, Values{"type": "opportunity"})
	}
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) { return convert(ctx, sender, conversions) }
	return checkNewCustomers(ctx, env, p, conversions)
}

func (c conversion) isSameCustomer(other conversion) bool {
	return other.customer == nil && slices.ContainsFunc(list("email_from partner_name"), func(field string) bool {
		return c.lead.has(field) && strings.EqualFold(c.lead.text(field), other.lead.text(field))
	})
}

func (c conversion) entry(ctx context.Context, env Env) Entry {
	label := func(field string) locale.Message { return env.Label(ctx, Field{leadModel, field}) }
	entry := Entry{Name: c.lead.name(), Record: Ref{leadModel, c.lead.id()}}
	if c.customer == nil {
		entry.Rows = []Row{{
			Name: "new_customer", Label: locale.New("lead.new_customer"), Value: newCustomerName(c.lead),
			Role: Notice, From: fieldsOf(leadModel, "name partner_name contact_name email_from"),
		}}
		return entry
	}
	entry.Rows = []Row{{
		Name: "partner_id", Label: label("partner_id"), Value: c.customer.name(), Role: Notice,
		Record: Ref{contactModel, c.customer.id()},
		From:   append(fieldsOf(contactModel, "name email"), fieldsOf(leadModel, "partner_id email_from")...),
	}}
	for _, pair := range [][2]string{{"email_from", "email"}, {"phone", "phone"}} { // Odoo puts the contact's in place
		old, now := c.lead.text(pair[0]), c.customer.text(pair[1])
		if old == "" || now == "" || strings.EqualFold(old, now) {
			continue
		}
		row := Row{Name: pair[0], Label: label(pair[0]), Old: locale.Text(old), Value: locale.Text(now)}
		if env.HidesFromPage(ctx, Field{leadModel, pair[0]}) {
			row.Old, row.Value = locale.Message{}, locale.New("lead.replaced")
		}
		entry.Rows = append(entry.Rows, row)
	}
	return entry
}

// convert fills in Odoo's dialog for each lead. It never merges leads, which the dialog would suggest, and it leaves
// the salesperson and the team as they are, so that nobody is notified.
func convert(ctx context.Context, sender Sender, conversions []conversion) (done Outcome, _ error) {
	for _, c := range conversions {
		id := c.lead.id()
		values := Values{
			"lead_id": id, "name": "convert", "action": "create", "partner_id": false, "force_assignment": false,
		}
		if c.customer != nil {
			values["action"], values["partner_id"] = "exist", c.customer.id()
		}
		button := Call{Model: leadDialog, Method: "action_apply", Context: activeContext(leadModel, id)}
		button.Context["mail_auto_subscribe_no_notify"] = true // a new contact gets the lead's salesperson
		if _, err := runDialog(ctx, sender, button, values); err != nil {
			return done, err
		}
		if c.customer == nil {
			leads, err := sender.Read(ctx, leadModel, []int64{id}, "partner_id")
			if len(leads) == 0 {
				return done, err
			}
			done.Made = append(done.Made, leads[0].ref("partner_id"))
		}
	}
	return done, nil
}
