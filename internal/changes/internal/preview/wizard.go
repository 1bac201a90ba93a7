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
)

// wizard prepares the dialog that an action fills in.
func (p *previewer) wizard(ctx context.Context) error {
	c, e := p.change, p.change.Edits[0]
	entries, err := p.edit(ctx, e)
	if err != nil {
		return err
	}
	button, values := c.Wizard.Button, maps.Clone(e.Values)
	entry := change.Entry{Name: locale.New("summary.answer_dialog", button.Title()), Rows: entries[0].Rows}
	call := change.Call{
		Op: change.OpOpenedWizard, Model: e.Model.Name(), Context: c.Context.On(c.Model.Name(), c.Request.IDs),
		Values: []change.Values{values}, Method: button.Method, ButtonContext: button.Context,
	}
	if known := c.Wizard.Known; known != nil {
		rows, err := p.showDefaults(known, e.Model, values)
		if err != nil {
			return err
		}
		if entry.Rows = append(entry.Rows, rows...); c.Wizard.Direct {
			entry.Name, call.Op, call.Context = locale.Text(known.Label), change.OpWizard, c.DialogContext()
		}
	}
	if len(entry.Rows) > 0 || !c.Wizard.Direct { // else the title says it all
		p.addEntries(entry)
	}
	p.addCall(call)
	return nil
}

// showDefaults shows what Odoo will fill in by itself, such as the amount of a payment, and adds the required ones of
// those to values. It refuses a value that Odoo would ignore.
func (p *previewer) showDefaults(
	dialog *catalog.Dialog, model *orm.Model, values change.Values,
) (rows change.Rows, err error) {
	form := p.prediction.Form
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
		rows = append(rows, change.Row{Label: describe.Label(field), Field: name, New: shown})
		p.dependOn(orm.Comparable(field, form))
		if field.Required { // a form sends these back, and Odoo does not always compute them in time otherwise
			values[name] = orm.Comparable(field, form)
		}
	}
	return rows, nil
}
