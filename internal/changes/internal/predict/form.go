package predict

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/odoo"
)

// fillForm finds what the form of a dialog in the catalog would hold with the given values in it.
func (p *predictor) fillForm(ctx context.Context) error {
	c := p.change
	if c.Wizard == nil || c.Wizard.Known == nil {
		return nil
	}
	dialog, e := c.Wizard.Known, c.Edits[0]
	fields := orm.FieldsWhere(e.Model.Schema(), func(field *odoo.Field) bool {
		if slices.Contains(dialog.PreviewedForOne, field.Name) && len(c.Request.IDs) > 1 {
			return false
		}
		return field.Stored && !orm.IsAutomatic(field.Name) || slices.Contains(dialog.Shown, field.Name) ||
			slices.Contains(dialog.Reads, field.Name)
	})
	form := odoo.Onchange{
		Model: e.Model.Name(), Values: e.Values, Spec: odoo.SpecOf(fields), Context: c.DialogContext(),
	}
	early := slices.ContainsFunc(c.Request.IDs, func(id int64) bool { return p.env.Plan.MayChange(c.Model.Name(), id) })
	if early && dialog.Assumes != nil {
		p.Form = orm.Merged(odoo.Record(dialog.Assumes(len(c.Request.IDs))), e.AsRead(nil))
		return nil
	} else if early { // its records are not ready, so it is opened on none
		form.Context, form.Spec = c.Context, odoo.SpecOf(fieldsOf(e.Model, dialog.Reads))
	}
	answer, err := p.env.Conn.Onchange(ctx, form)
	p.answer = p.asRead(e.Model, nil, answer, fields)
	if early {
		err = orm.UnlessRefusal(err)
	} else if err == nil {
		err = p.chooseAgain(ctx, e, form, fields)
	}
	p.Form = orm.Merged(p.answer, e.AsRead(nil))
	return err
}

// chooseAgain types the links into a form again that opening it has replaced, as Odoo 14 does a payment's currency.
func (p *predictor) chooseAgain(ctx context.Context, e *resolve.Edit, form odoo.Onchange, fields []*odoo.Field) error {
	links := slices.DeleteFunc(e.Fields(), func(field *odoo.Field) bool { return field.Type != odoo.Many2one })
	chosen := replaced(links, e.Values, p.answer)
	if len(chosen) == 0 {
		return nil
	}
	form.Values = orm.Merged(held(e.Model, p.answer, odoo.Names(fields)...), chosen)
	form.Changed = slices.Sorted(maps.Keys(chosen))
	answer, err := p.env.Conn.Onchange(ctx, form)
	given := e.AsRead(nil)
	for name := range chosen {
		p.answer[name] = given[name]
	}
	p.answer = p.asRead(e.Model, p.answer, answer, nil)
	return err
}
