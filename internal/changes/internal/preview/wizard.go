package preview

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// wizard plans the dialog that an action fills in.
func (p *planner) wizard(ctx context.Context) error {
	c, e := p.change, p.change.Edits[0]
	entries, err := p.edit(ctx, e)
	if err != nil {
		return err
	}
	button, values := c.Wizard.Button, maps.Clone(e.Values)
	entry := change.Entry{Name: locale.New("summary.answer_dialog", button.Title()), Rows: entries[0].Rows}
	step := change.Step{
		Op: change.OpOpenedWizard, Model: e.Model.Name(), Context: c.Context.On(c.Model.Name(), c.Request.IDs),
		Values: []change.Values{values}, Method: button.Method, ButtonContext: button.Context,
	}
	if known := c.Wizard.Known; known != nil {
		in := c.Context.On(known.Source, c.Request.IDs)
		if known.Context != nil {
			in = in.With(known.Context(c.Request.IDs))
		}
		rows, err := p.showDefaults(ctx, known, e.Model, values, in)
		if err != nil {
			return err
		}
		if entry.Rows = append(entry.Rows, rows...); c.Wizard.Direct {
			entry.Name, step.Op, step.Context = locale.Text(known.Label), change.OpWizard, in
		}
	}
	p.addEntries(entry)
	p.addStep(step)
	return nil
}

// showDefaults shows what Odoo will fill in by itself, such as the amount of a payment, and adds the required ones of
// those to values. It refuses a value that Odoo would ignore.
func (p *planner) showDefaults(
	ctx context.Context, dialog *catalog.Dialog, model *orm.Model, values change.Values, in odoo.Context,
) (rows change.Rows, err error) {
	form, err := p.fillForm(ctx, dialog, model, values, in)
	if err != nil {
		return nil, err
	}
	var ignored catalog.Ignored
	if dialog.Ignores != nil {
		ignored = dialog.Ignores(form)
	}
	for _, name := range ignored.Fields {
		if !orm.IsEmpty(values[name]) {
			return nil, fault.New(fault.Invalid, "changes.arguments_ignored", name, ignored.Fix)
		}
	}
	if ignored.Instead != "" {
		p.warn(locale.Text(ignored.Instead))
	}
	for _, name := range dialog.Shown {
		field := model.Schema().Fields[name]
		if _, filled := form[name]; field == nil || !filled || values[name] != nil ||
			slices.Contains(ignored.Fields, name) {
			continue
		}
		shown := describe.Stored(field, form, p.env.Caller.User.Zone)
		rows = append(rows, change.Row{Label: describe.Label(field), New: shown})
		p.dependOn(orm.Comparable(field, form))
		if field.Required { // a form sends these back, and Odoo does not always compute them in time otherwise
			values[name] = orm.Comparable(field, form)
		}
	}
	return rows, nil
}

// fillForm returns what the dialog's form would hold with the given values in it.
func (p *planner) fillForm(
	ctx context.Context, dialog *catalog.Dialog, model *orm.Model, values change.Values, in odoo.Context,
) (odoo.Record, error) {
	fields := orm.FieldsWhere(model.Schema(), func(field *odoo.Field) bool {
		if slices.Contains(dialog.PreviewedForOne, field.Name) && len(p.change.Request.IDs) > 1 {
			return false
		}
		return field.Stored && !orm.IsAutomatic(field.Name) || slices.Contains(dialog.Shown, field.Name)
	})
	filled, err := p.env.Conn.Preview(ctx, model.Name(), values, fields, in)
	form := odoo.Record{}
	maps.Copy(form, filled)
	maps.Copy(form, values)
	return form, err
}
