package main

import (
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/url"
	"path/filepath"
	"strings"

	"odoo-mcpd/internal/server/certificate"
)

// tlsFlags make the gateway speak TLS itself, with no proxy in front.
type tlsFlags struct {
	TLSCert       string `name:"tls-cert" type:"path" placeholder:"FILE" help:"A PEM certificate chain. It is read again when it is renewed."`
	TLSKey        string `name:"tls-key" type:"path" placeholder:"FILE" help:"The certificate's PEM key."`
	ACME          bool   `name:"acme" help:"Order a certificate for the public URL, and accept the authority's terms. Port 443 must lead here."`
	ACMEEmail     string `name:"acme-email" placeholder:"ADDRESS" help:"A contact for the authority."`
	ACMEDirectory string `name:"acme-directory" default:"${acme}" placeholder:"URL" help:"The authority (default: Let's Encrypt)."`
}

func (f *tlsFlags) on() bool { return f.ACME || f.TLSCert != "" || f.TLSKey != "" }

// config is nil for plain HTTP. public is nil if the flag was not given.
func (f *tlsFlags) config(public *url.URL, data string, logger *slog.Logger) (*tls.Config, error) {
	switch {
	case !f.on():
		return nil, nil
	case public != nil && public.Scheme != "https":
		return nil, errors.New("with TLS, --public-url must start with https://")
	case f.ACME && f.TLSCert+f.TLSKey != "":
		return nil, errors.New("give either --acme, or --tls-cert and --tls-key")
	case f.ACME && (public == nil || net.ParseIP(public.Hostname()) != nil ||
		!strings.Contains(public.Hostname(), ".")):
		return nil, errors.New("--acme needs --public-url with the domain name to certify, " +
			"such as https://mcp.example.com")
	case f.ACME:
		return certificate.FromACME(certificate.ACME{
			Directory: f.ACMEDirectory, Email: f.ACMEEmail, Host: public.Hostname(), Cache: filepath.Join(data, "acme"),
		}), nil
	case f.TLSCert == "" || f.TLSKey == "":
		return nil, errors.New("give --tls-cert and --tls-key together")
	}
	return certificate.FromFiles(f.TLSCert, f.TLSKey, logger)
}
