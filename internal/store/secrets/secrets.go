// Package secrets makes, hashes and encrypts secrets. One that is only ever compared is stored as its
// Digest; one that must be sent on is encrypted under a Key, which is kept outside the store.
package secrets

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
)

const (
	// Prefix starts every secret that the gateway makes, so that none is ever taken for a key of Odoo's.
	Prefix      = "mcpd_"
	secretBytes = 32
)

// New returns 256 random bits, labelled with their use.
func New(use string) string { return Prefix + use + "_" + randomHex() }

func randomHex() string {
	var random [secretBytes]byte
	_, _ = rand.Read(random[:]) // never fails
	return hex.EncodeToString(random[:])
}

// Digest is the SHA-256 hash under which a secret is stored.
func Digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Equal compares in a time that tells nothing of where two secrets differ.
func Equal(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }
