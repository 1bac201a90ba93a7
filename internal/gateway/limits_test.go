package gateway

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestClientsShareTheRoomForBodies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		finish := make(chan struct{})
		handler := new(Gateway).LimitClients(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, err := io.Copy(io.Discard, r.Body); err != nil {
				http.Error(w, "the handler's own guess", http.StatusBadRequest)
				return
			}
			<-finish
		}))
		text := strings.Repeat("a", freeBodyBytes+totalBodyBytes/2)
		send := func(sender string, size, want int) {
			t.Helper()
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", strings.NewReader(text[:size]))
			answer := httptest.NewRecorder()
			request.RemoteAddr = sender + ":1"
			go handler.ServeHTTP(answer, request)
			if synctest.Wait(); answer.Code != want || strings.Contains(answer.Body.String(), "guess") {
				t.Errorf("%d bytes from %s: %d %q, want %d", size, sender, answer.Code, answer.Body, want)
			}
		}
		send("127.0.0.1", len(text), http.StatusOK)
		send("127.0.0.1", freeBodyBytes+1, http.StatusServiceUnavailable)
		send("127.0.0.2", len(text), http.StatusOK)
		send("127.0.0.3", freeBodyBytes+1, http.StatusServiceUnavailable)
		send("127.0.0.1", freeBodyBytes, http.StatusOK)
		close(finish)
		synctest.Wait()
		send("127.0.0.1", len(text), http.StatusOK)
	})
}

// pipes is a listener of connections in memory, whose deadlines follow the test's clock.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if connection, ok := <-p; ok {
		return connection, nil
	}
	return nil, net.ErrClosed
}

func (pipes) Close() error   { return nil }
func (pipes) Addr() net.Addr { return &net.TCPAddr{} }

func TestGivingUpOnAClientThatDoesNotRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const work = time.Hour
		listener, written := make(pipes), make(chan error)
		defer close(listener)
		web := http.Server{
			ReadHeaderTimeout: time.Second,
			Handler: new(Gateway).LimitClients(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				time.Sleep(work)
				_, err := w.Write(make([]byte, 10*minBytesPerSecond))
				written <- err
			})),
		}
		go func() { _ = web.Serve(listener) }()
		client, server := net.Pipe()
		defer client.Close()
		listener <- server
		start := time.Now()
		if _, err := io.WriteString(client, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"); err != nil {
			t.Fatal(err)
		}
		if err := <-written; !errors.Is(err, os.ErrDeadlineExceeded) ||
			time.Since(start) != work+writeGrace+10*time.Second {
			t.Errorf("the write ended after %s with %v", time.Since(start), err)
		}
	})
}
