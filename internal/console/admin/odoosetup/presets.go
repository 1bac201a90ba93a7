package odoosetup

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
)

// Presets lists those of the installed apps, with the models that this Odoo has.
func (c Client) Presets(ctx context.Context) ([]catalog.Preset, error) {
	models, err := c.Models(ctx)
	return catalog.Presets(func(model string) bool { return Has(models, model) }), err
}

// Existing returns a preset's work without the methods and reports that this Odoo lacks.
func (c Client) Existing(ctx context.Context, work catalog.Work) (catalog.Work, error) {
	const modelsAtOnce = 4
	models := slices.Collect(maps.Keys(work))
	permits, err := parallel.Map(ctx, modelsAtOnce, models, func(model string) (catalog.Permit, error) {
		return c.existingPermit(ctx, model, work[model])
	})
	if err != nil {
		return nil, err
	}
	existing := catalog.Work{}
	for i, model := range models {
		existing[model] = permits[i]
	}
	return existing, nil
}

func (c Client) existingPermit(ctx context.Context, model string, permit catalog.Permit) (catalog.Permit, error) {
	kept := catalog.Permit{Allow: permit.Allow, Reports: permit.Reports}
	for _, method := range permit.Methods {
		if found, err := c.Provides(ctx, model, method); err != nil {
			return kept, err
		} else if found {
			kept.Methods = append(kept.Methods, method)
		}
	}
	if len(permit.Reports) == 0 {
		return kept, nil
	}
	reports, err := c.Reports(ctx, model)
	if fault.Is(err, fault.OdooDenied) { // a name that Odoo lacks allows nothing, and one left out would stop a job
		return kept, nil
	}
	kept.Reports = slices.DeleteFunc(slices.Clone(permit.Reports), func(name string) bool {
		return !Has(reports, name)
	})
	return kept, err
}

// Provides reports whether a model has a business action or a method that can be called. It is false only if Odoo
// clearly says no.
func (c Client) Provides(ctx context.Context, model, method string) (bool, error) {
	if action := catalog.For(model).Action(method); action != nil {
		return c.hasAction(ctx, model, action)
	}
	return c.conn.HasMethod(ctx, model, method)
}

// Actions lists, by their plain names, the business actions that a model has in this Odoo.
func (c Client) Actions(ctx context.Context, model string) (actions []Named, _ error) {
	for _, action := range catalog.For(model).Actions {
		if found, err := c.hasAction(ctx, model, action); err != nil {
			return nil, err
		} else if found {
			actions = append(actions, Named{action.Method, action.Label})
		}
	}
	return byLabel(actions), nil
}

func (c Client) hasAction(ctx context.Context, model string, action *catalog.BusinessAction) (bool, error) {
	if action.Requires == "" {
		return true, nil
	}
	schema, err := c.schema(ctx, model)
	if fault.Is(err, fault.OdooDenied, fault.NotFound) {
		return fault.Is(err, fault.OdooDenied), nil
	}
	return err == nil && schema.Fields[action.Requires] != nil, err
}
