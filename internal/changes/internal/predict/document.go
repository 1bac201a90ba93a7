package predict

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/odoo"
)

// Shape is how a model's documents are built in this Odoo.
type Shape struct {
	*catalog.Document
	Model *orm.Model
	// List holds the lines, which are records of LineModel. Both are nil if there are none.
	List      *odoo.Field
	LineModel *orm.Model
}

// Document is one that a change concerns.
type Document struct {
	*Shape
	// ID is 0 for a new one, which holds nothing Before.
	ID            int64
	Before, After orm.Document
	// Edit has its own values, if the change sets any.
	Edit *resolve.Edit
	// Repriced and Redated say whether the change can alter its amounts and its dates.
	Repriced, Redated bool
	// Unknown is true if Odoo could not compute those.
	Unknown bool

	// values are to be written to it, apart from its lines.
	values change.Values
	// set are the values that a button gives it.
	set     odoo.Record
	created []*resolve.Edit
	updated map[int64]*resolve.Edit
	removed []int64
}

// ShapeOf returns nil for a model that the catalog does not know as a document.
func ShapeOf(ctx context.Context, env *orm.Env, model *orm.Model) (s *Shape, err error) {
	known := catalog.For(model.Name()).Document
	if known == nil {
		return nil, nil
	}
	s = &Shape{Document: known, Model: model}
	if lists := fieldsOf(model, known.Lines); lists != nil {
		s.List = lists[0]
		s.LineModel, err = env.Comodel(ctx, s.List)
	}
	return s, err
}

// shape returns that of the change's records or, if those are lines, of their documents.
func (p *predictor) shape(ctx context.Context) (*Shape, error) {
	model := p.change.Model
	if model == nil {
		return nil, nil
	}
	kinds := []change.Kind{change.Create, change.Update, change.Delete}
	if link := orm.DocumentLink(model.Schema()); link != nil && slices.Contains(kinds, p.change.Request.Kind) {
		if known := catalog.For(string(link.Relation)).Document; known == nil || known.Pricing == nil {
			return nil, nil
		}
		var err error
		if model, err = p.env.Comodel(ctx, link); err != nil {
			return nil, err
		}
	}
	return ShapeOf(ctx, p.env, model)
}

func (s *Shape) fields(more ...string) []*odoo.Field {
	names := slices.Concat([]string{"name", s.Party, catalog.CurrencyField}, s.Facts, s.Totals, s.Reads, more)
	if s.Pricing != nil {
		return fieldsOf(s.Model, names, s.Pricing.Inputs, s.Pricing.Dates)
	}
	return fieldsOf(s.Model, names)
}

func (s *Shape) lineFields(more ...string) []*odoo.Field {
	names := slices.Concat([]string{catalog.ProductField, catalog.SectionField}, s.Columns, s.Units, more)
	if s.Pricing != nil {
		return fieldsOf(s.LineModel, names, s.Pricing.LineInputs, s.Pricing.LineOutputs)
	}
	return fieldsOf(s.LineModel, names)
}

// reprices reports whether writing some values can alter a document's amounts, and redates whether its dates.
func (s *Shape) reprices(values change.Values) bool {
	return s.Pricing != nil && (orm.HasAny(values, s.Pricing.Inputs) || values[s.List.Name] != nil ||
		slices.ContainsFunc(fieldsOf(s.Model, s.Totals), func(total *odoo.Field) bool {
			return orm.HasAny(values, firstSteps(total.Sources()))
		}))
}

func (s *Shape) redates(values change.Values) bool {
	return s.Pricing != nil && orm.HasAny(values, s.Pricing.Dates)
}

// complete lets the catalog finish a document.
func (s *Shape) complete(d orm.Document) orm.Document {
	if s.Complete == nil {
		return d
	}
	record := toCatalog(d)
	s.Complete(&record)
	return fromCatalog(record)
}

func toCatalog(d orm.Document) catalog.Record {
	record := catalog.Record{Values: catalog.Values(orm.Merged(d.Values))}
	for _, line := range d.Lines {
		record.Lines = append(record.Lines, catalog.Values(line))
	}
	return record
}

func fromCatalog(record catalog.Record) orm.Document {
	d := orm.Document{Values: odoo.Record(record.Values)}
	for _, line := range record.Lines {
		d.Lines = append(d.Lines, odoo.Record(line))
	}
	return d
}

// Line returns a line before and after an edit of it. Both are nil if the edit is of no line of this document.
func (d *Document) Line(e *resolve.Edit, id int64) (before, after odoo.Record) {
	if at := slices.Index(d.created, e); at >= 0 && len(d.After.Lines) >= len(d.created) {
		return nil, d.After.Lines[len(d.After.Lines)-len(d.created)+at]
	} else if d.updated[id] != e {
		return nil, nil
	}
	return recordWithID(d.Before.Lines, id), recordWithID(d.After.Lines, id)
}

func recordWithID(records []odoo.Record, id int64) odoo.Record {
	if at := slices.IndexFunc(records, func(record odoo.Record) bool { return record.ID() == id }); at >= 0 {
		return records[at]
	}
	return nil
}

// asGiven returns the document with the values that it is given, and nothing recomputed.
func (d *Document) asGiven() orm.Document {
	given := orm.Document{Values: orm.Merged(d.Before.Values, d.set)}
	if d.Edit != nil {
		given.Values = orm.Merged(given.Values, d.Edit.AsRead(d.Before.Values))
	}
	for _, line := range d.Before.Lines {
		if e := d.updated[line.ID()]; e != nil {
			line = orm.Merged(line, e.AsRead(line))
		}
		if !slices.Contains(d.removed, line.ID()) {
			given.Lines = append(given.Lines, line)
		}
	}
	for _, e := range d.created {
		given.Lines = append(given.Lines, e.AsRead(nil))
	}
	return given
}
