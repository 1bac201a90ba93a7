package records

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// exclusion leaves out the records in which a visible field may hold a hidden value. Redacting the value is not enough,
// since a filter, an order or a sum would still reveal it.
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

// exclusionDomain returns the conditions of the model's exclusions, and adds their notes.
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

// allowsJoinTo reports whether a dotted path to a field may pass through this model. Odoo then joins all of its
// records, so the model must have no scope, and no exclusion that matters for that field.
func (m *Model) allowsJoinTo(end *odoo.Field) bool {
	return m.scope() == nil && (m.exclusions == nil || !canCopyValue(end))
}

func notIn(field string, values []any) domain.Node {
	return domain.Condition{Path: field, Operator: domain.NotIn, Value: values}
}
