package secrets

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"odoo-mcpd/internal/store"
)

// nextKeyFile holds a new key until the store is encrypted under it.
const nextKeyFile = KeyFile + ".next"

// Transform turns a stored secret into another form, such as the same secret under a new key.
type Transform func(purpose string, ciphertext []byte) ([]byte, error)

// ConfigReencrypter returns the stored configuration with each secret transformed. If reencrypt is nil, it leaves the
// secrets out.
type ConfigReencrypter func(document string, reencrypt Transform) (string, error)

// ReplaceKey encrypts a store from store.OpenExclusive under a new key, which then replaces the old one.
// With discard it needs no old key, and deletes what that encrypted.
// If it is cut short, running it again finishes the work.
func ReplaceKey(ctx context.Context, db *store.Store, dir string, discard bool, config ConfigReencrypter) error {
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
		err = reencryptStore(ctx, db, dir, next, config)
	}
	if err != nil {
		return err
	}
	return os.Rename(nextPath, filepath.Join(dir, KeyFile))
}

func reencryptStore(ctx context.Context, db *store.Store, dir string, next *Key, config ConfigReencrypter) error {
	old, err := matchingKey(ctx, db, dir)
	if err != nil {
		return err
	}
	reencrypt := func(purpose string, ciphertext []byte) ([]byte, error) {
		plain, err := old.Decrypt(purpose, ciphertext)
		return next.Encrypt(purpose, plain), err
	}
	credential := func(row store.Credential) ([]byte, error) {
		ciphertext, err := reencrypt(row.ID, row.Ciphertext)
		if err != nil {
			return nil, fmt.Errorf("the credential of %s is damaged; disconnect their apps, then try again: %w",
				row.Login, err)
		}
		return ciphertext, nil
	}
	return db.ReplaceSealingKey(ctx, next.fingerprint, credential, func(document string) (string, error) {
		return config(document, reencrypt)
	})
}
