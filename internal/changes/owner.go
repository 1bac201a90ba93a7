package changes

import (
	"context"
	"maps"
	"strings"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
	"odoo-mcpd/internal/records"
)

// Attachments, messages and their like are part of the record that they belong to: to change one is to change that
// record.

// checkOwners checks the records that existing attachments or messages belong to.
func (p *plan) checkOwners(ctx context.Context, model *records.UnfilteredModel, ids []int64) error {
	ownerField, owned := policy.OwnerField(model.Name())
	if !owned {
		return nil
	}
	found, err := p.held(ctx, model, ids, ownerField)
	for i := 0; i < len(found) && err == nil; i++ {
		// else it is the person's own to-do, which its own rule covers
		if name := found[i].Text(ownerField); name != "" {
			_, err = p.owner(ctx, name)
		}
	}
	return err
}

func (p *plan) owner(ctx context.Context, name string) (*records.UnfilteredModel, error) {
	if _, alsoOwned := policy.OwnerField(name); alsoOwned {
		return nil, fault.New(fault.Denied, "changes.owner_not_business", name)
	}
	model, err := p.allowed(ctx, name, policy.Write)
	return model, fault.Within("it follows the record that it belongs to", err)
}

// checkNewOwner checks the record that an attachment or a message is created for, or moved to.
func (p *plan) checkNewOwner(ctx context.Context, s subject, done *edited) error {
	ownerField, owned := policy.OwnerField(s.model.Name())
	if !owned {
		return nil
	}
	if address, ok := done.values["url"].(string); ok && !strings.HasPrefix(address, "https://") &&
		!strings.HasPrefix(address, "http://") {
		// Odoo serves an attachment at such a path, in place of its own pages and scripts.
		return fault.New(fault.Denied, "changes.bad_url")
	}
	name, hasModel := done.values[ownerField]
	id, hasID := done.values["res_id"].(int64)
	if !s.isNew() && !hasModel && done.values["res_id"] == nil {
		return nil
	}
	text, _ := name.(string)
	if text == "" || !hasID || s.inverse != "" {
		return fault.New(fault.Invalid, "changes.owner_needed", s.model.Name(), ownerField)
	}
	model, err := p.owner(ctx, text)
	if err != nil {
		return err
	}
	found, err := p.find(ctx, model, []int64{id})
	if err != nil {
		return fault.Within("res_id", err)
	}
	for i := range done.entries {
		done.entries[i].Rows = append(done.entries[i].Rows, Row{Label: "Belongs to", New: new(nameOf(found[0]))})
	}
	return p.defaultOwner(s.model.Schema(), text)
}

// defaultOwnerKey names an activity's model in the only way open to ordinary users, who cannot look up res_model_id.
const defaultOwnerKey = "default_res_model"

// withoutDefaultOwner leaves out res_model where the context has it: Odoo works out res_model_id only from the default.
func (p *plan) withoutDefaultOwner(all []Values) []Values {
	if p.context.Extra[defaultOwnerKey] == nil {
		return all
	}
	rest := make([]Values, len(all))
	for i, values := range all {
		rest[i] = maps.Clone(values)
		delete(rest[i], "res_model")
	}
	return rest
}

func (p *plan) defaultOwner(schema *odoo.Schema, owner string) error {
	if schema.Fields["res_model_id"] == nil {
		return nil
	}
	if earlier, ok := p.context.Extra[defaultOwnerKey]; ok && earlier != owner {
		return fault.New(fault.Invalid, "changes.mixed_owners", schema.Model)
	}
	p.context = p.context.With(Values{defaultOwnerKey: owner})
	return nil
}
