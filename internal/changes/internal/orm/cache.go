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
	// defaults has, by model, the default of each field that was asked about. It is nil if there is none.
	defaults map[string]odoo.Record
}

type recordTest struct {
	name string
	id   int64
}

func newCache() *cache {
	return &cache{
		records: map[Key]odoo.Record{}, passed: map[recordTest]bool{}, answers: map[string]any{},
		defaults: map[string]odoo.Record{},
	}
}

// Memoize returns the cached answer under a key, and calls ask only if there is none. Errors are not cached.
func Memoize[T any](e *Env, key string, ask func() (T, error)) (T, error) {
	return memoize(e.cache, key, ask)
}

// memoizeInPlan is Memoize for a question about no record, which the steps that are prepared together ask only once.
func memoizeInPlan[T any](e *Env, key string, in odoo.Context, ask func() (T, error)) (T, error) {
	return memoize(cmp.Or(e.Plan.shared, e.cache), key+" "+JSON(in), ask)
}

func memoize[T any](c *cache, key string, ask func() (T, error)) (answer T, err error) {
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

// StoreNames caches the names among the records of a list that an onchange gave, and returns the list as a read does.
func (e *Env) StoreNames(model string, list []odoo.Record) []any {
	var ids []int64
	for _, record := range list {
		if ids = append(ids, record.ID()); record.ID() > 0 && record["display_name"] != nil {
			e.Store(model, []int64{record.ID()}, []odoo.Record{record})
		}
	}
	return AsList(ids)
}

// Cached returns those of the records that have been read and found, in the order of ids.
// They hold what the earlier steps of the plan will have made of them.
func (e *Env) Cached(model string, ids ...int64) (found []odoo.Record) {
	c := e.cache
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range ids {
		record := c.records[Key{model, id}]
		if planned := e.Plan.Planned(model, id); planned != nil && (record != nil || id < 0) {
			record = Merged(record, planned.Values)
		}
		if record != nil {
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
	return slices.DeleteFunc(Unique(Existing(ids)), func(id int64) bool {
		record, read := c.records[Key{model, id}]
		return read && (record == nil ||
			!slices.ContainsFunc(fields, func(name string) bool { return record[name] == nil }))
	})
}

// failing returns the records that fail a test. passing is asked only about those that have not passed it before.
func (c *cache) failing(test string, ids []int64, passing func(ids []int64) ([]int64, error)) ([]int64, error) {
	c.mu.Lock()
	ids = slices.DeleteFunc(Unique(Existing(ids)), func(id int64) bool { return c.passed[recordTest{test, id}] })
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
