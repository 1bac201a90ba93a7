package gatewaytest

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"reflect"
	"strings"
	"sync"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/odootest"
)

// Args are a tool's arguments, or any other JSON object.
type Args = map[string]any

// App is an MCP client that shows what is on the wire.
type App struct {
	Endpoint string
	Header   http.Header
}

// NewAddress returns an address that no other test claims, for X-Forwarded-For. Nothing is ever sent to it.
// With it, one test's failed sign-ins put no other test into Odoo's cooldown.
func NewAddress() string {
	var address [4]byte
	_, _ = rand.Read(address[:]) // never fails
	address[0], address[1] = 127, address[1]|1
	return netip.AddrFrom4(address).String()
}

// App returns a client that presents a bearer token, from an address of its own.
func (g *Gateway) App(token string) *App {
	app := &App{Endpoint: g.URL + "/mcp", Header: http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
		"Mcp-Protocol-Version": {"2025-11-25"}, "X-Forwarded-For": {NewAddress()},
	}}
	if token != "" {
		app.Header.Set("Authorization", "Bearer "+token)
	}
	return app
}

// NewKey makes an Odoo API key for a user, as a bearer token that works on every version.
func NewKey(t testing.TB, user *odootest.User) string {
	t.Helper()
	return user.Login + ":" + user.NewAPIKey(t)
}

// Response is an HTTP response.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Send makes one HTTP request to the endpoint.
func (a *App) Send(t testing.TB, method, body string) Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, a.Endpoint, strings.NewReader(body))
	Must(t, err)
	maps.Copy(request.Header, a.Header)
	if host := a.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := http.DefaultClient.Do(request)
	Must(t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	Must(t, err)
	return Response{response.StatusCode, response.Header, string(answer)}
}

// Request sends one JSON-RPC request.
func (a *App) Request(t testing.TB, method string, params Args) Response {
	t.Helper()
	if params == nil {
		params = Args{}
	}
	return a.Send(t, http.MethodPost, JSON(t, Args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
}

// Expect fails the test unless the response has the status and holds each of the texts.
func (r Response) Expect(t testing.TB, status int, texts ...string) Response {
	t.Helper()
	if r.Status != status {
		t.Fatalf("status %d, want %d: %.2000s", r.Status, status, r.Body)
	}
	Contains(t, r.Body, texts...)
	return r
}

// ExpectError fails the test unless the response has the status, and the message of a code with the arguments.
func (r Response) ExpectError(t testing.TB, status int, code locale.Code, named ...string) Response {
	t.Helper()
	localetest.Want(t, r.Expect(t, status).Body, code, named...)
	return r
}

// Tools lists the names of the tools on offer.
func (a *App) Tools(t testing.TB) (names []string) {
	t.Helper()
	body := a.Request(t, "tools/list", nil).Expect(t, http.StatusOK).Body
	for _, tool := range Decode[struct {
		Result struct{ Tools []struct{ Name string } }
	}](t, body).Result.Tools {
		names = append(names, tool.Name)
	}
	return names
}

// Try calls a tool, and returns its one text block and whether that is an error.
func (a *App) Try(t testing.TB, tool string, args Args) (text string, failed bool) {
	t.Helper()
	body := a.Request(t, "tools/call", Args{"name": tool, "arguments": args}).Expect(t, http.StatusOK).Body
	result := Decode[struct {
		Result struct {
			Content           []struct{ Text string }
			IsError           bool
			StructuredContent any
		}
	}](t, body).Result
	structured := (tool == "search" || tool == "fetch") && result.StructuredContent != nil
	if len(result.Content) != 1 || result.StructuredContent != nil && !structured {
		t.Fatalf("%s did not answer with one text block: %.2000s", tool, body)
	}
	if structured {
		Same(t, result.StructuredContent, json.RawMessage(result.Content[0].Text))
	}
	return result.Content[0].Text, result.IsError
}

// Call calls a tool that must succeed.
func (a *App) Call(t testing.TB, tool string, args Args) string {
	t.Helper()
	text, failed := a.Try(t, tool, args)
	if failed {
		t.Fatalf("%s %.500s failed: %s", tool, JSON(t, args), text)
	}
	return text
}

// Fails calls a tool that must fail with the message of a code, which names each of the arguments.
func (a *App) Fails(t testing.TB, tool string, args Args, code locale.Code, named ...string) string {
	t.Helper()
	text, failed := a.Try(t, tool, args)
	if !failed {
		t.Errorf("%s %.500s did not fail with %s: %.500s", tool, JSON(t, args), code, text)
		return text
	}
	localetest.Want(t, text, code, named...)
	return text
}

// Table is a result with columns and rows.
type Table struct {
	Columns        []string
	Rows           [][]any
	HasMore        bool `json:"has_more"`
	NextOffset     int  `json:"next_offset"`
	Total          *int
	Totals         map[string]any
	Currency, Note string
}

// Table calls a tool that answers with a table.
func (a *App) Table(t testing.TB, tool string, args Args) Table {
	t.Helper()
	return Decode[Table](t, a.Call(t, tool, args))
}

// IDs is the first column of a search.
func (table Table) IDs() []int64 {
	ids := []int64{}
	for _, row := range table.Rows {
		ids = append(ids, int64(row[0].(float64)))
	}
	return ids
}

// JSON encodes a value.
func JSON(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	Must(t, err)
	return string(text)
}

// Decode decodes JSON.
func Decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.500s", err, text)
	}
	return value
}

// Same fails the test unless got and want are the same as JSON.
func Same(t testing.TB, got, want any) {
	t.Helper()
	if got, want := JSON(t, got), JSON(t, want); !reflect.DeepEqual(Decode[any](t, got), Decode[any](t, want)) {
		t.Errorf("got  %.1500s\nwant %.1500s", got, want)
	}
}

// SameJSON fails the test unless got is the JSON that format and args make.
func SameJSON(t testing.TB, got any, format string, args ...any) {
	t.Helper()
	Same(t, got, json.RawMessage(fmt.Sprintf(format, args...)))
}

// Contains fails the test unless text holds each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %.1500s", part, text)
		}
	}
}

// Lacks fails the test if text holds any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%q must not be in: …%.300s", part, text[max(0, at-100):])
		}
	}
}

// With returns a copy of the app with one header changed.
func (a *App) With(header, value string) *App {
	changed := App{a.Endpoint, a.Header.Clone()}
	changed.Header.Set(header, value)
	return &changed
}

// At returns a copy of the app that calls another address.
func (a *App) At(endpoint string) *App { return &App{endpoint, a.Header} }

// AtOnce makes the same request several times in parallel.
func AtOnce(times int, request func() Response) []Response {
	answers := make([]Response, times)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = request() })
	}
	all.Wait()
	return answers
}

// ExpectStatus makes a request, whose response must have the status and each of the texts.
func (a *App) ExpectStatus(t testing.TB, status int, texts ...string) Response {
	t.Helper()
	return a.Request(t, "tools/call", Args{"name": "get_current_context"}).Expect(t, status, texts...)
}

// Token is the bearer token that the app presents.
func (a *App) Token() string { return strings.TrimPrefix(a.Header.Get("Authorization"), "Bearer ") }
