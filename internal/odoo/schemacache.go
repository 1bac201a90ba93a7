package odoo

import (
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// SchemaTTL is how old a schema may ordinarily be.
	SchemaTTL = 5 * time.Minute
	// maxCachedFields bounds the cache to some 30 MB, whatever the mix of wide and narrow models.
	maxCachedFields = 50_000
	maxCacheEntries = 50_000
)

// SchemaKey names a schema. The user's groups are part of it because they decide which fields Odoo shows.
type SchemaKey struct {
	Model, Lang string
	// Rights is the user's Profile.Rights.
	Rights uint64
}

// Schema returns a model's fields, from the cache if they are younger than maxAge.
func (c *Conn) Schema(ctx context.Context, key SchemaKey, maxAge time.Duration) (*Schema, error) {
	cache, owned := c.client.schemas, userSchemaKey{c.UserID(), key}
	if schema := cache.get(owned, maxAge); schema != nil {
		return schema, nil
	}
	description, err := c.describe(ctx, key.Model, key.Lang, fieldAttributes)
	if err != nil {
		return nil, err
	}
	content := schemaContent{key.Model, sha256.Sum256(description)}
	schema := cache.same(content)
	if schema == nil {
		if schema, err = c.decodeSchema(key.Model, description); err != nil {
			return nil, err
		}
	}
	return cache.put(owned, content, schema), nil
}

type userSchemaKey struct {
	userID int64
	SchemaKey
}

// schemaContent identifies what Odoo said. Each user is asked apart, but those who are told the same share one copy.
type schemaContent struct {
	model string
	sum   [sha256.Size]byte
}

type sharedSchema struct {
	*Schema
	content schemaContent
	users   int
}

type schemaEntry struct {
	*sharedSchema
	loadedAt time.Time
}

type schemaCache struct {
	mu      sync.Mutex
	entries *simplelru.LRU[userSchemaKey, schemaEntry]
	shared  map[schemaContent]*sharedSchema
	fields  int
}

func newSchemaCache() *schemaCache {
	cache := &schemaCache{shared: map[schemaContent]*sharedSchema{}}
	// fails only for a size below one
	cache.entries, _ = simplelru.NewLRU(maxCacheEntries, func(_ userSchemaKey, gone schemaEntry) {
		if gone.users--; gone.users == 0 {
			delete(cache.shared, gone.content)
			cache.fields -= len(gone.Fields)
		}
	})
	return cache
}

func (c *schemaCache) get(key userSchemaKey, maxAge time.Duration) *Schema {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry, ok := c.entries.Get(key); ok && time.Since(entry.loadedAt) < maxAge {
		return entry.Schema
	}
	return nil
}

func (c *schemaCache) same(content schemaContent) *Schema {
	c.mu.Lock()
	defer c.mu.Unlock()
	if shared, ok := c.shared[content]; ok {
		return shared.Schema
	}
	return nil
}

// put stores a user's schema, and returns the copy that is kept.
func (c *schemaCache) put(key userSchemaKey, content schemaContent, schema *Schema) *Schema {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	shared, ok := c.shared[content]
	if !ok {
		shared = &sharedSchema{Schema: schema, content: content}
		c.shared[content] = shared
		c.fields += len(schema.Fields)
	}
	shared.users++
	c.entries.Add(key, schemaEntry{shared, time.Now()})
	for c.fields > maxCachedFields {
		c.entries.RemoveOldest()
	}
	return shared.Schema
}
