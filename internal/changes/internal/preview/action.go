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

func (p *previewer) action(ctx context.Context) error {
	c := p.change
	if p.prepared.Risky = true; c.Method.Business != nil {
		return p.businessAction(ctx)
	}
	button := p.prediction.Button
	var err error
	if button.Title != "" {
		p.warnIrreversible(locale.New("warning.known_action"))
		err = p.title(ctx, button.Title)
	} else {
		p.warnIrreversible(locale.New("warning.action"))
		err = p.title(ctx, "summary.run_on", c.Method.Title())
	}
	if err = cmp.Or(err, p.showContents(ctx), p.showPrediction(ctx)); err != nil {
		return err
	}
	defer p.noteMade()
	if c.Wizard != nil && c.Wizard.Direct {
		return p.wizard(ctx)
	}
	call := change.Call{
		Op: change.OpCall, Model: c.Model.Name(), IDs: c.Request.IDs, Context: c.Context.With(c.Method.Context),
		Method: c.Method.Method, Args: c.Request.Arguments,
	}
	if c.Wizard == nil { // or else the keywords are the wizard's values
		call.Kwargs, call.ShowsResult = c.Request.Keywords, c.Method.Named
	}
	p.showArguments(call)
	if p.addCall(call); c.Wizard != nil {
		return p.wizard(ctx)
	}
	return nil
}

// showContents shows what the records of an action are, and makes the proposal stale on any change to them.
func (p *previewer) showContents(ctx context.Context) error {
	c := p.change
	if c.Contents == nil {
		return nil
	}
	if _, err := p.dependOnContents(ctx, c.Model, c.Request.IDs); err != nil {
		return err
	}
	if p.prediction.Documents != nil {
		return p.showDocuments(ctx)
	}
	fields, err := describe.ContentFields(ctx, c.Model, c.Contents)
	for _, record := range c.Contents.Records {
		entry := &p.prepared.Summary.Entries[slices.Index(c.Request.IDs, record.ID())]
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

// showDocuments shows what an action's documents will hold. If it makes others, those have the figures that count.
func (p *previewer) showDocuments(ctx context.Context) (err error) {
	for i, d := range p.prediction.Documents {
		entry := &p.prepared.Summary.Entries[i]
		if p.prediction.Button.Makes == "" {
			err = p.wholeDocument(ctx, d, entry)
		} else {
			party := figures{model: d.Model, after: d.After.Values, withheld: p.prediction.Withheld}
			err = p.addFigures(ctx, entry, party, change.Figure, d.Party)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// showPrediction adds the documents that a button makes, and its own figures and warnings.
func (p *previewer) showPrediction(ctx context.Context) error {
	action := p.prediction.Action
	for _, d := range p.prediction.Made {
		entry := change.Entry{Name: p.documentName(ctx, d, d.After.Values), Effect: change.Added}
		if err := p.wholeDocument(ctx, d, &entry); err != nil {
			return err
		}
		p.addEntries(entry)
	}
	var rows change.Rows
	for _, row := range action.Rows {
		rows = append(rows, change.Row{
			Label: row.Label, New: &row.Value, Field: row.Name, Role: change.Total, Hidden: p.prediction.Withheld,
		})
	}
	if rows != nil {
		p.addEntries(change.Entry{Rows: rows})
	}
	for _, warning := range action.Warnings {
		p.tell(warning, !p.prediction.Withheld && !p.prediction.OutcomeWithheld)
	}
	return nil
}

// noteMade tells the last call which records it makes.
func (p *previewer) noteMade() {
	button, calls := p.prediction.Button, p.prepared.Calls
	if len(calls) > 0 {
		last := &calls[len(calls)-1]
		last.Makes = button.Makes
		for _, d := range p.prediction.Documents {
			last.Earlier = append(last.Earlier, d.Before.Values.IDs(button.MadeIn)...)
		}
	}
}

func (p *previewer) showArguments(call change.Call) {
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

func (p *previewer) custom(ctx context.Context) error {
	c := p.change
	p.prepared.Risky = true
	p.warnIrreversible(locale.New("warning.custom_tool"))
	p.dependOn(c.Tool)
	name, in := cmp.Or(c.Tool.Title, c.Tool.Name), c.Context
	if p.prepared.Summary.Title = locale.New("summary.run", name); c.Model != nil {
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
	p.addCall(change.Call{
		Op: change.OpCall, Model: "ir.actions.server", IDs: []int64{c.Tool.ActionID}, Method: "run",
		Context: in.With(change.Values{argumentsKey: c.Request.Keywords}), ShowsResult: true,
	})
	return nil
}
