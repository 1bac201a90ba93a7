package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// sourceWalk is one search through the fields that a field draws on, which may run in circles.
type sourceWalk struct {
	reader  *Reader
	visited map[visitedField]bool
	// declaredOnly leaves the catalog aside. That is so behind a field which cannot restate a value: an invoice's
	// payment status draws on the amount due, and stays visible where that is hidden only for giving the total away.
	declaredOnly bool
}

type visitedField struct {
	field        *odoo.Field
	declaredOnly bool
}

func (r *Reader) walk() sourceWalk { return sourceWalk{reader: r, visited: map[visitedField]bool{}} }

// hiddenByRule reports whether a rule names the field, or one that Odoo says it draws on.
func (m *Model) hiddenByRule(ctx context.Context, field *odoo.Field) (bool, error) {
	walk := m.reader.walk()
	walk.declaredOnly = true
	return walk.dependsOnHidden(ctx, m.schema, field)
}

// canCopyValue reports whether a field can hold an amount or a text that it draws on.
// A status, a date or a quantity cannot.
func canCopyValue(field *odoo.Field) bool {
	return field.Related != "" || isDecimal(field) && !catalog.IsQuantity(field.Name) ||
		field.Type.IsText() || field.Type == odoo.JSON || field.Type == odoo.Binary
}

func isDecimal(field *odoo.Field) bool {
	return field.Type == odoo.Float || field.Type == odoo.Monetary
}

func hasKnownSources(model string, field *odoo.Field) bool {
	return len(field.Sources()) > 0 || len(catalog.Sources(model, field.Name)) > 0
}

// mayBeCopy reports whether the catalog may hide a field that no rule names.
func (r *Reader) mayBeCopy(model, field string) bool {
	return r.caller.Grant.HidesFigure(model, field) || len(catalog.Sources(model, field)) > 0
}

func (t sourceWalk) dependsOnHidden(ctx context.Context, schema *odoo.Schema, field *odoo.Field) (bool, error) {
	r := t.reader
	if t.visited[visitedField{field, t.declaredOnly}] || alwaysVisible(field.Name) {
		return false, nil
	}
	// A secret's verdict does not say what it draws on, nor a hidden field's whether the catalog had a part in it.
	if cached, known := visibilityCache.Get(
		r.visibilityKey(field),
	); known &&
		(cached == visibleField || cached == hiddenField && !t.declaredOnly) {
		return cached == hiddenField, nil
	}
	t.visited[visitedField{field, t.declaredOnly}] = true
	// A one2many tells what its inverse holds.
	if t.hides(schema.Model, field.Name) || r.hides(string(field.Relation), string(field.Inverse)) {
		return true, nil
	}
	if mirrored, err := r.inverseIsHidden(ctx, schema, field); mirrored || err != nil {
		return mirrored, err
	}
	if hidden, err := t.copiesHidden(ctx, schema, field); hidden || err != nil {
		return hidden, err
	}
	t.declaredOnly = t.declaredOnly || !canCopyValue(field)
	return t.anyPathHasHidden(ctx, schema, field.Sources())
}

func (t sourceWalk) hides(model, field string) bool {
	return t.reader.hides(model, field) || !t.declaredOnly && t.reader.caller.Grant.HidesFigure(model, field)
}

// copiesHidden follows the sources that only the catalog knows.
func (t sourceWalk) copiesHidden(
	ctx context.Context, schema *odoo.Schema, field *odoo.Field,
) (hidden bool, err error) {
	if t.declaredOnly {
		return false, nil
	}
	// A link to a message goes by that message's subject, which a template may have filled with anything.
	if field.Type == odoo.Many2one && field.Relation == messageModel {
		return true, nil
	}
	for _, source := range catalog.Sources(schema.Model, field.Name) {
		if source.Model == "" {
			hidden, err = t.pathHasHidden(ctx, schema, source.Path)
		} else {
			hidden, err = t.pathHasHiddenOn(ctx, source.Model, source.Path)
		}
		if hidden || err != nil {
			break
		}
	}
	return hidden, err
}

// inverseIsHidden reports whether a many2many may be the other side of a hidden one, as a tag's
// contacts are of a contact's tags. Odoo does not say which two share a table, so any that points back counts.
func (r *Reader) inverseIsHidden(ctx context.Context, schema *odoo.Schema, field *odoo.Field) (bool, error) {
	other := string(field.Relation)
	if field.Type != odoo.Many2many || !field.Stored || !r.caller.Grant.HidesOn(other) {
		return false, nil
	}
	linked, err := r.schema(ctx, other)
	if err != nil {
		return true, err
	}
	return slices.ContainsFunc(linked.Names, func(name string) bool {
		back := linked.Fields[name]
		return back.Type == odoo.Many2many && back.Stored && string(back.Relation) == schema.Model &&
			r.hides(other, name)
	}), nil
}

func (t sourceWalk) anyPathHasHidden(ctx context.Context, schema *odoo.Schema, paths []string) (bool, error) {
	for _, path := range paths {
		if hidden, err := t.pathHasHidden(ctx, schema, path); hidden || err != nil {
			return hidden, err
		}
	}
	return false, nil
}

func (t sourceWalk) pathHasHidden(ctx context.Context, schema *odoo.Schema, path string) (bool, error) {
	name, rest, goesOn := strings.Cut(path, ".")
	field := schema.Fields[name]
	if field == nil {
		return t.hides(schema.Model, name) || t.pathMayHaveHidden(rest), nil
	}
	if hidden, err := t.dependsOnHidden(ctx, schema, field); hidden || err != nil || !goesOn || !field.Type.IsLink() {
		return hidden, err
	}
	return t.pathHasHiddenOn(ctx, string(field.Relation), rest)
}

func (t sourceWalk) pathHasHiddenOn(ctx context.Context, model, path string) (bool, error) {
	schema, err := t.reader.schema(ctx, model)
	if fault.Is(err, fault.OdooDenied, fault.NotFound) {
		name, _, _ := strings.Cut(path, ".")
		return t.hides(model, name) || t.pathMayHaveHidden(path), nil
	} else if err != nil {
		return false, err
	}
	return t.pathHasHidden(ctx, schema, path)
}

// pathMayHaveHidden judges by names alone the rest of a path that Odoo does not let this user follow.
func (t sourceWalk) pathMayHaveHidden(rest string) bool {
	return slices.ContainsFunc(strings.Split(rest, "."), t.reader.caller.Grant.HidesAnywhere)
}
