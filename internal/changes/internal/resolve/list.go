package resolve

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// parseList reads what a caller gave for a one2many or a many2many. Its errors carry their path.
func (d *Draft) parseList(ctx context.Context, e *Edit, a *Assignment, given any, depth int) error {
	commands, err := parseCommands(given)
	if err != nil {
		return a.Path.Wrap(err)
	}
	if list, ok := given.([]any); ok && len(list) == 0 && d.OdooShaped {
		commands = nil
	}
	a.Value, a.List = []any{}, &List{}
	if a.List.Model, err = e.Model.Linked(ctx, a.Field); err != nil {
		return a.Path.Wrap(err)
	}
	if pair := listOf(given); len(pair) == 2 && records.IsID(pair[1]) && a.Field.Type == odoo.One2many && !d.OdooShaped {
		if kind, ok := commandKind(pair); ok && kind >= orm.Delete && kind <= orm.Link {
			a.List.ambiguous = pair
		}
	}
	for i, command := range commands {
		c := &Command{Path: a.Path, Kind: command.kind, Links: make([]odoo.Link, len(command.records))}
		if len(commands) > 1 {
			c.Path = a.Path.At(locale.New("changes.place_item", i+1))
		}
		if err := d.parseLinks(e, a, c, command.records); err != nil {
			return c.Path.Wrap(err)
		}
		a.List.Commands = append(a.List.Commands, c)
	}
	// The edit of a line needs its id, so lines that are given by name cannot wait for Resolve.
	lacksID := func(c *Command) bool { return c.Kind == orm.Update && c.Links[0].ID == 0 }
	if slices.ContainsFunc(a.List.Commands, lacksID) {
		if err := d.resolveRefs(ctx); err != nil {
			return err
		}
	}
	for i, c := range a.List.Commands {
		if c.Kind == orm.Create || c.Kind == orm.Update {
			if err := d.parseLine(ctx, e, a.Field, c, commands[i].values, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// parseLinks reads the records that a command names.
func (d *Draft) parseLinks(e *Edit, a *Assignment, c *Command, given []any) error {
	ownsLine := c.Kind == orm.Update || c.Kind == orm.Delete || a.Field.Type == odoo.One2many && c.Kind != orm.Create
	if ownsLine && len(e.IDs) > 1 {
		return fault.New(fault.Invalid, "changes.lines_of_several_records")
	}
	for i, record := range given {
		if id, isID := records.ParseID(record); isID && c.Kind == orm.Update { // its edit finds it, and counts it
			c.Links[i].ID = id
		} else if _, err := d.parseRef(a.List.Model, record, c.Path, &c.Links[i]); err != nil {
			return err
		}
	}
	return nil
}

// parseLine reads the values of a line that is created or updated. Its errors carry their path.
func (d *Draft) parseLine(
	ctx context.Context, parent *Edit, list *odoo.Field, c *Command, given change.Values, depth int,
) (err error) {
	c.Line = &Edit{Path: c.Path, IDs: c.IDs()}
	if list.Type == odoo.One2many {
		c.Line.Inverse, c.Line.Parents = string(list.Inverse), parent.IDs
	}
	if c.Line.Model, err = d.env.Allowed(ctx, string(list.Relation), c.Line.Op()); err != nil {
		return c.Path.Wrap(err)
	}
	return d.parseEdit(ctx, c.Line, given, depth)
}

// resolveList tries the commands on the lists that the records hold now. Its errors carry their path.
func (d *Draft) resolveList(e *Edit, a *Assignment) error {
	list, members := a.List, make([][]int64, len(e.Before))
	for i, record := range e.Before {
		members[i] = record.IDs(a.Field.Name)
	}
	// As ids, such a pair would take a line from another record, and drop all lines but one.
	if pair := list.ambiguous; pair != nil {
		if first, _ := records.ParseID(pair[0]); !slices.Contains(members[0], first) {
			return a.Path.Wrap(fault.New(fault.Invalid, "changes.command_or_ids", orm.JSON(pair)))
		}
	}
	commands := []any{}
	for _, c := range list.Commands {
		if err := d.applyCommand(a, c, members); err != nil {
			return c.Path.Wrap(err)
		}
		commands = append(commands, c.encode())
	}
	for i, record := range e.Before {
		before := orm.Without(record.IDs(a.Field.Name), list.Deleted)
		list.Removed = append(list.Removed, orm.Without(before, members[i]))
		list.Added = append(list.Added, orm.Without(members[i], before))
	}
	a.Value = commands
	return nil
}

// applyCommand changes members, which has the ids in each record's list.
func (d *Draft) applyCommand(a *Assignment, c *Command, members [][]int64) error {
	list, ids, oneToMany, before := a.List, c.IDs(), a.Field.Type == odoo.One2many, members[0]
	mustBeMember := c.Kind == orm.Update || c.Kind == orm.Delete || oneToMany && c.Kind == orm.Unlink
	if mustBeMember && !slices.Contains(before, ids[0]) {
		return fault.New(fault.Invalid, "changes.not_in_list", ids[0], list.Model.Name())
	}
	for i := range members {
		switch c.Kind {
		case orm.Delete, orm.Unlink:
			members[i] = orm.Without(members[i], ids)
		case orm.Link:
			members[i] = orm.Unique(slices.Concat(members[i], ids))
		case orm.Set:
			members[i] = orm.Unique(ids)
		}
	}
	if c.Kind == orm.Delete {
		list.Deleted = append(list.Deleted, ids...)
		return d.reserve(list.Model, ids)
	}
	if oneToMany && c.Line == nil {
		c.Removed, c.Added = orm.Without(before, members[0]), orm.Without(members[0], before)
	}
	return d.reserve(list.Model, c.Added)
}

// encode returns the command as Odoo takes it.
func (c *Command) encode() []any {
	switch c.Kind {
	case orm.Create:
		return orm.CreateCommand(c.Line.Values)
	case orm.Update:
		return orm.UpdateCommand(c.Links[0].ID, c.Line.Values)
	case orm.Set:
		return orm.SetCommand(c.IDs())
	}
	return c.Kind.On(c.Links[0].ID)
}
