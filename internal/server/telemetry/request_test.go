package telemetry

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/requestid"
)

func TestAPanicIsLoggedUnderTheIDThatTheCallerGets(t *testing.T) {
	var log strings.Builder
	metrics, mux := New("test"), http.NewServeMux()
	mux.HandleFunc("/", func(http.ResponseWriter, *http.Request) { panic("for the operator") })
	answer, scraped := httptest.NewRecorder(), httptest.NewRecorder()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil)
	metrics.Middleware(mux, mux, metrics.Logger(slog.New(slog.NewTextHandler(&log, nil)))).ServeHTTP(answer, request)
	metrics.Handler().ServeHTTP(scraped, request)

	id := answer.Header().Get(requestid.Header)
	for text, parts := range map[string][]string{
		answer.Body.String(): {"Request id: " + id + "."},
		log.String():         {"for the operator", "request_id=" + id},
		scraped.Body.String(): {
			`requests_total{code="500",route="/"} 1`, `log_messages_total{level="error"} 1`, "in_flight 0",
		},
	} {
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Errorf("%q is not in %s", part, text)
			}
		}
	}
	if strings.Contains(answer.Body.String(), "for the operator") {
		t.Errorf("the caller was told the cause: %s", answer.Body)
	}
}

func BenchmarkWatch(b *testing.B) {
	metrics, mux := New("test"), http.NewServeMux()
	mux.HandleFunc("/mcp", func(http.ResponseWriter, *http.Request) {
		metrics.CountCall("search_records", nil)
	})
	handler := metrics.Middleware(mux, mux, metrics.Logger(slog.New(slog.DiscardHandler)))
	answer, request := httptest.NewRecorder(), httptest.NewRequestWithContext(b.Context(), http.MethodPost, "/mcp", nil)
	for b.Loop() {
		handler.ServeHTTP(answer, request)
	}
}
