package resolve

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// checkWritable refuses a field that only Odoo may set. Odoo's own write would take it, and skip the logic behind it.
// This comes before its value is read, so that a caller does not first correct a value that it cannot give.
func checkWritable(ctx context.Context, env *orm.Env, e *Edit, field *odoo.Field) error {
	known := catalog.For(e.Model.Name())
	reason, closed := known.Closed[field.Name]
	switch {
	case closed:
		return fault.New(fault.Denied, reason)
	case orm.IsAutomatic(field.Name):
		return fault.New(fault.Invalid, "changes.field_automatic")
	case slices.Contains(known.ActionFields, field.Name):
		return errReadOnly(env, e.Model, field)
	case e.IsNew():
		return checkInitial(ctx, env, e, field)
	case field.Readonly && !field.DependsOnState():
		return errReadOnly(env, e.Model, field)
	}
	return nil
}

// checkInitial lets a new record have the read-only fields that say what it is, such as an invoice's type,
// but none that Odoo computes.
func checkInitial(ctx context.Context, env *orm.Env, e *Edit, field *odoo.Field) error {
	if field.Name == e.Inverse {
		return fault.New(fault.Invalid, "changes.field_inverse")
	}
	if owner, _ := policy.OwnerField(e.Model.Name()); !field.Readonly || field.Name == owner {
		return nil
	}
	own := field
	if link := orm.Delegation(e.Model.Schema(), field); link != nil {
		parent, err := env.Reader.ModelForLookup(ctx, string(link.Relation))
		if err != nil {
			return err
		}
		own = cmp.Or(parent.Schema().Fields[field.Name], field)
	}
	if field.Name == "state" || !own.DependsOnState() && (!own.Stored || len(own.Sources()) > 0) {
		return errReadOnly(env, e.Model, field)
	}
	return nil
}

func errReadOnly(env *orm.Env, model *orm.Model, field *odoo.Field) error {
	if field.Name != "state" && len(field.Sources()) > 0 {
		return fault.New(fault.Invalid, "changes.field_computed")
	}
	methods := env.Caller.Grant.Methods(model.Name())
	named := slices.DeleteFunc(orm.Unique(methods), func(method string) bool { return !policy.CallableMethod(method) })
	hint := locale.New("changes.hint_no_action", model.Name())
	if len(named) > 0 {
		hint = locale.New("changes.hint_named_actions", strings.Join(named, ", "))
	} else if len(methods) > 0 {
		hint = locale.New("changes.hint_buttons")
	}
	return fault.New(fault.Invalid, "changes.field_set_by_action", hint)
}
