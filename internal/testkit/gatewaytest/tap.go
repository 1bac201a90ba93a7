package gatewaytest

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync/atomic"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	"odoo-mcpd/internal/testkit/odootest"
)

// Tap stands between the gateway and the real Odoo, to count requests and to inject faults.
type Tap struct {
	URL      string
	Requests atomic.Int64
	// Odoo passes a request on, for a fault that wants the real answer first.
	Odoo  http.Handler
	fault atomic.Pointer[http.HandlerFunc]
}

// NewTap starts a tap that passes everything on.
func NewTap(t testing.TB) *Tap {
	t.Helper()
	target := ParseURL(t, odootest.Open(t).URL)
	tap := &Tap{Odoo: &httputil.ReverseProxy{
		Transport: &http.Transport{DisableKeepAlives: true},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(target)
			r.Out.Header, r.Out.Host = r.In.Header.Clone(), r.In.Host
		},
	}}
	tap.Inject(nil)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		tap.Requests.Add(1)
		(*tap.fault.Load())(w, r)
	}))
	t.Cleanup(web.Close)
	tap.URL = web.URL
	return tap
}

// Inject makes fault answer in Odoo's place; nil ends that.
func (tap *Tap) Inject(fault http.HandlerFunc) {
	if fault == nil {
		fault = tap.Odoo.ServeHTTP
	}
	tap.fault.Store(&fault)
}

// BadGateway answers 502 to the requests whose path ends in suffix, and passes the others on.
func (tap *Tap) BadGateway(suffix string) {
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, suffix) {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			tap.Odoo.ServeHTTP(w, r)
		}
	})
}

// After runs then once: when Odoo has answered the next request whose path ends in suffix, and before the gateway
// has that answer.
func (tap *Tap) After(suffix string, then func()) {
	var done atomic.Bool
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasSuffix(r.URL.Path, suffix) || done.Swap(true) {
			tap.Odoo.ServeHTTP(w, r)
			return
		}
		answer := httptest.NewRecorder()
		tap.Odoo.ServeHTTP(answer, r)
		defer func() { // also if then ends the test
			maps.Copy(w.Header(), answer.Header())
			w.WriteHeader(answer.Code)
			_, _ = answer.Body.WriteTo(w) // the gateway may be dead
		}()
		then()
	})
}

// Upstream makes a gateway dial the tap.
func (tap *Tap) Upstream(t testing.TB) Option {
	return func(_ *server.Options, options *odoo.Options) { options.Upstream = ParseURL(t, tap.URL) }
}
