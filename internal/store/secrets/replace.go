package secrets

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"odoo-mcpd/internal/store"
)

// nextKeyFile holds a new key until the store is sealed under it.
const nextKeyFile = KeyFile + ".next"

// Move seals under a new key what an old one has sealed.
type Move func(purpose string, sealed []byte) ([]byte, error)

// ConfigMover returns the stored configuration with each secret moved or, if move is nil, left out.
type ConfigMover func(document string, move Move) (string, error)

// ReplaceKey seals a store from store.OpenAlone under a new key, and puts that in the old one's place.
// With discard it needs no old key, and deletes what that sealed.
// If it is cut short, running it again finishes the work.
func ReplaceKey(ctx context.Context, db *store.Store, dir string, discard bool, config ConfigMover) error {
	nextPath := filepath.Join(dir, nextKeyFile)
	next, err := ensureKey(nextPath)
	if err != nil {
		return err
	}
	switch current, failure := db.SealingKey(ctx); {
	case failure != nil:
		err = failure
	case discard:
		err = db.ReplaceSealingKey(ctx, next.fingerprint, nil, func(document string) (string, error) {
			return config(document, nil)
		})
	case current != next.fingerprint:
		err = reseal(ctx, db, dir, next, config)
	}
	if err != nil {
		return err
	}
	return os.Rename(nextPath, filepath.Join(dir, KeyFile))
}

func reseal(ctx context.Context, db *store.Store, dir string, next *Key, config ConfigMover) error {
	old, err := matchingKey(ctx, db, dir)
	if err != nil {
		return err
	}
	move := func(purpose string, sealed []byte) ([]byte, error) {
		plain, err := old.Decrypt(purpose, sealed)
		return next.Encrypt(purpose, plain), err
	}
	credential := func(row store.Credential) ([]byte, error) {
		sealed, err := move(row.ID, row.Sealed)
		if err != nil {
			return nil, fmt.Errorf("the credential of %s is damaged; disconnect their apps, then try again: %w",
				row.Login, err)
		}
		return sealed, nil
	}
	return db.ReplaceSealingKey(ctx, next.fingerprint, credential, func(document string) (string, error) {
		return config(document, move)
	})
}
