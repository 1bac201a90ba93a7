package records

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// Odoo cannot look up many texts whatever their letter case, except with a condition for each that it tries on every
// record. Beyond a few, it is quicker to read that field of all records, and to compare here.

const (
	maxPatterns = 100
	scanPage    = 5000
	maxScanned  = 500_000
)

// Fold returns a text in the form in which an import compares names and codes.
func Fold(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// notPlain matches what Fold and the database may treat differently.
var notPlain = regexp.MustCompile(`[^A-Za-z0-9]+`)

// MayHold is a condition that selects at least the records in which a field folds to one of some texts.
// Without texts, it selects those in which the field holds anything.
func MayHold(field *odoo.Field, texts []string) domain.Node {
	if len(texts) == 0 || len(texts) > maxPatterns {
		return domain.Condition{Path: field.Name, Operator: domain.NotEqual, Value: false}
	}
	var anyOf domain.Or
	for _, text := range texts {
		pattern := notPlain.ReplaceAllString(text[:min(len(text), maxNameBytes)], "%")
		anyOf = append(anyOf, domain.Condition{Path: field.Name, Operator: domain.ILike, Value: pattern})
	}
	return anyOf
}

// Scan visits the selected records that policy lets an app read, archived ones too, a page at a time.
// The condition is the gateway's own, and is not checked.
func (m *UnfilteredModel) Scan(ctx context.Context, where domain.Node, fields []string, visit func(odoo.Record)) error {
	return m.scan(ctx, m.reader.context, where, fields, visit)
}

func (m *Model) scan(
	ctx context.Context, in odoo.Context, where domain.Node, fields []string, visit func(odoo.Record),
) error {
	if !slices.ContainsFunc(fields, func(name string) bool { return !m.schema.Fields[name].Stored }) {
		in = in.WithoutPrefetch()
	}
	var last int64
	for range maxScanned / scanPage {
		search := m.withArchived().search(
			domain.And{where, domain.Condition{Path: "id", Operator: domain.Greater, Value: last}})
		search.Order, search.Limit, search.Context = "id", scanPage, in
		page, err := m.reader.conn.SearchRead(ctx, search, fields)
		for _, record := range page {
			last = record.ID()
			visit(record)
		}
		if err != nil || len(page) < scanPage {
			return err
		}
	}
	return fault.New(fault.Invalid, "import.too_many_to_compare", maxScanned, fault.Safe(m.Name()), maxPatterns)
}
