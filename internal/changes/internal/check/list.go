package check

import (
	"context"
	"slices"

	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// list checks what the commands on a list do to records that exist. Its errors carry their path.
func list(ctx context.Context, env *orm.Env, e *resolve.Edit, a *resolve.Assignment) error {
	link := orm.DocumentLink(a.List.Model.Schema())
	ownLines := link != nil && link.Name == string(a.Field.Inverse)
	if ownLines && len(a.List.Lines(odoo.CommandUpdate)) < len(a.List.Commands) {
		if err := linesOpen(ctx, env, e.Model, e.IDs, a.List.Model); err != nil {
			return a.Path.Wrap(err)
		}
	}
	name := a.List.Model.Name()
	if err := prefetchMoved(ctx, env, a.List, link); err != nil {
		return err
	}
	for _, c := range a.List.Commands {
		var err error
		if a.Field.Type == odoo.One2many && (c.Kind == odoo.CommandUnlink || c.Kind == odoo.CommandSet && !e.IsNew()) {
			err = removeLines(ctx, env, name, c.Removed)
		}
		if err == nil && len(c.Added) > 0 {
			err = moveLines(ctx, env, name, c.Added, ownLines)
		}
		if err != nil {
			return c.Path.Wrap(err)
		}
	}
	if len(a.List.Deleted) == 0 {
		return nil
	}
	model, err := env.Allowed(ctx, name, policy.Delete)
	if err == nil {
		err = rights(ctx, env, model, policy.Delete, a.List.Deleted)
	}
	return a.Path.Wrap(err)
}

// prefetchMoved asks at once about all the records that leave or join a one2many. link is nil if they are no lines.
func prefetchMoved(ctx context.Context, env *orm.Env, list *resolve.List, link *odoo.Field) error {
	prefetch := env.NewPrefetch()
	for _, c := range list.Commands {
		if moved := slices.Concat(c.Removed, c.Added); len(moved) > 0 {
			prefetch.May(list.Model.Name(), policy.Write, moved)
		}
		if len(c.Added) > 0 && link != nil {
			model, err := env.UncheckedModel(ctx, list.Model.Name())
			if err == nil {
				err = PrefetchLocks(ctx, env, model, c.Added, []*odoo.Field{link}, prefetch)
			}
			if orm.UnlessRefusal(err) != nil {
				return err
			}
		}
	}
	return prefetch.Run(ctx)
}

// removeLines checks the lines that leave a one2many. The command needs the rule even if there are none just now.
func removeLines(ctx context.Context, env *orm.Env, name string, ids []int64) error {
	model, err := env.Allowed(ctx, name, policy.Delete)
	if err != nil || len(ids) == 0 {
		return fault.Within(locale.New("changes.place_removed_lines"), err)
	}
	return rights(ctx, env, model, policy.Write, ids)
}

// moveLines checks the existing records that join a one2many, and so leave the one that they are in.
func moveLines(ctx context.Context, env *orm.Env, name string, ids []int64, ofDocument bool) error {
	model, err := env.Allowed(ctx, name, policy.Write)
	if err != nil {
		return err
	}
	if orm.HasOwner(name) {
		return fault.New(fault.Denied, "changes.line_moved", name)
	}
	if ofDocument {
		if err := removable(ctx, env, model, ids); err != nil {
			return err
		}
	}
	return rights(ctx, env, model, policy.Write, ids)
}
