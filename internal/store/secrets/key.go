package secrets

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"odoo-mcpd/internal/store"
)

// KeyFile is the name of the sealing key in the data folder.
const KeyFile = "sealing.key"

// ErrNoKeyYet is CheckKey's answer before the first start, which makes the key.
var ErrNoKeyYet = errors.New("there is no sealing key yet; the first start makes one")

// Key is the sealing key of a store.
type Key struct {
	aead cipher.AEAD
	// fingerprint names the key in the store, and tells nothing of it.
	fingerprint string
}

// Encrypt encrypts data so that only Decrypt, for the same purpose, can read it.
func (k *Key) Encrypt(purpose string, plain []byte) []byte {
	return k.aead.Seal(nil, nil, plain, []byte(purpose)) //nolint:gosec // the sealer draws its own nonces
}

// Decrypt reverses Encrypt.
func (k *Key) Decrypt(purpose string, ciphertext []byte) ([]byte, error) {
	return k.aead.Open(nil, nil, ciphertext, []byte(purpose))
}

// CheckKey fails unless the data folder holds the key of the store. It changes nothing.
func CheckKey(ctx context.Context, db *store.Store, dir string) error {
	_, err := matchingKey(ctx, db, dir)
	return err
}

func matchingKey(ctx context.Context, db *store.Store, dir string) (*Key, error) {
	wanted, err := db.SealingKey(ctx)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, KeyFile)
	key, err := readKey(path)
	switch {
	case wanted == "" && errors.Is(err, os.ErrNotExist):
		return nil, ErrNoKeyYet
	case err == nil && (wanted == "" || wanted == key.fingerprint):
		return key, nil
	case err == nil:
		err = errors.New("it is not the key that sealed this store")
	}
	return nil, fmt.Errorf("cannot use the sealing key %s: %w; "+
		"put the store's own key there (every replica needs the same file), or name its folder with --data. "+
		"If it is lost, run `odoo-mcpd key replace --end-connections`", path, err)
}

// OpenKey returns the store's key from the data folder.
// The first call for a store makes the key, unless the folder has one.
func OpenKey(ctx context.Context, db *store.Store, dir string) (*Key, error) {
	key, err := matchingKey(ctx, db, dir)
	if errors.Is(err, ErrNoKeyYet) {
		key, err = ensureKey(filepath.Join(dir, KeyFile))
	}
	if err == nil {
		err = db.InitSealingKey(ctx, key.fingerprint)
	}
	if err != nil {
		return nil, err
	}
	return matchingKey(ctx, db, dir) // another replica may have been first
}

func readKey(path string) (*Key, error) {
	text, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		return nil, err
	}
	raw, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(raw) != secretBytes {
		return nil, fmt.Errorf("it is not %d hexadecimal digits", 2*secretBytes)
	}
	block, err := aes.NewCipher(raw)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Key{aead, Digest("sealing key " + string(raw))}, err
}

// ensureKey makes a key file appear whole, unless there is one, and reads it.
func ensureKey(path string) (*Key, error) {
	if err := writeKey(path); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, fmt.Errorf("cannot make a sealing key (choose another folder with --data): %w", err)
	}
	return readKey(path)
}

func writeKey(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), KeyFile+".*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp.Name()) }() // the link is what counts
	_, err = temp.WriteString(randomHex() + "\n")
	if err = errors.Join(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Link(temp.Name(), path)
}
