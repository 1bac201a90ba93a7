package odoo

import (
	"crypto/sha256"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// SchemaTTL is how long a schema, or any other definition, is ordinarily cached.
	SchemaTTL = 5 * time.Minute
	// maxCacheBytes bounds the JSON that the cached definitions were decoded from.
	maxCacheBytes   = 32 << 20
	maxCacheEntries = 50_000
)

// SchemaKey names a definition of a model. The user's groups are part of it because they decide what Odoo shows.
type SchemaKey struct {
	Model, Lang string
	// Rights is the user's Profile.Rights.
	Rights uint64
}

// definitionKind says what is cached of a model. A definition comes from Odoo's modules, and is never a record's value.
type definitionKind uint8

const (
	schemaKind definitionKind = iota
	linkFieldsKind
	formKind
	labelKind
	subtypeKind
	methodKind
)

type cacheKey struct {
	kind   definitionKind
	userID int64
	SchemaKey
}

func (c *Conn) cacheKey(kind definitionKind, key SchemaKey) cacheKey {
	return cacheKey{kind, c.UserID(), key}
}

// cached returns a user's definition, from the cache if it is younger than maxAge. Odoo is asked for each user
// separately, but users who get the same JSON share one decoded value, which therefore must not be changed.
func cached[T any](
	cache *definitionCache, key cacheKey, maxAge time.Duration,
	fetch func() ([]byte, error), decode func([]byte) (T, error),
) (value T, err error) {
	if known := cache.get(key, maxAge); known != nil {
		return known.value.(T), nil
	}
	source, err := fetch()
	if err != nil {
		return value, err
	}
	content := contentKey{key.kind, key.Model, sha256.Sum256(source)}
	found := cache.withContent(content)
	if found == nil {
		if value, err = decode(source); err != nil {
			return value, err
		}
		found = &definition{value: value, content: content, size: len(source)}
	}
	return cache.put(key, found).value.(T), nil
}

// cachedScalar is cached for a single text, number or boolean.
func cachedScalar[T string | int64 | bool](cache *definitionCache, key cacheKey, load func() (T, error)) (T, error) {
	fetch := func() ([]byte, error) {
		value, err := load()
		if err != nil {
			return nil, err
		}
		return json.Marshal(value, lenient)
	}
	return cached(cache, key, SchemaTTL, fetch, func(source []byte) (value T, err error) {
		err = json.Unmarshal(source, &value, lenient)
		return value, err
	})
}

// definitionCache keeps each user's definitions, and drops the least recently used when it is full.
type definitionCache struct {
	mu        sync.Mutex
	entries   *simplelru.LRU[cacheKey, cacheEntry]
	byContent map[contentKey]*definition
	size      int
}

type cacheEntry struct {
	*definition
	loadedAt time.Time
}

type contentKey struct {
	kind  definitionKind
	model string
	sum   [sha256.Size]byte
}

type definition struct {
	value   any // its kind decides its type
	content contentKey
	size    int
	// refs counts the entries that share it.
	refs int
}

func newDefinitionCache() *definitionCache {
	cache := &definitionCache{byContent: map[contentKey]*definition{}}
	cache.entries, _ = simplelru.NewLRU(maxCacheEntries, cache.evicted) // fails only for a size below one
	return cache
}

func (c *definitionCache) evicted(_ cacheKey, entry cacheEntry) {
	if entry.refs--; entry.refs == 0 {
		delete(c.byContent, entry.content)
		c.size -= entry.size
	}
}

func (c *definitionCache) get(key cacheKey, maxAge time.Duration) *definition {
	c.mu.Lock()
	defer c.mu.Unlock()
	if entry, ok := c.entries.Get(key); ok && time.Since(entry.loadedAt) < maxAge {
		return entry.definition
	}
	return nil
}

func (c *definitionCache) withContent(content contentKey) *definition {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byContent[content]
}

// put stores a user's definition. It returns the copy that is kept, which is an earlier one if that is equal.
func (c *definitionCache) put(key cacheKey, loaded *definition) *definition {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries.Remove(key)
	kept := c.byContent[loaded.content]
	if kept == nil {
		kept, c.byContent[loaded.content] = loaded, loaded
		c.size += loaded.size
	}
	kept.refs++
	c.entries.Add(key, cacheEntry{kept, time.Now()})
	for c.size > maxCacheBytes {
		c.entries.RemoveOldest()
	}
	return kept
}
