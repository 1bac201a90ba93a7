package check

import (
	"context"
	"strings"

	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/policy"
)

// Attachments, messages and their like are part of the record that they belong to, which is their owner.
// To change one is to change that record.

// owners checks the owners of existing records, if their model has any.
func owners(ctx context.Context, env *orm.Env, model *orm.Model, ids []int64) error {
	field, owned := policy.OwnerField(model.Name())
	if !owned {
		return nil
	}
	found, err := env.Read(ctx, model, ids, field)
	for i := 0; i < len(found) && err == nil; i++ {
		// Without an owner it is the person's own to-do, which its own rule covers.
		if name := found[i].Text(field); name != "" {
			_, err = ownerModel(ctx, env, name)
		}
	}
	return err
}

func ownerModel(ctx context.Context, env *orm.Env, name string) (*orm.Model, error) {
	if orm.HasOwner(name) {
		return nil, fault.New(fault.Denied, "changes.owner_not_business", name)
	}
	model, err := env.Allowed(ctx, name, policy.Write)
	return model, fault.Within(locale.New("changes.place_owner"), err)
}

// newOwner checks the record that an attachment or a message is created for, or moved to.
func (k *checker) newOwner(ctx context.Context, e *resolve.Edit) error {
	field, owned := policy.OwnerField(e.Model.Name())
	if !owned {
		return nil
	}
	// Odoo serves an attachment whose url is a path at that path, in place of its own pages and scripts.
	if address, ok := e.Values["url"].(string); ok &&
		!strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return fault.New(fault.Denied, "changes.bad_url")
	}
	if !e.IsNew() && !orm.HasAny(e.Values, []string{field, "res_id"}) {
		return nil
	}
	owner, ok := e.Owner()
	if !ok {
		return fault.New(fault.Invalid, "changes.owner_needed", e.Model.Name(), field)
	}
	model, err := ownerModel(ctx, k.env, owner.Model)
	if err != nil {
		return err
	}
	_, err = k.env.Find(ctx, model, []int64{owner.ID})
	return fault.Within("res_id", err)
}
