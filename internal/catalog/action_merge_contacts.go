package catalog

import (
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
)

var mergeContacts = &BusinessAction{
	Method: "merge_contacts", Label: "Merge contacts",
	Help: "Merge one or two duplicates into the contact to keep. Their documents, people and messages move to it, " +
		"and they are deleted. Contacts of users cannot be merged.",
	Phrases: phrases("merge contact, duplicate contact, merge customer, merge vendor, deduplicate, combine contact"),
	Parameters: []Parameter{{
		Name: "keep", Aliases: list("dst_partner_id into"), Type: Link, Relations: []string{contactModel},
		Required: true, Help: "The contact that stays. It may or may not be among ids.",
	}},
	Rights:  []Right{{mergeDialog, "create"}, {Operation: "write"}},
	Button:  Button{Title: "merge.title"},
	Prepare: prepareMerge, Summarizes: true,
}

const (
	mergeDialog = "base.partner.merge.automatic.wizard"
	// maxMerged is Odoo's limit, which counts the contact that stays.
	maxMerged = 3
)

// merger merges some contacts into one.
type merger struct {
	env, withArchived Env
	major             int
	// fields are those of a contact that a person fills in.
	fields     []FieldInfo
	kept       Values
	duplicates []Values
	// defaults are what a contact has in the company-dependent fields, unless it has values of its own.
	defaults Values
}

func prepareMerge(ctx context.Context, env Env, a Action) (p Prediction, err error) {
	ids := []int64{a.Form.ref("keep")}
	for _, contact := range a.Records {
		if !slices.Contains(ids, contact.id()) {
			ids = append(ids, contact.id())
		}
	}
	switch {
	case len(ids) < 2:
		return refusal("merge.one_contact"), nil
	case len(ids) > maxMerged:
		return refusal("merge.too_many"), nil
	}
	m := &merger{env: env, withArchived: env.With(Values{"active_test": false}), major: a.Major}
	if err := m.read(ctx, ids); err != nil || len(m.duplicates) < len(ids)-1 {
		return refusal("merge.not_found"), err
	}
	if p, err = m.check(ctx); err != nil || !p.Refusal.IsZero() {
		return p, err
	}
	err = m.predict(ctx, a.User, &p)
	return p, err
}

func (m *merger) read(ctx context.Context, ids []int64) (err error) {
	if m.fields, err = m.env.Fields(ctx, contactModel); err != nil {
		return err
	}
	m.fields = slices.DeleteFunc(slices.Clone(m.fields), func(field FieldInfo) bool { return !isFilledIn(field) })
	names := list("category_id email parent_id company_id is_company")
	for _, field := range m.fields {
		names = append(names, field.Name)
	}
	contacts, err := m.env.Read(ctx, contactModel, ids, names...)
	if err != nil || len(contacts) < len(ids) {
		return err
	}
	m.kept, m.duplicates = contacts[0], contacts[1:]
	return m.readDefaults(ctx)
}

func (m *merger) contacts() []Values { return append([]Values{m.kept}, m.duplicates...) }

func (m *merger) predict(ctx context.Context, user int64, p *Prediction) error {
	var result mergedValues
	var moved, dropped []Row
	var portal locale.Message
	var calls parallel.Group
	calls.Go(func() (err error) { result, err = m.mergeValues(ctx); return err })
	calls.Go(func() (err error) { moved, dropped, err = m.whatMoves(ctx); return err })
	calls.Go(func() (err error) { portal, err = m.warnOfUsers(ctx); return err })
	if err := calls.Wait(); err != nil {
		return err
	}
	stays := contactEntry(locale.New("merge.stays", m.kept.name()), m.kept)
	stays.Rows = append(stays.Rows, m.gainedRows(ctx, result)...)
	p.Entries = []Entry{stays}
	for _, duplicate := range m.duplicates {
		goes := contactEntry(duplicate.name(), duplicate)
		goes.Effect, goes.Rows = "deleted", append(goes.Rows, m.lostRows(ctx, duplicate, result)...)
		p.Entries = append(p.Entries, goes)
	}
	p.Entries = append(p.Entries, Entry{Name: locale.New("merge.moves"), Rows: moved})
	if dropped != nil {
		p.Entries = append(p.Entries, Entry{Name: locale.New("merge.dropped"), Effect: "deleted", Rows: dropped})
	}
	if !portal.IsZero() {
		p.Warnings = append(p.Warnings, portal)
	}
	if seller := result.ref("user_id"); seller != m.kept.ref("user_id") && seller != user {
		_, name := result.link("user_id")
		p.Warnings, p.RestsOn = append(p.Warnings, locale.New("warning.assigned", name)), append(p.RestsOn, "user_id")
	}
	p.Remaining, p.Sets, p.Basis = []int64{m.kept.id()}, []Values{result.Values}, m.hiddenValues()
	if p.Send == nil {
		p.Send = func(ctx context.Context, sender Sender) (Outcome, error) {
			return m.send(ctx, sender, result.contested)
		}
	}
	return nil
}

// contactEntry has the contact's id, since duplicates tend to have the same name.
func contactEntry(name locale.Message, contact Values) Entry {
	entry := Entry{Name: name, Record: Ref{contactModel, contact.id()}}
	if contact.id() > 0 {
		entry.Rows = []Row{{Name: "id", Label: locale.New("merge.id"), Value: locale.Text(fmt.Sprint(contact.id()))}}
	}
	return entry
}

// send merges the duplicates one by one if they contest a value, since Odoo would take either's.
func (m *merger) send(ctx context.Context, sender Sender, contested bool) (Outcome, error) {
	duplicates, kept := recordIDs(m.duplicates), m.kept.id()
	size := len(duplicates)
	if contested {
		size = 1
	}
	for some := range slices.Chunk(duplicates, size) {
		opened := Values{"active_model": contactModel, "active_ids": append(some, kept), "active_test": false}
		button := Call{Model: mergeDialog, Method: "action_merge", Context: opened}
		if _, err := runDialog(ctx, sender, button, Values{"dst_partner_id": kept}); err != nil {
			return Outcome{}, err
		}
	}
	return Outcome{Result: Values{"kept": kept, "deleted": duplicates}}, nil
}
