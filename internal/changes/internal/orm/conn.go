package orm

import (
	"context"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/form"
	"odoo-mcpd/internal/records"
)

// Conn is what changes use of *odoo.Conn.
type Conn interface {
	records.Conn

	Backlinks(ctx context.Context, target odoo.SchemaKey, likely []string) (map[string][]*odoo.Field, error)
	Call(ctx context.Context, call odoo.Call, out any) error
	Create(ctx context.Context, model string, records []odoo.Values, in odoo.Context) ([]int64, error)
	Defaults(ctx context.Context, model string, fields []string, in odoo.Context) (odoo.Record, error)
	Digits(ctx context.Context, model, field string, in odoo.Context) (odoo.Digits, error)
	Form(ctx context.Context, key odoo.SchemaKey) (*form.Form, error)
	HasGroup(ctx context.Context, externalID string) (bool, error)
	HasMethod(ctx context.Context, model, method string) (bool, error)
	LoadForm(ctx context.Context, model string, in odoo.Context) (*form.Form, error)
	May(ctx context.Context, model, operation string, ids []int64, in odoo.Context) (bool, error)
	ModelLabel(ctx context.Context, key odoo.SchemaKey) (string, error)
	Onchange(ctx context.Context, onchange odoo.Onchange) (odoo.Record, error)
	Post(ctx context.Context, model string, id int64, post odoo.Post, in odoo.Context) ([]int64, error)
	SetsTerms() bool
	SourceTerms(ctx context.Context, model string, id int64, field string, in odoo.Context) (map[string][]string, error)
	Subtype(ctx context.Context, externalID string) (int64, error)
	Unlink(ctx context.Context, model string, ids []int64, in odoo.Context) error
	Write(ctx context.Context, model string, ids []int64, values odoo.Values, in odoo.Context) error
	WriteEach(ctx context.Context, model string, writes []odoo.Write, in odoo.Context) (written int, err error)
	WritesAtOnce(writes []odoo.Write) bool
}

var _ Conn = (*odoo.Conn)(nil)
