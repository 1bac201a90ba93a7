package oauth

import (
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// advanceClock lets time pass for all that OAuth has stored, by moving its times back.
func advanceClock(t *testing.T, g *gt.Gateway, by time.Duration) {
	t.Helper()
	db := g.SQL(t)
	for _, statement := range []string{
		`UPDATE grants SET expires = expires - $1, spent = spent - $1`,
		`UPDATE connections SET expires = expires - $1 WHERE app_id <> ''`,
		`UPDATE tokens SET expires = expires - $1
			WHERE connection_id IN (SELECT id FROM connections WHERE app_id <> '')`,
		`UPDATE self_registered_apps SET registered = registered - $1, connected = connected - $1`,
		`UPDATE client_assertions SET expires = expires - $1`,
	} {
		_, err := db.ExecContext(t.Context(), statement, by.Milliseconds())
		gt.Must(t, err)
	}
}

// documentHosts stands for the hosts at which apps publish their documents. Every name leads to it, on loopback.
type documentHosts struct {
	server   *httptest.Server
	pages    sync.Map // address to http.Handler
	requests atomic.Int64
}

func newDocumentHosts(t *testing.T) *documentHosts {
	web := &documentHosts{}
	web.server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		web.requests.Add(1)
		page, _ := web.pages.LoadOrStore("https://"+r.Host+r.URL.Path, http.NotFoundHandler())
		page.(http.Handler).ServeHTTP(w, r)
	}))
	t.Cleanup(web.server.Close)
	return web
}

func (web *documentHosts) option(options *server.Options, _ *odoo.Options) {
	transport := web.server.Client().Transport.(*http.Transport).Clone()
	transport.TLSClientConfig.ServerName = "example.com"
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, web.server.Listener.Addr().String())
	}
	options.Outbound.Transport = transport
}

func (web *documentHosts) publish(address, text string) {
	web.pages.Store(address, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, text)
	}))
}

// describe publishes a metadata document, and returns its client id.
func (web *documentHosts) describe(t *testing.T, address string, metadata ...gt.Args) string {
	document := gt.Args{"client_id": address}
	for _, part := range metadata {
		maps.Copy(document, part)
	}
	web.publish(address, gt.JSON(t, document))
	return address
}
