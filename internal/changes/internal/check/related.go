package check

import (
	"context"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// A write can reach further than its own record: Odoo passes the value of a related field on to its source, and so
// do some computed fields, such as a lead's email. This file and email.go follow it there.

// maxHops bounds a chain of such fields.
const maxHops = 8

// modelField is a field with the model that has it.
type modelField struct {
	schema *odoo.Schema
	field  *odoo.Field
}

func (k *checker) relatedFields(ctx context.Context, e *resolve.Edit) error {
	for _, field := range e.Fields() {
		if err := related(ctx, k.env, modelField{e.Model.Schema(), field}, maxHops); err != nil {
			return fault.Within(field.Name, err)
		}
		changesLinked, err := Email(ctx, k.env, e, field)
		if err != nil {
			return fault.Within(field.Name, err)
		} else if changesLinked {
			k.warnings = append(k.warnings, locale.New("warning.linked_email"))
		}
	}
	return copiedEmails(ctx, k.env, e)
}

// related asks policy about the model that a related field is stored in.
func related(ctx context.Context, env *orm.Env, at modelField, hops int) error {
	delegated := orm.Delegation(at.schema, at.field) != nil
	if at.field.Related == "" || at.field.Readonly && !delegated {
		return nil
	}
	path, err := fieldPath(ctx, env, at.schema, string(at.field.Related))
	if err != nil {
		return err
	}
	if path == nil || hops == 0 {
		return fault.New(fault.Denied, "changes.related_unreachable")
	}
	source := path[len(path)-1]
	model, own := source.schema.Model, len(path) == 1 || delegated
	if _, closed := catalog.For(model).Closed[source.field.Name]; closed || orm.HasOwner(model) && !own {
		return fault.New(fault.Denied, "changes.related_not_settable", model)
	}
	if policy.ProtectedModel(model) || !own && !env.Caller.Grant.Allows(model, policy.Write) {
		return fault.Within(locale.New("changes.place_stored_in", model), env.Denial(model, policy.Write))
	}
	return related(ctx, env, source, hops-1)
}

// fieldPath follows a dotted path of fields. It returns nil if Odoo does not show this user all of it.
func fieldPath(ctx context.Context, env *orm.Env, schema *odoo.Schema, dotted string) (path []modelField, err error) {
	for name := range strings.SplitSeq(dotted, ".") {
		if len(path) > 0 {
			next, err := env.Reader.ModelForLookup(ctx, string(path[len(path)-1].field.Relation))
			if fault.Is(err, fault.Denied, fault.OdooDenied, fault.NotFound) {
				return nil, nil
			} else if err != nil {
				return nil, err
			}
			schema = next.Schema()
		}
		if schema.Fields[name] == nil {
			return nil, nil
		}
		path = append(path, modelField{schema, schema.Fields[name]})
	}
	return path, nil
}
