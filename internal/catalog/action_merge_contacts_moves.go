package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo/domain"
)

// This file lists what a merge moves to the contact that stays, as far as the person can see it.

// movingKind is a kind of record that refers to the duplicates.
type movingKind struct {
	model string
	label locale.Message
	// through are the fields in which it does.
	through []string
	where   domain.Node
	// role is Remark for what comes and goes without mattering to the decision.
	role Role
	// namedBy, if set, is the field by which the page lists the records. Otherwise it counts them.
	namedBy string
}

// whatMoves also returns what is deleted with the duplicates.
func (m *merger) whatMoves(ctx context.Context) (moved, dropped []Row, err error) {
	kinds, err := m.movingKinds(ctx)
	if err != nil {
		return nil, nil, err
	}
	rows, err := parallel.Map(ctx, len(kinds), kinds, func(kind movingKind) (Row, error) {
		return m.movingRow(ctx, kind)
	})
	for i, row := range rows {
		switch {
		case row.Value.IsZero():
		case kinds[i].model == "mail.activity" && m.major < 17:
			dropped = append(dropped, row)
		default:
			moved = append(moved, row)
		}
	}
	rest := Row{Name: "rest", Label: locale.New("merge.rest"), Value: locale.New("merge.rest_moves"), Role: Remark}
	return append(moved, rest), dropped, err
}

func (m *merger) movingKinds(ctx context.Context) ([]movingKind, error) {
	ids := recordIDs(m.duplicates)
	linked := func(model string, label locale.Code, field, namedBy string, role Role) movingKind {
		return movingKind{model, locale.New(label), list(field), fieldIn(field, ids...), role, namedBy}
	}
	attached := func(model string, label locale.Code, modelField string) movingKind {
		where := domain.And{
			fieldIs(modelField, contactModel), fieldIn("res_id", ids...),
		}
		return movingKind{model, locale.New(label), list("res_id"), where, Remark, ""}
	}
	var tags []int64
	for _, duplicate := range m.duplicates {
		tags = append(tags, duplicate.ids("category_id")...)
	}
	tags = slices.DeleteFunc(tags, func(tag int64) bool { return slices.Contains(m.kept.ids("category_id"), tag) })
	documents, err := m.movingDocuments(ctx)
	return append(documents,
		linked(contactModel, "merge.people", "parent_id", "name", Plain),
		// Whoever gets their account onto a vendor may be paid in its place.
		linked("res.partner.bank", "merge.bank_accounts", "partner_id", "acc_number", Notice),
		movingKind{
			model: "res.partner.category", label: locale.New("merge.tags"), through: list("partner_ids"),
			where: fieldIn("id", tags...), namedBy: "name",
		},
		attached("mail.message", "merge.messages", "model"),
		attached("ir.attachment", "merge.files", "res_model"),
		attached("mail.activity", "merge.activities", "res_model"),
	), err
}

// movingDocuments are those of the main models that link to contacts.
func (m *merger) movingDocuments(ctx context.Context) ([]movingKind, error) {
	var nouns []Noun
	for _, noun := range Nouns() {
		isListed := slices.ContainsFunc(nouns, func(n Noun) bool { return n.Model == noun.Model })
		if noun.Model != contactModel && !isListed {
			nouns = append(nouns, noun)
		}
	}
	kinds, err := parallel.Map(ctx, len(nouns), nouns, func(noun Noun) (movingKind, error) {
		fields, err := m.env.Fields(ctx, noun.Model)
		kind, either := movingKind{model: noun.Model, label: locale.Text(noun.Plural)}, domain.Or{}
		for _, field := range fields {
			isContact := field.Relation == contactModel && field.Type == "many2one"
			if isContact && (field.Stored || field.Name == "partner_id") {
				kind.through = append(kind.through, field.Name)
				either = append(either, fieldIn(field.Name, recordIDs(m.duplicates)...))
			}
		}
		if kind.where = either; noun.Model == "account.move" { // a payment has an entry too
			kind.where = domain.And{either, differs(KindField, "entry")}
		}
		return kind, err
	})
	return slices.DeleteFunc(kinds, func(kind movingKind) bool { return kind.through == nil }), err
}

// movingRow has no value if there is nothing of the kind.
func (m *merger) movingRow(ctx context.Context, kind movingKind) (Row, error) {
	row := Row{
		Name: strings.ReplaceAll(kind.model, ".", "_"), Label: kind.label, Role: kind.role,
		From: fieldsOf(kind.model, strings.Join(kind.through, " ")),
	}
	if kind.namedBy == "" {
		count, err := m.countMoving(ctx, kind.model, kind.where)
		if count > 0 {
			row.Value = locale.Number(float64(count), 0)
		}
		return row, err
	}
	found, err := m.withArchived.Search(ctx, Search{Model: kind.model, Where: kind.where, Order: "id"}, kind.namedBy)
	var names []locale.Message
	for _, record := range found {
		names = append(names, locale.Text(cmp.Or(record.text(kind.namedBy), record.text("display_name"))))
	}
	row.Value, row.From = firstFew(names), append(row.From, Field{kind.model, kind.namedBy})
	return row, unlessDenied(err)
}

// countMoving is 0 for a model that this Odoo lacks, or closes to the person.
func (m *merger) countMoving(ctx context.Context, model string, where domain.Node) (int, error) {
	if !m.env.Has(ctx, model, "") {
		return 0, nil
	}
	count, err := m.withArchived.Count(ctx, model, where)
	return count, unlessDenied(err)
}

func unlessDenied(err error) error {
	if fault.Is(err, fault.OdooDenied) {
		return nil
	}
	return err
}
