package resolve

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/settings"
)

func (d *Draft) parseCustom(ctx context.Context) (err error) {
	tools := d.env.Caller.Config.CustomTools
	at := slices.IndexFunc(tools, func(tool settings.CustomTool) bool { return tool.Name == d.Request.Method })
	if at < 0 {
		return fault.New(fault.Denied, "changes.custom_tool_gone", d.Request.Method)
	}
	d.Tool = &tools[at]
	if err := action.CustomToolDenial(d.env.Caller, d.Tool); err != nil {
		return err
	}
	if d.Request.Model = d.Tool.Model; d.Tool.Model != "" {
		if d.Model, err = d.env.Reader.Model(ctx, d.Tool.Model); err != nil {
			return err
		}
		if len(d.Request.IDs) == 0 {
			return fault.Within("record_ids", errIDs())
		}
	}
	return d.parseArguments(ctx)
}

// parseArguments reads each argument as a field of its declared type would be read.
func (d *Draft) parseArguments(ctx context.Context) error {
	arguments := change.Values{}
	for _, parameter := range d.Tool.Parameters {
		field, given := parameterField(parameter), d.Request.Keywords[parameter.Name]
		if given == nil || given == "" || field.Type != odoo.Boolean && field.Type != odoo.Char && isNone(given) {
			if parameter.Required {
				return fault.New(fault.Invalid, "changes.argument_required", parameter.Name)
			}
			continue
		}
		a := &Assignment{Path: Path{}.Field(field.Name), Field: field}
		if err := d.parseValue(ctx, a, given); err != nil {
			return a.Path.Wrap(err)
		}
		arguments[field.Name], d.Arguments = a.Value, append(d.Arguments, a)
	}
	d.Request.Keywords = arguments
	return nil
}

var parameterTypes = map[string]odoo.FieldType{
	"string": odoo.Char, "integer": odoo.Integer, "number": odoo.Float, "boolean": odoo.Boolean, "date": odoo.Date,
	"datetime": odoo.Datetime,
}

func parameterField(parameter settings.ToolParameter) *odoo.Field {
	field := &odoo.Field{Name: parameter.Name, Type: parameterTypes[parameter.Type]}
	for _, choice := range parameter.Choices {
		field.Type = odoo.Selection
		field.Options = append(field.Options, [2]odoo.Text{odoo.Text(choice), odoo.Text(choice)})
	}
	return field
}
