package odoo

import (
	"maps"
	"slices"
)

// Context is Odoo's context. It is a closed set because context keys change what Odoo reveals.
type Context struct {
	Lang      string  `json:"lang,omitzero"`
	TimeZone  string  `json:"tz,omitzero"`
	Companies []int64 `json:"allowed_company_ids,omitempty"`
	// ActiveTest, when false, includes archived records.
	ActiveTest *bool `json:"active_test,omitzero"`
	BinSize    bool  `json:"bin_size,omitzero"`
	// Prefetch, when false, has Odoo load only the columns that it uses.
	Prefetch *bool `json:"prefetch_fields,omitzero"`
	// Extra holds keys that the gateway itself sets, such as a wizard's active_ids. Never fill it from a caller's keys.
	Extra map[string]any `json:",embed"`
}

// WithArchived returns the context in which searches include archived records.
func (c Context) WithArchived() Context {
	c.ActiveTest = new(false)
	return c
}

// WithoutPrefetch returns the context for reading stored values. Odoo would otherwise load every column of a linked
// record just to name it, which takes about a fifth of a small read. Do not use it for computed fields, some of which
// rely on prefetching.
func (c Context) WithoutPrefetch() Context {
	c.Prefetch = new(false)
	return c
}

// ownKeys are the context keys that Context has fields for, or that Odoo sets itself.
var ownKeys = []string{"lang", "tz", "allowed_company_ids", "active_test", "bin_size", "uid"}

// With returns the context with more keys, which must come from the gateway or from Odoo, never from a caller.
func (c Context) With(keys map[string]any) Context {
	extra := map[string]any{}
	maps.Copy(extra, c.Extra)
	maps.Copy(extra, keys)
	maps.DeleteFunc(extra, func(key string, _ any) bool { return slices.Contains(ownKeys, key) })
	c.Extra = extra
	return c
}

// On returns the context in which a wizard or a server action works on the records.
func (c Context) On(model string, ids []int64) Context {
	return c.With(map[string]any{"active_model": model, "active_ids": ids, "active_id": ids[0]})
}
