package odoo

import (
	"bufio"
	"cmp"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
)

// singleUseTransport is the transport to an Odoo that is reached over plain HTTP. Such an Odoo answers one request on a
// connection, and a connection that is left idle stalls a worker. So there is nothing for http.Transport to pool, and
// the three goroutines that it runs for each connection would only cost time. A request ends at its deadline; it is not
// cancelled.
type singleUseTransport struct{ dialer *net.Dialer }

// RoundTrip implements http.RoundTripper.
func (d singleUseTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	conn, err := d.dialer.DialContext(r.Context(), "tcp",
		net.JoinHostPort(r.URL.Hostname(), cmp.Or(r.URL.Port(), "80")))
	if err != nil {
		return nil, err
	}
	if trace := httptrace.ContextClientTrace(r.Context()); trace != nil && trace.GotConn != nil {
		trace.GotConn(httptrace.GotConnInfo{Conn: conn})
	}
	response, err := roundTrip(conn, r)
	if err != nil {
		_ = conn.Close() // err says more
		return nil, err
	}
	response.Body = struct {
		io.Reader
		io.Closer
	}{response.Body, conn}
	return response, nil
}

// maxHeaderBytes is the room that an answer has beside its body.
const maxHeaderBytes = 1 << 20

func roundTrip(conn net.Conn, r *http.Request) (*http.Response, error) {
	deadline, _ := r.Context().Deadline()
	if err := conn.SetDeadline(deadline); err != nil {
		return nil, err
	}
	last := *r
	last.Close = true
	// A proxy that refuses a large body says so and hangs up before all of it is written.
	writeErr := last.Write(conn)
	stream := &io.LimitedReader{R: conn, N: maxHeaderBytes}
	for reader := bufio.NewReader(stream); ; {
		switch response, err := http.ReadResponse(reader, r); {
		case err != nil:
			return nil, cmp.Or(writeErr, err)
		case response.StatusCode >= http.StatusOK:
			stream.N = math.MaxInt64 // whoever reads the body bounds it
			return response, nil
		}
	}
}
