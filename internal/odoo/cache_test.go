package odoo

import (
	"bytes"
	"errors"
	"testing"
	"time"
)

// countingCache counts how often a definition is fetched and decoded. Two different answers fill it.
type countingCache struct {
	*definitionCache
	fetched, decoded int
}

func (c *countingCache) load(key cacheKey, answer byte, maxAge time.Duration) *Schema {
	schema, _ := cached(c.definitionCache, key, maxAge, func() ([]byte, error) {
		c.fetched++
		return bytes.Repeat([]byte{answer}, maxCacheBytes/2), nil
	}, func([]byte) (*Schema, error) {
		c.decoded++
		return &Schema{}, nil
	})
	return schema
}

func TestCacheAsksForEachUserAndSharesEqualAnswers(t *testing.T) {
	cache := countingCache{definitionCache: newDefinitionCache()}
	ann := cacheKey{userID: 1}
	first := cache.load(ann, 'a', time.Hour)
	for _, c := range []struct {
		name             string
		key              cacheKey
		answer           byte
		maxAge           time.Duration
		shared           bool
		fetched, decoded int
	}{
		{"the same user", ann, 'a', time.Hour, true, 0, 0},
		{"too old", ann, 'a', 0, true, 1, 0},
		{"another user", cacheKey{userID: 2}, 'a', time.Hour, true, 1, 0},
		{"other groups", cacheKey{userID: 1, SchemaKey: SchemaKey{Rights: 1}}, 'a', time.Hour, true, 1, 0},
		{"another answer", cacheKey{userID: 3}, 'b', time.Hour, false, 1, 1},
		{"another kind, which overfills it", cacheKey{kind: formKind, userID: 1}, 'a', time.Hour, false, 1, 1},
		{"a recent one stays", cacheKey{userID: 3}, 'b', time.Hour, false, 0, 0},
		{"the oldest has gone", ann, 'a', time.Hour, false, 1, 1},
	} {
		cache.fetched, cache.decoded = 0, 0
		shared := cache.load(c.key, c.answer, c.maxAge) == first
		if shared != c.shared || cache.fetched != c.fetched || cache.decoded != c.decoded {
			t.Errorf("%s: shared is %v, after %d fetched and %d decoded", c.name, shared, cache.fetched, cache.decoded)
		}
		if cache.size > maxCacheBytes {
			t.Errorf("%s: the cache holds %d bytes", c.name, cache.size)
		}
	}
}

func TestCacheKeepsNoFailure(t *testing.T) {
	cache, outage := newDefinitionCache(), errors.New("outage")
	if _, err := cachedScalar(cache, cacheKey{}, func() (int64, error) { return 0, outage }); !errors.Is(err, outage) {
		t.Errorf("got %v, want the outage", err)
	}
	if id, err := cachedScalar(cache, cacheKey{}, func() (int64, error) { return 7, nil }); id != 7 {
		t.Errorf("got %d, %v after the outage", id, err)
	}
}
