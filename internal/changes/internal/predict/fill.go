package predict

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// In some versions only the form takes a document's terms from its party, and a line's price and taxes from its
// product. This file asks the form for those, so that they are both shown and sent.

// fill adds to a draft what its form would.
func (p *predictor) fill(ctx context.Context, d *draft) error {
	unfilled := slices.DeleteFunc(slices.Clone(d.lines), func(line draftLine) bool {
		return line.edit == nil || !d.needsFilling(line.values)
	})
	// A program that uses Odoo's own API expects what that does.
	if !p.change.Request.AsForm {
		d.Unknown = len(unfilled) > 0 && !catalog.For(d.LineModel.Name()).PricedByForm
		return nil
	}
	if err := cmp.Or(p.fillHeader(ctx, d), p.leaveUntaxed(ctx, d, unfilled)); err != nil {
		return err
	}
	header := d.header
	if d.id != 0 {
		header = orm.Merged(header, change.Values{"id": d.id})
	}
	groups, err := p.groupAlike(ctx, d, unfilled)
	if err != nil {
		return err
	}
	return parallel.Each(ctx, orm.MaxParallel, groups, func(lines []draftLine) error {
		filled, err := p.fillLine(ctx, d, header, lines[0].values)
		for _, line := range lines {
			maps.Copy(line.values, filled)
		}
		return err
	})
}

// leaveUntaxed gives no taxes to the lines whose product has none. See catalog.Pricing.TaxesOf.
func (p *predictor) leaveUntaxed(ctx context.Context, d *draft, lines []draftLine) error {
	if d.Pricing.TaxesOf == nil || !d.IsComputedByForm() || len(lines) == 0 {
		return nil
	}
	products, err := p.env.Comodel(ctx, d.LineModel.Schema().Fields[catalog.ProductField])
	if err != nil {
		return err
	}
	ids, taxes := productsOf(lines), d.Pricing.TaxesOf(catalog.Values(d.After.Values))
	found, err := p.env.Read(ctx, products, orm.Existing(ids), taxes)
	for i, line := range lines {
		if product := recordWithID(found, ids[i]); product != nil && line.values[catalog.TaxesField] == nil &&
			orm.IsEmpty(product[taxes]) {
			line.values[catalog.TaxesField] = []any{odoo.SetCommand(nil)}
		}
	}
	return err
}

func productsOf(lines []draftLine) (ids []int64) {
	for _, line := range lines {
		ids = append(ids, line.edit.AsRead(nil).Link(catalog.ProductField).ID)
	}
	return ids
}

// needsFilling reports whether saving would complete a new line with a product otherwise than its form.
func (s *Shape) needsFilling(line change.Values) bool {
	return !orm.IsEmpty(line[catalog.ProductField]) &&
		slices.ContainsFunc(fieldsOf(s.LineModel, s.Pricing.LineFilled), func(field *odoo.Field) bool {
			return line[field.Name] == nil && (!isComputed(field) || slices.Contains(s.Pricing.Together, field.Name))
		})
}

// products returns the model of the products of a document's lines, if their form adds nothing but their taxes.
func (p *predictor) products(ctx context.Context, s *Shape) *orm.Model {
	if s.Pricing == nil || s.Pricing.TaxedBy == "" || len(missing(s.LineModel, s.Pricing.LineFilled, nil)) != 1 {
		return nil
	}
	model, _ := p.env.Comodel(ctx, s.LineModel.Schema().Fields[catalog.ProductField]) // without it, each line is asked
	return model
}

// prefetchProducts collects what groupAlike reads, of the products that are given by their ids.
func (p *predictor) prefetchProducts(ctx context.Context, s *Shape, prefetch *orm.Prefetch) {
	var ids []int64
	for e := range p.change.AllEdits() {
		if a := e.Assignment(catalog.ProductField); a != nil && a.Link.ID > 0 && e.IsNew() {
			ids = append(ids, a.Link.ID)
		}
	}
	if products := p.products(ctx, s); products != nil && len(orm.Unique(ids)) > 1 {
		prefetch.Read(products, ids, s.Pricing.TaxedBy)
	}
}

// groupAlike groups the lines to which the form adds the same.
func (p *predictor) groupAlike(ctx context.Context, d *draft, lines []draftLine) ([][]draftLine, error) {
	ids, products := productsOf(lines), p.products(ctx, d.Shape)
	var found []odoo.Record
	if products != nil && len(orm.Unique(ids)) > 1 {
		var err error
		if found, err = p.env.Read(ctx, products, ids, d.Pricing.TaxedBy); err != nil {
			return nil, err
		}
	}
	groups := map[string][]draftLine{}
	for i, line := range lines {
		key := orm.JSON(line.values)
		if products != nil {
			taxes := cmp.Or[any](recordWithID(found, ids[i])[d.Pricing.TaxedBy], ids[i])
			key = fmt.Sprint(taxes, len(missing(d.LineModel, d.Pricing.LineFilled, line.values)))
		}
		groups[key] = append(groups[key], line)
	}
	return slices.Collect(maps.Values(groups)), nil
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

// fillLine chooses a line's product in the form, and then types again what that has reset. It returns what that adds.
func (p *predictor) fillLine(ctx context.Context, d *draft, header, values change.Values) (change.Values, error) {
	fields := missing(d.LineModel, d.Pricing.LineFilled, values)
	if values[catalog.PriceField] != nil { // a pricelist's discount is off the pricelist's price
		fields = slices.DeleteFunc(fields, func(field *odoo.Field) bool { return field.Name == catalog.DiscountField })
	}
	if len(fields) == 0 {
		return nil, nil
	}
	typed := [][]string{{catalog.ProductField}}
	if retyped := odoo.Names(fieldsOf(d.LineModel, d.Pricing.Retyped)); orm.HasAny(values, retyped) &&
		slices.Contains(odoo.Names(fields), catalog.PriceField) {
		typed = append(typed, slices.DeleteFunc(retyped, func(name string) bool { return values[name] == nil }))
	}
	filled := change.Values{}
	for _, changed := range typed {
		answer, err := p.env.Conn.Onchange(ctx, odoo.Onchange{
			Model: d.LineModel.Name(), Changed: changed, Triggers: changed, Spec: odoo.SpecOf(fields),
			Values: orm.Merged(values, filled, change.Values{string(d.List.Inverse): header}), Context: p.contextOf(d),
		})
		if err != nil {
			return nil, err
		}
		maps.Copy(filled, held(d.LineModel, p.asRead(d.LineModel, nil, answer, nil), odoo.Names(fields)...))
	}
	return filled, nil
}

// keepFilled notes the values that are to be sent with a draft: all that was shown of those which saving would have
// filled in its own way, or not at all.
func (p *predictor) keepFilled(d *draft) {
	if !p.change.Request.AsForm || d.Unknown {
		return
	}
	for _, e := range d.created {
		_, line := d.Line(e, 0)
		quantity := d.LineModel.Schema().Fields[d.Columns[0]]
		if catalog.IsHeading(catalog.Values(line)) && quantity.Required {
			p.addFilled(e, change.Values{quantity.Name: 0.0}) // the form gives a heading none
		} else if d.needsFilling(e.Values) {
			p.addFilled(e, held(d.LineModel, line, d.Pricing.LineFilled...))
		}
	}
	// Among several new invoices, Odoo 19 leaves some due today, whatever their terms.
	for date, from := range d.Follows {
		if d.ID == 0 && d.Edit != nil && len(p.Documents) > 1 && !orm.IsEmpty(d.After.Values[from]) {
			p.addFilled(d.Edit, held(d.Model, d.After.Values, date))
		}
	}
}

func (p *predictor) addFilled(e *resolve.Edit, values change.Values) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(values, func(name string, _ any) bool { return e.Values[name] != nil })
	p.Filled[e] = orm.Merged(p.Filled[e], values)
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
