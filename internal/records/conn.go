package records

import (
	"context"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/odoo/domain"
)

// maxParallel bounds the calls that one fan-out has waiting for Odoo.
const maxParallel = 8

// Conn is what this package uses of *odoo.Conn.
type Conn interface {
	Content(ctx context.Context, model string, id int64, field string, in odoo.Context) ([]byte, error)
	Count(ctx context.Context, search odoo.Search) (int, error)
	CallExact(ctx context.Context, call odoo.Call) (any, error)
	Groups(ctx context.Context, grouping odoo.Grouping) ([][]any, error)
	HasField(ctx context.Context, model, name string) (bool, error)
	HomeURL() string
	Languages(ctx context.Context) (map[string]string, error)
	Linked(ctx context.Context, path string, link *odoo.Field, where domain.Node, in odoo.Context) (domain.Node, error)
	Menus(ctx context.Context, in odoo.Context) ([]odoo.Menu, error)
	ModelLabel(ctx context.Context, key odoo.SchemaKey) (string, error)
	ModelLabels(ctx context.Context, models []string, in odoo.Context) (map[string]string, error)
	HasSession() bool
	Read(ctx context.Context, model string, ids []int64, fields []string, in odoo.Context) ([]odoo.Record, error)
	RecordURL(model string, id int64) string
	Report(ctx context.Context, name string, ids []int64, in odoo.Context) ([]byte, error)
	Schema(ctx context.Context, key odoo.SchemaKey, maxAge time.Duration) (*odoo.Schema, error)
	SearchIDs(ctx context.Context, search odoo.Search) ([]int64, error)
	SearchRead(ctx context.Context, search odoo.Search, fields []string) ([]odoo.Record, error)
	Server() *odoo.Server
	TrackedChanges(
		ctx context.Context, schema *odoo.Schema, id int64, messages []odoo.Record, in odoo.Context,
	) (map[int64][]odoo.TrackedChange, error)
}

var _ Conn = (*odoo.Conn)(nil)

func connOf(caller *identity.Caller) Conn { return odoo.Open[Conn](caller.Odoo) }
