package records

import (
	"context"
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

// visibilityKey names a field as one grant sees it. A new schema or a new grant makes new keys, and so does the
// passing of time, since other models' schemas count too. The pointers are weak so that it keeps nothing in memory.
type visibilityKey struct {
	grant  weak.Pointer[policy.Grant]
	field  weak.Pointer[odoo.Field]
	period int64
}

// visibilityCache spares each call the walk through all that a field draws on.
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
