package mcp

import (
	"context"
	"net/http"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/tools"
)

// codeRefused is the JSON-RPC code of a request that the gateway turned away; its HTTP status says why.
const codeRefused = -32000

// exchange is one HTTP request on its way through the SDK. The check of the user group ends only while
// the SDK is handling the message, so the exchange is also the writer: it can still answer 401 or 403.
type exchange struct {
	http.ResponseWriter
	// ctx is the request's own. The one that the SDK hands on outlives a client that has hung up.
	ctx       context.Context
	visit     *gateway.AuthedRequest
	id        jsontext.Value
	challenge func() string

	refusal atomic.Pointer[fault.Error]
	refused bool
}

type exchangeKey struct{}

func withExchange(ctx context.Context, x *exchange) context.Context {
	return context.WithValue(ctx, exchangeKey{}, x)
}

func exchangeOf(ctx context.Context) *exchange { return ctx.Value(exchangeKey{}).(*exchange) }

// run does work in the exchange's visit.
func run[T any](x *exchange, task gateway.Task, work func(context.Context, *tools.Call) (T, error)) (T, error) {
	result, err := gateway.Run(x.ctx, x.visit, task, work)
	x.notice(err)
	if fault.Is(err, fault.Paused) { // a tool call, which does not come this way, gets a tool error
		x.refusal.Store(fault.From(err))
	}
	return result, err
}

func nothing(context.Context, *tools.Call) (struct{}, error) { return struct{}{}, nil }

// notice turns the answer into an HTTP refusal if err is about the caller rather than the call.
func (x *exchange) notice(err error) {
	if fault.Is(err, fault.Unauthenticated, fault.Barred) {
		x.refusal.Store(fault.From(err))
	}
}

// WriteHeader implements http.ResponseWriter.
func (x *exchange) WriteHeader(status int) {
	if !x.intercepted() {
		x.ResponseWriter.WriteHeader(status)
	}
}

// Write implements http.ResponseWriter.
func (x *exchange) Write(data []byte) (int, error) {
	if x.intercepted() {
		return len(data), nil
	}
	return x.ResponseWriter.Write(data)
}

func (x *exchange) intercepted() bool {
	if refusal := x.refusal.Load(); refusal != nil && !x.refused {
		x.refuse(refusal)
	}
	return x.refused
}

func (x *exchange) refuse(err error) {
	x.refused = true
	failure := fault.From(err)
	if failure.Kind == fault.Unauthenticated {
		x.Header().Set("WWW-Authenticate", x.challenge())
	}
	writeError(x.ResponseWriter, gateway.Status(x.Header(), failure), x.id, codeRefused, failure.Error())
}

// reportOutage answers a request whose caller is paused, or could not be identified for now. A tool call gets a tool
// error, as it would had Odoo failed a moment later: a model can read that, and never sees an HTTP status.
func (x *exchange) reportOutage(method string, err error) {
	if method != "tools/call" {
		x.refuse(err)
		return
	}
	gateway.WriteJSON(x, http.StatusOK, struct {
		Version string         `json:"jsonrpc"`
		ID      jsontext.Value `json:"id"`
		Result  *toolResult    `json:"result"`
	}{"2.0", x.id, failed(err)})
}

func writeError(w http.ResponseWriter, status int, id jsontext.Value, code int, message string) {
	type detail struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	}
	gateway.WriteJSON(w, status, struct {
		Version string         `json:"jsonrpc"`
		ID      jsontext.Value `json:"id"`
		Error   detail         `json:"error"`
	}{"2.0", id, detail{code, message}})
}
