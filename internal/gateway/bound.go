package gateway

import (
	"io"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
)

const (
	// freeBodyBytes of each body are not counted, so that ordinary requests pass whatever others send.
	freeBodyBytes = 64 << 10
	// maxHeldBytes bounds the bodies of all requests under way. One sender gets half, which fits the largest upload.
	maxHeldBytes = 64 << 20

	// A client has writeGrace to take an answer, and a second more for every slowestReader bytes.
	writeGrace    = 30 * time.Second
	slowestReader = 32 << 10
)

// Bound limits what clients can tie up, at every door: the memory of their bodies,
// and the time for which an answer waits for them.
func (g *Gateway) Bound(doors http.Handler) http.Handler {
	held := &heldBytes{bySender: map[netip.Prefix]int{}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := &boundAnswer{ResponseWriter: w}
		if r.ContentLength < 0 || r.ContentLength > freeBodyBytes {
			peer, _ := netip.ParseAddrPort(r.RemoteAddr) // always valid on a TCP listener
			body := &countedBody{
				ReadCloser: r.Body, answer: answer, held: held,
				sender: throttle.Network(g.sender(peer.Addr().Unmap(), r.Header)),
			}
			defer func() { held.add(body.sender, -body.counted) }()
			// On a copy: the server looks at the body that it made, to decide whether the connection can be used again.
			r = r.WithContext(r.Context())
			r.Body = body
		}
		doors.ServeHTTP(answer, r)
	})
}

// heldBytes counts bytes as they arrive, not as they are announced, so that a slow client reserves nothing.
type heldBytes struct {
	mu    sync.Mutex
	total int
	// bySender has only those who hold something.
	bySender map[netip.Prefix]int
}

// add counts bytes in or out, unless they do not fit.
func (h *heldBytes) add(sender netip.Prefix, bytes int) (fits bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.total+bytes > maxHeldBytes || h.bySender[sender]+bytes > maxHeldBytes/2 {
		return false
	}
	h.total += bytes
	if h.bySender[sender] += bytes; h.bySender[sender] == 0 {
		delete(h.bySender, sender)
	}
	return true
}

// countedBody answers its request itself if there is no room for it. The door then sees a body that broke off.
type countedBody struct {
	io.ReadCloser
	answer        *boundAnswer
	held          *heldBytes
	sender        netip.Prefix
	read, counted int
}

func (b *countedBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	b.read += n
	more := max(0, b.read-freeBodyBytes) - b.counted
	if b.answer.refused || !b.held.add(b.sender, more) {
		failure := fault.Wait(time.Second, "gateway.too_many_large_requests")
		failure.Kind = fault.Unavailable
		Refuse(b.answer, failure)
		b.answer.refused = true
		return 0, failure
	}
	b.counted += more
	return n, err
}

// boundAnswer gives each write a deadline, and drops what a door writes after the request was refused.
type boundAnswer struct {
	http.ResponseWriter
	refused bool
}

// WriteHeader implements http.ResponseWriter.
func (a *boundAnswer) WriteHeader(status int) {
	if !a.refused {
		a.ResponseWriter.WriteHeader(status)
	}
}

// Write implements http.ResponseWriter.
func (a *boundAnswer) Write(data []byte) (int, error) {
	if a.refused {
		return len(data), nil
	}
	deadline := time.Now().Add(writeGrace + time.Duration(len(data)/slowestReader)*time.Second)
	// on a dead connection, the write fails too
	_ = http.NewResponseController(a.ResponseWriter).SetWriteDeadline(deadline)
	return a.ResponseWriter.Write(data)
}

// Unwrap is for http.ResponseController.
func (a *boundAnswer) Unwrap() http.ResponseWriter { return a.ResponseWriter }
