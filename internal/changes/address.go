package changes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// A company shares some values with its people.
// Odoo copies them down to the people and, from 19, what is set on a person up to the company.

// sharing is some fields that a company and its people have in common.
type sharing struct {
	catalog.Sync
	// onJoining says that Odoo copies the company's values down, over any that are given with one of the triggers.
	// apart says how a person keeps values of their own.
	onJoining, apart string
}

var (
	sharedAddress = sharing{
		Sync:      catalog.SharedAddress,
		onJoining: `A person of a company gets its address in place of their own, unless their type is another than "contact". A company without one may get theirs.`,
		apart:     ` For an address of their own, set type to "other" with it.`,
	}
	sharedTaxID = sharing{
		Sync:      catalog.SharedTaxID,
		onJoining: "A person of a company gets its tax id in place of their own. A company without one may get theirs.",
	}
)

// companyFacts names what checkShared needs to know of a record that gets the fields.
func companyFacts(model string, fields []*odoo.Field) []string {
	telling := slices.Concat(sharedAddress.Fields, sharedAddress.Triggers, sharedTaxID.Fields)
	if model == contactModel && slices.ContainsFunc(fields, func(field *odoo.Field) bool {
		return slices.Contains(telling, field.Name)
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

// contactEdit is the change of one contact.
type contactEdit struct {
	*plan
	values        Values
	fields        []*odoo.Field
	subject       subject
	before, after odoo.Record
	company       odoo.Link
	// discreet is true if policy hides how the contact stands to a company, which a note to the app would tell.
	discreet bool
}

// checkShared says where a contact's values reach further than the contact, or will not stay.
func (p *plan) checkShared(ctx context.Context, s subject, done *edited) error {
	facts := companyFacts(s.model.Name(), done.fields)
	if facts == nil {
		return nil
	}
	visible, err := s.model.Visible(ctx, facts)
	if err != nil {
		return err
	}
	for _, before := range done.before {
		e := contactEdit{
			plan: p, values: done.values, fields: done.fields, subject: s,
			before: before, after: maps.Clone(before), company: before.Link("parent_id"),
			discreet: len(visible) < len(facts),
		}
		maps.Copy(e.after, done.values)
		if kind, set := done.values["company_type"]; set {
			e.after["is_company"] = kind == "company"
		}
		if parent, set := done.values["parent_id"]; set {
			id, _ := parent.(int64)
			e.company = p.links[records.Ref{Model: contactModel, ID: id}]
		}
		if err := cmp.Or(e.check(sharedAddress), e.check(sharedTaxID)); err != nil {
			return err
		}
	}
	return nil
}

func (e contactEdit) check(shared sharing) error {
	gives := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !isEmpty(e.values[name]) })
	}
	takesPart := (e.company.ID != 0 || e.subject.inverse == "parent_id") && shared.Covers(e.after)
	if takesPart && (e.subject.isNew() || gives(shared.Triggers)) {
		tookPart := e.company.ID == e.before.Link("parent_id").ID && shared.Covers(e.before)
		if gives(shared.Fields) || !e.subject.isNew() && !tookPart {
			e.warn(shared.onJoining)
			e.note(shared.onJoining)
		}
		return nil
	}
	if e.subject.isNew() || !e.conn.Server().Version.CopiesToCompany() {
		return nil
	}
	for _, field := range e.fields {
		if !slices.Contains(shared.Fields, field.Name) {
			continue
		}
		key, value := sharedValue{e.before.ID(), field.Name}, e.values[field.Name]
		if takesPart {
			key.company = e.company.ID
		}
		if earlier, set := e.shared[key]; set && earlier != value {
			return fault.New(fault.Invalid, "changes.shared_value_conflict", field.Name, shared.apart)
		}
		if e.shared[key] = value; takesPart && spell(value) != spell(substance(field.Type, e.before[field.Name])) {
			e.risky = true
			e.see(e.company.ID)
			e.warn("Odoo also sets “" + labelOf(field) + "” of " + linkName(e.company) +
				" and of all its people. Undo sets the company back too.")
			e.note("Odoo also sets this on the person's company and all its people." + shared.apart)
		}
	}
	return nil
}

// warnOverwritten names the people whose own values a change replaces with their company's. From Odoo 19 those
// cannot come back, since setting them would set the company's again.
func (p *plan) warnOverwritten(before *snapshot) {
	for _, person := range before.records {
		company := before.byKey[recordKey{contactModel, person.values.Link("parent_id").ID}]
		if !person.follows || company == nil {
			continue
		}
		for _, shared := range []sharing{sharedAddress, sharedTaxID} {
			for _, field := range person.fields {
				_, set := p.shared[sharedValue{company.id, field.Name}]
				own := person.values[field.Name]
				if set && slices.Contains(shared.Fields, field.Name) && shared.Covers(person.values) &&
					!isEmpty(own) && spell(own) != spell(company.values[field.Name]) {
					p.warn(nameOf(person.values) + " has a “" + labelOf(field) +
						"” of their own, which Odoo overwrites. That cannot be undone.")
				}
			}
		}
	}
}

// note tells the app, so it must hold no value of a record.
func (e contactEdit) note(text string) {
	if !e.discreet && !strings.Contains(e.summary.Note, text) {
		e.summary.Note = strings.TrimSpace(e.summary.Note + " " + text)
	}
}
