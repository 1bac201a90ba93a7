package operating

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// handshake returns the certificate that a new connection is shown, if it is valid under config.
func handshake(t *testing.T, address string, config *tls.Config) (*x509.Certificate, error) {
	connection, err := (&tls.Dialer{Config: config}).DialContext(t.Context(), "tcp", address)
	if err != nil {
		return nil, err
	}
	defer connection.Close()
	return connection.(*tls.Conn).ConnectionState().PeerCertificates[0], nil
}

func TestCertificateFilesAreReadAgainWhenRenewed(t *testing.T) {
	t.Parallel()
	chain, key := issue(t, "first", 2)
	i := install(t, contactsPolicy, "--tls-cert", chain, "--tls-key", key)
	server := i.serve(t)
	shows := func(name string) {
		t.Helper()
		shown, err := handshake(t, i.listen, nil)
		gt.Must(t, err)
		gt.Same(t, shown.Subject.CommonName, name)
	}
	shows("first")
	expectFindings(t, i.run(t, true, "doctor"), "warn TLS The certificate expires", "ok discovery")

	newChain, newKey := issue(t, "second", 90)
	gt.Must(t, os.Rename(newChain, chain))
	shows("first")
	gt.Contains(t, server.log(t), "keeping the earlier certificate")
	gt.Must(t, os.Rename(newKey, key))
	shows("second")
	expectFindings(t, i.run(t, true, "doctor"), "ok TLS")
}

func TestTLSFlagsThatCannotWorkAreRefused(t *testing.T) {
	t.Parallel()
	i := install(t, contactsPolicy)
	chain, key := issue(t, "one", 90)
	_, otherKey := issue(t, "other", 90)
	for message, flags := range map[string][]string{
		"together":                      {"--tls-cert", chain},
		"not a PEM certificate and its": {"--tls-cert", chain, "--tls-key", otherKey},
		"cannot read":                   {"--tls-cert", chain + ".missing", "--tls-key", key},
		"must start with https://":      {"--tls-cert", chain, "--tls-key", key, "--public-url", i.URL},
		"either":                        {"--tls-cert", chain, "--tls-key", key, "--acme"},
		"--acme needs --public-url":     {"--acme"},
		"domain name":                   {"--acme", "--public-url", "https://127.0.0.1"},
	} {
		gt.Contains(t, i.run(t, false, "serve", flags...), message)
	}
}

// Pebble is a real ACME authority. It validates the name through a DNS server of the test's own,
// which answers 127.0.0.1.
func TestACMEOrdersOneCertificateAndKeepsIt(t *testing.T) {
	t.Parallel()
	const name = "mcp.example.test"
	directory, management, dns := freeAddress(t), freeAddress(t), freeAddress(t)
	i := install(t, contactsPolicy, "--acme", "--acme-directory", "https://"+directory+"/dir",
		"--public-url", "https://"+name)
	_, port, _ := net.SplitHostPort(i.listen)
	chain, key := issue(t, "pebble", 90)
	dnsManagement := freeAddress(t)
	start(t, exec.CommandContext(t.Context(), "pebble-challtestsrv",
		"-dns01", dns, "-management", dnsManagement, "-defaultIPv6=", "-http01=", "-https01=", "-tlsalpn01="))
	command := exec.CommandContext(t.Context(), "pebble", "-dnsserver", dns,
		"-config", write(t, filepath.Join(t.TempDir(), "pebble.json"), fmt.Sprintf(
			`{"pebble": {"listenAddress": %q, "managementListenAddress": %q, "certificate": %q,
				"privateKey": %q, "httpPort": %s, "tlsPort": %[5]s}}`,
			directory, management, chain, key, port)))
	command.Env = append(os.Environ(), "PEBBLE_VA_NOSLEEP=1", "PEBBLE_WFE_NONCEREJECT=0")
	pebble := start(t, command)
	for _, address := range []string{dnsManagement, directory, management} {
		awaitListener(t, address)
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(get(t, "https://"+management+"/roots/0").Body))

	server := i.serve(t)
	ordered, err := handshake(t, i.listen, &tls.Config{ServerName: name, RootCAs: roots})
	gt.Must(t, err)
	if _, err := handshake(t, i.listen, &tls.Config{ServerName: "other.example.test", RootCAs: roots}); err == nil {
		t.Error("a client had a certificate ordered for a name of its own choice")
	}

	server.terminate(t)
	gt.Must(t, server.Wait())
	pebble.terminate(t)
	i.serve(t)
	kept, err := handshake(t, i.listen, &tls.Config{ServerName: name, RootCAs: roots})
	gt.Must(t, err)
	gt.Same(t, kept.SerialNumber, ordered.SerialNumber)
}
