package gateway

import (
	"io"
	"net/http"
	"net/netip"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
)

const (
	// freeBodyBytes of each body are not counted, so that ordinary requests pass whatever others send.
	freeBodyBytes = 64 << 10
	// totalBodyBytes bounds the bodies of all requests under way. One client gets half, which fits the largest upload.
	totalBodyBytes = 64 << 20

	// A client has writeGrace to read a response, and a second more for every minBytesPerSecond of it.
	writeGrace        = 30 * time.Second
	minBytesPerSecond = 32 << 10
)

// LimitClients is the middleware that limits what clients can tie up on any route:
// the memory of their bodies, and the time for which a response waits for them.
func (g *Gateway) LimitClients(next http.Handler) http.Handler {
	bodyBytes := throttle.NewSemaphore[netip.Prefix](totalBodyBytes/2, totalBodyBytes)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		response := &deadlineWriter{ResponseWriter: w}
		if r.ContentLength < 0 || r.ContentLength > freeBodyBytes {
			body := &countedBody{
				ReadCloser: r.Body, response: response, bodyBytes: bodyBytes,
				client: throttle.Network(g.clientAddress(peerAddress(r), r.Header)),
			}
			defer func() { bodyBytes.Release(body.client, body.counted) }()
			// On a copy: the server looks at the body that it made, to decide whether the connection can be used again.
			r = r.WithContext(r.Context())
			r.Body = body
		}
		next.ServeHTTP(response, r)
	})
}

// countedBody counts bytes as they arrive, not as they are announced, so that a slow client reserves nothing.
// If there is no room for them, it answers the request itself, and the handler sees a body that broke off.
type countedBody struct {
	io.ReadCloser
	response      *deadlineWriter
	bodyBytes     *throttle.Semaphore[netip.Prefix]
	client        netip.Prefix
	read, counted int64
}

func (b *countedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.read += int64(n)
	more := max(0, b.read-freeBodyBytes) - b.counted
	if b.response.refused || !b.bodyBytes.TryAcquire(b.client, more) {
		failure := fault.Wait(time.Second, "gateway.too_many_large_requests")
		failure.Kind = fault.Unavailable
		Refuse(b.response, failure)
		b.response.refused = true
		return 0, failure
	}
	b.counted += more
	return n, err
}

// deadlineWriter gives each write a deadline, and drops what a handler writes after the request was refused.
type deadlineWriter struct {
	http.ResponseWriter
	refused bool
}

// WriteHeader implements http.ResponseWriter.
func (w *deadlineWriter) WriteHeader(status int) {
	if !w.refused {
		w.ResponseWriter.WriteHeader(status)
	}
}

// Write implements http.ResponseWriter.
func (w *deadlineWriter) Write(data []byte) (int, error) {
	if w.refused {
		return len(data), nil
	}
	deadline := time.Now().Add(writeGrace + time.Duration(len(data)/minBytesPerSecond)*time.Second)
	// This fails only on a dead connection, where the write fails too.
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(deadline)
	return w.ResponseWriter.Write(data)
}

// Unwrap is for http.ResponseController.
func (w *deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
