package odoosetup

import (
	"context"
	"slices"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
	"odoo-mcpd/internal/policy"
)

// Named is something with a technical name and a label for people.
type Named struct {
	Name, Label string
}

// Has reports whether a list has a technical name.
func Has(list []Named, name string) bool {
	return slices.ContainsFunc(list, func(item Named) bool { return item.Name == name })
}

// Models lists, by label, the models that policy could open: none that hold secrets, and no mixins.
// An administrator who may not read Odoo's list of models gets those whose records they may read.
func (c Client) Models(ctx context.Context) ([]Named, error) {
	found, err := c.concreteModels(ctx)
	if fault.Is(err, fault.OdooDenied) {
		if c.conn.Call(ctx, odoo.Call{Model: "ir.model", Method: "get_available_models", Context: c.context()},
			&found) == nil {
			err = nil
		}
	}
	for _, model := range found {
		if model["transient"] == true {
			model["display_name"] = model.Text("display_name") + " (dialog)"
		}
	}
	models := slices.DeleteFunc(named(found, "model", "display_name"), func(model Named) bool {
		return policy.SecretModel(model.Name)
	})
	return models, explainDenied(err, "admin.to_list_models")
}

func (c Client) concreteModels(ctx context.Context) ([]odoo.Record, error) {
	schema, err := c.schema(ctx, "ir.model")
	if err != nil {
		return nil, err
	}
	concrete := odoo.Equal("abstract", false)
	if schema.Fields[concrete.Path] == nil { // before that field, a mixin shows by having no access rules
		concrete = domain.Condition{Path: "access_ids", Operator: domain.NotEqual, Value: false}
	}
	return c.conn.SearchRead(ctx, odoo.Search{
		Model: "ir.model", Where: concrete, Context: c.context(),
	}, []string{"model", "display_name", "transient"})
}

func (c Client) schema(ctx context.Context, model string) (*odoo.Schema, error) {
	const freshEnough = 10 * time.Second
	return c.conn.Schema(ctx, odoo.SchemaKey{Model: model, Lang: c.user.Lang, Rights: c.user.Rights}, freshEnough)
}

// Labels names those of the models that Odoo describes to the administrator.
func (c Client) Labels(ctx context.Context, models []string) (map[string]string, error) {
	return c.conn.ModelLabels(ctx, models, c.context())
}

// Fields lists, by label, the fields of a model that Odoo shows to the administrator.
func (c Client) Fields(ctx context.Context, model string) ([]Named, error) {
	schema, err := c.schema(ctx, model)
	if fault.Is(err, fault.NotFound) {
		return nil, fault.New(fault.NotFound, "admin.model_not_installed", model)
	} else if err != nil {
		return nil, explainDenied(err, "admin.to_list_fields")
	}
	fields := make([]Named, len(schema.Names))
	for i, name := range schema.Names {
		fields[i] = Named{name, string(schema.Fields[name].Label)}
	}
	return byLabel(fields), nil
}

// Reports lists, by label, the reports that print a model.
func (c Client) Reports(ctx context.Context, model string) ([]Named, error) {
	found, err := c.conn.SearchRead(ctx, odoo.Search{
		Model: "ir.actions.report", Where: odoo.Equal("model", model), Context: c.context(),
	}, []string{"report_name", "name"})
	return named(found, "report_name", "name"), explainDenied(err, "admin.to_list_reports")
}

func named(records []odoo.Record, nameField, labelField string) []Named {
	list := make([]Named, len(records))
	for i, record := range records {
		list[i] = Named{record.Text(nameField), record.Text(labelField)}
	}
	return byLabel(list)
}

func byLabel(list []Named) []Named {
	slices.SortStableFunc(list, func(a, b Named) int { return byName(a.Label, b.Label) })
	return list
}

// ServerAction is an action that a custom tool can run.
type ServerAction struct {
	ID          int64
	Name, Model string
}

// ServerActions lists the server actions by name, without those that only a schedule or an automation starts.
func (c Client) ServerActions(ctx context.Context) ([]ServerAction, error) {
	found, err := c.conn.SearchRead(ctx, odoo.Search{
		Model: "ir.actions.server", Where: odoo.Equal("usage", "ir_actions_server"), Context: c.context(),
	}, []string{"name", "model_name"})
	actions := make([]ServerAction, len(found))
	for i, action := range found {
		actions[i] = ServerAction{action.ID(), action.Text("name"), action.Text("model_name")}
	}
	slices.SortStableFunc(actions, func(a, b ServerAction) int { return byName(a.Name, b.Name) })
	return actions, explainDenied(err, "admin.to_list_server_actions")
}
