package importer

import (
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// A row may link to the record of another row, as a person does to their company. It is then matched after that one.

const (
	// maxNamesakes bounds the rows that one link waits for, and maxDepth a chain of such links.
	maxNamesakes = 50
	maxDepth     = 20
)

// pendingLink is a many2one that has yet to get its value.
type pendingLink struct {
	column *column
	name   string
	// rows are those of the file that it names. They count before the records in Odoo.
	rows []*row
	// inOdoo is the record that it names there, unless problem says why there is not one.
	inOdoo  int64
	problem error
}

// rowsByMention finds the rows by their names, codes and external ids, if a column leads to the imported model.
func (c *linkColumn) rowsByMention() map[mention][]*row {
	if c.comodel.Name() != c.m.model.Name() || c.field.Type != odoo.Many2one {
		return nil
	}
	rows := map[mention][]*row{}
	add := func(named mention, r *row) {
		if named.text != "" && len(rows[named]) < maxNamesakes {
			rows[named] = append(rows[named], r)
		}
	}
	for _, r := range c.m.rows {
		add(mention{r.values.Text(externalID.Name), externalID}, r)
		add(mention{text: records.Fold(r.values.Text("name"))}, r)
		for _, field := range catalog.IdentifierFields {
			add(mention{text: records.Fold(r.values.Text(field))}, r)
		}
	}
	return rows
}

// settle gives a row the link, once the rows that it names are matched.
func (l pendingLink) settle(r *row) {
	var id int64
	for _, other := range l.rows {
		if own := other.id(); own != 0 && id != 0 && own != id {
			r.refuseCell(l.column, fault.New(fault.Invalid, "import.link_to_several_rows", l.name))
		} else if own != 0 {
			id = own
		}
	}
	switch {
	case id != 0:
	case l.problem == nil:
		id = l.inOdoo
	case len(l.rows) > 0:
		r.refuseCell(l.column, fault.New(fault.Invalid, "import.link_to_invalid_row", safeNumber(l.rows[0].Number)))
	default:
		r.refuseCell(l.column, l.problem)
	}
	r.values[l.column.field.Name] = []any{float64(id), l.name}
}

// nextLevel returns the rows that wait for no other any more, with their links.
func nextLevel(rows []*row) (level []*row) {
	waits := func(l pendingLink) bool {
		return slices.ContainsFunc(l.rows, func(other *row) bool { return !other.settled })
	}
	for _, r := range rows {
		if !r.settled && (r.problem != nil || !slices.ContainsFunc(r.pending, waits)) {
			level = append(level, r)
		}
	}
	for _, r := range level {
		for _, link := range r.pending {
			link.settle(r)
		}
		r.settled, r.pending = true, nil
	}
	return level
}
