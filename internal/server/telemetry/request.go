// Package telemetry is what an operator sees of the gateway: request ids, the server log and metrics.
package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

// IDHeader is the response header that holds a request's id. One that a request brings is ignored: it could be forged.
const IDHeader = "X-Request-Id"

// request is what a context carries of the request that it serves.
type request struct {
	id      string
	metrics *Metrics
}

type requestKey struct{}

func requestOf(ctx context.Context) (*request, bool) {
	r, ok := ctx.Value(requestKey{}).(*request)
	return r, ok
}

// Watch gives each request an id, counts it, and logs it by its route: a path or a query may hold a secret.
func (m *Metrics) Watch(next http.Handler, routes *http.ServeMux, logger *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started, id := time.Now(), fmt.Sprintf("%016x", rand.Uint64()) //nolint:gosec // a label, not a secret
		ctx := context.WithValue(r.Context(), requestKey{}, &request{id, m})
		r, answer := r.WithContext(ctx), &recorder{ResponseWriter: w}
		w.Header().Set(IDHeader, id)
		m.inFlight.Inc()
		defer func() {
			_, route := routes.Handler(r)
			status, took := cmp.Or(answer.status, http.StatusOK), time.Since(started)
			m.inFlight.Dec()
			m.countRequest(route, status, took)
			logger.LogAttrs(ctx, slog.LevelDebug, "request", slog.String("route", route), slog.Int("status", status),
				slog.Duration("took", took))
		}()
		defer answer.survive(ctx, logger)
		next.ServeHTTP(answer, r)
	})
}

// Cite returns an internal failure with the request's id in its message, and any other as it is.
func Cite(ctx context.Context, failure *fault.Error) *fault.Error {
	r, ok := requestOf(ctx)
	if !ok || failure.Kind != fault.Internal || strings.Contains(failure.Error(), r.id) {
		return failure
	}
	return fault.New(fault.Internal, "gateway.request_id", failure, fault.Safe(r.id)).Because(failure.Cause)
}

// recorder remembers the status of a response.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = cmp.Or(r.status, status)
	r.ResponseWriter.WriteHeader(status)
}

func (r *recorder) Write(data []byte) (int, error) {
	r.status = cmp.Or(r.status, http.StatusOK)
	return r.ResponseWriter.Write(data)
}

// Unwrap is for http.ResponseController.
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// survive, when deferred, logs a panic under the request's id, which net/http would not.
func (r *recorder) survive(ctx context.Context, logger *slog.Logger) {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it in the same way
		err := fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		logger.ErrorContext(ctx, "call failed", "error", err)
		if r.status == 0 {
			http.Error(r, Cite(ctx, fault.From(err)).Error(), http.StatusInternalServerError)
			return
		}
	}
	panic(http.ErrAbortHandler) // half an answer must not pass for a whole one
}
