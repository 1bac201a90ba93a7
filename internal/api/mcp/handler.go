// Package mcp speaks the Model Context Protocol: one stateless endpoint with plain JSON answers.
//
// A tools/call goes from handler.ServeHTTP (handler.go) through the SDK, which decodes it, to dispatch (dispatch.go),
// and from callTool (tools.go) to the gateway.
package mcp

import (
	"bytes"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/settings"
)

// Options are the endpoint's dependencies.
type Options struct {
	Gateway *gateway.Gateway
	Version string
	// Challenge gives the WWW-Authenticate header of a 401.
	Challenge func(*settings.Config) string
	// BrowserPage answers a person who opens the endpoint's address in a browser.
	BrowserPage http.Handler
}

type handler struct {
	Options
	sdk http.Handler
}

// Mount adds the MCP endpoint and its health check to mux.
func Mount(mux *http.ServeMux, options Options) {
	h := &handler{Options: options, sdk: newSDKHandler(options.Version)}
	for _, path := range []string{"/mcp", "/mcp/{$}", "/mcp/rpc"} {
		mux.Handle(path, h)
	}
	mux.HandleFunc("GET /mcp/health", h.health)
}

func (h *handler) health(w http.ResponseWriter, _ *http.Request) {
	gateway.WriteJSON(w, http.StatusOK, struct {
		Status  string `json:"status"`
		Version string `json:"version"`
	}{"ok", h.Version})
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, token := r.Context(), gateway.BearerToken(r)
	if token == "" && r.Method == http.MethodGet && strings.Contains(r.Header.Get("Accept"), "text/html") {
		h.BrowserPage.ServeHTTP(w, r)
		return
	}
	info, ok := h.Gateway.Accept(w, r, gateway.Refuse)
	if !ok {
		return
	}
	response := &responseWriter{ResponseWriter: w, challenge: func() string { return h.challenge(info.Config, token) }}
	authed, authErr := h.Gateway.Authenticate(ctx, info, token)
	if authErr != nil && !isTemporary(authErr, r) {
		response.refuse(authErr) // without reading the body
		return
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		writeError(w, http.StatusMethodNotAllowed, nil, jsonrpc.CodeInvalidRequest, locale.New("mcp.post_only"))
		return
	}
	message, ok := readMessage(w, r)
	if !ok {
		return
	}
	response.id = message.ID
	x := &exchange{ctx: ctx, request: authed, response: response}
	switch {
	case authErr != nil && message.Method == "tools/call":
		// A model can read a tool error, and never sees an HTTP status.
		writeResult(w, message.ID, errorResult(authErr))
	case authErr != nil:
		response.refuse(authErr)
	case message.isNotification():
		acknowledge(x)
	default:
		r = r.WithContext(withExchange(ctx, x))
		r.Body = io.NopCloser(bytes.NewReader(message.body))
		// Answers are always JSON, so a client need not claim to accept event streams.
		r.Header.Set("Accept", "application/json, text/event-stream")
		h.sdk.ServeHTTP(response, r)
	}
}

func (h *handler) challenge(config *settings.Config, token string) string {
	if token == "" {
		return h.Challenge(config)
	}
	return h.Challenge(config) + `, error="invalid_token"`
}

// isTemporary reports whether the caller is only paused, or could not be identified for now.
// The answer then depends on the message, as it would had Odoo failed a moment later.
func isTemporary(authErr error, r *http.Request) bool {
	return fault.Is(authErr, fault.Unavailable, fault.Unanswered) ||
		fault.Is(authErr, fault.Paused) && r.Method == http.MethodPost
}

// acknowledge answers a notification. Without a session there is nothing that it could change.
func acknowledge(x *exchange) {
	task := gateway.Task{Name: "notification", Event: audit.AuthSuccess, ReadOnly: true}
	if _, err := run(x, task, noWork); err != nil {
		x.response.refuse(err)
		return
	}
	x.response.WriteHeader(http.StatusAccepted)
}
