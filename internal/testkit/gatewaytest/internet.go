package gatewaytest

import (
	"io"
	"net/http"
	"net/http/httptest"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
)

// Internet answers every outbound request in memory, so that nothing is dialled.
type Internet struct{ *http.ServeMux }

// NewInternet returns an Internet on which nothing is served yet.
func NewInternet() Internet { return Internet{http.NewServeMux()} }

// RoundTrip answers a request from the ServeMux.
func (i Internet) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder, incoming := httptest.NewRecorder(), request.Clone(request.Context())
	incoming.Host = request.URL.Host
	i.ServeHTTP(recorder, incoming)
	response := recorder.Result()
	response.Request = request
	return response, nil
}

// Option makes a gateway's outbound requests come here.
func (i Internet) Option(options *server.Options, _ *odoo.Options) {
	options.Outbound.Transport = i
}

// Serve answers a pattern with a fixed body.
func (i Internet) Serve(pattern, mediaType, body string) {
	i.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.WriteString(w, body)
	})
}
