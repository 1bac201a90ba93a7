package outbound

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// The check is called as the dialer calls it. Nothing is dialled.
func TestAddressCheck(t *testing.T) {
	for address, allowed := range map[string]bool{
		"93.184.216.34:443": true, "93.184.216.34:80": true, "[2606:4700::1]:443": true,
		"93.184.216.34:22": false, "127.0.0.1:443": false, "0.0.0.0:80": false, "10.0.0.1:443": false,
		"172.16.0.1:443": false, "192.168.1.1:80": false, "169.254.169.254:80": false, "100.64.0.1:443": false,
		"[::1]:443": false, "[::ffff:127.0.0.1]:443": false, "[fd00::1]:443": false, "[fe80::1]:443": false,
		"[64:ff9b::7f00:1]:443": false, "[2002:7f00:1::]:443": false,
	} {
		network := "tcp4"
		if address[0] == '[' {
			network = "tcp6"
		}
		if err := guardedDialer.Control(network, address, nil); (err == nil) != allowed {
			t.Errorf("%s: %v", address, err)
		}
	}
	if guarded.Proxy != nil {
		t.Error("a proxy would get round the check")
	}
}

func request(address string) Request {
	parsed, _ := url.Parse(address)
	return Request{URL: parsed, MaxBytes: 1 << 10, Timeout: time.Minute}
}

func TestZeroClientIsGuarded(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the server was reached")
	}))
	defer server.Close()
	if _, err := (Client{}).Get(t.Context(), request(server.URL)); !fault.Is(err, fault.Denied) {
		t.Errorf("got %v", err)
	}
}

func TestLimits(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/page", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "hello"+r.Referer())
	})
	mux.Handle("/moved", http.RedirectHandler("/page", http.StatusFound))
	mux.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
	mux.HandleFunc("/large", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 1025)) })
	mux.HandleFunc("/packed", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = packer.Write(make([]byte, 100_000))
		_ = packer.Close()
	})
	mux.HandleFunc("/silent", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	server := httptest.NewTLSServer(mux)
	defer server.Close()
	redirects := func(r *Request) { r.Redirects = 3 }
	for _, c := range []struct {
		path   string
		adjust func(*Request)
		// want is empty if the page must arrive.
		want locale.Code
	}{
		{"/page", nil, ""},
		{"/moved", redirects, ""},
		{"/moved", nil, "content.too_many_redirects"},
		{"/loop", redirects, "content.too_many_redirects"},
		{"/large", nil, "content.response_too_large"},
		{"/packed", nil, "content.response_too_large"},
		{"/absent", nil, "content.bad_status"},
		{"/absent", func(r *Request) {
			r.Refusal = func(status int, _ http.Header) error {
				return fault.New(fault.NotFound, "content.brave_refused", status)
			}
		}, "content.brave_refused"},
		{"/silent", func(r *Request) { r.Timeout = time.Millisecond }, "content.timeout"},
		{"/page", func(r *Request) { r.URL.Scheme = "ftp" }, "content.not_http"},
		{"/page", func(r *Request) { r.URL.User = url.User("me") }, "content.url_has_credentials"},
		{"/moved", func(r *Request) {
			r.Redirects, r.Permit = 1, func(next *url.URL) error {
				if next.Path == "/page" {
					return fault.New(fault.Denied, "content.site_not_allowed", next.Host, "")
				}
				return nil
			}
		}, "content.site_not_allowed"},
	} {
		asked := request(server.URL + c.path)
		if c.adjust != nil {
			c.adjust(&asked)
		}
		response, err := Client{server.Client().Transport}.Get(t.Context(), asked)
		switch {
		case c.want != "" && !fault.Has(err, c.want), c.want == "" && err != nil:
			t.Errorf("%s: got the error %v, want %q", c.path, err, c.want)
		case err == nil && (string(response.Body) != "hello" || response.URL.Path != "/page"):
			t.Errorf("%s: got %q from %s", c.path, response.Body, response.URL)
		}
	}
}
