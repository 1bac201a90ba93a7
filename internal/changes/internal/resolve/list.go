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
	if commands, err = d.expandSteps(a.List.Model, commands); err != nil {
		return a.Path.Wrap(err)
	}
	pair := listOf(given)
	if len(pair) == 2 && records.IsID(pair[1]) && a.Field.Type == odoo.One2many && !d.OdooShaped {
		if kind, ok := commandKind(pair); ok && kind >= odoo.CommandDelete && kind <= odoo.CommandLink {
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
	lacksID := func(c *Command) bool { return c.Kind == odoo.CommandUpdate && c.Links[0].ID == 0 }
	if slices.ContainsFunc(a.List.Commands, lacksID) {
		if err := d.resolveRefs(ctx); err != nil {
			return err
		}
	}
	for i, c := range a.List.Commands {
		if c.Kind == odoo.CommandCreate || c.Kind == odoo.CommandUpdate {
			if err := d.parseLine(ctx, e, a.Field, c, commands[i].values, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// parseLinks reads the records that a command names.
func (d *Draft) parseLinks(e *Edit, a *Assignment, c *Command, given []any) error {
	ownsLine := c.Kind == odoo.CommandUpdate || c.Kind == odoo.CommandDelete ||
		a.Field.Type == odoo.One2many && c.Kind != odoo.CommandCreate
	if ownsLine && len(e.IDs) > 1 {
		return fault.New(fault.Invalid, "changes.lines_of_several_records")
	}
	for i, record := range given {
		if id, isID := records.ParseID(record); isID && c.Kind == odoo.CommandUpdate {
			c.Links[i].ID = id // its edit finds it, and counts it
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
		// The line's own links are resolved later, in the same map.
		commands = append(commands, c.encode(func(line *Edit) change.Values { return line.Values }))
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
	mustBeMember := c.Kind == odoo.CommandUpdate || c.Kind == odoo.CommandDelete ||
		oneToMany && c.Kind == odoo.CommandUnlink
	if mustBeMember && !slices.Contains(before, ids[0]) {
		return fault.New(fault.Invalid, "changes.not_in_list", ids[0], list.Model.Name())
	}
	for i := range members {
		members[i] = c.applyTo(members[i])
	}
	if c.Kind == odoo.CommandDelete {
		list.Deleted = append(list.Deleted, ids...)
		return d.reserve(list.Model, ids)
	}
	if oneToMany && c.Line == nil {
		c.Removed, c.Added = orm.Without(before, members[0]), orm.Without(members[0], before)
	}
	return d.reserve(list.Model, c.Added)
}
