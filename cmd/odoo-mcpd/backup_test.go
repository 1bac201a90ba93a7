package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
	"odoo-mcpd/internal/testkit/storetest"
)

func TestMovingToPostgresAndReplacingTheKey(t *testing.T) {
	ctx, file := t.Context(), filepath.Join(t.TempDir(), "backup.db")
	lite := &storeFlags{Data: t.TempDir()}
	postgres := &storeFlags{Data: lite.Data, Store: storetest.Postgres(t)}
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
	restore := func(flags *storeFlags, force bool) error {
		backup, err := os.Open(file)
		expect(err, "")
		defer func() { expect(backup.Close(), "") }()
		return (&restoreCommand{File: backup, Force: force}).Run(ctx, flags)
	}
	checkKey := func(flags *storeFlags) error {
		return flags.withStore(ctx, func(db *store.Store) error { return secrets.CheckKey(ctx, db, flags.Data) })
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
	if backup := read(file); !strings.Contains(backup, "in the backup") ||
		strings.Contains(backup, strings.TrimSpace(read(lite.keyFile()))) {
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

func TestOnlyAMoveLeavesAppsConnected(t *testing.T) {
	ctx, lite := t.Context(), &storeFlags{Data: t.TempDir()}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	backUp := func(flags *storeFlags) string {
		file := filepath.Join(t.TempDir(), "backup.db")
		must((&backupCommand{file}).Run(ctx, flags))
		return file
	}
	expect := func(paused bool, file string, command restoreCommand, flags *storeFlags) {
		t.Helper()
		var err error
		command.File, err = os.Open(file)
		must(err)
		must(errors.Join(command.Run(ctx, flags), command.File.Close()))
		must(flags.withStore(ctx, func(db *store.Store) error {
			access, err := db.AccessByToken(ctx, "token", time.Now())
			if access.Connection.IsPaused() != paused {
				t.Errorf("paused is %t", !paused)
			}
			return err
		}))
	}
	newPostgres := func() *storeFlags { return &storeFlags{Data: lite.Data, Store: storetest.Postgres(t)} }
	must(lite.withStore(ctx, func(db *store.Store) error {
		app := store.Connection{ID: "app", Kind: store.OAuthConnection, Created: time.Now()}
		return db.AddCredential(ctx, store.Credential{ID: "session", Ciphertext: []byte{1}}, app, "token")
	}))

	file, postgres, trial := backUp(lite), newPostgres(), newPostgres()
	must(lite.withStore(ctx, func(*store.Store) error {
		expect(true, file, restoreCommand{}, trial) // the gateway is still running
		return nil
	}))
	expect(true, file, restoreCommand{Force: true}, trial) // which has had a life of its own
	expect(false, file, restoreCommand{}, postgres)
	// the SQLite store knows nothing of what happened after the move
	expect(true, file, restoreCommand{}, newPostgres())

	file = backUp(postgres)
	expect(true, file, restoreCommand{Force: true}, lite)
	expect(false, file, restoreCommand{Force: true, From: postgres.Store}, lite)
}
