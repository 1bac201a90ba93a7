package odoo

import (
	"context"
	"fmt"
	"net"
	"net/http"
)

// TrustsForwardedHeaders reports whether the gateway's X-Forwarded headers count in Odoo, as they do with proxy_mode.
// It reads the redirect by which Odoo tidies a doubled slash, and fails if there is none.
func (c *Client) TrustsForwardedHeaders(ctx context.Context) (bool, error) {
	probe, err := http.NewRequestWithContext(ctx, http.MethodGet, c.target.String()+"/web//login", nil)
	if err != nil {
		return false, err
	}
	// Only the port differs, because Odoo may choose the database by the name.
	marked := net.JoinHostPort(c.options.URL.Hostname(), "1")
	probe.Host = c.options.URL.Host
	probe.Header.Set("User-Agent", userAgent)
	probe.Header.Set("X-Forwarded-Host", marked)
	response, err := c.transport.RoundTrip(probe)
	if err != nil {
		return false, err
	}
	defer func() { _ = response.Body.Close() }() // only the header matters
	target, err := response.Location()
	if err != nil || target.Path != "/web/login" {
		return false, fmt.Errorf("the probe got HTTP %d, and not Odoo's redirect", response.StatusCode)
	}
	return target.Host == marked, nil
}

// Version asks for Odoo's version alone. A fault.Invalid means that it is not supported.
func (c *Client) Version(ctx context.Context) (Version, error) {
	server, err := c.version(ctx)
	if err != nil {
		return Version{}, err
	}
	return server.Version, nil
}

// ListsDatabases reports whether Odoo tells the names of its databases,
// so that Server could check the one it was given.
func (c *Client) ListsDatabases(ctx context.Context) bool {
	return c.rpc(ctx, request{path: "/web/database/list"}, nil, nil) == nil
}
