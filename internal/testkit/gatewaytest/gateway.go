// Package gatewaytest runs the whole gateway, on a real store, in front of the test Odoo.
package gatewaytest

import (
	"bytes"
	"log/slog"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/testkit/odootest"
)

// Open is a configuration under which any internal user gets in with an API key, and may do nothing.
const Open = `
settings: {enabled: true, accept_odoo_api_keys: true, user_group: base.group_user, requests_per_minute: 0,
  odoo_timeout_seconds: 120}
`

// Gateway is a running gateway.
type Gateway struct {
	URL    string
	Odoo   *odootest.Odoo
	Store  *store.Store
	Server *server.Server
	// Data is its data folder.
	Data   string
	output *lockedBuffer
	// location is unset if an option brought the store.
	location store.Location
}

// Option changes what a gateway is started with.
type Option func(*server.Options, *odoo.Options)

// ConfirmedOdoo gives --odoo-upstream, so that sign-in need not guard web.base.url.
// Without it, a two-factor user cannot be the first to sign in.
func ConfirmedOdoo(_ *server.Options, o *odoo.Options) { o.Upstream = o.URL }

// Start runs a gateway with a configuration file until the test ends. It trusts loopback as a proxy.
// Its store is SQLite, unless an option or ODOO_TEST_STORE=postgres says otherwise.
func Start(t testing.TB, config string, options ...Option) *Gateway {
	t.Helper()
	g := &Gateway{Odoo: odootest.Open(t), Data: t.TempDir(), output: &lockedBuffer{}}
	web := httptest.NewUnstartedServer(nil)
	g.URL = "http://" + web.Listener.Addr().String()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the gateway's log:\n%s", g.Output())
		}
	})

	odooOptions := odoo.Options{URL: ParseURL(t, g.Odoo.URL), Database: g.Odoo.DB}
	serverOptions := server.Options{
		Data: g.Data, PublicURL: ParseURL(t, g.URL), Version: "test",
		TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
		Logger:         slog.New(slog.NewTextHandler(g.output, nil)),
	}
	for _, option := range options {
		option(&serverOptions, &odooOptions)
	}
	if serverOptions.Store == nil {
		g.location = newLocation(t, serverOptions.Data)
		serverOptions.Store = openStore(t, g.location)
	}
	t.Cleanup(web.Close)
	g.Store, g.Data = serverOptions.Store, serverOptions.Data
	serverOptions.Odoo = odoo.New(odooOptions)
	var err error
	g.Server, err = server.New(serverOptions)
	Must(t, err)
	web.Config.Handler = g.Server
	if config != "" {
		g.Apply(t, config)
	}
	web.Start()
	return g
}

// Apply does what `config apply` does.
func (g *Gateway) Apply(t testing.TB, config string) {
	t.Helper()
	Must(t, settings.NewSource(g.Store).WithKeyDir(g.Data).Update(t.Context(), func(c *settings.Config) error {
		return c.Merge([]byte(config))
	}))
}

// Log returns the audit log, newest first.
func (g *Gateway) Log(t testing.TB) []store.LogEntry {
	t.Helper()
	entries, err := g.Store.RecentLog(t.Context(), 10_000)
	Must(t, err)
	return entries
}

// Output is what the gateway has written to its server log.
func (g *Gateway) Output() string {
	g.output.mu.Lock()
	defer g.output.mu.Unlock()
	return g.output.text.String()
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

// Must ends the test if err is not nil.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ParseURL parses an address that the test knows to be valid.
func ParseURL(t testing.TB, address string) *url.URL {
	t.Helper()
	parsed, err := url.Parse(address)
	Must(t, err)
	return parsed
}

// Config returns the stored configuration.
func (g *Gateway) Config(t testing.TB) *settings.Config {
	t.Helper()
	config, err := settings.NewSource(g.Store).Current(t.Context())
	Must(t, err)
	return config
}

// ExpectLogged fails the test unless the audit log has such an entry.
func (g *Gateway) ExpectLogged(t testing.TB, event, login, tool string) {
	t.Helper()
	if !slices.ContainsFunc(g.Log(t), func(e store.LogEntry) bool {
		return e.Event == event && e.Login == login && e.Tool == tool
	}) {
		t.Errorf("the log has no %s of %s for %q: %s", event, login, tool, JSON(t, g.Log(t)))
	}
}
