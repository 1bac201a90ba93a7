package mcp

import (
	"net/http"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
)

// codeRefused is the JSON-RPC code of a request that the gateway turned away; its HTTP status says why.
const codeRefused = -32000

// responseWriter can put an HTTP refusal in place of the SDK's answer. Odoo confirms the caller only while
// the SDK is handling the message, and the SDK itself has no way to answer 401 or 403.
type responseWriter struct {
	http.ResponseWriter
	id        jsontext.Value
	challenge func() string

	// refusal is set from the SDK's goroutine.
	refusal atomic.Pointer[fault.Error]
	refused bool
}

// refuseIf makes the answer an HTTP refusal if err is of one of the kinds.
func (w *responseWriter) refuseIf(err error, kinds ...fault.Kind) {
	if fault.Is(err, kinds...) {
		w.refusal.Store(fault.From(err))
	}
}

// WriteHeader implements http.ResponseWriter.
func (w *responseWriter) WriteHeader(status int) {
	if !w.intercept() {
		w.ResponseWriter.WriteHeader(status)
	}
}

// Write implements http.ResponseWriter.
func (w *responseWriter) Write(data []byte) (int, error) {
	if w.intercept() {
		return len(data), nil
	}
	return w.ResponseWriter.Write(data)
}

// intercept writes the refusal if one is due, and reports whether the request is refused.
func (w *responseWriter) intercept() bool {
	if refusal := w.refusal.Load(); refusal != nil && !w.refused {
		w.refuse(refusal)
	}
	return w.refused
}

func (w *responseWriter) refuse(err error) {
	w.refused = true
	failure := fault.From(err)
	if failure.Kind == fault.Unauthenticated {
		w.Header().Set("WWW-Authenticate", w.challenge())
	}
	writeError(w.ResponseWriter, gateway.Status(w.Header(), failure), w.id, codeRefused, failure.Message)
}
