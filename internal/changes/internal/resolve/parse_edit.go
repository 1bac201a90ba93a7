package resolve

import (
	"context"
	"maps"
	"slices"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// maxDepth bounds lines within lines.
const maxDepth = 3

// DefaultOwnerKey names an activity's model in the context. That is the only way open to ordinary users, who cannot
// look up res_model_id.
const DefaultOwnerKey = "default_res_model"

// parseEdit fills in an edit's assignments and values. Its errors carry their path.
func (d *Draft) parseEdit(ctx context.Context, e *Edit, given change.Values, depth int) error {
	if depth > maxDepth {
		return e.Path.Wrap(fault.New(fault.Invalid, "changes.lines_too_deep", maxDepth))
	}
	if err := d.touch(max(1, len(e.IDs))); err != nil {
		return err
	}
	if err := d.reserve(e.Model, e.IDs); err != nil {
		return e.Path.Wrap(err)
	}
	fields, given, err := d.findFields(ctx, e, given)
	if err != nil {
		return e.Path.Wrap(err)
	}
	for _, field := range fields {
		a := &Assignment{Path: e.Path.Field(field.Name), Field: field}
		if err := checkWritable(ctx, d.env, e, field); err != nil {
			return a.Path.Wrap(err)
		}
		e.Assignments = append(e.Assignments, a)
	}
	e.Values = change.Values{}
	owner, ownedByStep, err := d.expandOwner(e, given)
	if err != nil {
		return e.Path.Field("res_id").Wrap(err)
	}
	for _, a := range e.Assignments {
		switch object, isObject := given[a.Field.Name].(change.Values); {
		case isObject && a.Field.Type.IsNumber():
			a.Value = 0.0 // until it is calculated
			a.Arithmetic, err = d.parseArithmetic(e, object)
			err = a.Path.Wrap(err)
		case a.Field.Type.IsMany():
			err = d.parseList(ctx, e, a, given[a.Field.Name], depth)
		case ownedByStep && a.Field.Name == "res_id":
			a.Value = owner
		default:
			err = a.Path.Wrap(d.parseValue(ctx, a, given[a.Field.Name]))
		}
		if err != nil {
			return err
		}
		if a.File == nil {
			e.Values[a.Field.Name] = a.Value
		}
	}
	return e.Path.Wrap(d.setDefaultOwner(e))
}

func (d *Draft) touch(count int) error {
	if d.touched += count; d.touched > orm.MaxTouched {
		return fault.New(fault.Invalid, "changes.too_many_touched", orm.MaxTouched)
	}
	return nil
}

// reserve lets a change write to each record only once. Every check, and every old value shown, takes a record
// as Odoo holds it now, which a second write would not find.
func (d *Draft) reserve(model *orm.Model, ids []int64) error {
	for _, id := range ids {
		key := orm.Key{Model: model.Name(), ID: id}
		if d.written[key] {
			return fault.New(fault.Invalid, "changes.record_changed_twice", id, model.Name())
		}
		d.written[key] = true
		d.env.Involve(model.Name(), id)
	}
	return nil
}

// findFields finds the fields that values are given for, in the order in which they are shown,
// and respells the values' keys.
func (d *Draft) findFields(ctx context.Context, e *Edit, given change.Values) ([]*odoo.Field, change.Values, error) {
	if len(given) == 0 && !e.IsWizard {
		return nil, nil, errNoValues()
	}
	var fields []*odoo.Field
	respelt, find := change.Values{}, e.Model.Field
	if e.IsNew() {
		find = e.Model.InitialField
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		field, err := find(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		if _, twice := respelt[field.Name]; twice {
			return nil, nil, fault.New(fault.Invalid, "changes.field_twice", field.Name)
		}
		fields, respelt[field.Name] = append(fields, field), given[name]
	}
	// Odoo's form takes either a due date or payment terms. To ask for the first is to do without the second.
	for asked, ruling := range catalog.For(e.Model.Name()).Overruled {
		if _, decided := respelt[ruling]; !d.OdooShaped && !isNone(respelt[asked]) && !decided {
			field, err := find(ctx, ruling)
			if err != nil {
				return nil, nil, fault.Within(asked, err)
			}
			fields, respelt[ruling] = append(fields, field), false
		}
	}
	describe.SortFields(fields)
	return fields, respelt, nil
}

func errNoValues() error { return fault.New(fault.Invalid, "changes.no_values") }

func (d *Draft) setDefaultOwner(e *Edit) error {
	owner, ok := e.Owner()
	if !ok || e.Model.Schema().Fields["res_model_id"] == nil {
		return nil
	}
	if earlier, set := d.Context.Extra[DefaultOwnerKey]; set && earlier != owner.Model {
		return fault.New(fault.Invalid, "changes.mixed_owners", e.Model.Name())
	}
	d.Context = d.Context.With(change.Values{DefaultOwnerKey: owner.Model})
	return nil
}
