package check

import (
	"context"

	"odoo-mcpd/internal/changes/internal/action"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
)

// PrefetchLocks collects what Locked will ask Odoo.
func PrefetchLocks(
	ctx context.Context, env *orm.Env, model *orm.Model, ids []int64, fields []*odoo.Field, p *orm.Prefetch,
) error {
	c, err := loadConditions(ctx, env, model, fields)
	if err != nil {
		return err
	}
	if p.Read(model, ids, c.reads...); len(c.parents) > 0 {
		p.Then(func() {
			for _, line := range env.Cached(model.Name(), ids...) {
				p.Read(c.document, []int64{line.Link(c.link.Name).ID}, odoo.Names(c.parents)...)
			}
		})
	}
	return nil
}

// Locked finds the first of the fields that is read-only in the present state of one of the records, and that record.
// The field is nil if there is none.
func Locked(
	ctx context.Context, env *orm.Env, model *orm.Model, ids []int64, fields []*odoo.Field,
) (_ *odoo.Field, id int64, _ error) {
	if len(ids) == 0 {
		return nil, 0, nil
	}
	c, err := loadConditions(ctx, env, model, fields)
	if err != nil {
		return nil, 0, err
	}
	found, err := env.Find(ctx, model, ids, c.reads...)
	for _, record := range found {
		if env.Plan.MayChange(model.Name(), record.ID()) ||
			c.link != nil && env.Plan.MayChange(c.document.Name(), record.Link(c.link.Name).ID) {
			continue
		}
		values := orm.FormValues(form.Values{}, "", record, c.own)
		if len(c.parents) > 0 {
			documents, err := env.Read(ctx, c.document, []int64{record.Link(c.link.Name).ID}, odoo.Names(c.parents)...)
			if err != nil {
				return nil, 0, err
			}
			for _, document := range documents {
				orm.FormValues(values, form.Parent, document, c.parents)
			}
		}
		for _, field := range fields {
			if field.DependsOnState() && field.ReadonlyIn(record.Text("state")) || c.places[field.Name].Locked(values) {
				return field, record.ID(), nil
			}
		}
	}
	return nil, 0, err
}

func unlocked(ctx context.Context, env *orm.Env, e *resolve.Edit) error {
	field, id, err := Locked(ctx, env, e.Model, e.IDs, e.Fields())
	if field != nil {
		return fault.New(fault.Invalid, "changes.field_locked", field.Name, id, reopenHint(ctx, env, e.Model, id))
	}
	return err
}

// removable refuses to delete or move the lines of a document whose lines are locked.
func removable(ctx context.Context, env *orm.Env, model *orm.Model, ids []int64) error {
	link := orm.DocumentLink(model.Schema())
	if link == nil {
		return nil
	}
	field, id, err := Locked(ctx, env, model, ids, []*odoo.Field{link})
	if field != nil {
		return fault.New(fault.Invalid, "changes.line_locked", id, reopenHint(ctx, env, model, id))
	}
	return err
}

// documentOpen refuses to put a line into a document whose lines are locked, by way of the line's own link.
func (k *checker) documentOpen(ctx context.Context, e *resolve.Edit) error {
	link := orm.DocumentLink(e.Model.Schema())
	if link == nil {
		return nil
	}
	id, given := e.Values[link.Name].(int64)
	if !given {
		return nil
	}
	document, err := k.env.Comodel(ctx, link)
	if err != nil {
		return err
	}
	return fault.Within(link.Name, linesOpen(ctx, k.env, document, []int64{id}, e.Model))
}

// linesOpen refuses to change which lines some documents have if one of their lists of those lines is locked.
// The other lists are ways to the same lines, which the form may not show.
func linesOpen(ctx context.Context, env *orm.Env, document *orm.Model, ids []int64, lines *orm.Model) error {
	list, id, err := Locked(ctx, env, document, ids, listsOf(document, lines))
	if list != nil {
		return fault.New(fault.Invalid, "changes.lines_locked", id, reopenHint(ctx, env, document, id))
	}
	return err
}

func reopenHint(ctx context.Context, env *orm.Env, model *orm.Model, id int64) locale.Message {
	if link := orm.DocumentLink(model.Schema()); link != nil {
		return locale.New("changes.hint_reopen_document", link.Relation)
	}
	return locale.New("changes.hint_reopen_record", action.Hint(ctx, env, model.Name(), id))
}
