package changes

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/settings"
)

// argumentsKey is the key of Odoo's context under which a server action finds a custom tool's arguments.
const argumentsKey = "mcp_arguments"

// CustomWithheld says why a caller may not use a custom tool, or "" if they may.
func CustomWithheld(caller *identity.Caller, tool *settings.CustomTool) string {
	switch {
	case caller.User.Portal || !slices.ContainsFunc(tool.Groups, func(group string) bool {
		return slices.Contains(caller.Grant.Groups(), group)
	}):
		return "This tool is not offered to your access groups."
	case !tool.ReadOnly && !caller.Grant.Has(policy.CanAct):
		return `This tool changes data, and your access groups lack the capability "actions". An administrator can add it.`
	}
	return ""
}

// RunReadOnlyAction runs a custom tool that only reads, and returns its result as JSON.
func RunReadOnlyAction(ctx context.Context, caller *identity.Caller, request Request) (jsontext.Value, error) {
	p, err := openPlan(ctx, caller, request)
	if err != nil {
		return nil, err
	}
	if err := p.serverAction(ctx, true); err != nil {
		return nil, err
	}
	outcome, err := p.send(ctx)
	if err == nil && outcome.Status == NeedsInput {
		err = fault.New(fault.OdooRefused, "changes.action_opened_dialog")
	}
	return outcome.Result, p.withoutHidden(ctx, err)
}

func (p *plan) custom(ctx context.Context) error {
	p.risky = true
	p.warnFinal("This runs an action that your administrator set up in Odoo. It may change more than is shown here, " +
		"and cannot be undone.")
	return p.serverAction(ctx, false)
}

func (p *plan) serverAction(ctx context.Context, onlyReads bool) error {
	tools := p.caller.Config.CustomTools
	at := slices.IndexFunc(tools, func(tool settings.CustomTool) bool { return tool.Name == p.request.Method })
	if at < 0 || onlyReads && !tools[at].ReadOnly {
		return fault.New(fault.Denied, "changes.custom_tool_gone", p.request.Method)
	}
	tool := &tools[at]
	if reason := CustomWithheld(p.caller, tool); reason != "" {
		return fault.New(fault.Denied, "fault.verbatim", fault.Safe(reason))
	}
	p.see(tool)
	p.request.Model, p.summary.Title = tool.Model, "Run “"+cmp.Or(tool.Title, tool.Name)+"”"
	in := p.context
	if tool.Model != "" {
		model, err := p.reader.Model(ctx, tool.Model)
		if err != nil {
			return err
		}
		if err = p.targets(ctx, model, p.summary.Title+" on"); err == nil && !onlyReads {
			err = p.watch(ctx, model)
		}
		if err != nil {
			return fault.Within("record_ids", err)
		}
		in = in.On(model.Name(), p.request.IDs)
	}
	if err := p.customArguments(ctx, tool); err != nil {
		return err
	}
	p.send = func(ctx context.Context) (Outcome, error) {
		var answer any
		err := p.conn.Call(ctx, odoo.Call{
			Model: "ir.actions.server", Method: "run", IDs: []int64{tool.ActionID}, Context: in.With(Values{
				argumentsKey: p.request.Keywords,
			}),
		}, &answer)
		return p.outcomeOf(answer, answer != false), err // an action that sets no result answers false
	}
	return nil
}

var parameterTypes = map[string]odoo.FieldType{
	"string": odoo.Char, "integer": odoo.Integer, "number": odoo.Float, "boolean": odoo.Boolean, "date": odoo.Date,
	"datetime": odoo.Datetime,
}

// customArguments reads each argument as a field of its declared type would be read.
func (p *plan) customArguments(ctx context.Context, tool *settings.CustomTool) error {
	checked, entry := Values{}, Entry{Name: tool.Description}
	for _, parameter := range tool.Parameters {
		given := p.request.Keywords[parameter.Name]
		field := &odoo.Field{Name: parameter.Name, Type: parameterTypes[parameter.Type]}
		for _, choice := range parameter.Choices {
			field.Type, field.Options = odoo.Selection, append(field.Options, [2]odoo.Text{
				odoo.Text(choice), odoo.Text(choice),
			})
		}
		if given == nil || given == "" || field.Type != odoo.Boolean && field.Type != odoo.Char && isNone(given) {
			if parameter.Required {
				return fault.New(fault.Invalid, "changes.argument_required", parameter.Name)
			}
			continue
		}
		value, shown, err := p.value(ctx, field, given)
		if err != nil {
			return fault.Within(parameter.Name, err)
		}
		checked[parameter.Name], entry.Rows = value, append(entry.Rows, Row{Label: parameter.Name, New: &shown})
	}
	p.request.Keywords, p.summary.Entries = checked, append(p.summary.Entries, entry)
	return nil
}
