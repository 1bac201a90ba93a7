package records

import (
	"context"
	"slices"
	"strings"

	"odoo-mcpd/internal/catalog"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

// sourceWalk visits the fields that a field depends on, each only once, since dependencies can form cycles.
type sourceWalk struct {
	reader  *Reader
	visited map[visitedField]bool
	// declaredOnly follows only the dependencies that Odoo declares, and ignores the catalog. It is set behind a field
	// that cannot copy a value. For example, an invoice's payment status depends on the amount due. If that amount is
	// hidden only because it would reveal the total, the status stays visible.
	declaredOnly bool
}

type visitedField struct {
	field        *odoo.Field
	declaredOnly bool
}

func (r *Reader) walk() sourceWalk { return sourceWalk{reader: r, visited: map[visitedField]bool{}} }

// hiddenByRule reports whether a rule hides the field, or a field that Odoo says it depends on.
func (m *Model) hiddenByRule(ctx context.Context, field *odoo.Field) (bool, error) {
	walk := m.reader.walk()
	walk.declaredOnly = true
	return walk.dependsOnHidden(ctx, m.schema, field)
}

// canCopyValue reports whether a field can repeat an amount or a text that it depends on. A status, a date or a
// quantity cannot.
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

func (w sourceWalk) dependsOnHidden(ctx context.Context, schema *odoo.Schema, field *odoo.Field) (bool, error) {
	r := w.reader
	if w.visited[visitedField{field, w.declaredOnly}] || alwaysVisible(field.Name) {
		return false, nil
	}
	// A cached result does not always answer this: a secret may or may not depend on a hidden field, and a hidden field
	// may be hidden only through the catalog.
	cached, known := visibilityCache.Get(r.visibilityKey(field))
	if known && (cached == visibleField || cached == hiddenField && !w.declaredOnly) {
		return cached == hiddenField, nil
	}
	w.visited[visitedField{field, w.declaredOnly}] = true
	// A one2many reveals the values of its inverse many2one.
	if w.hides(schema.Model, field.Name) || r.hides(string(field.Relation), string(field.Inverse)) {
		return true, nil
	}
	if mirrored, err := r.inverseIsHidden(ctx, schema, field); mirrored || err != nil {
		return mirrored, err
	}
	if hidden, err := w.copiesHidden(ctx, schema, field); hidden || err != nil {
		return hidden, err
	}
	w.declaredOnly = w.declaredOnly || !canCopyValue(field)
	return w.anyPathHasHidden(ctx, schema, field.Sources())
}

func (w sourceWalk) hides(model, field string) bool {
	return w.reader.hides(model, field) || !w.declaredOnly && w.reader.caller.Grant.HidesFigure(model, field)
}

// copiesHidden follows the sources that only the catalog knows.
func (w sourceWalk) copiesHidden(
	ctx context.Context, schema *odoo.Schema, field *odoo.Field,
) (hidden bool, err error) {
	if w.declaredOnly {
		return false, nil
	}
	// A link to a message shows that message's subject, which a template may have filled with any value.
	if field.Type == odoo.Many2one && field.Relation == messageModel {
		return true, nil
	}
	for _, source := range catalog.Sources(schema.Model, field.Name) {
		if source.Model == "" {
			hidden, err = w.pathHasHidden(ctx, schema, source.Path)
		} else {
			hidden, err = w.pathHasHiddenOn(ctx, source.Model, source.Path)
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

func (w sourceWalk) anyPathHasHidden(ctx context.Context, schema *odoo.Schema, paths []string) (bool, error) {
	for _, path := range paths {
		if hidden, err := w.pathHasHidden(ctx, schema, path); hidden || err != nil {
			return hidden, err
		}
	}
	return false, nil
}

func (w sourceWalk) pathHasHidden(ctx context.Context, schema *odoo.Schema, path string) (bool, error) {
	name, rest, goesOn := strings.Cut(path, ".")
	field := schema.Fields[name]
	if field == nil {
		return w.hides(schema.Model, name) || w.pathMayHaveHidden(rest), nil
	}
	if hidden, err := w.dependsOnHidden(ctx, schema, field); hidden || err != nil || !goesOn || !field.Type.IsLink() {
		return hidden, err
	}
	return w.pathHasHiddenOn(ctx, string(field.Relation), rest)
}

func (w sourceWalk) pathHasHiddenOn(ctx context.Context, model, path string) (bool, error) {
	schema, err := w.reader.schema(ctx, model)
	if fault.Is(err, fault.OdooDenied, fault.NotFound) {
		name, _, _ := strings.Cut(path, ".")
		return w.hides(model, name) || w.pathMayHaveHidden(path), nil
	} else if err != nil {
		return false, err
	}
	return w.pathHasHidden(ctx, schema, path)
}

// pathMayHaveHidden checks the rest of a path whose models Odoo does not describe to this user. A step counts as hidden
// if a rule on any model hides a field of that name.
func (w sourceWalk) pathMayHaveHidden(rest string) bool {
	return slices.ContainsFunc(strings.Split(rest, "."), w.reader.caller.Grant.HidesAnywhere)
}
