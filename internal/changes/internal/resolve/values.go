package resolve

import (
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/odoo"
)

// AsRead returns an edit's values as a read would give them back from a record that held before.
// The records that it creates in a list are left out.
func (e *Edit) AsRead(before odoo.Record) odoo.Record {
	record := odoo.Record{}
	for _, a := range e.Assignments {
		switch whole, isWhole := a.Value.(int64); {
		case a.List != nil:
			ids := before.IDs(a.Field.Name)
			for _, c := range a.List.Commands {
				ids = c.applyTo(ids)
			}
			record[a.Field.Name] = orm.AsList(ids)
		case a.Field.Type == odoo.Many2one && isWhole:
			record[a.Field.Name] = []any{float64(a.Link.ID), a.Link.Name}
		case isWhole:
			record[a.Field.Name] = float64(whole)
		case a.Field.Type != odoo.Binary:
			record[a.Field.Name] = a.Value
		}
	}
	return record
}

// ValuesWith returns an edit's values, with some more for it and for its lines.
func (e *Edit) ValuesWith(more map[*Edit]change.Values) change.Values {
	values := orm.Merged(e.Values, more[e])
	for _, a := range e.Assignments {
		if a.List != nil {
			commands := []any{}
			for _, c := range a.List.Commands {
				commands = append(commands, c.encode(func(line *Edit) change.Values { return line.ValuesWith(more) }))
			}
			values[a.Field.Name] = commands
		}
	}
	return values
}

// applyTo returns the existing records that a list has after the command.
func (c *Command) applyTo(members []int64) []int64 {
	switch c.Kind {
	case odoo.CommandDelete, odoo.CommandUnlink:
		return orm.Without(members, c.IDs())
	case odoo.CommandLink:
		return orm.Unique(slices.Concat(members, c.IDs()))
	case odoo.CommandSet:
		return orm.Unique(c.IDs())
	}
	return members
}

// encode returns the command as Odoo takes it, with the values that a function gives for its line.
func (c *Command) encode(values func(*Edit) change.Values) []any {
	switch c.Kind {
	case odoo.CommandCreate:
		return odoo.CreateCommand(values(c.Line))
	case odoo.CommandUpdate:
		return odoo.UpdateCommand(c.Links[0].ID, values(c.Line))
	case odoo.CommandSet:
		return odoo.SetCommand(c.IDs())
	}
	return c.Kind.On(c.Links[0].ID)
}

// DialogContext is the context in which the catalog's dialog of a change is opened on its records.
func (c *Change) DialogContext() odoo.Context {
	dialog := c.Wizard.Known
	in := c.Context.On(dialog.Source, c.Request.IDs)
	if dialog.Context != nil {
		return in.With(dialog.Context(c.Request.IDs))
	}
	return in
}
