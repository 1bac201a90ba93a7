package predict

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/odoo"
)

// This file puts together what Odoo is to compute a document from.

// draft is a document as it goes into an onchange.
type draft struct {
	*Document
	// id is 0 if the values and lines are all that the document holds. Otherwise they are changes to that record.
	id     int64
	header change.Values
	lines  []draftLine
}

// draftLine is a line of a draft. edit is set if the change creates it.
type draftLine struct {
	id     int64
	values change.Values
	edit   *resolve.Edit
}

// draft describes a document as changes to its record if Odoo can compute those as a write would, and otherwise whole.
func (p *predictor) draft(ctx context.Context, document *Document, hasCarrier bool) (*draft, error) {
	d := &draft{Document: document}
	// Odoo would not pass the state that a button sets on to the stored lines, so that document goes whole too.
	if hasCarrier && d.ID > 0 && !p.isPlanned(document) && d.set == nil {
		d.id = d.ID
	}
	if d.Unknown = d.isUnforeseeable(); d.Unknown {
		return d, nil
	}
	for _, step := range []func(context.Context, *draft) error{p.draftHeader, p.draftLines, p.fill} {
		if err := step(ctx, d); err != nil {
			d.Unknown = true
			return d, orm.UnlessRefusal(err)
		}
	}
	return d, nil
}

// isUnforeseeable reports whether Odoo will reprice the lines that a document has in a way that it does not tell.
func (d *Document) isUnforeseeable() bool {
	changes := func(field *odoo.Field) bool {
		value := d.values[field.Name]
		return value != nil && !orm.Equal(value, orm.Comparable(field, d.Before.Values))
	}
	return len(d.Before.Lines) > 0 && slices.ContainsFunc(fieldsOf(d.Model, d.Pricing.Unforeseeable), changes) &&
		slices.ContainsFunc(fieldsOf(d.LineModel, []string{catalog.PriceField}), isComputed)
}

func (p *predictor) draftHeader(ctx context.Context, d *draft) (err error) {
	names := slices.Concat(d.Pricing.Inputs, d.Pricing.Dates)
	d.header, err = p.inputs(ctx, d.Shape, d.Model, names, d.Before.Values, d.values, d.id == 0)
	for asked, ruling := range catalog.For(d.Model.Name()).Overruled {
		if d.id == 0 && !orm.IsEmpty(d.After.Values[ruling]) || !orm.IsEmpty(d.values[ruling]) {
			delete(d.header, asked)
		}
	}
	return err
}

func (p *predictor) draftLines(ctx context.Context, d *draft) error {
	for _, line := range d.Before.Lines {
		if e := d.updated[line.ID()]; !slices.Contains(d.removed, line.ID()) && (d.id == 0 || e != nil) {
			if err := p.draftLine(ctx, d, line, e); err != nil {
				return err
			}
		}
	}
	for _, e := range d.created {
		if err := p.draftLine(ctx, d, nil, e); err != nil {
			return err
		}
	}
	return nil
}

// draftLine adds a line. before is nil for a new one, and e for one that stays as it is.
func (p *predictor) draftLine(ctx context.Context, d *draft, before odoo.Record, e *resolve.Edit) (err error) {
	line, given := draftLine{}, change.Values{}
	if e != nil {
		given = scalarValues(e)
		delete(given, string(d.List.Inverse))
	}
	if before == nil {
		line.edit = e
	} else if d.id != 0 {
		line.id = before.ID()
	}
	if before != nil && orm.HasAny(given, d.Pricing.Together) {
		given = orm.Merged(held(d.LineModel, before, catalog.PriceField, catalog.DiscountField), given)
	}
	line.values, err = p.inputs(ctx, d.Shape, d.LineModel, d.Pricing.LineInputs, before, given, line.id == 0)
	d.lines = append(d.lines, line)
	return err
}

// held returns what a record holds in some fields, as a write takes it.
func held(model *orm.Model, record odoo.Record, names ...string) change.Values {
	values := change.Values{}
	for _, field := range fieldsOf(model, names) {
		if record[field.Name] != nil {
			values[field.Name] = writable(field, record)
		}
	}
	return values
}

// isPlanned reports whether an earlier step is to change a document or one of its lines.
func (p *predictor) isPlanned(d *Document) bool {
	return p.env.Plan.Planned(d.Model.Name(), d.ID) != nil || slices.ContainsFunc(d.Before.Lines,
		func(line odoo.Record) bool { return p.env.Plan.Planned(d.LineModel.Name(), line.ID()) != nil })
}

// scalarValues are an edit's values without its files and its own lists.
func scalarValues(e *resolve.Edit) change.Values {
	values := change.Values{}
	for _, a := range e.Assignments {
		if a.Field.Type != odoo.Binary && a.Field.Type != odoo.One2many {
			values[a.Field.Name] = a.Value
		}
	}
	return values
}

// inputs returns the values of a document or a line for an onchange: those that are given and, if it is described
// whole, what it holds or gets by default in some fields. before is nil for a new record.
func (p *predictor) inputs(
	ctx context.Context, s *Shape, model *orm.Model, names []string, before odoo.Record, given change.Values,
	whole bool,
) (change.Values, error) {
	values := change.Values{}
	if whole && before == nil {
		defaults, err := p.env.Defaults(ctx, model.Name(), s.overridable(model), p.change.Context)
		if err != nil {
			return nil, err
		}
		maps.Copy(values, defaults)
	}
	for _, field := range fieldsOf(model, names) {
		recomputed := !field.Readonly && dependsOn(model.Schema(), field, given)
		if whole && before[field.Name] != nil && !recomputed {
			values[field.Name] = writable(field, before)
		}
	}
	for name, value := range given {
		if commands, isList := value.([]any); isList && model.Schema().Fields[name].Type == odoo.Many2many {
			held, _ := values[name].([]any)
			value = slices.Concat(held, commands)
		}
		values[name] = value
	}
	return p.withPlanned(ctx, model, values, maxPlannedDepth)
}

// overridable names the inputs that Odoo computes unless they have a default. An onchange computes them regardless.
func (s *Shape) overridable(model *orm.Model) []string {
	names := s.Pricing.Inputs
	if model.Name() != s.Model.Name() {
		if s.Pricing.Together != nil { // those are sent as they are shown
			return nil
		}
		names = s.Pricing.LineInputs
	}
	return odoo.Names(slices.DeleteFunc(fieldsOf(model, names), func(field *odoo.Field) bool {
		return !isComputed(field) || field.Readonly
	}))
}

// writable returns a record's value as a write takes it.
func writable(field *odoo.Field, record odoo.Record) any {
	if field.Type.IsMany() {
		return []any{odoo.SetCommand(record.IDs(field.Name))}
	}
	return orm.Comparable(field, record)
}

// maxPlannedDepth bounds how far withPlanned follows links.
const maxPlannedDepth = 2

// withPlanned puts the values of each record that an earlier step is to make or to change in place of the link to it.
// In an onchange, Odoo takes those for a record that it does not save either.
func (p *predictor) withPlanned(
	ctx context.Context, model *orm.Model, values change.Values, depth int,
) (change.Values, error) {
	values = maps.Clone(values)
	for name, value := range values {
		field := model.Schema().Fields[name]
		id, isID := value.(int64)
		if !isID || field == nil || field.Type != odoo.Many2one {
			continue
		}
		given := p.plannedValues(string(field.Relation), id)
		if given == nil || depth == 0 {
			if id < 0 {
				values[name] = false
			}
			continue
		}
		comodel, err := p.env.Comodel(ctx, field)
		if err == nil && id < 0 {
			given, err = p.withAccounts(ctx, comodel, given)
		}
		if err == nil {
			values[name], err = p.withPlanned(ctx, comodel, given, depth-1)
		}
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}
