package predict

import (
	"cmp"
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
	if c.Request.Kind != change.Create && c.Request.Kind != change.Update ||
		len(p.Documents) > 0 && p.Documents[0].Pricing != nil {
		return nil
	}
	if len(c.Edits) > 1 || len(c.Request.IDs) > 1 {
		p.Uncomputed = slices.ContainsFunc(c.Edits, func(e *resolve.Edit) bool {
			computed, defaulted, _ := p.telling(ctx, e) // without its form, nothing would be shown of one either
			return len(computed)+len(defaulted) > 0
		})
		return nil
	}
	e := c.Edits[0]
	if !e.IsNew() && p.env.Plan.MayChange(e.Model.Name(), e.IDs[0]) {
		return nil
	}
	computed, defaulted, err := p.telling(ctx, e)
	if err == nil && e.IsNew() {
		err = p.computeNew(ctx, e, computed, defaulted)
	} else if err == nil && len(computed) > 0 {
		err = p.recompute(ctx, e, computed)
	}
	p.Uncomputed = err != nil
	return orm.UnlessRefusal(err)
}

// prefetchDefaults lets the defaults that compute needs share a call with those that the checks need.
func (p *predictor) prefetchDefaults(ctx context.Context, prefetch *orm.Prefetch) error {
	c := p.change
	if c.Request.Kind != change.Create || len(c.Edits) != 1 {
		return nil
	}
	computed, defaulted, err := p.telling(ctx, c.Edits[0])
	prefetch.Defaults(c.Model.Name(), odoo.Names(slices.Concat(computed, defaulted)), c.Context)
	return err
}

// telling finds the fields on an edit's form that it does not set, and that are worth showing: those that Odoo
// computes from its values, and those of a new record that may have a default. A default of any other type may be
// random, or use up a number of a sequence.
func (p *predictor) telling(ctx context.Context, e *resolve.Edit) (computed, defaulted []*odoo.Field, err error) {
	form, err := p.env.Form(ctx, e.Model.Name())
	if err != nil {
		return nil, nil, err
	}
	types := []odoo.FieldType{odoo.Many2one, odoo.Selection, odoo.Monetary, odoo.Float, odoo.Date}
	for _, field := range orm.FieldsWhere(e.Model.Schema(), func(field *odoo.Field) bool {
		return field.Stored && form.Fields[field.Name] != nil && slices.Contains(types, field.Type) &&
			e.Assignment(field.Name) == nil && e.Values[field.Name] == nil && !orm.IsAutomatic(field.Name)
	}) {
		if dependsOn(e.Model.Schema(), field, e.Values) || e.IsNew() && isComputed(field) {
			computed = append(computed, field)
		} else if e.IsNew() {
			defaulted = append(defaulted, field)
		}
	}
	return computed, defaulted, nil
}

// computeNew has one onchange compute a new record's fields, and name the records that its defaults link to.
// As in saving, a default comes before what Odoo would compute.
func (p *predictor) computeNew(ctx context.Context, e *resolve.Edit, computed, defaulted []*odoo.Field) error {
	all := slices.Concat(computed, defaulted)
	defaults, err := p.env.Defaults(ctx, e.Model.Name(), odoo.Names(all), p.change.Context)
	if err != nil {
		return err
	}
	asked := slices.DeleteFunc(all, func(field *odoo.Field) bool {
		return !slices.Contains(computed, field) && (field.Type != odoo.Many2one || orm.IsEmpty(defaults[field.Name]))
	})
	answer, err := p.onchange(ctx, e, asked)
	if err != nil {
		return err
	}
	for name, value := range defaults {
		switch field := e.Model.Schema().Fields[name]; {
		case field.Type != odoo.Many2one || orm.IsEmpty(value):
			answer[name] = value
		case !orm.Equal(orm.Comparable(field, answer), value): // the form replaced it, so its name is not known
			delete(answer, name)
		}
	}
	p.Computed = answer
	return nil
}

func (p *predictor) recompute(ctx context.Context, e *resolve.Edit, fields []*odoo.Field) error {
	var answer odoo.Record
	var calls parallel.Group
	calls.Go(func() (err error) {
		answer, err = p.onchange(ctx, e, fields)
		return err
	})
	found, err := p.env.Read(ctx, e.Model, e.IDs, odoo.Names(fields)...)
	if err = cmp.Or(calls.Wait(), err); err == nil {
		p.Computed, p.ComputedBefore = answer, orm.Merged(found...)
	}
	return err
}

// onchange returns what a form would hold in some fields, given an edit's values.
func (p *predictor) onchange(ctx context.Context, e *resolve.Edit, fields []*odoo.Field) (odoo.Record, error) {
	values, err := p.withPlanned(ctx, e.Model, e.Values, maxPlannedDepth)
	if err != nil || len(fields) == 0 {
		return odoo.Record{}, err
	}
	maps.DeleteFunc(values, func(name string, _ any) bool { return e.Model.Schema().Fields[name].Type == odoo.Binary })
	form := odoo.Onchange{
		Model: e.Model.Name(), Values: values,
		Context: p.change.Context.With(change.Values{"recursive_onchanges": false}),
		Spec:    odoo.SpecOf(append(fieldsOf(e.Model, e.Model.CurrencyFields(odoo.Names(fields))), fields...)),
	}
	if !e.IsNew() {
		form.ID, form.Changed = e.IDs[0], slices.Sorted(maps.Keys(values))
	}
	given := fieldsOf(e.Model, slices.Collect(maps.Keys(values)))
	for _, field := range given {
		if field.Type.IsMany() || isComputed(field) { // Odoo wants a list described, and may replace what it computes
			form.Spec[field] = nil
		}
	}
	answer, err := p.env.Conn.Onchange(ctx, form)
	others := replaced(given, values, answer)
	maps.DeleteFunc(answer, func(name string, _ any) bool {
		return e.Values[name] != nil || dependsOn(e.Model.Schema(), e.Model.Schema().Fields[name], others)
	})
	return answer, err
}

// replaced returns those of the given values, apart from lists, for which an onchange has answered with others.
func replaced(fields []*odoo.Field, given change.Values, answer odoo.Record) change.Values {
	values := change.Values{}
	for _, field := range fields {
		value := given[field.Name]
		if value != nil && answer[field.Name] != nil && !field.Type.IsMany() &&
			!orm.Equal(orm.Comparable(field, answer), value) {
			values[field.Name] = value
		}
	}
	return values
}
