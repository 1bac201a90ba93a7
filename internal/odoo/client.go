// Package odoo talks to Odoo over HTTP, always as one of its users.
// Every difference between Odoo's versions lives here, and is named in version.go.
package odoo

import (
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"
)

// Options says where Odoo is.
type Options struct {
	// URL is the address that people open in their browser.
	URL *url.URL
	// Upstream, if set, is a private address to dial instead.
	Upstream *url.URL
	// Database may be empty if the server has only one.
	Database string
}

// Client is one Odoo server. It is safe for concurrent use.
type Client struct {
	options Options
	target  *url.URL
	// transport is used bare, so that no redirect is followed: one could carry a credential to another host.
	transport http.RoundTripper
	limiter   atomic.Pointer[limiter]
	server    atomic.Pointer[Server]
	cache     *definitionCache
}

// New returns a client. It does not contact Odoo until it is used.
func New(options Options) *Client {
	client := &Client{options: options, target: options.URL, cache: newDefinitionCache()}
	if options.Upstream != nil {
		client.target = options.Upstream
	}
	client.transport = transportTo(client.target)
	client.SetLimits(Limits{Concurrency: 2, Timeout: 10 * time.Second})
	return client
}

func transportTo(address *url.URL) http.RoundTripper {
	// Every call has a deadline and idle connections are short-lived, so probing them would only cost system calls.
	dialer := &net.Dialer{KeepAlive: -1, Control: delayHandshakeAck}
	if proxy, err := http.ProxyFromEnvironment(&http.Request{URL: address}); address.Scheme == "http" && proxy == nil &&
		err == nil {
		return singleUseTransport{dialer}
	}
	// Odoo never speaks TLS itself: here a proxy holds the connection, and reuse is safe.
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         dialer.DialContext,
		MaxIdleConnsPerHost: 16,
		IdleConnTimeout:     30 * time.Second,
		TLSHandshakeTimeout: 10 * time.Second,
	}
}

// URL is the address at which people open Odoo.
func (c *Client) URL() string { return c.options.URL.String() }
