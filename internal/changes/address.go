package changes

import (
	"cmp"
	"context"
	"slices"

	"odoo-mcpd/internal/fault"
	"odoo-mcpd/internal/odoo"
)

// A person of the type "contact" has their company's address. Odoo copies it down to them and, from 19, what is set on them up to it.

var addressFields = []string{"street", "street2", "zip", "city", "state_id", "country_id"}

// companyFacts names what checkShared needs to know of a record that gets the fields.
func companyFacts(model string, fields []*odoo.Field) []string {
	if model == contactModel && slices.ContainsFunc(fields, func(field *odoo.Field) bool {
		return slices.Contains(addressFields, field.Name) || field.Name == "parent_id" || field.Name == "type" || field.Name == "vat"
	}) {
		return []string{"parent_id", "type", "is_company"}
	}
	return nil
}

// sharedValue is a field of a company that its people have too.
type sharedValue struct {
	company int64
	field   string
}

// checkShared says where a contact's values reach further than the contact, or will not stay.
func (p *plan) checkShared(_ context.Context, s subject, done *edited) error {
	if companyFacts(s.model.Name(), done.fields) == nil {
		return nil
	}
	given := odoo.Record(done.values)
	givesAddress := slices.ContainsFunc(addressFields, func(name string) bool { return !isEmpty(given[name]) })
	for _, record := range done.held {
		company := record.Link("parent_id")
		if _, set := given["parent_id"]; set {
			id, _ := given["parent_id"].(int64)
			company = p.links[linkKey{contactModel, id}]
		}
		isPerson := cmp.Or(given.Text("type"), record.Text("type"), "contact") == "contact" && (company.ID != 0 || s.inverse == "parent_id")
		joins := isPerson && (s.isNew() || given["parent_id"] != nil || given["type"] != nil)
		if joins && (givesAddress || !s.isNew() && (company.ID != record.Link("parent_id").ID || record.Text("type") != "contact")) {
			p.alert(`A person of a company gets its address in place of their own, unless their type is another than "contact".`)
		}
		if s.isNew() || !p.caller.Odoo.Server().Version.CopiesToCompany() {
			continue
		}
		for _, field := range done.fields {
			var owner odoo.Link
			switch {
			case slices.Contains(addressFields, field.Name) && !joins:
				if isPerson {
					owner = company
				}
			case field.Name == "vat":
				if record["is_company"] != true {
					owner = company
				}
			default:
				continue
			}
			if err := p.share(record, owner, field, given[field.Name]); err != nil {
				return err
			}
		}
	}
	return nil
}

// share notes a value that is really the company's, if the record has one, and otherwise the record's own.
func (p *plan) share(record odoo.Record, company odoo.Link, field *odoo.Field, value any) error {
	key := sharedValue{cmp.Or(company.ID, record.ID()), field.Name}
	if earlier, set := p.shared[key]; set && earlier != value {
		return fault.New(fault.Invalid, "%s: A company and its people share it, and this change gives those of contact %d different values. "+
			`Set it once, on the company, or give a person an address of their own with type "other".`, field.Name, key.company)
	}
	if p.shared[key] = value; company.ID != 0 && spell(value) != spell(substance(field.Type, record[field.Name])) {
		p.risky = true
		p.see(company.ID)
		p.warn("Odoo also sets “" + labelOf(field) + "” of " + linkName(company) + " and of all its people.")
		p.summary.Note = `Odoo also sets this on the person's company and all its people. For an address of their own, set type to "other" with it.`
	}
	return nil
}

// alert warns the person and the app alike, so it must hold no value of a record.
func (p *plan) alert(text string) {
	p.warn(text)
	p.summary.Note = cmp.Or(p.summary.Note, text)
}
