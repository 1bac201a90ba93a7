package odoofake

import (
	"context"
	"fmt"
	"slices"

	"odoo-mcpd/internal/odoo"
)

// Server implements records.Conn.
func (o *Odoo) Server() *odoo.Server { return &odoo.Server{Version: o.Version, Database: "fake"} }

// RecordURL implements records.Conn.
func (o *Odoo) RecordURL(model string, id int64) string {
	return fmt.Sprintf("https://odoo.example/odoo/%s/%d", model, id)
}

// HomeURL implements the Conn of records.
func (o *Odoo) HomeURL() string { return "https://odoo.example/web" }

// HasGroup implements the Conn of changes, with UserGroups.
func (o *Odoo) HasGroup(_ context.Context, externalID string) (bool, error) {
	return slices.Contains(o.UserGroups, externalID), nil
}

// HasMethod implements the Conn of changes, with Methods.
func (o *Odoo) HasMethod(_ context.Context, model, method string) (bool, error) {
	return o.Methods[model+"."+method] != nil, nil
}

// Languages implements records.Conn. English is the only one.
func (o *Odoo) Languages(context.Context) (map[string]string, error) {
	return map[string]string{odoo.SourceLang: "English (US)"}, nil
}

// The fake has no translations, web routes, menus, files, reports or tracking.

// SetsTerms implements the Conn of changes.
func (o *Odoo) SetsTerms() bool { return false }

// HasSession implements records.Conn.
func (o *Odoo) HasSession() bool { return false }

// TrackedChanges implements records.Conn.
func (o *Odoo) TrackedChanges(
	context.Context, *odoo.Schema, int64, []odoo.Record, odoo.Context,
) (map[int64][]odoo.TrackedChange, error) {
	return nil, odoo.ErrNoTracking
}

// SourceTerms fails the test.
func (o *Odoo) SourceTerms(context.Context, string, int64, string, odoo.Context) (map[string][]string, error) {
	return nil, o.unsupported("no translations")
}

// Menus fails the test.
func (o *Odoo) Menus(context.Context, odoo.Context) ([]odoo.Menu, error) {
	return nil, o.unsupported("no menus")
}

// Content fails the test.
func (o *Odoo) Content(context.Context, string, int64, string, odoo.Context) ([]byte, error) {
	return nil, o.unsupported("no files")
}

// Report fails the test.
func (o *Odoo) Report(context.Context, string, []int64, odoo.Context) ([]byte, error) {
	return nil, o.unsupported("no reports")
}

// CallExact fails the test.
func (o *Odoo) CallExact(_ context.Context, call odoo.Call) (any, error) {
	return nil, o.unsupported("no exact answer to %s", call.Method)
}
