package catalog

import (
	"cmp"
	"context"
	"maps"
	"net/mail"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo/domain"
)

// This file finds the customer of a lead, or says what Odoo would make as a new one.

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

// customerCopies are the fields of a lead that Odoo copies into a new contact, each with the contact's field.
var customerCopies = map[string]string{
	"name": "name", "partner_name": "name", "contact_name": "name", "email_from": "email", "description": "comment",
	"lang_id": "lang", "phone": "phone", "mobile": "mobile", "title": "title", "function": "function",
	"website": "website", "street": "street", "street2": "street2", "zip": "zip", "city": "city",
	"state_id": "state_id", "country_id": "country_id", "user_id": "user_id", "team_id": "team_id",
}

// exposedByNewCustomer returns a hidden field of leads that the app could read on a contact that is made of one, or "".
func exposedByNewCustomer(ctx context.Context, env Env) string {
	for _, field := range slices.Sorted(maps.Keys(customerCopies)) {
		copied := Field{contactModel, customerCopies[field]}
		if env.Hides(ctx, Field{leadModel, field}) && env.Has(ctx, copied.Model, copied.Name) &&
			(copied.Name == "name" || env.AppMaySee(ctx, copied)) { // a name shows in every link
			return field
		}
	}
	return ""
}

// newCustomerName is the one that Odoo gives. Of an email, it takes only the name before the address.
func newCustomerName(lead Values) locale.Message {
	person := lead.text("email_from")
	if address, err := mail.ParseAddress(person); err == nil {
		person = address.Name
	}
	person = cmp.Or(lead.text("contact_name"), person)
	if person == "" && !lead.has("partner_name") {
		return locale.Text(lead.text("name"))
	}
	return locale.Join(", ", locale.Text(lead.text("partner_name")), locale.Text(person))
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
