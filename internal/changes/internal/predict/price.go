package predict

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/odoo"
)

// This file has Odoo compute documents that it does not save.

// edits computes the documents whose amounts or dates a create, an update or a delete can alter.
func (p *predictor) edits(ctx context.Context) error {
	if err := p.price(ctx, p.Documents); err != nil {
		return err
	}
	for _, d := range p.Documents {
		if err := cmp.Or(p.checkKept(d), p.checkPriced(d)); err != nil {
			return err
		}
	}
	return nil
}

// checkKept refuses a date that was asked for, and that Odoo would replace with one that it computes.
func (p *predictor) checkKept(d *Document) error {
	if d.Edit == nil || d.Unknown || !p.change.Request.AsForm {
		return nil
	}
	for asked, ruling := range catalog.For(d.Model.Name()).Overruled {
		if value := d.values[asked]; !orm.IsEmpty(value) && d.After.Values[asked] != value {
			return d.Edit.Path.Field(asked).Wrap(fault.New(fault.Invalid, "changes.value_overruled", ruling))
		}
	}
	return nil
}

// price fills in After for those of some documents, all of one shape, that are repriced or redated.
func (p *predictor) price(ctx context.Context, documents []*Document) error {
	documents = slices.DeleteFunc(slices.Clone(documents), func(d *Document) bool {
		return d.Unknown || !d.Repriced && !d.Redated
	})
	if len(documents) == 0 {
		return nil
	}
	carrier, err := p.carrier(ctx, documents[0].Shape)
	if err != nil {
		return err
	}
	drafts, err := parallel.Map(ctx, orm.MaxParallel, documents, func(d *Document) (*draft, error) {
		return p.draft(ctx, d, carrier != nil)
	})
	if err != nil {
		return err
	}
	if err := p.ask(ctx, carrier, drafts); err != nil {
		return err
	}
	err = p.ask(ctx, carrier, slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return !d.redraft() }))
	for _, d := range drafts {
		p.keepFilled(d)
	}
	return err
}

// ask has Odoo compute some drafts, in one call if there is a carrier.
func (p *predictor) ask(ctx context.Context, carrier *odoo.Field, drafts []*draft) error {
	drafts = slices.DeleteFunc(slices.Clone(drafts), func(d *draft) bool { return d.Unknown })
	if carrier != nil {
		return p.priceTogether(ctx, carrier, drafts)
	}
	return parallel.Each(ctx, orm.MaxParallel, drafts, func(d *draft) error { return p.priceAlone(ctx, d) })
}

// carrier returns the list of catalog.Pricing.Carrier, or nil if this Odoo has none.
func (p *predictor) carrier(ctx context.Context, s *Shape) (*odoo.Field, error) {
	if !p.env.Conn.Server().Version.HasFieldSpecs() {
		return nil, nil
	}
	model, err := p.env.UncheckedModel(ctx, s.Pricing.Carrier.Model)
	if err != nil {
		return nil, orm.UnlessRefusal(err)
	}
	return model.Schema().Fields[s.Pricing.Carrier.Name], nil
}

func (s *Shape) spec() odoo.Spec {
	spec := odoo.SpecOf(s.fields(s.Pricing.Outputs...))
	spec[s.List] = odoo.SpecOf(s.lineFields())
	return spec
}

func (p *predictor) priceTogether(ctx context.Context, carrier *odoo.Field, drafts []*draft) error {
	if len(drafts) == 0 {
		return nil
	}
	s, commands := drafts[0].Shape, []any{}
	for _, d := range drafts {
		values := maps.Clone(d.header)
		if lines := d.commands(nil); len(lines) > 0 {
			values[s.List.Name] = lines
		}
		commands = append(commands, command(d.id, s.Model, values))
	}
	answer, err := p.env.Conn.Onchange(ctx, odoo.Onchange{
		Model: s.Pricing.Carrier.Model, Values: change.Values{carrier.Name: commands},
		Spec: odoo.Spec{carrier: s.spec()}, Context: p.change.Context,
	})
	computed, _ := answer[carrier.Name].([]odoo.Record)
	for i, d := range drafts {
		if d.Unknown = len(computed) != len(drafts); !d.Unknown {
			p.take(d, computed[i])
		}
	}
	return orm.UnlessRefusal(err)
}

// IsComputedByForm reports whether this Odoo computes the amounts in onchange methods, going by catalog.Pricing.Marks.
func (s *Shape) IsComputedByForm() bool {
	return s.Pricing != nil && len(fieldsOf(s.LineModel, slices.Collect(maps.Keys(s.Pricing.Marks)))) > 0
}

func (p *predictor) priceAlone(ctx context.Context, d *draft) error {
	o := odoo.Onchange{Model: d.Model.Name(), Values: maps.Clone(d.header), Spec: d.spec(), Context: p.contextOf(d)}
	list, marks := d.List, change.Values{}
	if d.IsComputedByForm() {
		list, marks, o.Triggers = d.Model.Schema().Fields[d.Pricing.SentIn], d.Pricing.Marks, d.Pricing.Triggers
		o.Spec[list] = odoo.SpecOf(fieldsOf(d.LineModel, d.Pricing.SentInOutputs))
	}
	o.Values[list.Name] = d.commands(marks)
	answer, err := p.env.Conn.Onchange(ctx, o)
	if d.Unknown = err != nil; err == nil {
		if items, _ := answer[list.Name].([]odoo.Record); list != d.List {
			answer[list.Name] = toCatalog(orm.Document{Lines: items}).Lines
		}
		p.take(d, answer)
	}
	return orm.UnlessRefusal(err)
}

func (p *predictor) contextOf(d *draft) odoo.Context {
	defaults := change.Values{}
	for _, name := range d.Pricing.InContext {
		if value := d.header[name]; !orm.IsEmpty(value) {
			defaults["default_"+name] = value
		}
	}
	return p.change.Context.With(defaults)
}

// commands returns the draft's lines as commands, each new one with some more values.
func (d *draft) commands(more change.Values) []any {
	commands := []any{}
	for _, id := range d.removed {
		switch {
		case d.id == 0:
		case len(d.header) == 0:
			commands = append(commands, odoo.CommandDelete.On(id))
		default: // Odoo may recompute the line for the other values, and fails if it has left its document by then
			commands = append(commands, command(id, d.LineModel, change.Values{d.Columns[0]: 0}))
		}
	}
	for _, line := range d.lines {
		values := orm.Merged(line.values, more)
		if values[catalog.PriceField] != nil {
			pinned := odoo.Record(d.Pricing.Pinned)
			maps.Copy(values, held(d.LineModel, pinned, slices.Collect(maps.Keys(pinned))...))
		}
		commands = append(commands, command(line.id, d.LineModel, values))
	}
	return commands
}

// command creates a record or, if it has an id, updates it.
func command(id int64, model *orm.Model, values change.Values) []any {
	if id == 0 {
		return odoo.CreateCommand(values)
	}
	return []any{int64(odoo.CommandUpdate), id, odoo.SourcesFirst{Schema: model.Schema(), Values: values}}
}

// take makes Odoo's answer the document's After.
func (p *predictor) take(d *draft, answer odoo.Record) {
	given := d.asGiven()
	lines, _ := answer[d.List.Name].([]odoo.Record)
	lines = slices.DeleteFunc(lines, func(line odoo.Record) bool {
		return d.id != 0 && slices.Contains(d.removed, line.ID())
	})
	if d.Unknown = d.Repriced && len(lines) != len(given.Lines); d.Unknown {
		return
	}
	delete(answer, d.List.Name)
	if !d.Repriced { // an invoice's taxes may have been corrected by hand, which a new date leaves alone
		maps.DeleteFunc(answer, func(name string, _ any) bool { return !slices.Contains(d.Pricing.Dates, name) })
		lines = given.Lines
	} else {
		for i, line := range lines {
			own := given.Lines[i]
			if d.id != 0 && line.ID() != 0 {
				own = recordWithID(given.Lines, line.ID())
			}
			lines[i] = p.asRead(d.LineModel, own, line, d.lineFields())
		}
	}
	if d.id == 0 { // a copy has no number, and no history
		delete(answer, "name")
	}
	d.After = d.complete(orm.Document{Values: p.asRead(d.Model, given.Values, answer, nil), Lines: lines})
}

// asRead returns a record with an onchange's answer over it, in the form that a read gives.
// Odoo leaves out the empty lists among the fields that were asked for.
func (p *predictor) asRead(model *orm.Model, record, answer odoo.Record, asked []*odoo.Field) odoo.Record {
	read := orm.Merged(record)
	for _, field := range asked {
		if field.Type.IsMany() {
			read[field.Name] = []any{}
		}
	}
	for name, value := range answer {
		if linked, isList := value.([]odoo.Record); isList {
			value = p.env.StoreNames(string(model.Schema().Fields[name].Relation), linked)
		}
		if record.Link(name).ID >= 0 { // Odoo answers with no link to a record that does not exist yet
			read[name] = value
		}
	}
	return read
}
