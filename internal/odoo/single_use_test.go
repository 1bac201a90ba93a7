package odoo

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// rawServer reads each request's header, and leaves the rest of the connection to serve.
func rawServer(t *testing.T, serve func(net.Conn, *http.Request)) *Client {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			if r, err := http.ReadRequest(bufio.NewReader(conn)); err == nil {
				serve(conn, r)
			}
			_ = conn.Close()
		}
	}()
	return New(Options{URL: &url.URL{Scheme: "http", Host: listener.Addr().String()}})
}

func saying(text string) func(net.Conn, *http.Request) {
	return func(conn net.Conn, _ *http.Request) { _, _ = io.WriteString(conn, text) }
}

func TestSingleUseReadsWhatServersSend(t *testing.T) {
	large := strings.Repeat("x", 2*maxHeaderBytes)
	for name, c := range map[string]struct {
		sent, body string
		status     int
	}{
		"until the end": {"HTTP/1.0 200 OK\r\n\r\nok", "ok", 200},
		"in chunks":     {"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n", "ok", 200},
		"after a hint":  {"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok", "ok", 200},
		"a large body":  {"HTTP/1.0 200 OK\r\n\r\n" + large, large, 200},
		"a redirect":    {"HTTP/1.1 302 Found\r\nLocation: /again\r\n\r\n", "", 302},
	} {
		reply, err := rawServer(t, saying(c.sent)).send(t.Context(), request{path: "/"})
		if err != nil || reply.status != c.status || string(reply.body) != c.body {
			t.Errorf("%s: got %.80v, %v", name, reply, err)
		}
	}
}

func TestSingleUseAsksToCloseAndHearsAnEarlyRefusal(t *testing.T) {
	client := rawServer(t, func(conn net.Conn, r *http.Request) {
		if !r.Close {
			t.Error("the request would leave a worker waiting for another")
		}
		saying("HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n")(conn, r)
	})
	reply, err := client.send(t.Context(), request{path: "/", body: make([]byte, 32<<20)})
	if err != nil || reply.status != http.StatusRequestEntityTooLarge {
		t.Errorf("got %v, %v", reply, err)
	}
}

func TestSingleUseReportsALostAnswerOnceConnected(t *testing.T) {
	for name, c := range map[string]struct {
		serve   func(net.Conn, *http.Request)
		timeout time.Duration
		code    locale.Code
	}{
		"silence": {func(conn net.Conn, _ *http.Request) {
			_, _ = io.Copy(io.Discard, conn)
		}, time.Second, "signin.odoo_timeout"},
		"no answer": {saying(""), time.Minute, "odoo.connection_broke"},
		"half a body": {
			saying("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nok"), time.Minute, "odoo.connection_broke",
		},
		"endless header": {
			saying("HTTP/1.1 200 OK\r\n" + strings.Repeat("A: b\r\n", maxHeaderBytes/4) + "\r\n"), time.Minute,
			"odoo.connection_broke",
		},
	} {
		client := rawServer(t, c.serve)
		client.SetLimits(Limits{Concurrency: 2, Timeout: c.timeout})
		if _, err := client.send(t.Context(), request{path: "/"}); !fault.Is(err, fault.Unanswered) ||
			!fault.Has(err, c.code) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
