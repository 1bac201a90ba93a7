package orm

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"odoo-mcpd/internal/odoo"
)

// cache is what Odoo has told one Env.
type cache struct {
	mu sync.Mutex
	// records has nil for a record that does not exist, or that the caller may not see.
	// A record is replaced rather than changed, so those that were handed out keep their values.
	records map[Key]odoo.Record
	// passed has the tests that a record is known to pass.
	passed  map[recordTest]bool
	answers map[string]any
}

type recordTest struct {
	name string
	id   int64
}

func newCache() *cache {
	return &cache{records: map[Key]odoo.Record{}, passed: map[recordTest]bool{}, answers: map[string]any{}}
}

// Memoize returns the cached answer under a key, and calls ask only if there is none. Errors are not cached.
func Memoize[T any](e *Env, key string, ask func() (T, error)) (answer T, err error) {
	c := e.cache
	c.mu.Lock()
	answer, cached := c.answers[key].(T)
	c.mu.Unlock()
	if cached {
		return answer, nil
	}
	if answer, err = ask(); err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.answers[key] = answer
	}
	return answer, err
}

// Store caches the records that a read of some ids found.
func (e *Env) Store(model string, asked []int64, found []odoo.Record) {
	c := e.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	merged := map[int64]odoo.Record{}
	for _, record := range found {
		merged[record.ID()] = odoo.Record{}
		maps.Copy(merged[record.ID()], c.records[Key{model, record.ID()}])
		maps.Copy(merged[record.ID()], record)
	}
	for _, id := range asked {
		c.records[Key{model, id}] = merged[id]
	}
}

// Cached returns those of the records that have been read and found, in the order of ids.
func (e *Env) Cached(model string, ids ...int64) (found []odoo.Record) {
	c := e.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		if record := c.records[Key{model, id}]; record != nil {
			found = append(found, record)
		}
	}
	return found
}

// FormerName is the name that a record had before the last Invalidate, or "" if it had not been read.
func (e *Env) FormerName(model string, id int64) string {
	record := e.stale.records[Key{model, id}]
	return cmp.Or(record.Text("display_name"), record.Text("name"))
}

// missing returns the ids of the records for which some of the fields are still to be read.
func (c *cache) missing(model string, ids []int64, fields []string) []int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.DeleteFunc(Unique(ids), func(id int64) bool {
		record, read := c.records[Key{model, id}]
		return read && (record == nil ||
			!slices.ContainsFunc(fields, func(name string) bool { return record[name] == nil }))
	})
}

// failing returns the records that fail a test. passing is asked only about those that have not passed it before.
func (c *cache) failing(test string, ids []int64, passing func(ids []int64) ([]int64, error)) ([]int64, error) {
	c.mu.Lock()
	ids = slices.DeleteFunc(Unique(ids), func(id int64) bool { return c.passed[recordTest{test, id}] })
	c.mu.Unlock()
	if len(ids) == 0 {
		return nil, nil
	}
	passed, err := passing(ids)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range passed {
		c.passed[recordTest{test, id}] = true
	}
	return Without(ids, passed), nil
}
