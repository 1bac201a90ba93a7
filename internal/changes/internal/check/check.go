// Package check is the second stage of a change. It refuses what policy, Odoo's rights or a record's present state
// do not allow, and what would surely fail.
package check

import (
	"context"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/changes/internal/business"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// checker checks one change, and collects what the person must be warned of.
type checker struct {
	env      *orm.Env
	change   *resolve.Change
	warnings []locale.Message
}

// Change checks a change. Its warnings are for what is allowed, but may surprise.
func Change(ctx context.Context, env *orm.Env, c *resolve.Change) (warnings []locale.Message, err error) {
	k := &checker{env: env, change: c}
	if err := k.records(ctx); err != nil {
		return nil, err
	}
	for e := range c.AllEdits() {
		if err := k.edit(ctx, e); err != nil {
			return nil, err
		}
	}
	return k.warnings, nil
}

// Prefetch collects what Change will ask Odoo. The change need not have been resolved yet.
func Prefetch(ctx context.Context, env *orm.Env, c *resolve.Change, p *orm.Prefetch) error {
	var err error
	switch ids := c.Request.IDs; c.Request.Kind {
	case change.Delete:
		p.May(c.Model.Name(), policy.Delete, ids)
		if link := orm.DocumentLink(c.Model.Schema()); link != nil {
			err = PrefetchLocks(ctx, env, c.Model, ids, []*odoo.Field{link}, p)
		}
	case change.Message, change.Attach:
		p.May(c.Model.Name(), policy.Write, ids)
	case change.Action:
		var fields []*odoo.Field
		fields, err = action.ConditionFields(ctx, c.Model, c.Method)
		if p.Read(c.Model, ids, odoo.Names(fields)...); c.Method.Business != nil {
			p.Ask("rights", func(ctx context.Context) error {
				return business.CheckRights(ctx, env, c.Method.Business, c.Model.Name(), ids)
			})
		}
	}
	for e := range c.AllEdits() {
		if err == nil {
			err = prefetchEdit(ctx, env, c, e, p)
		}
	}
	return orm.UnlessRefusal(err)
}

func prefetchEdit(ctx context.Context, env *orm.Env, c *resolve.Change, e *resolve.Edit, p *orm.Prefetch) error {
	p.May(e.Model.Name(), e.Op(), e.IDs)
	p.Defaults(e.Model.Name(), missingValues(e), c.Context)
	if e.IsNew() {
		return nil
	}
	if e.Assignment("email") != nil {
		p.ContactsWithUser(e.Model, e.IDs)
	}
	return PrefetchLocks(ctx, env, e.Model, e.IDs, e.Fields(), p)
}

// records checks the records that the request names, unless edits do.
func (k *checker) records(ctx context.Context) error {
	c := k.change
	switch c.Request.Kind {
	case change.Delete:
		if err := removable(ctx, k.env, c.Model, c.Request.IDs); err != nil {
			return err
		}
		return rights(ctx, k.env, c.Model, policy.Delete, c.Request.IDs)
	case change.Message, change.Attach:
		return rights(ctx, k.env, c.Model, policy.Write, c.Request.IDs)
	case change.Action:
		return k.action(ctx)
	}
	return nil
}

// edit checks one edit, without its lines' own. Its errors carry their path.
func (k *checker) edit(ctx context.Context, e *resolve.Edit) error {
	if err := rights(ctx, k.env, e.Model, e.Op(), e.IDs); err != nil {
		return e.Path.Wrap(err)
	}
	if err := unlocked(ctx, k.env, e); err != nil {
		return e.Path.Wrap(err)
	}
	for _, a := range e.Assignments {
		if a.List != nil {
			if err := list(ctx, k.env, e, a); err != nil {
				return err
			}
		}
	}
	for _, check := range []func(context.Context, *resolve.Edit) error{
		k.newOwner, k.documentOpen, k.relatedFields, k.required,
	} {
		if err := check(ctx, e); err != nil {
			return e.Path.Wrap(err)
		}
	}
	return nil
}

// rights checks Odoo's own rights, and that the records' owners may be changed if they have any.
func rights(ctx context.Context, env *orm.Env, model *orm.Model, op policy.Operation, ids []int64) error {
	if err := owners(ctx, env, model, ids); err != nil {
		return err
	}
	allowed, err := env.May(ctx, model.Name(), op, ids)
	if err == nil && !allowed {
		return fault.New(fault.OdooDenied, "changes.odoo_rights", fault.Safe(env.Caller.User.Login), fault.Safe(op),
			fault.Safe(model.Name()))
	}
	return err
}
