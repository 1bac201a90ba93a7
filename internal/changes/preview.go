package changes

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// preview shows what Odoo will fill in by itself, such as the amount of a payment,
// and refuses a value that it would ignore.
func (p *plan) preview(ctx context.Context, w catalog.Dialog, d dialog) (rows []Row, err error) {
	form, err := p.fillForm(ctx, w, d)
	if err != nil {
		return nil, err
	}
	var unused catalog.Ignored
	if w.Ignores != nil {
		unused = w.Ignores(form)
	}
	for _, name := range unused.Fields {
		if !isEmpty(d.values[name]) {
			return nil, fault.New(fault.Invalid, "changes.arguments_ignored", name, unused.Fix)
		}
	}
	if unused.Instead != "" {
		p.warn(unused.Instead)
	}
	for _, name := range w.Shown {
		field := d.model.Schema().Fields[name]
		if _, filled := form[name]; field == nil || !filled || d.values[name] != nil ||
			slices.Contains(unused.Fields, name) {
			continue
		}
		rows = append(rows, Row{Label: labelOf(field), New: showHeld(field, form, p.caller.User.Zone)})
		p.see(substance(field.Type, form[name]))
		if field.Required { // a form sends these back, and Odoo does not always compute them in time otherwise
			d.values[name] = substance(field.Type, form[name])
		}
	}
	return rows, nil
}

// fillForm returns what the dialog's form would hold with the given values in it.
func (p *plan) fillForm(ctx context.Context, w catalog.Dialog, d dialog) (odoo.Record, error) {
	schema := d.model.Schema()
	var inputs []*odoo.Field
	for _, name := range schema.Names {
		if slices.Contains(w.PreviewedForOne, name) && len(p.request.IDs) > 1 {
			continue
		}
		if field := schema.Fields[name]; field.Stored && !slices.Contains(stamps, name) ||
			slices.Contains(w.Shown, name) {
			inputs = append(inputs, field)
		}
	}
	filled, err := p.conn.Preview(ctx, schema.Model, d.values, inputs, p.contextFor(w))
	form := odoo.Record{}
	maps.Copy(form, filled)
	maps.Copy(form, d.values)
	return form, err
}
