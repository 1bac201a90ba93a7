package importer

import (
	"odoo-mcpd/internal/content/table"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// row is a row of the table, and what becomes of it. It is new unless problem, repeats or record is set.
type row struct {
	table.Row
	// values are those of the cells that are not empty, as Odoo's read would give them. A link to the record that
	// another row creates has that row's number as a negative id.
	values odoo.Record
	// pending are its links that may lead to the records of other rows.
	pending []pendingLink
	// steps has, by link, a reference to an earlier step of the plan.
	steps map[string]string
	// settled is true once it is matched.
	settled bool

	// problem says why it is invalid, and column where, if it is in one.
	problem error
	column  *column
	// repeats is the row of which it is a duplicate.
	repeats *row
	// record is the one that it matches, and changed are the fields in which that differs.
	record  *record
	changed []*odoo.Field
}

// refuse makes the row invalid. The first reason stays.
func (r *row) refuse(err error) { r.refuseCell(nil, err) }

func (r *row) refuseCell(c *column, err error) {
	if r.problem == nil {
		r.problem, r.column = fault.From(err), c
	}
}

// isOpen reports whether the row is yet to find its record, or has found that it is new.
func (r *row) isOpen() bool { return r.problem == nil && r.repeats == nil && r.record == nil }

// id is that of the row's record as a link holds it, or 0 if it has none.
func (r *row) id() int64 {
	switch {
	case r.problem != nil:
		return 0
	case r.repeats != nil:
		return r.repeats.id()
	case r.record != nil:
		return r.record.ID()
	}
	return -int64(r.Number)
}

func (r *row) renames() bool { return fieldNamed(r.changed, nameField.Name) != nil }

// name is what the page calls the row.
func (r *row) name() string {
	if name := r.values.Text("name"); name != "" {
		return shorten(name)
	}
	return outline(r.Row)
}

// record is one that exists in Odoo.
type record struct {
	odoo.Record
	// row is the one that has matched it, and key the place of the key by which it did.
	row *row
	key int
}

func (r *record) isArchived() bool { return r.Record["active"] == false }
