package server

import (
	"context"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

// Over HTTP/2 the connection goes with the client, and net/http no longer knows of the handler.
func TestServeWaitsForAHandlerWhoseClientHasGone(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	var http2 http.Protocols
	http2.SetUnencryptedHTTP2(true)
	entered, closed := make(chan struct{}), make(chan struct{})
	srv := &http.Server{
		Protocols: &http2,
		Handler:   http.HandlerFunc(func(http.ResponseWriter, *http.Request) { close(entered); <-t.Context().Done() }),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed {
				close(closed)
			}
		},
	}
	connection, err := new(net.Dialer).DialContext(t.Context(), "tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		transport := &http.Transport{
			Protocols: &http2, DialContext: func(context.Context, string, string) (net.Conn, error) {
				return connection, nil
			},
		}
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+listener.Addr().String(), nil)
		_, _ = transport.RoundTrip(request) //nolint:bodyclose // no answer ever comes
	}()
	go func() {
		<-entered
		_ = connection.Close()
		<-closed
		stop()
	}()
	if err := Serve(ctx, srv, listener, ShutdownOptions{Timeout: 200 * time.Millisecond}); err == nil ||
		!strings.Contains(err.Error(), "still under way") {
		t.Errorf("Serve must wait until its timeout, but returned %v", err)
	}
}
