package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/storetest"
)

func TestASecretSettingIsSealedThroughoutItsLife(t *testing.T) {
	const token, brave = "BSA-token", "settings: {web_search: brave, brave_api_key: BSA-token}"
	ctx, backup := t.Context(), filepath.Join(t.TempDir(), "backup.db")
	open := func(path string) *os.File {
		file, err := os.Open(path)
		gt.Must(t, err)
		t.Cleanup(func() { gt.Must(t, file.Close()) })
		return file
	}
	apply := func(flags *storeFlags, content string) error {
		path := filepath.Join(t.TempDir(), "policy.yaml")
		gt.Must(t, os.WriteFile(path, []byte(content), 0o600))
		return (&applyCommand{open(path)}).Run(ctx, flags)
	}
	expect := func(flags *storeFlags, service, token string) {
		t.Helper()
		gt.Must(t, flags.withStore(ctx, func(db *store.Store) error {
			config, err := settings.NewSource(db).Current(ctx)
			gt.Must(t, err)
			key, err := secrets.OpenKey(ctx, db, flags.Data)
			gt.Must(t, err)
			opened, _ := config.BraveAPIKey.Decrypt(key)
			gt.Same(t, []any{config.WebSearch, opened, config.BraveAPIKey == ""}, []any{service, token, token == ""})
			return nil
		}))
	}

	// Before the first start, the key is made only for a file that is valid and holds a secret.
	lite := &storeFlags{Data: t.TempDir()}
	gt.Must(t, apply(lite, "settings: {enabled: true}"))
	gt.Same(t, apply(lite, "settings: {brave_api_key: x, enabled: maybe}") != nil, true)
	_, err := os.Stat(lite.keyFile())
	gt.Same(t, os.IsNotExist(err), true)
	gt.Must(t, apply(lite, brave))
	gt.Must(t, apply(lite, brave))
	expect(lite, "brave", token)

	gt.Must(t, (&backupCommand{backup}).Run(ctx, lite))
	content, err := os.ReadFile(backup)
	gt.Must(t, err)
	gt.Lacks(t, string(content), token)
	gt.Must(t, lite.withStore(ctx, func(db *store.Store) error {
		log, err := db.RecentLog(ctx, 9)
		gt.Same(t, strings.Count(gt.JSON(t, log), "brave_api_key: changed"), 1)
		return err
	}))

	postgres := &storeFlags{Data: lite.Data, Store: storetest.Postgres(t)}
	gt.Must(t, (&restoreCommand{File: open(backup)}).Run(ctx, postgres))
	gt.Must(t, new(replaceKeyCommand).Run(ctx, postgres))
	keyless := &storeFlags{Data: t.TempDir(), Store: postgres.Store}
	gt.Must(t, apply(keyless, "settings: {enabled: false}"))
	if err := apply(keyless, "settings: {brave_api_key: another}"); err == nil ||
		!strings.Contains(err.Error(), secrets.KeyFile) {
		t.Errorf("a secret was given without the sealing key, and got %v", err)
	}
	expect(postgres, "brave", token)

	gt.Must(t, (&replaceKeyCommand{EndConnections: true}).Run(ctx, keyless))
	expect(keyless, "none", "")
}
