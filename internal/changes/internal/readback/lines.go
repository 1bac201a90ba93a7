package readback

import (
	"context"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// priceLines gives the lines of new documents, which their entries only name, their products and their columns.
func (r *reader) priceLines(
	ctx context.Context, model *orm.Model, known *catalog.Document, ids []int64, entries []change.Entry,
) error {
	for _, name := range known.Lines {
		var lineIDs []int64
		var lines []*change.Entry
		for i, entry := range entries {
			listed := entry.Rows.Find(name).Lines
			for _, document := range r.env.Cached(model.Name(), ids[i]) {
				if held := document.IDs(name); len(held) == len(listed) {
					for at, id := range held {
						lineIDs, lines = append(lineIDs, id), append(lines, &listed[at])
					}
				}
			}
		}
		if lines == nil || len(lines) > orm.MaxTouched {
			continue
		}
		lineModel, err := r.env.Comodel(ctx, model.Schema().Fields[name])
		if err == nil {
			err = r.addColumns(ctx, lineModel, known, lineIDs, lines)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) addColumns(
	ctx context.Context, model *orm.Model, known *catalog.Document, ids []int64, lines []*change.Entry,
) error {
	fields, err := describe.ForPerson(ctx, r.env, model, slices.Concat(
		[]string{catalog.ProductField, catalog.CurrencyField, catalog.SectionField}, known.Columns, known.Units))
	if err != nil {
		return err
	}
	// The names of their taxes would take another call, and the total has the tax.
	fields = slices.DeleteFunc(fields, func(field *odoo.Field) bool { return field.Type.IsMany() })
	found, err := r.env.Read(ctx, model, ids, odoo.Names(fields)...)
	for _, line := range found {
		if !catalog.IsHeading(catalog.Values(line)) {
			lines[slices.Index(ids, line.ID())].Rows = r.columns(known, fields, line)
		}
	}
	return err
}

func (r *reader) columns(known *catalog.Document, fields []*odoo.Field, line odoo.Record) (rows change.Rows) {
	for _, field := range fields {
		column := slices.Index(known.Columns, field.Name)
		saysNothing := orm.IsEmpty(line[field.Name]) && (!field.Type.IsNumber() || field.Name == catalog.DiscountField)
		if column < 0 && field.Name != catalog.ProductField || saysNothing {
			continue
		}
		row := change.Row{
			Label: describe.Label(field), Field: field.Name, Column: column >= 0,
			New: describe.Stored(field, line, r.env.Caller.User.Zone),
		}
		for _, unit := range known.Units {
			if name := line.Link(unit).Name; column == 0 && name != "" {
				row.Detail = locale.Text(name)
			}
		}
		rows = append(rows, row)
	}
	return rows
}
