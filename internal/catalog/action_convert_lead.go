package catalog

import (
	"cmp"
	"context"
	"net/mail"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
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

const leadDialog = "crm.lead2opportunity.partner"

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
		} else if slices.ContainsFunc(conversions, c.isSameCustomer) {
			return refusal("lead.same_new_customer", "email_from", "partner_name"), nil
		}
		conversions, p.Entries = append(conversions, c), append(p.Entries, c.entry(ctx, env))
		p.Sets = append(p.Sets, Values{"type": "opportunity"})
	}
	p.Send = func(ctx context.Context, sender Sender) (Outcome, error) { return convert(ctx, sender, conversions) }
	return checkNewCustomers(ctx, env, p, conversions)
}

// customersFor returns the contact that was given, or the lead's own, or else those with its email.
// Odoo 14's dialog would also take any contact whose name holds the lead's, which is too often the wrong one.
func customersFor(ctx context.Context, env Env, lead Values, given int64) ([]Values, error) {
	if id := cmp.Or(given, lead.ref("partner_id")); id != 0 {
		return env.Read(ctx, contactModel, []int64{id}, "email", "phone")
	}
	address, _ := mail.ParseAddress(lead.text("email_from")) // without one, no contact matches
	if address == nil {
		return nil, nil
	}
	where := fieldIs("email_normalized", strings.ToLower(address.Address))
	return env.Search(ctx, Search{Model: contactModel, Where: where, Order: "id", Limit: 2}, "email", "phone")
}

func (c conversion) isSameCustomer(other conversion) bool {
	return other.customer == nil && slices.ContainsFunc(list("email_from partner_name"), func(field string) bool {
		return c.lead.has(field) && strings.EqualFold(c.lead.text(field), other.lead.text(field))
	})
}

func (c conversion) entry(ctx context.Context, env Env) Entry {
	label := func(field string) locale.Message { return env.Label(ctx, Field{"crm.lead", field}) }
	entry := Entry{Name: c.lead.name(), Record: Ref{"crm.lead", c.lead.id()}}
	if c.customer == nil {
		person := cmp.Or(c.lead.text("contact_name"), c.lead.text("email_from"))
		name := locale.Join(", ", locale.Text(c.lead.text("partner_name")), locale.Text(person))
		if name.IsZero() {
			name = locale.Text(c.lead.text("name"))
		}
		entry.Rows = []Row{{
			Name: "new_customer", Label: locale.New("lead.new_customer"), Value: name, Role: Notice,
			From: fieldsOf("crm.lead", "name partner_name contact_name email_from"),
		}}
		return entry
	}
	entry.Rows = []Row{{
		Name: "partner_id", Label: label("partner_id"), Value: c.customer.name(), Role: Notice,
		Record: Ref{contactModel, c.customer.id()},
		From:   append(fieldsOf(contactModel, "name email"), fieldsOf("crm.lead", "partner_id email_from")...),
	}}
	for _, pair := range [][2]string{{"email_from", "email"}, {"phone", "phone"}} { // Odoo puts the contact's in place
		old, now := c.lead.text(pair[0]), c.customer.text(pair[1])
		if old != "" && now != "" && !strings.EqualFold(old, now) {
			entry.Rows = append(entry.Rows,
				Row{Name: pair[0], Label: label(pair[0]), Old: locale.Text(old), Value: locale.Text(now)})
		}
	}
	return entry
}

// checkNewCustomers refuses to create contacts without the right to, and warns of a company that exists already.
func checkNewCustomers(ctx context.Context, env Env, p Prediction, conversions []conversion) (Prediction, error) {
	var companies domain.Or
	p.MakesNothing = true
	for _, c := range conversions {
		if p.MakesNothing = p.MakesNothing && c.customer != nil; c.customer == nil && c.lead.has("partner_name") {
			companies = append(companies,
				domain.Condition{Path: "name", Operator: domain.EqualILike, Value: c.lead.text("partner_name")})
		}
	}
	if p.MakesNothing {
		return p, nil
	}
	if allowed, err := env.May(ctx, Right{contactModel, "create"}); !allowed {
		return refusal("lead.no_right_to_create"), err
	} else if companies == nil {
		return p, nil
	}
	namesakes, err := env.Search(ctx, Search{Model: contactModel, Where: companies, Order: "id", Limit: 3})
	for _, company := range namesakes {
		p.Warnings = append(p.Warnings, locale.New("lead.company_exists", company.name(), company.id()))
		p.RestsOn, p.DrawsOn = list("partner_name"), fieldsOf(contactModel, "name")
	}
	return p, err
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
		button := Call{Model: leadDialog, Method: "action_apply", Context: activeContext("crm.lead", id)}
		if _, err := runDialog(ctx, sender, button, values); err != nil {
			return done, err
		}
		if c.customer == nil {
			leads, err := sender.Read(ctx, "crm.lead", []int64{id}, "partner_id")
			if len(leads) == 0 {
				return done, err
			}
			done.Made = append(done.Made, leads[0].ref("partner_id"))
		}
	}
	return done, nil
}
