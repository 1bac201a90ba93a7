package storetest

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Link is a loopback proxy in front of a database, which a test can break and mend.
type Link struct {
	// URL names the database through the link.
	URL    string
	silent atomic.Bool

	mu sync.Mutex
	// up ends when the link is cut, and its connections with it.
	up  context.Context //nolint:containedctx // it is the link's state, and no request's
	cut context.CancelFunc
	// lost is when the link was last cut or silenced.
	lost time.Time
}

// NewLink starts a working link to a database.
func NewLink(t testing.TB, database string) *Link {
	t.Helper()
	address, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := address.Host
	address.Host = listener.Addr().String()
	link := &Link{URL: address.String(), cut: func() {}}
	link.Mend()
	t.Cleanup(func() {
		_ = listener.Close() // nothing depends on it
		link.Cut()
	})
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go link.carry(client, server)
		}
	}()
	return link
}

// Cut closes every connection, and each new one, as a server that has stopped does.
func (l *Link) Cut() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut()
	l.lost = time.Now()
}

// Silence drops every byte and closes nothing, as a lost network does.
func (l *Link) Silence() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.silent.Store(true)
	l.lost = time.Now()
}

// Mend ends the old connections and carries new ones.
func (l *Link) Mend() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cut()
	l.up, l.cut = context.WithCancel(context.Background())
	l.silent.Store(false)
}

// AwaitStaleConnections returns once pgx no longer trusts a pooled connection from before the loss. It pings one that
// has rested for a second, and gives no other sign of that, so this is a matter of time.
func (l *Link) AwaitStaleConnections() {
	l.mu.Lock()
	stale := l.lost.Add(1100 * time.Millisecond)
	l.mu.Unlock()
	time.Sleep(time.Until(stale))
}

func (l *Link) carry(client net.Conn, address string) {
	defer func() { _ = client.Close() }()
	l.mu.Lock()
	open, hangUp := context.WithCancel(l.up)
	l.mu.Unlock()
	defer hangUp()
	server, err := new(net.Dialer).DialContext(open, "tcp", address)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(lossy{to, &l.silent}, from)
		hangUp()
	}
	go pass(server, client)
	go pass(client, server)
	<-open.Done()
}

type lossy struct {
	to     io.Writer
	silent *atomic.Bool
}

func (w lossy) Write(data []byte) (int, error) {
	if w.silent.Load() {
		return len(data), nil
	}
	return w.to.Write(data)
}
