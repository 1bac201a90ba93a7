package preview

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// A company shares some values with its people. Odoo copies them down to the people and, from 19, what is set on a
// person up to the company.

// sharing is some fields that a company and its people have in common.
type sharing struct {
	catalog.Sync
	// onJoining says that Odoo copies the company's values down, over any that are given with one of the triggers.
	// apart says how a person keeps values of their own, if they can.
	onJoining, apart locale.Message
}

var sharings = []sharing{
	{catalog.SharedAddress, locale.New("warning.gets_address"), locale.New("changes.hint_own_address")},
	{catalog.SharedTaxID, locale.New("warning.gets_tax_id"), locale.Message{}},
}

// sharedField is a field of a company that its people have too.
type sharedField struct {
	company int64
	field   string
}

// companyFacts names the fields that say how an edit's contacts stand to a company, if that matters to the edit.
func companyFacts(e *resolve.Edit) []string {
	assigned := func(name string) bool { return e.Assignment(name) != nil }
	names := slices.Concat(catalog.SharedAddress.Fields, catalog.SharedAddress.Triggers, catalog.SharedTaxID.Fields)
	if e.Model.Name() == orm.ContactModel && slices.ContainsFunc(names, assigned) {
		return []string{"parent_id", "type", "is_company"}
	}
	return nil
}

// contactEdit is what an edit does to one contact.
type contactEdit struct {
	*resolve.Edit
	before, after odoo.Record
	company       odoo.Link
	// hidden is true if policy hides how the contact stands to a company, which a note to the app would tell.
	hidden bool
}

// sharedFields says where a contact's values reach further than the contact, or will not stay.
func (p *previewer) sharedFields(ctx context.Context, e *resolve.Edit) error {
	facts := companyFacts(e)
	if facts == nil {
		return nil
	}
	visible, err := e.Model.Visible(ctx, facts)
	contacts := e.Before
	if err == nil && !e.IsNew() {
		contacts, err = p.env.Find(ctx, e.Model, e.IDs, append(odoo.Names(e.Fields()), facts...)...)
	}
	if err != nil {
		return err
	}
	for _, before := range contacts {
		contact := contactEdit{e, before, maps.Clone(before), before.Link("parent_id"), len(visible) < len(facts)}
		maps.Copy(contact.after, e.Values)
		if kind, set := e.Values["company_type"]; set {
			contact.after["is_company"] = kind == "company"
		}
		if parent := e.Assignment("parent_id"); parent != nil {
			contact.company = parent.Link
		}
		for _, shared := range sharings {
			if err := p.share(contact, shared); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *previewer) share(e contactEdit, shared sharing) error {
	gives := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return !orm.IsEmpty(e.Values[name]) })
	}
	takesPart := (e.company.ID != 0 || e.Inverse == "parent_id") && shared.Covers(e.after)
	if takesPart && (e.IsNew() || gives(shared.Triggers)) {
		tookPart := e.company.ID == e.before.Link("parent_id").ID && shared.Covers(e.before)
		if gives(shared.Fields) || !e.IsNew() && !tookPart {
			p.warn(shared.onJoining)
			p.note(e, shared.onJoining)
		}
		return nil
	}
	if e.IsNew() || !p.env.Conn.Server().Version.CopiesToCompany() {
		return nil
	}
	for _, a := range e.Assignments {
		if !slices.Contains(shared.Fields, a.Field.Name) {
			continue
		}
		key := sharedField{e.before.ID(), a.Field.Name}
		if takesPart {
			key.company = e.company.ID
		}
		if earlier, set := p.shared[key]; set && earlier != a.Value {
			return fault.New(fault.Invalid, "changes.shared_value_conflict", a.Field.Name, shared.apart)
		}
		if p.shared[key] = a.Value; takesPart && !orm.Equal(a.Value, orm.Comparable(a.Field, e.before)) {
			p.dependOn(e.company.ID)
			p.warnRisky(locale.New("warning.sets_company", describe.Label(a.Field), describe.Link(e.company)))
			p.note(e, locale.New("summary.note_sets_company", shared.apart))
		}
	}
	return nil
}

// note tells the app, so it must hold no value of a record.
func (p *previewer) note(e contactEdit, note locale.Message) {
	if !e.hidden && !slices.ContainsFunc(p.notes, note.Equal) {
		p.notes = append(p.notes, note)
		p.prepared.Summary.Note = locale.Join(" ", p.notes...)
	}
}

// warnOverwritten names the people whose own values a change replaces with their company's. From Odoo 19 those
// cannot come back, since setting them would set the company's again.
func (p *previewer) warnOverwritten() {
	for _, person := range p.before.Records {
		company := p.before.Get(orm.ContactModel, person.Values.Link("parent_id").ID)
		if !person.Follows || company == nil {
			continue
		}
		for _, shared := range sharings {
			for _, field := range person.Fields {
				_, set := p.shared[sharedField{company.ID, field.Name}]
				own := person.Values[field.Name]
				if set && slices.Contains(shared.Fields, field.Name) && shared.Covers(person.Values) &&
					!orm.IsEmpty(own) && !orm.Equal(own, company.Values[field.Name]) {
					p.warn(locale.New("warning.overwrites_own", describe.Name(person.Values), describe.Label(field)))
				}
			}
		}
	}
}
