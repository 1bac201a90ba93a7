package server

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/kit/shutdown"
)

// ShutdownOptions says how a server stops.
type ShutdownOptions struct {
	// Delay is how long it still takes requests, so that a load balancer can notice that it is not ready.
	Delay time.Duration
	// Timeout is how long it then waits for those under way.
	Timeout time.Duration
}

// Serve answers requests, over TLS if web has a TLSConfig, until ctx ends. Then it lets those under way finish.
func Serve(ctx context.Context, srv *http.Server, listener net.Listener, options ShutdownOptions) error {
	// Shutdown waits for connections, but over HTTP/2 a handler outlives a client that has hung up.
	var handlers sync.RWMutex
	handler := srv.Handler
	srv.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handlers.RLock()
		defer handlers.RUnlock()
		handler.ServeHTTP(w, r)
	})
	detached := context.WithoutCancel(ctx)
	srv.BaseContext = func(net.Listener) context.Context { return shutdown.WithNotice(detached, ctx.Done()) }

	failed := inBackground(func() error {
		if srv.TLSConfig != nil {
			return srv.ServeTLS(listener, "", "")
		}
		return srv.Serve(listener)
	})
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	time.Sleep(options.Delay)
	finished := inBackground(func() error {
		err := srv.Shutdown(detached)
		handlers.Lock()
		defer handlers.Unlock()
		return err
	})
	select {
	case err := <-finished:
		return err
	case <-time.After(options.Timeout):
		_ = srv.Close() // the timeout is what the operator must hear of
		return fmt.Errorf("requests were still under way after %s, and were cut off; "+
			"a change among them will show as unknown", options.Timeout)
	}
}

// inBackground starts work, and returns the channel on which its outcome will arrive.
func inBackground(work func() error) <-chan error {
	outcome := make(chan error, 1)
	new(parallel.Group).Go(func() (err error) {
		defer func() { outcome <- err }()
		defer parallel.Recover(&err)
		return work()
	})
	return outcome
}
