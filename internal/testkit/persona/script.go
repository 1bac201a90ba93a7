package persona

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
)

//go:embed xmlrpc_call.py
var pythonClient string

const scriptPolicy = `
settings: {enabled: true, legacy_api: true, user_group: base.group_user, requests_per_minute: 0,
  odoo_timeout_seconds: 120}
access_groups:
  - name: Scripts
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, delete]
    models:
      res.partner: {allow: [read, create, write], hide: [vat, partner_latitude]}
      sale.order: {allow: [read, delete]}
      ir.attachment: {allow: [read]}
`

// Script is a Python program that calls XML-RPC with a user's key.
type Script struct {
	*Salesperson
	Key  string
	send *json.Encoder
	read *json.Decoder
}

// ScriptAnswer is a value as JSON, an XML-RPC fault or an HTTP status.
type ScriptAnswer struct {
	Value, Message string
	Fault, Status  int
}

// NewScript starts a gateway with the legacy API on, and Python.
func NewScript(t *testing.T, options ...gt.Option) *Script {
	t.Helper()
	r := NewSalesperson(t, scriptPolicy, options...)
	python := exec.CommandContext(t.Context(), "python3", "-c", pythonClient) //nolint:gosec // the embedded file
	python.Stderr = os.Stderr
	input, err := python.StdinPipe()
	gt.Must(t, err)
	output, err := python.StdoutPipe()
	gt.Must(t, err)
	gt.Must(t, python.Start())
	t.Cleanup(func() { _ = python.Wait() })
	token := r.Header.Get("Authorization")
	return &Script{r, token[len(token)-40:], json.NewEncoder(input), json.NewDecoder(output)}
}

// Invoke calls an XML-RPC method at an address.
func (s *Script) Invoke(t *testing.T, url, method string, params ...any) (answer ScriptAnswer) {
	t.Helper()
	gt.Must(t, s.send.Encode(gt.Args{
		"url": url, "method": method, "params": append([]any{}, params...), "address": s.Header.Get("X-Forwarded-For"),
	}))
	gt.Must(t, s.read.Decode(&answer))
	return answer
}

// Execute calls execute_kw; call is JSON for its model, method, args and kwargs.
func (s *Script) Execute(t *testing.T, url, call string, args ...any) ScriptAnswer {
	t.Helper()
	params := []any{s.Gateway.Odoo.DB, s.User.ID, s.Key}
	for _, param := range gt.Decode[[]json.RawMessage](t, "["+fmt.Sprintf(call, args...)+"]") {
		params = append(params, param)
	}
	return s.Invoke(t, url, "execute_kw", params...)
}

// Object is Execute at the gateway.
func (s *Script) Object(t *testing.T, call string, args ...any) ScriptAnswer {
	t.Helper()
	return s.Execute(t, s.Gateway.URL+"/mcp/xmlrpc/object", call, args...)
}

// SignIn calls authenticate, which must succeed.
func (s *Script) SignIn(t *testing.T) {
	t.Helper()
	answer := s.Invoke(t, s.Gateway.URL+"/mcp/xmlrpc/common", "authenticate", s.Gateway.Odoo.DB, s.User.Login, s.Key,
		gt.Args{})
	gt.Same(t, answer, ScriptAnswer{Value: fmt.Sprint(s.User.ID)})
}

// ExpectFault wants an XML-RPC fault with a number, and the message of a code with the arguments.
func (a ScriptAnswer) ExpectFault(t *testing.T, number int, code locale.Code, named ...string) {
	t.Helper()
	if a.Fault != number {
		t.Errorf("got %.300v, want fault %d", fmt.Sprint(a), number)
	}
	localetest.Want(t, a.Message, code, named...)
}
