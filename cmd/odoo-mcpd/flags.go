package main

import (
	"log/slog"
	"net/netip"
	"net/url"
	"os"
	"time"

	"odoo-mcpd/internal/odoo"
)

// serverFlags describe a server. doctor takes them too, so that it checks what serve would run.
type serverFlags struct {
	Odoo         urlFlag      `required:"" placeholder:"URL" help:"The address at which people open Odoo."`
	DB           string       `name:"db" placeholder:"NAME" help:"Odoo's database, if it has several."`
	Listen       string       `default:"127.0.0.1:8070" help:"The address to listen on."`
	PublicURL    urlFlag      `placeholder:"URL" help:"The address at which apps reach the gateway (default: the one it listens on)."`
	OdooUpstream urlFlag      `placeholder:"URL" help:"A private address of Odoo, to dial instead."`
	TrustedProxy []prefixFlag `placeholder:"CIDR" help:"A reverse proxy whose X-Forwarded-For is believed. May be repeated."`

	TLS tlsFlags `embed:"" group:"TLS"`

	MetricsListen   string        `group:"Operating" placeholder:"ADDRESS" help:"A private address for Prometheus, such as 127.0.0.1:9070."`
	LogFormat       string        `group:"Operating" enum:"text,json" default:"text" help:"text or json."`
	LogLevel        slog.Level    `group:"Operating" default:"info" help:"debug (which logs every request), info, warn or error."`
	ShutdownDelay   time.Duration `group:"Operating" default:"0s" help:"How long to go on serving, though not ready, once told to stop."`
	ShutdownTimeout time.Duration `group:"Operating" default:"2m" help:"How long to wait then for requests under way."`
}

func (f *serverFlags) odoo() *odoo.Client {
	return odoo.New(odoo.Options{URL: f.Odoo.url, Upstream: f.OdooUpstream.url, Database: f.DB})
}

// publicURL is the one that was given, or else the listener's own.
func (f *serverFlags) publicURL(listening netip.AddrPort) *url.URL {
	if f.PublicURL.url != nil {
		return f.PublicURL.url
	}
	local := localURL(listening)
	if f.TLS.on() {
		local.Scheme = "https"
	}
	return local
}

func (f *serverFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}
