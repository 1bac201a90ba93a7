package records

import (
	"context"
	"time"
	"weak"

	lru "github.com/hashicorp/golang-lru/v2"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/policy"
)

// sight is whether a field shows, and if not, why.
type sight uint8

const (
	visibleField sight = iota
	secretField
	hiddenField
)

// sightKey names a field as one grant sees it. A new schema or a new grant makes new keys, and so does the
// passing of time, since other models' schemas count too. The pointers are weak so that it keeps nothing in memory.
type sightKey struct {
	grant  weak.Pointer[policy.Grant]
	field  weak.Pointer[odoo.Field]
	period int64
}

// sights spares each call the walk through all that a field draws on.
var sights, _ = lru.New[sightKey, sight](20_000) // fails only for a size below one

func (r *Reader) sightKey(field *odoo.Field) sightKey {
	return sightKey{weak.Make(r.caller.Grant), weak.Make(field), time.Now().Truncate(odoo.SchemaTTL).Unix()}
}

func (r *Reader) sightOf(ctx context.Context, schema *odoo.Schema, field *odoo.Field) (sight, error) {
	key := r.sightKey(field)
	seen, known := sights.Get(key)
	if known {
		return seen, nil
	}
	if secret(schema, field) {
		seen = secretField
	} else if r.caller.Grant.HidesAnything() {
		hidden, err := r.trace().reachesHidden(ctx, schema, field)
		if err != nil {
			return hiddenField, err
		} else if hidden {
			seen = hiddenField
		}
	}
	sights.Add(key, seen)
	return seen, nil
}
