package preview

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/predict"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// This file adds to a summary's entries what the change is predicted to come to. Those rows bind the approval.

// figures are some fields of a record, as they are and as they will be.
type figures struct {
	model         *orm.Model
	before, after odoo.Record
	// withheld is true if the app may be told none of them.
	withheld bool
}

// addFigures gives an entry a row for each of the named fields that says something, or marks the row that it has.
func (p *previewer) addFigures(
	ctx context.Context, entry *change.Entry, f figures, role change.Role, names ...string,
) error {
	shown, err := describe.ForPerson(ctx, p.env, f.model, names)
	for _, field := range shown {
		at := slices.IndexFunc(entry.Rows, func(row change.Row) bool { return row.Field == field.Name })
		value := f.after[field.Name]
		if at < 0 && (value == nil || orm.IsEmpty(value) && orm.IsEmpty(f.before[field.Name]) &&
			(!field.Type.IsNumber() || field.Name == catalog.DiscountField)) {
			continue
		}
		row, err := p.figure(ctx, f, field)
		if err != nil {
			return err
		}
		if ids := f.after.IDs(field.Name); len(orm.Existing(ids)) == len(ids) { // else its name is not known yet
			row.Role = role
		}
		if at < 0 {
			entry.Rows = append(entry.Rows, row)
		} else if value != nil {
			row.Detail = entry.Rows[at].Detail
			entry.Rows[at] = row
		}
	}
	return err
}

func (p *previewer) figure(ctx context.Context, f figures, field *odoo.Field) (row change.Row, err error) {
	row = change.Row{
		Label: describe.Label(field), Field: field.Name,
		Hidden: f.withheld || !p.appMaySee(ctx, f.model, field.Name) || !p.appMayName(ctx, field),
	}
	if link := f.after.Link(field.Name); field.Type == odoo.Many2one && link.ID > 0 {
		row.URL = p.env.Conn.RecordURL(string(field.Relation), link.ID)
	}
	if row.New, err = describe.Whole(ctx, p.env, f.model, field, f.after); err != nil || f.before[field.Name] == nil {
		return row, err
	}
	old, err := describe.Whole(ctx, p.env, f.model, field, f.before)
	if err == nil && (old.String() != row.New.String() || f.before.Link(field.Name).ID != f.after.Link(field.Name).ID) {
		row.Old = old
		describe.Contrast(&row, field, orm.Comparable(field, f.before), orm.Comparable(field, f.after))
	}
	return row, err
}

// appMaySee reports whether policy lets the app read some fields of a model.
func (p *previewer) appMaySee(ctx context.Context, model *orm.Model, names ...string) bool {
	visible, err := model.Visible(ctx, names)
	return err == nil && len(visible) == len(names) && p.env.Caller.Grant.Allows(model.Name(), policy.Read)
}

// appMayName reports whether the app may read the name of any record that a many2one leads to.
// It could otherwise learn every name by proposing one id after another.
func (p *previewer) appMayName(ctx context.Context, field *odoo.Field) bool {
	if field.Type != odoo.Many2one {
		return true
	}
	comodel, err := p.env.Comodel(ctx, field)
	return err == nil && p.appMaySee(ctx, comodel, "display_name") &&
		(comodel.Schema().Fields["name"] == nil || p.appMaySee(ctx, comodel, "name"))
}

// showFilled lists what is sent with a new document because its form would fill it in.
func (p *previewer) showFilled(ctx context.Context, d *predict.Document, entry *change.Entry) error {
	fields, err := describe.ForPerson(ctx, p.env, d.Model, slices.Sorted(maps.Keys(p.prediction.Filled[d.Edit])))
	for _, field := range fields {
		if !entry.Rows.Has(field.Name) && d.After.Values[field.Name] != nil {
			shown := describe.Stored(field, d.After.Values, p.env.Caller.User.Zone)
			entry.Computed = append(entry.Computed, change.Row{Label: describe.Label(field), New: shown})
		}
	}
	return err
}

// editFigures adds the figures of the record with an id, or of the new one, to the entry of its edit.
func (p *previewer) editFigures(ctx context.Context, e *resolve.Edit, id int64, entry *change.Entry) error {
	for _, d := range p.prediction.Documents {
		if d.Edit == e && d.ID == id {
			return cmp.Or(p.documentFigures(ctx, d, entry, d.Repriced || d.Pricing == nil), p.showFilled(ctx, d, entry))
		}
		if before, after := d.Line(e, id); after != nil {
			return p.lineFigures(ctx, d, before, after, entry)
		}
	}
	return nil
}

// documentFigures adds a document's party and facts to its entry, and its totals if they matter.
func (p *previewer) documentFigures(
	ctx context.Context, d *predict.Document, entry *change.Entry, withTotals bool,
) error {
	if d.ID != 0 && !withTotals && !d.Redated {
		return nil
	}
	f := figures{d.Model, d.Before.Values, d.After.Values, p.prediction.Withheld}
	if p.change.Request.Kind == change.Action { // what it sets is a result, and no edit
		f.before = nil
	}
	facts := slices.DeleteFunc(append([]string{d.Party}, d.Facts...), func(name string) bool {
		ruling, follows := d.Follows[name]
		return follows && (d.Unknown || orm.IsEmpty(d.After.Values[ruling]))
	})
	lines := slices.IndexFunc(entry.Rows, func(row change.Row) bool {
		return d.List != nil && row.Field == d.List.Name
	})
	var list change.Rows
	if lines >= 0 { // the lines go between the facts and the totals
		list = change.Rows{entry.Rows[lines]}
		entry.Rows = slices.Delete(entry.Rows, lines, lines+1)
	}
	err := p.addFigures(ctx, entry, f, change.Figure, facts...)
	if entry.Rows = append(entry.Rows, list...); err != nil || !withTotals || d.Unknown {
		return err
	}
	return p.addFigures(ctx, entry, f, change.Total, d.Totals...)
}

func (p *previewer) lineFigures(
	ctx context.Context, d *predict.Document, before, after odoo.Record, entry *change.Entry,
) error {
	if catalog.IsHeading(catalog.Values(after)) {
		return nil
	}
	inCurrency := func(line, document odoo.Record) odoo.Record {
		return orm.Merged(line, odoo.Record{catalog.CurrencyField: document[catalog.CurrencyField]})
	}
	f := figures{
		d.LineModel, inCurrency(before, d.Before.Values), inCurrency(after, d.After.Values),
		p.prediction.Withheld || p.hasUnreadableSource(d),
	}
	columns := d.Columns
	if d.Unknown { // only what was given is sure
		columns = slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return !entry.Rows.Has(name) })
	} else if p.change.Request.Kind == change.Action || p.change.Request.Kind == change.Custom {
		// The names of their taxes would take another call, and the total has the tax.
		columns = slices.DeleteFunc(slices.Clone(columns), func(name string) bool {
			field := d.LineModel.Schema().Fields[name]
			return field != nil && field.Type.IsMany()
		})
	}
	names := append([]string{catalog.ProductField}, columns...)
	if err := p.addFigures(ctx, entry, f, change.Figure, names...); err != nil {
		return err
	}
	order := func(row change.Row) int { return slices.Index(d.Columns, row.Field) }
	slices.SortStableFunc(entry.Rows, func(a, b change.Row) int { return cmp.Compare(order(a), order(b)) })
	for i, row := range entry.Rows {
		entry.Rows[i].Column = order(row) >= 0
		for _, unit := range d.Units {
			if name := after.Link(unit).Name; order(row) == 0 && name != "" {
				entry.Rows[i].Detail = locale.Text(name)
			}
		}
	}
	return nil
}

// hasUnreadableSource reports whether a button makes a document's lines from others that the app may not read.
func (p *previewer) hasUnreadableSource(d *predict.Document) bool {
	sources := p.prediction.Documents
	return slices.Contains(p.prediction.Made, d) && len(sources) > 0 && sources[0].LineModel != nil &&
		!p.env.Caller.Grant.Allows(sources[0].LineModel.Name(), policy.Read)
}

// wholeDocument shows a document with all of its lines.
func (p *previewer) wholeDocument(ctx context.Context, d *predict.Document, entry *change.Entry) error {
	var lines []change.Entry
	for _, line := range d.After.Lines {
		if catalog.IsHeading(catalog.Values(line)) {
			continue
		}
		name, _, _ := strings.Cut(line.Text("name"), "\n")
		shown := change.Entry{Name: locale.Text(name)}
		if product := line.Link(catalog.ProductField); product.ID != 0 {
			shown.Name = describe.Link(product)
		}
		if err := p.lineFigures(ctx, d, nil, line, &shown); err != nil {
			return err
		}
		lines = append(lines, shown)
	}
	if lines != nil && !d.Unknown {
		entry.Rows = append(entry.Rows, change.Row{Label: describe.Label(d.List), Field: d.List.Name, Lines: lines})
	}
	return p.documentFigures(ctx, d, entry, true)
}

// showDocumentsOfLines adds the totals of the documents whose lines are changed by themselves.
func (p *previewer) showDocumentsOfLines(ctx context.Context) error {
	for _, d := range p.prediction.Documents {
		if d.Model.Name() != p.change.Model.Name() {
			entry := describe.Entry(d.Model, d.Before.Values)
			if err := p.documentFigures(ctx, d, &entry, true); err != nil {
				return err
			}
			p.addEntries(entry)
		}
	}
	return nil
}

// showComputed adds what Odoo fills in or recomputes in a record that is no document. Its amounts bind.
func (p *previewer) showComputed(ctx context.Context) error {
	c, computed, entry := p.change, p.prediction.Computed, &p.prepared.Summary.Entries[0]
	if p.prediction.Uncomputed {
		p.tell(locale.New("warning.not_computed"), false)
	}
	if computed == nil {
		return nil
	}
	before := p.prediction.ComputedBefore
	f := figures{
		model: c.Model, before: before, after: orm.Merged(before, c.Edits[0].AsRead(before), computed),
		withheld: p.env.Caller.Grant.HidesAnything(), // Odoo does not declare all that it computes them from
	}
	fields, err := describe.ForPerson(ctx, p.env, c.Model, slices.Sorted(maps.Keys(computed)))
	describe.SortFields(fields)
	for _, field := range fields {
		if entry.Rows.Has(field.Name) || orm.IsEmpty(computed[field.Name]) && orm.IsEmpty(before[field.Name]) {
			continue
		}
		switch row, err := p.figure(ctx, f, field); {
		case err != nil:
			return err
		case c.Request.Kind == change.Update && row.Old == nil:
		case field.Type == odoo.Monetary:
			row.Role = change.Figure
			entry.Rows = append(entry.Rows, row)
		default:
			entry.Computed = append(entry.Computed, row)
		}
	}
	return err
}
