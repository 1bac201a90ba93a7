package predict

import (
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// In older versions only the form takes a document's terms from its party, and a line's price and taxes from its
// product. This file asks the form for those, so that they are both shown and sent.

// fill adds to a draft what its form would.
func (p *predictor) fill(ctx context.Context, d *draft) error {
	var unfilled []draftLine
	for _, line := range d.lines {
		if line.edit != nil && !orm.IsEmpty(line.values[catalog.ProductField]) &&
			len(missing(d.LineModel, d.Pricing.LineFilled, line.values)) > 0 {
			unfilled = append(unfilled, line)
		}
	}
	// A program that uses Odoo's own API expects what that does.
	if !p.change.Request.AsForm {
		d.Unknown = unfilled != nil && !catalog.For(d.LineModel.Name()).PricedByForm
		return nil
	}
	if err := p.fillHeader(ctx, d); err != nil {
		return err
	}
	header := d.header
	if d.id != 0 {
		header = orm.Merged(header, change.Values{"id": d.id})
	}
	return parallel.Each(ctx, orm.MaxParallel, unfilled, func(line draftLine) error {
		return p.fillLine(ctx, d, header, line.values)
	})
}

// missing returns those of some fields that have no value, and that saving does not compute.
func missing(model *orm.Model, names []string, values change.Values) []*odoo.Field {
	return slices.DeleteFunc(fieldsOf(model, names), func(field *odoo.Field) bool {
		return values[field.Name] != nil || isComputed(field)
	})
}

func (p *predictor) fillHeader(ctx context.Context, d *draft) error {
	fields := missing(d.Model, d.Pricing.Filled, d.header)
	if d.Before.Values != nil || len(fields) == 0 {
		return nil
	}
	// The other inputs come along, since Odoo cannot compute lines without their defaults.
	asked := append(missing(d.Model, d.Pricing.Inputs, d.header), fields...)
	form := odoo.Onchange{
		Model: d.Model.Name(), Values: d.header, Spec: odoo.SpecOf(asked), Context: p.contextOf(d),
		Triggers: append(odoo.Names(fields), d.Party),
	}
	answer, err := p.env.Conn.Onchange(ctx, form)
	if _, isPlanned := d.header[d.Party].(change.Values); isPlanned && err == nil {
		err = p.fillRequired(ctx, d, form, answer)
	}
	filled := change.Values{}
	for _, field := range asked {
		if !orm.IsEmpty(answer[field.Name]) {
			if d.header[field.Name] = writable(field, answer); slices.Contains(fields, field) {
				filled[field.Name] = d.header[field.Name]
			}
		}
	}
	p.addFilled(d.Edit, filled)
	return err
}

// fillRequired completes the answer for a party that does not exist yet, which Odoo gives no pricelist.
// The person's own contact stands in for it. The step is checked with the real one before it runs.
func (p *predictor) fillRequired(ctx context.Context, d *draft, form odoo.Onchange, answer odoo.Record) error {
	own, err := p.env.Conn.SearchIDs(ctx, odoo.Search{
		Model: orm.ContactModel, Where: odoo.In("user_ids", []int64{p.env.Caller.User.ID}), Context: p.env.Context,
	})
	if err != nil || len(own) == 0 {
		return err
	}
	form.Values = orm.Merged(form.Values, change.Values{d.Party: own[0]})
	other, err := p.env.Conn.Onchange(ctx, form)
	for field := range form.Spec {
		if field.Required && field.Relation != orm.ContactModel && orm.IsEmpty(answer[field.Name]) {
			answer[field.Name] = other[field.Name]
		}
	}
	return err
}

// fillLine chooses a line's product in the form, and then types again what that has reset.
func (p *predictor) fillLine(ctx context.Context, d *draft, header, values change.Values) error {
	fields := missing(d.LineModel, d.Pricing.LineFilled, values)
	if values[catalog.PriceField] != nil { // a pricelist's discount is off the pricelist's price
		fields = slices.DeleteFunc(fields, func(field *odoo.Field) bool { return field.Name == catalog.DiscountField })
	}
	typed := [][]string{{catalog.ProductField}}
	if retyped := odoo.Names(fieldsOf(d.LineModel, d.Pricing.Retyped)); orm.HasAny(values, retyped) &&
		slices.Contains(odoo.Names(fields), catalog.PriceField) {
		typed = append(typed, slices.DeleteFunc(retyped, func(name string) bool { return values[name] == nil }))
	}
	for _, changed := range typed {
		form := odoo.Onchange{
			Model: d.LineModel.Name(), Values: orm.Merged(values, change.Values{string(d.List.Inverse): header}),
			Changed: changed, Triggers: changed, Spec: odoo.SpecOf(fields), Context: p.contextOf(d),
		}
		answer, err := orm.Memoize(p.env, fmt.Sprintln("line", changed, orm.JSON(form.Values)), func() (odoo.Record, error) {
			return p.env.Conn.Onchange(ctx, form)
		})
		if err != nil {
			return err
		}
		read := p.asRead(d.LineModel, nil, answer, nil)
		for _, field := range fields {
			if read[field.Name] != nil {
				values[field.Name] = writable(field, read)
			}
		}
	}
	return nil
}

// keepFilled notes the values that are to be sent with a draft's new lines: all that was shown of those which saving
// would have filled in its own way, or not at all.
func (p *predictor) keepFilled(d *draft) {
	if !p.change.Request.AsForm || d.Unknown {
		return
	}
	for _, e := range d.created {
		if e.Values[catalog.ProductField] == nil || len(missing(d.LineModel, d.Pricing.LineFilled, e.Values)) == 0 {
			continue
		}
		_, line := d.Line(e, 0)
		filled := change.Values{}
		for _, field := range fieldsOf(d.LineModel, d.Pricing.LineFilled) {
			if e.Values[field.Name] == nil && line[field.Name] != nil {
				filled[field.Name] = writable(field, line)
			}
		}
		p.addFilled(e, filled)
	}
}

func (p *predictor) addFilled(e *resolve.Edit, values change.Values) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.Filled[e] = values
}

// checkPriced keeps a product from being billed at 0, where only the form prices a line and has not done so.
func (p *predictor) checkPriced(d *Document) error {
	if !d.Unknown || !p.change.Request.AsForm || d.LineModel == nil || !catalog.For(d.LineModel.Name()).PricedByForm {
		return nil
	}
	for _, e := range d.created {
		unpriced := missing(d.LineModel, []string{catalog.PriceField, catalog.TaxesField}, e.Values)
		if e.Values[catalog.ProductField] != nil && len(unpriced) > 0 &&
			!orm.HasAny(e.Values, catalog.For(d.LineModel.Name()).PriceSubstitutes) {
			return e.Path.Wrap(fault.New(fault.Invalid, "changes.price_needed"))
		}
	}
	return nil
}
