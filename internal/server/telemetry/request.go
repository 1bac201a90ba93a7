// Package telemetry is what an operator sees of the gateway: request ids, the server log and metrics.
package telemetry

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/requestid"
)

// Middleware gives each request an id, counts it, and logs it by its route: a path or a query may hold a secret.
func (m *Metrics) Middleware(next http.Handler, routes *http.ServeMux, logger *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started := time.Now()
		ctx, id := requestid.New(r.Context())
		r, response := r.WithContext(ctx), &recorder{ResponseWriter: w}
		w.Header().Set(requestid.Header, id)
		m.inFlight.Inc()
		defer func() {
			_, route := routes.Handler(r)
			status, took := cmp.Or(response.status, http.StatusOK), time.Since(started)
			m.inFlight.Dec()
			m.countRequest(route, status, took)
			logger.LogAttrs(ctx, slog.LevelDebug, "request", slog.String("route", route), slog.Int("status", status),
				slog.Duration("took", took))
		}()
		defer response.recoverPanic(ctx, logger)
		next.ServeHTTP(response, r)
	})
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

// recoverPanic, when deferred, logs a panic under the request's id, which net/http would not.
func (r *recorder) recoverPanic(ctx context.Context, logger *slog.Logger) {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != http.ErrAbortHandler { //nolint:errorlint // net/http compares it in the same way
		err := fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		logger.ErrorContext(ctx, "call failed", "error", err)
		if r.status == 0 {
			http.Error(r, requestid.Cite(ctx, fault.From(err)).Error(), http.StatusInternalServerError)
			return
		}
	}
	panic(http.ErrAbortHandler) // half an answer must not pass for a whole one
}
