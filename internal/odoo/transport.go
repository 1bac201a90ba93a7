package odoo

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/kit/fault"
)

const (
	maxResponseBytes = 64 << 20
	// userAgent never changes: Odoo ties a session to the device that opened it.
	userAgent = "odoo-mcpd"
)

// request is one HTTP request to Odoo: a POST if it has a body, else a GET.
type request struct {
	path   string
	header http.Header
	body   []byte
	// userID and from say on whose behalf it is made; both may be zero.
	userID int64
	from   netip.Addr
}

// response is Odoo's response, with its body read.
type response struct {
	status  int
	header  http.Header
	cookies []*http.Cookie
	body    []byte
}

// send makes the request within the limits, once.
// It never retries: Odoo may have acted on a request whose answer was lost.
func (c *Client) send(ctx context.Context, r request) (reply *response, err error) {
	limiter := c.limiter.Load()
	ctx, cancel := context.WithTimeout(ctx, limiter.Timeout)
	defer cancel()
	if refusal := limiter.run(ctx, r.userID, func() { reply, err = c.sendNow(ctx, limiter, r) }); refusal != nil {
		return nil, refusal
	}
	return reply, err
}

// sendNow waits for the answer until ctx's deadline, even if the caller hangs up:
// Odoo works on regardless, so a slot that was freed early would let a flood through.
func (c *Client) sendNow(ctx context.Context, limiter *limiter, r request) (*response, error) {
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithDeadline(context.WithoutCancel(ctx), deadline)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	reply, err := c.do(ctx, r)
	switch {
	case err != nil && !connected.Load():
		return nil, fault.New(fault.Unavailable, "odoo.unreachable").Because(err)
	case err != nil && !time.Now().Before(deadline):
		return nil, fault.New(fault.Unanswered, "signin.odoo_timeout", limiter.Timeout).Because(err)
	case err != nil:
		return nil, fault.New(fault.Unanswered, "odoo.connection_broke").Because(err)
	case len(reply.body) > maxResponseBytes:
		return nil, fault.New(fault.Unanswered, "odoo.answer_too_large", maxResponseBytes>>20)
	case reply.status == http.StatusTooManyRequests:
		seconds, _ := strconv.Atoi(reply.header.Get("Retry-After")) // without a number, the shortest pause
		delay := time.Duration(min(max(seconds, 1), 60)) * time.Second
		limiter.pause(delay)
		return nil, errTooManyRequests(delay)
	}
	return reply, nil
}

func (c *Client) do(ctx context.Context, r request) (*response, error) {
	method := http.MethodPost
	if r.body == nil {
		method = http.MethodGet
	}
	out, err := http.NewRequestWithContext(ctx, method, c.target.String()+r.path, bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	out.Header.Set("User-Agent", userAgent)
	maps.Copy(out.Header, r.header)
	// Odoo picks the database, and learns its own public address, from these.
	out.Host = c.options.URL.Host
	out.Header.Set("X-Forwarded-Host", c.options.URL.Host)
	out.Header.Set("X-Forwarded-Proto", c.options.URL.Scheme)
	if r.from.IsValid() {
		// Odoo counts failed sign-ins per address: they must be the caller's, not everyone's.
		out.Header.Set("X-Forwarded-For", r.from.String())
	}
	received, err := c.transport.RoundTrip(out)
	if err != nil {
		return nil, err
	}
	defer func() { _ = received.Body.Close() }() // reading reports what matters
	body := bytes.NewBuffer(make([]byte, 0, min(max(received.ContentLength, 0), 1<<20)+bytes.MinRead))
	_, err = body.ReadFrom(io.LimitReader(received.Body, maxResponseBytes+1))
	return &response{received.StatusCode, received.Header, received.Cookies(), body.Bytes()}, err
}

// sendJSON makes the request with a JSON body.
func (c *Client) sendJSON(ctx context.Context, r request, body any) (*response, error) {
	var err error
	if r.body, err = json.Marshal(body); err != nil {
		return nil, err
	}
	if r.header == nil {
		r.header = http.Header{}
	}
	r.header.Set("Content-Type", "application/json")
	return c.send(ctx, r)
}

// rpcRequest is the JSON-RPC envelope that all but the JSON-2 routes take.
type rpcRequest struct {
	Version string         `json:"jsonrpc"`
	Method  string         `json:"method"`
	Params  map[string]any `json:"params"`
}

func envelope(params map[string]any) rpcRequest { return rpcRequest{"2.0", "call", params} }

// rpc calls a JSON-RPC route and decodes its result into out, which may be nil.
func (c *Client) rpc(ctx context.Context, r request, params map[string]any, out any) error {
	reply, err := c.sendJSON(ctx, r, envelope(params))
	if err != nil {
		return err
	}
	return reply.decodeRPC(out)
}

// lenient accepts what Python can write and strict JSON forbids, such as half a surrogate pair in a name.
var lenient = jsontext.AllowInvalidUTF8(true)

// decodeRPC reads a JSON-RPC response. One with neither result nor error is a method that returned nothing.
func (a *response) decodeRPC(out any) error {
	received := struct {
		Version string `json:"jsonrpc"`
		Result  any    `json:"result"`
		Error   *struct {
			Data exception `json:"data"`
		} `json:"error"`
	}{Result: out}
	err := json.Unmarshal(a.body, &received, lenient)
	switch {
	case err != nil || received.Version == "":
		return a.unexpected(err)
	case received.Error != nil:
		return received.Error.Data.fault()
	}
	return nil
}

// decodeJSON2 reads a response of the JSON-2 API, where the status tells a result from an exception.
func (a *response) decodeJSON2(out any) error {
	if a.status != http.StatusOK {
		var raised exception
		if err := json.Unmarshal(a.body, &raised, lenient); err != nil || raised.Name == "" {
			return a.unexpected(err)
		}
		return raised.fault()
	}
	if out == nil {
		out = new(jsontext.Value)
	}
	if err := json.Unmarshal(a.body, out, lenient); err != nil {
		return a.unexpected(err)
	}
	return nil
}

// unexpected describes a response that did not come from Odoo's API.
func (a *response) unexpected(cause error) error {
	switch status := fault.Safe(strconv.Itoa(a.status)); {
	case a.status == http.StatusServiceUnavailable:
		return fault.New(fault.Unavailable, "odoo.unavailable").Because(errProxyUnavailable)
	case a.status >= 300 && a.status < 500:
		return fault.New(fault.Unavailable, "odoo.not_the_api", status)
	default:
		return fault.New(fault.Unanswered, "odoo.no_usable_answer", status).Because(cause)
	}
}
