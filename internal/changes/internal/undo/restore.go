package undo

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/changes/internal/snapshot"
	"odoo-mcpd/internal/odoo"
)

func (u *Undo) planWrites(ctx context.Context, model *orm.Model) (err error) {
	for _, stored := range u.reversal.Updated {
		values, err := u.restore(ctx, u.deltas[orm.Key{Model: model.Name(), ID: stored.ID}])
		if err != nil {
			return err
		}
		if len(values) > 0 {
			u.writes = append(u.writes, odoo.Write{IDs: []int64{stored.ID}, Values: values})
		}
	}
	u.writes, err = u.translations.Rewrite(ctx, model, u.writes)
	return err
}

// restore returns the values that set a named record and its lines back, or none if they are back already.
func (u *Undo) restore(ctx context.Context, d *delta) (change.Values, error) {
	r := u.now.Get(d.model.Name(), d.ID)
	fields := u.differing(r, r.Values)
	if len(fields) > 0 {
		// What Odoo would compute anew from these is sent too, so that a negotiated price or payment terms stay.
		fields = orm.Unique(slices.Concat(fields, d.sent))
		fields = append(fields, dependents(r.Model, fields)...)
	}
	values := u.valuesFor(r, r.Values, fields)
	for _, list := range d.sent {
		if !list.Type.IsMany() {
			continue
		}
		commands, err := u.restoreLines(ctx, list, d.Field(list.Name), r.Values.IDs(list.Name))
		if err != nil {
			return nil, err
		}
		if commands != nil {
			relinked, _ := values[list.Name].([]any)
			values[list.Name] = append(relinked, commands...)
		}
	}
	return values, nil
}

// restoreLines returns the commands for the lines that the change updated or, in a one2many, created.
// Lines that were added since stay.
func (u *Undo) restoreLines(
	ctx context.Context, list *odoo.Field, changed *change.FieldDelta, now []int64,
) (commands []any, err error) {
	for _, id := range added(changed) {
		if list.Type == odoo.One2many && slices.Contains(now, id) { // a change that moves lines has no undo
			commands = append(commands, odoo.CommandDelete.On(id))
		}
	}
	for _, stored := range changed.Lines {
		if !slices.Contains(now, stored.ID) {
			return nil, errGone()
		}
		line := u.deltas[orm.Key{Model: string(list.Relation), ID: stored.ID}]
		values, err := u.restore(ctx, line)
		if err == nil {
			err = u.translations.CheckLine(ctx, line.model, line.ID, values)
		}
		if err != nil {
			return nil, err
		}
		if len(values) > 0 {
			commands = append(commands, odoo.UpdateCommand(line.ID, values))
		}
	}
	return commands, nil
}

// valuesFor gives the wanted values of those of the fields that can be written, as a write takes them.
func (u *Undo) valuesFor(r *snapshot.Record, read odoo.Record, fields []*odoo.Field) change.Values {
	values := change.Values{}
	for _, field := range fields {
		wanted, delta := u.wanted[r.Key()][field.Name], u.fieldDelta(r, field)
		switch sent := delta != nil && !delta.Derived; {
		case wanted == nil || !sent && !snapshot.IsRestorable(r.Model, field):
		case field.Type != odoo.Many2many:
			values[field.Name] = wanted
		case sent:
			if commands := relink(read.IDs(field.Name), orm.IDsIn(wanted)); commands != nil {
				values[field.Name] = commands
			}
		default: // Odoo may be about to compute it, so it is no use to say how it differs from now
			values[field.Name] = []any{odoo.SetCommand(orm.IDsIn(wanted))}
		}
	}
	return values
}

func relink(now, wanted []int64) (commands []any) {
	for _, id := range orm.Without(now, wanted) {
		commands = append(commands, odoo.CommandUnlink.On(id))
	}
	for _, id := range orm.Without(wanted, now) {
		commands = append(commands, odoo.CommandLink.On(id))
	}
	return commands
}

// dependents lists the fields that can be entered, but that Odoo computes anew when one of some others is written.
func dependents(model *orm.Model, written []*odoo.Field) (found []*odoo.Field) {
	reached := slices.DeleteFunc(slices.Clone(written), func(field *odoo.Field) bool {
		return field.Type == odoo.One2many
	})
	for i := 0; i < len(reached); i++ {
		for _, field := range orm.FieldsWhere(model.Schema(), dependsOn(reached[i])) {
			if slices.Contains(reached, field) {
				continue
			}
			if reached = append(reached, field); field.Stored && snapshot.IsRestorable(model, field) {
				found = append(found, field)
			}
		}
	}
	return found
}

func dependsOn(source *odoo.Field) func(*odoo.Field) bool {
	return func(field *odoo.Field) bool {
		return slices.ContainsFunc(field.Depends, func(path string) bool {
			first, _, _ := strings.Cut(path, ".")
			return first == source.Name
		})
	}
}
