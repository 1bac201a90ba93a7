package gatewaytest

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/testkit/storetest"
)

// OnPostgres runs a gateway on a database from storetest.Postgres.
// Gateways that are given the same option are replicas:
// each has its own connections to the database, and all have one sealing key.
func OnPostgres(t testing.TB, database string) Option {
	data := t.TempDir()
	return func(options *server.Options, _ *odoo.Options) {
		options.Store, options.Data = openStore(t, store.Location{URL: database}), data
	}
}

// SQL opens the database that Start made, for a test that must move the stored times or fill a table.
func (g *Gateway) SQL(t testing.TB) *sql.DB {
	t.Helper()
	driver, address := "pgx", g.location.URL
	if address == "" {
		driver, address = "sqlite", "file:"+filepath.Join(g.Data, "odoo-mcpd.db")+"?mode=rw&_pragma=busy_timeout(10000)"
	}
	db, err := sql.Open(driver, address)
	Must(t, err)
	t.Cleanup(func() { Must(t, db.Close()) })
	return db
}

func newLocation(t testing.TB, data string) store.Location {
	t.Helper()
	if os.Getenv("ODOO_TEST_STORE") == "postgres" {
		return store.Location{URL: storetest.Postgres(t)}
	}
	return store.Location{Data: data}
}

func openStore(t testing.TB, at store.Location) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), at)
	Must(t, err)
	t.Cleanup(func() { Must(t, s.Close()) })
	return s
}

// CountRows counts the rows of one of the store's tables.
func (g *Gateway) CountRows(t testing.TB, table string) (count int) {
	t.Helper()
	Must(t, g.SQL(t).QueryRowContext(t.Context(), "SELECT COUNT(*) FROM "+table).Scan(&count))
	return count
}
