package server

import (
	"context"
	"net/http"
	"time"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/shutdown"
)

// ReadyPath is where a load balancer asks whether to send requests.
const ReadyPath = "/mcp/ready"

const readyTimeout = 2 * time.Second

// Readiness is the answer at ReadyPath.
type Readiness struct {
	Status string `json:"status"`
	// UntrustedProxy tells `doctor` that this very request came through a proxy that --trusted-proxy does not name.
	UntrustedProxy bool `json:"untrusted_proxy,omitzero"`
}

// ready does not check Odoo. If it did, an outage of Odoo would take every replica out of the load balancer, and
// callers would not get the errors that explain the outage.
func (s *Server) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	status, readiness := http.StatusOK, Readiness{"ready", s.gateway.IgnoresProxy(r)}
	if shutdown.Begun(ctx) {
		status, readiness.Status = http.StatusServiceUnavailable, "stopping"
	} else if err := s.options.Store.CheckWritable(ctx); err != nil {
		s.options.Logger.WarnContext(ctx, "not ready", "error", err)
		status, readiness.Status = http.StatusServiceUnavailable, "store_unavailable"
	}
	w.Header().Set("Cache-Control", "no-store")
	gateway.WriteJSON(w, status, readiness)
}

// Metrics is the handler of the operator's own listener.
func (s *Server) Metrics() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.metrics.Handler())
	return mux
}
