// Package orm is Odoo as the stages of a change see it: as one user, in one context, with a cache so that no stage
// asks again what another has asked. It also holds what they all need to know of Odoo's values and schemas.
package orm

import (
	"context"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// Model is a model with all of its fields, also those that policy keeps from apps.
type Model = records.UnfilteredModel

// Key names a record.
type Key struct {
	Model string
	ID    int64
}

// Env is the environment of one change, like Odoo's own env. Its reads are safe for concurrent use.
type Env struct {
	Caller  *identity.Caller
	Conn    Conn
	Reader  *records.UnfilteredReader
	Context odoo.Context
	// Plan is empty for a change that no other comes before.
	Plan *Plan

	// stale is the cache from before the last Invalidate.
	cache, stale *cache
	// involved has, by model, the records whose values a refusal from Odoo may quote.
	involved map[string][]int64
}

// Open returns the caller's environment for a company and a language.
func Open(ctx context.Context, caller *identity.Caller, view records.CompanyLang) (*Env, error) {
	conn := odoo.Open[Conn](caller.Odoo)
	reader, err := records.OpenUnfiltered(ctx, conn, caller, view)
	if err != nil {
		return nil, err
	}
	return &Env{
		Caller: caller, Conn: conn, Reader: reader, Context: reader.Context(), Plan: &Plan{},
		cache: newCache(), stale: newCache(), involved: map[string][]int64{},
	}, nil
}

// Invalidate empties the cache, as is due after a write or a wait for a lock.
func (e *Env) Invalidate() { e.stale, e.cache = e.cache, newCache() }

// CompanyID is the company that Odoo acts in, which decides defaults and values such as a cost price.
func (e *Env) CompanyID() int64 {
	if len(e.Context.Companies) > 0 {
		return e.Context.Companies[0]
	}
	return e.Caller.User.Company.ID
}

// superuserID is OdooBot, as whom Odoo does some of its own work.
const superuserID = 1

// IsOwnUser reports whether a user is the caller, or Odoo acting for them.
func (e *Env) IsOwnUser(user odoo.Link) bool {
	return user.ID == e.Caller.User.ID || user.ID == superuserID
}

// UncheckedModel returns a model without asking policy whether it may be changed. Allowed does ask.
func (e *Env) UncheckedModel(ctx context.Context, name string) (*Model, error) {
	return e.Reader.ModelForWrite(ctx, name)
}

// Comodel returns the model that a field links to, as UncheckedModel does.
func (e *Env) Comodel(ctx context.Context, link *odoo.Field) (*Model, error) {
	return e.UncheckedModel(ctx, string(link.Relation))
}

// SchemaKey names a model's definitions, as this user gets them.
func (e *Env) SchemaKey(model string) odoo.SchemaKey {
	return odoo.SchemaKey{Model: model, Lang: e.Context.Lang, Rights: e.Caller.User.Rights}
}
