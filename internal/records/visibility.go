package records

import (
	"context"
	"slices"
	"strings"
	"time"
	"weak"

	lru "github.com/hashicorp/golang-lru/v2"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// visibility is whether a field shows, and if not, why.
type visibility uint8

const (
	visibleField visibility = iota
	secretField
	hiddenField
)

// visibilityKey names a field as one grant sees it. The key changes with the schema and with the grant. It also changes
// every SchemaTTL, because the result depends on other models' schemas. The pointers are weak, so that the cache keeps
// neither in memory.
type visibilityKey struct {
	grant  weak.Pointer[policy.Grant]
	field  weak.Pointer[odoo.Field]
	period int64
}

// visibilityCache saves each call the walk through all the fields that a field depends on.
var visibilityCache, _ = lru.New[visibilityKey, visibility](20_000) // fails only for a size below one

func (r *Reader) visibilityKey(field *odoo.Field) visibilityKey {
	return visibilityKey{weak.Make(r.caller.Grant), weak.Make(field), time.Now().Truncate(odoo.SchemaTTL).Unix()}
}

func (r *Reader) visibilityOf(ctx context.Context, schema *odoo.Schema, field *odoo.Field) (visibility, error) {
	key := r.visibilityKey(field)
	state, known := visibilityCache.Get(key)
	if known {
		return state, nil
	}
	if isSecret(schema, field) {
		state = secretField
	} else if r.caller.Grant.HidesAnything() {
		hidden, err := r.walk().dependsOnHidden(ctx, schema, field)
		if err != nil {
			return hiddenField, err
		} else if hidden {
			state = hiddenField
		}
	}
	visibilityCache.Add(key, state)
	return state, nil
}

// alwaysVisible reports whether a field identifies its record, and so shows wherever the record does.
func alwaysVisible(field string) bool { return field == "id" || field == "display_name" }

// isSecret reports whether a field holds a secret, is computed from one, or links to a model of secrets.
func isSecret(schema *odoo.Schema, field *odoo.Field) bool {
	if field.Type.IsLink() {
		return policy.SecretModel(string(field.Relation))
	}
	return holdsSecret(schema, field, maxPathSteps)
}

func holdsSecret(schema *odoo.Schema, field *odoo.Field, depth int) bool {
	if field == nil || depth == 0 || alwaysVisible(field.Name) ||
		!field.Type.IsText() && field.Type != odoo.Binary && field.Type != odoo.JSON {
		return false
	}
	return policy.SecretName(field.Name) || slices.ContainsFunc(field.Sources(), func(source string) bool {
		if source == trackingField { // a text made of tracked changes tells of every field of every model
			return true
		}
		if own, ok := schema.Fields[source]; ok {
			return holdsSecret(schema, own, depth-1)
		}
		// A field of another model, or one that Odoo does not show to this user, is known only by its name.
		last := source[strings.LastIndexByte(source, '.')+1:]
		return !strings.HasSuffix(last, "_id") && !strings.HasSuffix(last, "_ids") && policy.SecretName(last)
	})
}

// hidesDirectly reports whether a field is secret or hidden in itself, without following what it depends on.
func (r *Reader) hidesDirectly(schema *odoo.Schema, field *odoo.Field) bool {
	return isSecret(schema, field) || r.hides(schema.Model, field.Name) ||
		r.caller.Grant.HidesFigure(schema.Model, field.Name)
}

func (r *Reader) hides(model, field string) bool {
	return !alwaysVisible(field) && r.caller.Grant.Hides(model, field)
}

// hidesOn reports whether a rule hides a field of the model, or a figure that one may hold.
func (r *Reader) hidesOn(model string) bool {
	return r.caller.Grant.HidesOn(model) || r.caller.Grant.HidesFigureOn(model)
}
