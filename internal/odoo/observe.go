package odoo

import (
	"net/http"
	"time"
)

// Observe has every request reported, with a status of zero if it got no answer. Call it before the client is shared.
func (c *Client) Observe(report func(status int, took time.Duration)) {
	c.transport = observedTransport{c.transport, report}
}

type observedTransport struct {
	next   http.RoundTripper
	report func(status int, took time.Duration)
}

func (o observedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	started, status := time.Now(), 0
	response, err := o.next.RoundTrip(r)
	if err == nil {
		status = response.StatusCode
	}
	o.report(status, time.Since(started))
	return response, err
}
