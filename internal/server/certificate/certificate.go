// Package certificate gives the gateway its TLS certificate, from files or from an ACME authority.
package certificate

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
)

// FromFiles serves a PEM chain and its key. A renewal takes effect with the next connection.
func FromFiles(chainPath, keyPath string, logger *slog.Logger) (*tls.Config, error) {
	f := &files{chainPath: chainPath, keyPath: keyPath, logger: logger}
	if err := f.load(); err != nil {
		return nil, err
	}
	return &tls.Config{GetCertificate: f.current, MinVersion: tls.VersionTLS12}, nil
}

type files struct {
	chainPath, keyPath string
	logger             *slog.Logger

	mu          sync.Mutex
	chain, key  []byte
	certificate *tls.Certificate
	broken      bool
}

// current keeps to the last good pair while the files are not one, as in the middle of a renewal.
func (f *files) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := f.load()
	if err != nil && !f.broken {
		f.logger.Warn("keeping the earlier certificate", "error", err)
	}
	f.broken = err != nil
	return f.certificate, nil
}

// load compares contents, which costs far less than the handshake, and unlike a file's date cannot mislead.
func (f *files) load() error {
	chain, chainErr := os.ReadFile(f.chainPath)
	key, keyErr := os.ReadFile(f.keyPath)
	if err := errors.Join(chainErr, keyErr); err != nil {
		return fmt.Errorf("cannot read the certificate: %w", err)
	}
	if f.certificate != nil && bytes.Equal(chain, f.chain) && bytes.Equal(key, f.key) {
		return nil
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return fmt.Errorf("%s and %s are not a PEM certificate and its key: %w", f.chainPath, f.keyPath, err)
	}
	f.chain, f.key, f.certificate = chain, key, &pair
	f.logger.Info("loaded the certificate", "names", pair.Leaf.DNSNames, "expires", pair.Leaf.NotAfter)
	return nil
}

// ACME says where a certificate is ordered, and for what.
type ACME struct {
	Directory, Email string
	// Host is the only name that is ever ordered, whatever a client asks for.
	Host string
	// Cache is the folder for the account's key and the certificate.
	Cache string
}

// FromACME orders a certificate at the first connection and renews it in time. It answers TLS-ALPN-01 challenges.
func FromACME(order ACME) *tls.Config {
	manager := &autocert.Manager{
		Client: &acme.Client{DirectoryURL: order.Directory}, Email: order.Email, Prompt: autocert.AcceptTOS,
		HostPolicy: autocert.HostWhitelist(order.Host), Cache: autocert.DirCache(order.Cache),
	}
	return manager.TLSConfig()
}
