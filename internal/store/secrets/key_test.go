package secrets

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/store"
)

func TestTheSealingKeyIsSharedAndReplaced(t *testing.T) {
	ctx, dir, elsewhere := t.Context(), t.TempDir(), t.TempDir()
	expect := func(err error, problem string) {
		t.Helper()
		if (err == nil) != (problem == "") || !strings.Contains(fmt.Sprint(err), problem) {
			t.Fatalf("got %v, want %q", err, problem)
		}
	}
	db, err := store.OpenExclusive(ctx, store.Location{Data: t.TempDir()})
	expect(err, "")
	defer func() { expect(db.Close(), "") }()
	copyKey := func() {
		t.Helper()
		text, err := os.ReadFile(filepath.Join(dir, KeyFile))
		expect(errors.Join(err, os.WriteFile(filepath.Join(elsewhere, KeyFile), text, 0o600)), "")
	}
	replace := func(discard bool) error {
		unchanged := func(document string, _ Transform) (string, error) { return document, nil }
		return ReplaceKey(ctx, db, dir, discard, unchanged)
	}
	expectReadable := func() {
		t.Helper()
		key, err := OpenKey(ctx, db, dir)
		expect(err, "")
		row, err := db.AnyCredential(ctx)
		expect(err, "")
		if content, err := key.Decrypt(row.ID, row.Ciphertext); string(content) != "session" {
			t.Fatalf("got %v, %v", content, err)
		}
	}

	expect(CheckKey(ctx, db, dir), ErrNoKeyYet.Error())
	key, err := OpenKey(ctx, db, dir)
	expect(err, "")
	// A second replica makes no key of its own, even while nothing is sealed.
	_, err = OpenKey(ctx, db, elsewhere)
	expect(err, "every replica needs the same file")
	copyKey()
	expect(CheckKey(ctx, db, elsewhere), "")

	row := store.Credential{ID: "id", Ciphertext: key.Encrypt("id", []byte("session"))}
	expect(db.AddCredential(ctx, row, store.Connection{ID: "id", Created: time.Now()}, "token"), "")
	expect(replace(false), "")
	expectReadable()
	expect(CheckKey(ctx, db, elsewhere), "not the key that sealed")

	// A replacement that stopped between the store and the file is finished by the next.
	expect(os.Rename(filepath.Join(dir, KeyFile), filepath.Join(dir, nextKeyFile)), "")
	expect(replace(false), "")
	expectReadable()

	expect(os.Remove(filepath.Join(dir, KeyFile)), "")
	expect(replace(false), "--end-connections")
	expect(replace(true), "")
	expect(CheckKey(ctx, db, dir), "")
	_, err = db.AccessByToken(ctx, "token", time.Now())
	expect(err, store.ErrNotFound.Error())
}
