package preview

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
)

// argumentsKey is the key of Odoo's context under which a server action finds a custom tool's arguments.
const argumentsKey = "mcp_arguments"

func (p *planner) action(ctx context.Context) error {
	c := p.change
	p.plan.Risky = true
	p.warnIrreversible(locale.New("warning.action"))
	if err := p.title(ctx, "summary.run_on", c.Method.Title()); err != nil {
		return err
	}
	if err := p.showContents(ctx); err != nil {
		return err
	}
	if c.Wizard != nil && c.Wizard.Direct {
		return p.wizard(ctx)
	}
	call := change.Step{
		Op: change.OpCall, Model: c.Model.Name(), IDs: c.Request.IDs, Context: c.Context.With(c.Method.Context),
		Method: c.Method.Method, Args: c.Request.Arguments,
	}
	if c.Wizard == nil { // or else the keywords are the wizard's values
		call.Kwargs, call.ShowsResult = c.Request.Keywords, c.Method.Named
	}
	p.showArguments(call)
	if p.addStep(call); c.Wizard != nil {
		return p.wizard(ctx)
	}
	return nil
}

// showContents shows what the records of an action are, and makes the proposal stale on any change to them.
func (p *planner) showContents(ctx context.Context) error {
	c := p.change
	if c.Contents == nil {
		return nil
	}
	if _, err := p.dependOnContents(ctx, c.Model, c.Request.IDs); err != nil {
		return err
	}
	fields, err := describe.ContentFields(ctx, c.Model, c.Contents)
	for _, record := range c.Contents.Records {
		entry := &p.plan.Summary.Entries[slices.Index(c.Request.IDs, record.ID())]
		for _, field := range fields {
			if !describe.IsMinor(field) && field.Name != "name" && !orm.IsEmpty(record[field.Name]) {
				entry.Rows = append(entry.Rows, change.Row{
					Label: describe.Label(field), Old: describe.Stored(field, record, p.env.Caller.User.Zone),
				})
			}
		}
	}
	return err
}

func (p *planner) showArguments(call change.Step) {
	var rows change.Rows
	add := func(label locale.Message, value any) {
		rows = append(rows, change.Row{Label: label, New: new(locale.Text(orm.JSON(value)))})
	}
	for i, value := range call.Args {
		add(locale.New("summary.argument", i+1), value)
	}
	for _, name := range slices.Sorted(maps.Keys(call.Kwargs)) {
		add(locale.Text(name), call.Kwargs[name])
	}
	if rows != nil {
		p.addEntries(change.Entry{Name: locale.New("summary.arguments"), Rows: rows})
	}
}

func (p *planner) custom(ctx context.Context) error {
	c := p.change
	p.plan.Risky = true
	p.warnIrreversible(locale.New("warning.custom_tool"))
	p.dependOn(c.Tool)
	name, in := cmp.Or(c.Tool.Title, c.Tool.Name), c.Context
	if p.plan.Summary.Title = locale.New("summary.run", name); c.Model != nil {
		if err := cmp.Or(p.title(ctx, "summary.run_on", name), p.showContents(ctx)); err != nil {
			return err
		}
		in = in.On(c.Model.Name(), c.Request.IDs)
	}
	entry := change.Entry{Name: locale.Text(c.Tool.Description)}
	for _, a := range c.Arguments {
		entry.Rows = append(entry.Rows, change.Row{Label: describe.Label(a.Field), New: new(p.show(a))})
	}
	p.addEntries(entry)
	p.addStep(change.Step{
		Op: change.OpCall, Model: "ir.actions.server", IDs: []int64{c.Tool.ActionID}, Method: "run",
		Context: in.With(change.Values{argumentsKey: c.Request.Keywords}), ShowsResult: true,
	})
	return nil
}
