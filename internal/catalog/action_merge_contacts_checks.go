package catalog

import (
	"context"
	"slices"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

// This file refuses the merges that Odoo would refuse, and those that it allows and that would do harm.

// mergeCheck is a reason to refuse, which gives away some of a contact's fields.
type mergeCheck struct {
	applies func(context.Context) (bool, error)
	refusal locale.Code
	restsOn string
}

func (m *merger) check(ctx context.Context) (p Prediction, _ error) {
	checks := []mergeCheck{
		{m.hasUser, "merge.has_user", ""},
		{m.hasOwnCompany, "merge.own_company", ""},
		{m.hasParentAndChild, "merge.parent_and_child", "parent_id"},
		{m.spansCompanies, "merge.two_companies", "company_id"},
		{m.unlessAdministrator(m.emailsDiffer), "merge.emails_differ", "email"},
		{m.unlessAdministrator(m.hasJournalItems), "merge.journal_items", ""},
	}
	applying, err := parallel.Map(ctx, len(checks), checks, func(c mergeCheck) (bool, error) { return c.applies(ctx) })
	if err != nil {
		return p, err
	}
	for i, c := range checks {
		isHidden := c.restsOn != "" && m.env.Hides(ctx, Field{contactModel, c.restsOn})
		switch {
		case !isHidden && applying[i]:
			return refusal(c.refusal), nil
		case !isHidden:
			continue
		case applying[i]: // a refusal would let an app compare hidden values, so only the person is told
			p.Warnings = append(p.Warnings, locale.New("merge.will_fail", locale.New(c.refusal)))
			p.Send = func(context.Context, Sender) (Outcome, error) {
				return Outcome{}, fault.New(fault.Invalid, "merge.failed")
			}
		}
		p.RestsOn = append(p.RestsOn, c.restsOn)
	}
	return p, nil
}

// hasUser guards accounts: a merge can give a user another email, and so hand them to whoever resets the password.
func (m *merger) hasUser(ctx context.Context) (bool, error) {
	found, err := m.env.ContactsWithUser(ctx, savedIDs(m.contacts()))
	return len(found) > 0, err
}

// savedIDs leaves out the records that an earlier step is yet to make.
func savedIDs(records []Values) []int64 {
	return slices.DeleteFunc(recordIDs(records), func(id int64) bool { return id < 0 })
}

func (m *merger) hasOwnCompany(ctx context.Context) (bool, error) {
	if m.env.Has(ctx, contactModel, "ref_company_ids") { // with Invoicing, which also tells of closed companies
		return m.hasAny(ctx, "ref_company_ids", m.contacts())
	}
	count, err := m.withArchived.Count(ctx, "res.company", fieldIn("partner_id", recordIDs(m.contacts())...))
	return count > 0, err
}

// hasAny reports whether one of some contacts cannot be seen to have an empty list.
// It searches rather than reads, since a read leaves out the records of other companies.
func (m *merger) hasAny(ctx context.Context, field string, contacts []Values) (bool, error) {
	ids := savedIDs(contacts)
	without, err := m.withArchived.Count(ctx, contactModel, domain.And{fieldIn("id", ids...), unset(field)})
	return without < len(ids), err
}

func (m *merger) hasParentAndChild(ctx context.Context) (bool, error) {
	ids := recordIDs(m.contacts())
	var parents []int64
	for _, contact := range m.contacts() { // as earlier steps will have set them
		if parent := contact.ref("parent_id"); slices.Contains(ids, parent) {
			return true, nil
		} else if parent > 0 {
			parents = append(parents, parent)
		}
	}
	if parents == nil {
		return false, nil
	}
	where := domain.And{fieldIn("id", parents...), descendsFrom(m.contacts())}
	count, err := m.withArchived.Count(ctx, contactModel, where)
	return count > 0, err
}

func descendsFrom(contacts []Values) domain.Node {
	return childOf("id", savedIDs(contacts)...)
}

// spansCompanies is true if one company's documents would be left with a contact that is closed to it.
func (m *merger) spansCompanies(context.Context) (bool, error) {
	companies := map[int64]bool{0: true}
	for _, contact := range m.contacts() {
		companies[contact.ref("company_id")] = true
	}
	return len(companies) > 2, nil
}

func (m *merger) emailsDiffer(context.Context) (bool, error) {
	isOther := func(duplicate Values) bool { return duplicate.text("email") != m.kept.text("email") }
	return slices.ContainsFunc(m.duplicates, isOther), nil
}

// hasJournalItems matters up to Odoo 16.
func (m *merger) hasJournalItems(ctx context.Context) (bool, error) {
	if m.major > 16 || !m.env.Has(ctx, contactModel, "invoice_ids") {
		return false, nil
	}
	items, err := m.countMoving(ctx, "account.move.line", fieldIn("partner_id", recordIDs(m.duplicates)...))
	if items > 0 || err != nil {
		return true, err
	}
	// The person may not see them all. A company's people have invoices, but the items are the company's.
	return m.hasAny(ctx, "invoice_ids", slices.DeleteFunc(slices.Clone(m.duplicates), func(contact Values) bool {
		return contact.has("parent_id") && contact["is_company"] != true
	}))
}

func (m *merger) unlessAdministrator(applies func(context.Context) (bool, error)) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		if found, err := applies(ctx); !found || err != nil {
			return false, err
		}
		isAdministrator, err := m.env.HasGroup(ctx, "base.group_erp_manager")
		return !isAdministrator, err
	}
}

// warnOfUsers speaks up if the contacts' people can sign in, since the portal shows them their company's documents.
func (m *merger) warnOfUsers(ctx context.Context) (locale.Message, error) {
	people, err := m.withArchived.Search(ctx, Search{Model: contactModel, Order: "id", Limit: 1, Where: domain.And{
		descendsFrom(m.contacts()), domain.Not{Node: unset("user_ids")},
	}})
	if len(people) == 0 {
		return locale.Message{}, err
	}
	return locale.New("merge.people_sign_in"), err
}
