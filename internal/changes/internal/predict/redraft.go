package predict

import (
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
)

// redraft prepares a second onchange if the first has replaced a value that saving would keep. Odoo does so with a
// line that is added to a saved document, and with the discount of a line whose price it looks up.
// The second one describes the document whole, with what the first has found.
func (d *draft) redraft() bool {
	if d.Unknown || !d.Repriced || !slices.ContainsFunc(d.lines, d.isReplaced) {
		return false
	}
	var lines []draftLine
	for _, line := range d.After.Lines[:len(d.After.Lines)-len(d.created)] {
		lines = append(lines, draftLine{values: held(d.LineModel, line, d.Pricing.LineInputs...)})
	}
	for _, line := range d.lines {
		if line.edit == nil {
			continue
		}
		_, computed := d.Line(line.edit, 0)
		if d.Pricing.Together != nil && line.values[catalog.DiscountField] != nil {
			line.values = orm.Merged(held(d.LineModel, computed, catalog.PriceField), line.values)
		}
		lines = append(lines, line)
	}
	if d.lines = lines; d.id != 0 {
		d.id, d.header = 0, held(d.Model, d.After.Values, slices.Concat(d.Pricing.Inputs, d.Pricing.Dates)...)
	}
	return true
}

// isReplaced reports whether Odoo has answered for a new line with another value than one that it was given.
func (d *draft) isReplaced(line draftLine) bool {
	if line.edit == nil {
		return false
	}
	given := line.edit.AsRead(nil)
	_, computed := d.Line(line.edit, 0)
	return slices.ContainsFunc(fieldsOf(d.LineModel, d.Columns, d.Units), func(field *odoo.Field) bool {
		return given[field.Name] != nil && isComputed(field) &&
			!orm.Equal(orm.Comparable(field, given), orm.Comparable(field, computed))
	})
}
