package check

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/changes/internal/business"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

func (k *checker) action(ctx context.Context) error {
	c := k.change
	if err := owners(ctx, k.env, c.Model, c.Request.IDs); err != nil {
		return err
	}
	if c.Method.Business != nil {
		return k.businessAction(ctx)
	}
	// Many methods check no state themselves: they trust the form to hide their button.
	for _, id := range c.Request.IDs {
		if k.env.Plan.MayChange(c.Model.Name(), id) {
			continue
		}
		shown, err := action.Shown(ctx, k.env, c.Model, id, c.Method)
		if err != nil {
			return err
		} else if len(shown) == 0 {
			return fault.New(fault.Invalid, "changes.button_not_offered", c.Method.Title(), id,
				action.Hint(ctx, k.env, c.Model.Name(), id))
		}
	}
	if c.Wizard != nil {
		for _, field := range c.Edits[0].Fields() {
			if choosesRecords(field, c.Request.Model) {
				return fault.New(fault.Denied, "changes.dialog_chooses_records", field.Name)
			}
		}
	}
	return nil
}

func (k *checker) businessAction(ctx context.Context) error {
	c, ids := k.change, orm.Existing(k.change.Request.IDs)
	// What is made of a record that an app must not read would not be left out as that one is.
	if excluded, err := c.Model.Excludes(ctx, ids); err != nil {
		return err
	} else if excluded {
		return fault.New(fault.Denied, "actions.refusal_withheld", c.Method.Method)
	}
	return business.CheckRights(ctx, k.env, c.Method.Business, c.Model.Name(), ids)
}

// choosesRecords reports whether a wizard's field could make it act on other records than those that are shown.
func choosesRecords(field *odoo.Field, source string) bool {
	relation := string(field.Relation)
	return relation == source || strings.HasPrefix(relation, source+".line") || slices.Contains([]string{
		"res_model", "res_model_id", "res_id", "res_ids", "res_domain", "model", "active_domain",
	}, field.Name)
}
