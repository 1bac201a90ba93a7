package odoo

import (
	"cmp"
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const maxDefinitions = 2048

// definitions keeps, for each user and as long as a schema, something else that Odoo's modules define.
// Never a record's values.
type definitions[T any] struct {
	*lru.Cache[userDefinition, definition[T]]
}

type userDefinition struct {
	userID int64
	SchemaKey
}

type definition[T any] struct {
	value    T
	loadedAt time.Time
}

func newDefinitions[T any](size int) definitions[T] {
	cache, _ := lru.New[userDefinition, definition[T]](size) // fails only for a size below one
	return definitions[T]{cache}
}

func (d definitions[T]) get(c *Conn, key SchemaKey, load func() (T, error)) (T, error) {
	owned := userDefinition{c.UserID(), key}
	if known, ok := d.Get(owned); ok && time.Since(known.loadedAt) < SchemaTTL {
		return known.value, nil
	}
	value, err := load()
	if err == nil {
		d.Add(owned, definition[T]{value, time.Now()})
	}
	return value, err
}

// ModelLabel is what people call a model, or its technical name if Odoo does not tell.
func (c *Conn) ModelLabel(ctx context.Context, key SchemaKey) (string, error) {
	return c.server.labels.get(c, key, func() (string, error) {
		labels, err := c.ModelLabels(ctx, []string{key.Model}, Context{Lang: key.Lang})
		return cmp.Or(labels[key.Model], key.Model), err
	})
}

// Subtype is the id of a kind of message, such as mail.mt_note.
func (c *Conn) Subtype(ctx context.Context, externalID string) (int64, error) {
	return c.server.subtypes.get(c, SchemaKey{Model: externalID}, func() (int64, error) {
		return c.Ref(ctx, externalID)
	})
}
