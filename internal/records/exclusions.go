package records

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// exclusion leaves out records that may hold a hidden value in a field which stays visible on the others.
// Blanking the value would not do, since a filter, an order or a sum would still tell it.
type exclusion struct {
	keep domain.Node
	note locale.Message
}

func (r *Reader) exclusions(ctx context.Context, schema *odoo.Schema) (found []exclusion, err error) {
	switch {
	case !r.caller.Grant.HidesAnything():
		return nil, nil
	case schema.Model == messageModel:
		return r.mailExclusions(ctx)
	case schema.Model == attachmentModel:
		return r.printExclusions(ctx)
	case r.caller.User.Portal: // Odoo shows them only their own documents, and not what these conditions look at
		return nil, nil
	}
	for _, known := range catalog.For(schema.Model).Exclusions {
		if slices.Contains(r.caller.Grant.Figures(), known.Figure) && schema.Fields[known.Requires] != nil {
			found = append(found, exclusion{known.Keep, locale.Text(known.Note)})
		}
	}
	return found, nil
}

// exclusionDomain is the condition of the model's exclusions, which it notes.
func (m *Model) exclusionDomain() (keep domain.And) {
	for _, e := range m.exclusions {
		m.reader.addNote(e.note)
		keep = append(keep, e.keep)
	}
	return keep
}

func (m Model) withExcluded() *Model {
	m.exclusions = nil
	return &m
}

// allowsJoinTo reports whether Odoo may follow a path through all of the model's records, on its way to a field.
func (m *Model) allowsJoinTo(end *odoo.Field) bool {
	return m.scope() == nil && (m.exclusions == nil || !canCopyValue(end))
}

func notIn(field string, values []any) domain.Node {
	return domain.Condition{Path: field, Operator: domain.NotIn, Value: values}
}
