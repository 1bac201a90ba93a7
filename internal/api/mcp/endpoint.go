// Package mcp is the door that speaks the Model Context Protocol: one stateless endpoint with plain JSON answers.
package mcp

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/settings"
	"odoo-mcpd/internal/tools"
)

const maxBodyBytes = 10 << 20

// Options configures the endpoint.
type Options struct {
	Gateway *gateway.Gateway
	Version string
	// URL is the address that people give their apps.
	URL string
	// Challenge gives the WWW-Authenticate header of a 401.
	Challenge func(*settings.Config) string
}

type endpoint struct {
	Options
	protocol http.Handler
}

// Mount adds the MCP endpoint and its health check to mux.
func Mount(mux *http.ServeMux, options Options) {
	server := newServer(options.Version)
	e := &endpoint{Options: options, protocol: sdk.NewStreamableHTTPHandler(
		func(*http.Request) *sdk.Server { return server },
		// The gateway checks Host itself, in a way that suits reverse proxies.
		&sdk.StreamableHTTPOptions{
			Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxBodyBytes,
		},
	)}
	door := e.explainToBrowsers(options.Gateway.APIHandler(gateway.Refuse, e.serve))
	for _, path := range []string{"/mcp", "/mcp/{$}", "/mcp/rpc"} {
		mux.Handle(path, door)
	}
	mux.HandleFunc("GET /mcp/health", e.health)
}

func (e *endpoint) health(w http.ResponseWriter, _ *http.Request) {
	gateway.WriteJSON(w, http.StatusOK, struct {
		Status  string `json:"status"`
		Version string `json:"version"`
	}{"ok", e.Version})
}

func (e *endpoint) serve(w http.ResponseWriter, r *http.Request, info gateway.RequestInfo) {
	token := gateway.BearerToken(r)
	x := &exchange{ResponseWriter: w, ctx: r.Context(), challenge: func() string {
		if token == "" {
			return e.Challenge(info.Config)
		}
		return e.Challenge(info.Config) + `, error="invalid_token"`
	}}
	var turnedAway error
	x.visit, turnedAway = e.Gateway.Authenticate(r.Context(), info, token)
	paused := fault.Is(turnedAway, fault.Paused) && r.Method == http.MethodPost
	if turnedAway != nil && !paused && !fault.Is(turnedAway, fault.Unavailable, fault.Unanswered) {
		x.refuse(turnedAway) // without reading a stranger's body
		return
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		writeError(w, http.StatusMethodNotAllowed, nil, jsonrpc.CodeInvalidRequest,
			"This endpoint is stateless and takes only POST.")
		return
	}
	body, message, ok := readMessage(w, r)
	if !ok {
		return
	}
	if x.id = message.ID; turnedAway != nil {
		x.reportOutage(message.Method, turnedAway)
		return
	}
	if strings.HasPrefix(message.Method, "notifications/") && message.ID == nil {
		// Without a session there is nothing that a notification could change.
		if _, err := run(x, gateway.Task{
			Name: "notification", Event: audit.AuthSuccess, ReadOnly: true,
		}, nothing); err != nil {
			x.refuse(err)
		} else {
			w.WriteHeader(http.StatusAccepted)
		}
		return
	}
	r = r.WithContext(withExchange(r.Context(), x))
	r.Body = io.NopCloser(bytes.NewReader(body))
	// Answers are always JSON, so a client need not claim to accept event streams.
	r.Header.Set("Accept", "application/json, text/event-stream")
	e.protocol.ServeHTTP(x, r)
}

// message is as much of a JSON-RPC message as the endpoint itself reads.
type message struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
}

// readMessage reads the one message in a request's body, or answers why it cannot.
func readMessage(w http.ResponseWriter, r *http.Request) (body []byte, m message, ok bool) {
	var err error
	if r.ContentLength <= maxBodyBytes {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge || r.ContentLength > maxBodyBytes {
		writeError(w, http.StatusRequestEntityTooLarge, nil, jsonrpc.CodeInvalidRequest,
			"The request is larger than 10 MiB.")
		return nil, m, false
	}
	if tools.TooWide(body) {
		writeError(w, http.StatusRequestEntityTooLarge, nil, jsonrpc.CodeInvalidRequest,
			"The request holds too many values. Split the work over several calls.")
		return nil, m, false
	}
	if jsontext.Value(body).Kind() == '[' {
		writeError(w, http.StatusBadRequest, nil, jsonrpc.CodeInvalidRequest,
			"MCP has no batches. Send one message in each request.")
		return nil, m, false
	}
	if err != nil || json.Unmarshal(body, &m) != nil {
		writeError(w, http.StatusBadRequest, nil, jsonrpc.CodeParseError,
			"The body is not one JSON-RPC message in UTF-8, with no key given twice.")
		return nil, m, false
	}
	return body, m, true
}
