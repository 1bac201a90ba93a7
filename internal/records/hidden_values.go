package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records/redact"
)

// RedactHidden takes out of one of Odoo's errors the hidden values of some records, and of the records that they link
// to. For example, Odoo refuses a new country by quoting the VAT number that does not fit it.
func (m *UnfilteredModel) RedactHidden(ctx context.Context, ids []int64, refusal string) (string, error) {
	var hidden redact.Values
	if err := m.collectHidden(ctx, &hidden, ids, true); err != nil {
		return "", err
	}
	return hidden.All(refusal), nil
}

// collectHidden adds the hidden values of some records, and optionally of the records that they link to.
func (m *UnfilteredModel) collectHidden(
	ctx context.Context, values *redact.Values, ids []int64, withLinked bool,
) error {
	if len(ids) == 0 {
		return nil
	}
	var hidden, links []*odoo.Field
	for _, name := range m.schema.Names {
		field := m.schema.Fields[name]
		if !field.Stored && !m.reader.hidesDirectly(m.schema, field) {
			continue
		}
		state, err := m.reader.visibilityOf(ctx, m.schema, field)
		if err != nil {
			return err
		}
		if state == hiddenField && (field.Type.IsText() || field.Type.IsNumber() || field.Type == odoo.Many2one) {
			hidden = append(hidden, field)
		}
		// The users who created or changed a record are not followed.
		if withLinked && field.Type.IsLink() && !strings.HasSuffix(name, "_uid") &&
			m.reader.hidesOn(string(field.Relation)) {
			links = append(links, field)
		}
	}
	if hidden == nil && links == nil {
		return nil
	}
	found, err := m.readLeniently(ctx, ids, slices.Concat(hidden, links))
	if err != nil {
		return err
	}
	linked := map[string][]int64{}
	for _, record := range found {
		for _, field := range hidden {
			values.Add(record[field.Name])
		}
		for _, field := range links {
			linked[string(field.Relation)] = append(linked[string(field.Relation)], record.IDs(field.Name)...)
		}
	}
	for model, ids := range linked {
		target, err := unfiltered(m.reader.open(ctx, model))
		if err == nil {
			err = target.collectHidden(ctx, values, ids[:min(len(ids), maxLinkedRecords)], false)
		}
		if err != nil && !fault.Is(err, fault.OdooDenied) {
			return err
		}
	}
	return nil
}
