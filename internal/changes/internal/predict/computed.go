package predict

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// compute finds what Odoo fills in or recomputes in a record of any model that is no priced document.
// It is left out for several records, each of which would take a call of its own.
func (p *predictor) compute(ctx context.Context) error {
	c := p.change
	if c.Request.Kind != change.Create && c.Request.Kind != change.Update || len(c.Edits) > 1 || len(c.Request.IDs) > 1 ||
		len(p.Documents) > 0 && p.Documents[0].Pricing != nil {
		return nil
	}
	e := c.Edits[0]
	if !e.IsNew() && p.env.Plan.MayChange(e.Model.Name(), e.IDs[0]) {
		return nil
	}
	computed, defaulted, err := p.telling(ctx, e)
	if err != nil {
		return orm.UnlessRefusal(err)
	}
	var answer, defaults odoo.Record
	var calls parallel.Group
	if len(computed) > 0 {
		calls.Go(func() (err error) {
			answer, err = p.recompute(ctx, e, computed)
			return err
		})
		calls.Go(func() error {
			found, err := p.env.Read(ctx, e.Model, e.IDs, odoo.Names(computed)...)
			p.ComputedBefore = orm.Merged(found...)
			return err
		})
	}
	if e.IsNew() {
		calls.Go(func() (err error) {
			defaults, err = p.defaults(ctx, e, defaulted)
			return err
		})
	}
	if err = calls.Wait(); err == nil {
		p.Computed = orm.Merged(defaults, answer)
	}
	return orm.UnlessRefusal(err)
}

// telling finds the fields on an edit's form that it does not set, and that are worth showing: those that Odoo
// computes from its values, and those that may have a default. A default of any other type may be random, or use up a
// number of a sequence.
func (p *predictor) telling(ctx context.Context, e *resolve.Edit) (computed, defaulted []*odoo.Field, err error) {
	form, err := p.env.Form(ctx, e.Model.Name())
	if err != nil {
		return nil, nil, err
	}
	types := []odoo.FieldType{odoo.Many2one, odoo.Selection, odoo.Monetary, odoo.Float, odoo.Date}
	for _, field := range orm.FieldsWhere(e.Model.Schema(), func(field *odoo.Field) bool {
		return field.Stored && form.Fields[field.Name] != nil && slices.Contains(types, field.Type) &&
			e.Values[field.Name] == nil && !orm.IsAutomatic(field.Name)
	}) {
		if dependsOn(e.Model.Schema(), field, e.Values) || e.IsNew() && isComputed(field) {
			computed = append(computed, field)
		} else {
			defaulted = append(defaulted, field)
		}
	}
	return computed, defaulted, nil
}

func (p *predictor) recompute(ctx context.Context, e *resolve.Edit, fields []*odoo.Field) (odoo.Record, error) {
	values, err := p.withPlanned(ctx, e.Model, e.Values, maxPlannedDepth)
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(values, func(name string, _ any) bool { return e.Model.Schema().Fields[name].Type == odoo.Binary })
	form := odoo.Onchange{
		Model: e.Model.Name(), Values: values, Context: p.change.Context.With(change.Values{"recursive_onchanges": false}),
		Spec: odoo.SpecOf(append(fieldsOf(e.Model, e.Model.CurrencyFields(odoo.Names(fields))), fields...)),
	}
	if !e.IsNew() {
		form.ID, form.Changed = e.IDs[0], slices.Sorted(maps.Keys(values))
		for _, field := range fieldsOf(e.Model, form.Changed) {
			if field.Type.IsMany() { // Odoo wants these described
				form.Spec[field] = nil
			}
		}
	}
	answer, err := p.env.Conn.Onchange(ctx, form)
	maps.DeleteFunc(answer, func(name string, _ any) bool { return e.Values[name] != nil })
	return answer, err
}

// defaults returns those of some fields, with the names of the records that they link to.
func (p *predictor) defaults(ctx context.Context, e *resolve.Edit, fields []*odoo.Field) (odoo.Record, error) {
	defaults, err := p.env.Defaults(ctx, e.Model.Name(), odoo.Names(fields), p.change.Context)
	if err != nil {
		return nil, err
	}
	links := slices.DeleteFunc(slices.Clone(fields), func(field *odoo.Field) bool {
		return field.Type != odoo.Many2one || orm.IsEmpty(defaults[field.Name])
	})
	if len(links) == 0 {
		return defaults, nil
	}
	// One onchange names them all. Nothing counts as typed into it that a form would not start with.
	named, err := p.env.Conn.Onchange(ctx, odoo.Onchange{
		Model: e.Model.Name(), Values: change.Values{}, Spec: odoo.SpecOf(links), Context: p.change.Context,
	})
	return orm.Merged(defaults, named), err
}
