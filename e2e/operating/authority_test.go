package operating

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

var authority struct {
	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// trustNewAuthority makes the tests, and the programs that they start, trust the certificates of issue.
func trustNewAuthority(dir string) (err error) {
	if authority.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Test authority"}, NotAfter: time.Now().AddDate(1, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, authority.key.Public(), authority.key)
	if err != nil {
		return err
	}
	if authority.certificate, err = x509.ParseCertificate(der); err != nil {
		return err
	}
	path := filepath.Join(dir, "authority.pem")
	if err := os.WriteFile(path, []byte(asPEM("CERTIFICATE", der)), 0o600); err != nil {
		return err
	}
	return os.Setenv("SSL_CERT_FILE", path)
}

// issue writes a certificate for 127.0.0.1 that ends in some days, and its key.
func issue(t *testing.T, name string, days int) (chainPath, keyPath string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	gt.Must(t, err)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{
		Subject: pkix.Name{CommonName: name}, IPAddresses: []net.IP{{127, 0, 0, 1}},
		NotBefore: time.Now().AddDate(0, 0, -30), NotAfter: time.Now().AddDate(0, 0, days),
	}, authority.certificate, key.Public(), authority.key)
	gt.Must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	gt.Must(t, err)
	dir := t.TempDir()
	return write(t, filepath.Join(dir, "chain.pem"), asPEM("CERTIFICATE", der)), write(t, filepath.Join(dir, "key.pem"),
		asPEM("PRIVATE KEY", keyDER))
}

func asPEM(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}
