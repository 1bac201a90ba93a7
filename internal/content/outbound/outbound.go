// Package outbound fetches addresses that someone outside chose. It reaches only the
// public internet, on ports 80 and 443, and never the network that the gateway runs in.
package outbound

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"time"

	"code.dny.dev/ssrf"

	"odoo-mcpd/internal/kit/fault"
)

// guardedDialer checks the address that a name resolved to, so that DNS cannot lead inside.
var guardedDialer = &net.Dialer{Control: ssrf.New().Safe}

// guarded ignores the proxy variables: a proxy would dial for us, unchecked.
var guarded = &http.Transport{
	DialContext:            guardedDialer.DialContext,
	ForceAttemptHTTP2:      true,
	MaxIdleConns:           32,
	IdleConnTimeout:        30 * time.Second,
	MaxResponseHeaderBytes: 64 << 10,
}

// Client fetches from the internet. Its zero value is the guarded one.
type Client struct {
	// Transport replaces the guarded transport. Tests set it to reach a server of their own.
	Transport http.RoundTripper
}

// Request is an address and the limits on fetching it.
type Request struct {
	URL    *url.URL
	Header http.Header
	// MaxBytes bounds the body after decompression.
	MaxBytes int64
	// Timeout covers everything, redirects and the body included.
	Timeout time.Duration
	// Redirects is how many may be followed.
	Redirects int
	// Permit, if set, may refuse the first address and each one that a redirect leads to.
	Permit func(*url.URL) error
	// Refusal, if set, may give an error of its own for a status other than 200.
	Refusal func(status int, header http.Header) error
}

// Response is a successful answer, read whole.
type Response struct {
	// URL is the address that answered, after any redirects.
	URL    *url.URL
	Header http.Header
	Body   []byte
}

// Get fetches an address. It fails with a *fault.Error, also for any status but 200.
func (c Client) Get(ctx context.Context, request Request) (*Response, error) {
	if err := request.permit(request.URL); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	outgoing, err := http.NewRequestWithContext(ctx, http.MethodGet, request.URL.String(), nil)
	if err != nil {
		return nil, request.explain(err)
	}
	outgoing.Header.Set("User-Agent", "odoo-mcpd")
	maps.Copy(outgoing.Header, request.Header)
	client := http.Client{Transport: cmp.Or[http.RoundTripper](c.Transport, guarded), CheckRedirect: request.follow}
	response, err := client.Do(outgoing)
	if err != nil {
		return nil, request.explain(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, request.refusal(response)
	}
	if response.ContentLength > request.MaxBytes {
		return nil, request.explain(&http.MaxBytesError{})
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, request.MaxBytes))
	if err != nil {
		return nil, request.explain(err)
	}
	return &Response{URL: response.Request.URL, Header: response.Header, Body: body}, nil
}

func (r Request) permit(address *url.URL) error {
	switch {
	case address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "":
		return fault.New(fault.Invalid, "content.not_http")
	case address.User != nil:
		return fault.New(fault.Invalid, "content.url_has_credentials")
	case r.Permit != nil:
		return r.Permit(address)
	}
	return nil
}

func (r Request) follow(next *http.Request, before []*http.Request) error {
	if len(before) > r.Redirects {
		return fault.New(fault.Invalid, "content.too_many_redirects", r.URL.Host, r.Redirects)
	}
	next.Header.Del("Referer")
	return r.permit(next.URL)
}

func (r Request) refusal(response *http.Response) error {
	if r.Refusal != nil {
		if err := r.Refusal(response.StatusCode, response.Header); err != nil {
			return err
		}
	}
	return fault.New(fault.Invalid, "content.bad_status", response.Request.URL.Host, response.StatusCode)
}

// explain keeps the cause from the caller, for it may name addresses of our own network.
func (r Request) explain(err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return fault.New(fault.Invalid, "content.response_too_large", r.URL.Host, r.MaxBytes>>10)
	case errors.Is(err, ssrf.ErrProhibitedIP), errors.Is(err, ssrf.ErrProhibitedPort),
		errors.Is(err, ssrf.ErrInvalidHostPort):
		return fault.New(fault.Denied, "content.address_not_public", r.URL.Host).Because(err)
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.Unavailable, "content.timeout", r.URL.Host, r.Timeout)
	}
	return fault.New(fault.Unavailable, "content.unreachable", r.URL.Host).Because(redact(err))
}

// redact keeps for the server log what went wrong, without the address or the answer that the error may quote.
func redact(err error) error {
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New(lookup.Err)
	}
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network
	}
	if certificate, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return fmt.Errorf("the certificate was refused with %T", certificate.Err)
	}
	return errors.New("the answer broke off, or was not valid HTTP")
}
