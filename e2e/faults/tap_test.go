package faults

import (
	"bytes"
	"context"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

func createsTag(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, tags+"/create") }

// onCreate lets fault answer each call that creates a tag, and counts those calls.
func onCreate(tap *gt.Tap, fault http.HandlerFunc) *atomic.Int64 {
	var calls atomic.Int64
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if !createsTag(r) {
			tap.Odoo.ServeHTTP(w, r)
			return
		}
		calls.Add(1)
		fault(w, r)
	})
	return &calls
}

// forward has Odoo finish a call, whatever becomes of the gateway.
// first, if not nil, runs once the call has arrived whole.
func forward(tap *gt.Tap, r *http.Request, first func()) *httptest.ResponseRecorder {
	body, _ := io.ReadAll(r.Body) // one that broke off fails on its way to Odoo
	if first != nil {
		first()
	}
	// A context that can be cancelled keeps the proxy from watching the gateway's connection.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	r = r.WithContext(ctx)
	r.Body = io.NopCloser(bytes.NewReader(body))
	answer := httptest.NewRecorder()
	tap.Odoo.ServeHTTP(answer, r)
	return answer
}

// relay sends what is left of an answer, at once.
func relay(w http.ResponseWriter, answer *httptest.ResponseRecorder) {
	maps.Copy(w.Header(), answer.Header())
	if w.Header().Get("Content-Length") == "" {
		w.Header().Set("Content-Length", strconv.Itoa(answer.Body.Len()))
	}
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // the gateway may be dead
	_ = http.NewResponseController(w).Flush()
}
