package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/secrets"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/storetest"
)

func TestMovingToPostgresAndReplacingTheKey(t *testing.T) {
	ctx, file := t.Context(), filepath.Join(t.TempDir(), "backup.db")
	lite := &storage{Data: t.TempDir()}
	postgres := &storage{Data: lite.Data, Store: storetest.Postgres(t)}
	expect := func(err error, problem string) {
		t.Helper()
		if (err == nil) != (problem == "") || !strings.Contains(fmt.Sprint(err), problem) {
			t.Fatalf("got %v, want %q", err, problem)
		}
	}
	read := func(path string) string {
		content, err := os.ReadFile(path)
		expect(err, "")
		return string(content)
	}
	restore := func(at *storage, force bool) error {
		backup, err := os.Open(file)
		expect(err, "")
		defer func() { expect(backup.Close(), "") }()
		return (&restoreCommand{File: backup, Force: force}).Run(ctx, at)
	}
	checkKey := func(at *storage) error {
		return at.withStore(ctx, func(db *store.Store) error { return secrets.CheckKey(ctx, db, at.Data) })
	}

	expect((&backupCommand{file}).Run(ctx, lite), "nothing to back up")
	expect(lite.withStore(ctx, func(serving *store.Store) error {
		_, err := identity.Open(ctx, identity.Options{Store: serving, Data: lite.Data})
		expect(err, "")
		expect(serving.AddBearerKey(ctx, "in the backup"), "")
		expect((&backupCommand{file}).Run(ctx, lite), "")
		expect(restore(lite, true), "in use")
		expect(new(replaceKeyCommand).Run(ctx, lite), "in use")
		return nil
	}), "")
	if backup := read(file); !strings.Contains(backup, "in the backup") || strings.Contains(backup, strings.TrimSpace(read(lite.keyFile()))) {
		t.Error("the backup lacks the data, or holds the key")
	}

	expect(restore(postgres, false), "")
	expect(checkKey(postgres), "")
	expect(new(replaceKeyCommand).Run(ctx, postgres), "")
	expect(checkKey(postgres), "")
	expect(checkKey(lite), "not the key that sealed")
	expect(restore(postgres, false), "--force")
	expect(restore(postgres, true), "")
	expect(checkKey(postgres), "not the key that sealed")
}
