// Package storetest gives tests a real PostgreSQL database, and a way to lose it.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Postgres makes an empty database on the server that scripts/lab started, and returns its URL.
// It is dropped when the test ends.
func Postgres(t testing.TB) string {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out what needs PostgreSQL")
	}
	server := os.Getenv("ODOO_TEST_POSTGRES")
	address, err := url.Parse(server)
	if server == "" || err != nil {
		t.Fatal("ODOO_TEST_POSTGRES names no server: run the test with `scripts/lab run 19 -- go test …`")
	}
	name := "mcpd_test_" + strings.ToLower(rand.Text())
	administer(t, server, `CREATE DATABASE `+name)
	t.Cleanup(func() { administer(t, server, `DROP DATABASE `+name+` WITH (FORCE)`) })
	address.Path = name
	return address.String()
}

func administer(t testing.TB, server, statement string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context())
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(ctx) }() // the statement is what counts
	if _, err := conn.Exec(ctx, statement); err != nil {
		t.Fatal(err)
	}
}
