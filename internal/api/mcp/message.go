package mcp

import (
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"odoo-mcpd/internal/gateway"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/tools"
)

const maxBodyBytes = 10 << 20

// message is as much of a JSON-RPC message as the handler reads before the SDK does.
type message struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`

	body []byte
}

func (m message) isNotification() bool {
	return m.ID == nil && strings.HasPrefix(m.Method, "notifications/")
}

// readMessage reads the one message in a request's body, or answers why it cannot.
func readMessage(w http.ResponseWriter, r *http.Request) (m message, ok bool) {
	var body []byte
	var err error
	if r.ContentLength <= maxBodyBytes {
		body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	}
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge || r.ContentLength > maxBodyBytes:
		writeError(w, http.StatusRequestEntityTooLarge, nil, jsonrpc.CodeInvalidRequest, locale.New("mcp.too_large"))
	case tools.TooManyTokens(body):
		writeError(w, http.StatusRequestEntityTooLarge, nil, jsonrpc.CodeInvalidRequest, locale.New("mcp.too_wide"))
	case jsontext.Value(body).Kind() == '[':
		writeError(w, http.StatusBadRequest, nil, jsonrpc.CodeInvalidRequest, locale.New("mcp.no_batches"))
	case err != nil || json.Unmarshal(body, &m) != nil:
		writeError(w, http.StatusBadRequest, nil, jsonrpc.CodeParseError, locale.New("mcp.malformed"))
	default:
		m.body = body
		return m, true
	}
	return m, false
}

func writeResult(w http.ResponseWriter, id jsontext.Value, result *toolResult) {
	gateway.WriteJSON(w, http.StatusOK, struct {
		Version string         `json:"jsonrpc"`
		ID      jsontext.Value `json:"id"`
		Result  *toolResult    `json:"result"`
	}{"2.0", id, result})
}

func writeError(w http.ResponseWriter, status int, id jsontext.Value, code int, reason locale.Message) {
	type detail struct {
		Code    int    `json:"code"`
		Message string `json:"message"`
	}
	gateway.WriteJSON(w, status, struct {
		Version string         `json:"jsonrpc"`
		ID      jsontext.Value `json:"id"`
		Error   detail         `json:"error"`
	}{"2.0", id, detail{code, reason.String()}})
}
