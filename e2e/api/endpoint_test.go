// Package api tests the MCP endpoint, the legacy XML-RPC routes, API keys and the audit log, against a real Odoo.
package api

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/persona"
)

func TestEndpointIsOffUntilSwitchedOn(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, "")
	app := g.App("")
	app.At(g.URL+"/mcp/health").Send(t, http.MethodGet, "").Expect(t, http.StatusOK, `"status":"ok"`,
		`"version":"test"`)
	for _, path := range []string{"/mcp", "/mcp/rpc", "/mcp/oauth/token", "/.well-known/oauth-protected-resource"} {
		app.At(g.URL+path).Send(t, http.MethodPost, "{}").ExpectError(t, http.StatusNotFound, "gateway.switched_off")
	}
	g.Apply(t, "settings: {enabled: true}")
	gt.Contains(t, app.Request(t, "tools/list", nil).
		ExpectError(t, http.StatusUnauthorized, "identity.no_credential").Header.Get("WWW-Authenticate"),
		"Bearer")
	g.App(strings.Repeat("a", 40)).Request(t, "tools/list", nil).
		ExpectError(t, http.StatusUnauthorized, "identity.token_unknown")
}

func TestEndpointSpeaksTheProtocol(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	for _, version := range []string{"2025-06-18", "2025-11-25"} {
		hello := gt.Args{
			"protocolVersion": version, "capabilities": gt.Args{}, "clientInfo": gt.Args{
				"name": "test", "version": "1",
			},
		}
		answer := r.With("Mcp-Protocol-Version", version).Request(t, "initialize", hello).Expect(t, http.StatusOK,
			`"protocolVersion":"`+version, "list_models")
		gt.Same(t, []string{
			answer.Header.Get("Content-Type"), answer.Header.Get("Mcp-Session-Id"),
		}, []string{"application/json", ""})
	}
	meta := gt.Args{
		"_meta": gt.Args{
			"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
			"io.modelcontextprotocol/clientCapabilities": gt.Args{},
		},
	}
	modern := r.With("Mcp-Protocol-Version", "2026-07-28")
	modern.With("Mcp-Method", "server/discover").Request(t, "server/discover", meta).Expect(t, http.StatusOK,
		"2026-07-28", "list_models")
	modern.With("Mcp-Method", "tools/list").Request(t, "tools/list", meta).Expect(t, http.StatusOK,
		`"cacheScope":"private"`, "search_records")

	r.At(r.Gateway.URL+"/mcp/rpc").With("Accept", "application/json").Request(t, "ping", nil).Expect(t, http.StatusOK,
		`"result"`)
	r.Send(t, http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/anything"}`).Expect(t, http.StatusAccepted)
	r.Request(t, "tools/call", gt.Args{"name": "search_record"}).Expect(t, http.StatusOK, "-32602", "search_records")
	r.Send(t, http.MethodGet, "").ExpectError(t, http.StatusMethodNotAllowed, "mcp.post_only")
	r.Send(t, http.MethodPost, `[{"jsonrpc":"2.0","id":1,"method":"ping"}]`).
		ExpectError(t, http.StatusBadRequest, "mcp.no_batches")
	r.Send(t, http.MethodPost, `{"jsonrpc":`).ExpectError(t, http.StatusBadRequest, "mcp.malformed", "-32700")
	r.Send(t, http.MethodPost, `{"id":1,"method":"ping","params":`+strings.Repeat("[", 100_000)).
		ExpectError(t, http.StatusBadRequest, "mcp.malformed", "-32700")

	padded := func(size int) string {
		return `{"jsonrpc":"2.0","id":1,"method":"ping"` + strings.Repeat(" ", size-40) + "}"
	}
	r.Send(t, http.MethodPost, padded(10<<20)).Expect(t, http.StatusOK)
	r.With("Expect", "100-continue").Send(t, http.MethodPost, padded(10<<20+1)).
		ExpectError(t, http.StatusRequestEntityTooLarge, "mcp.too_large")
}

func TestEndpointChecksOriginAndHost(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	r.Gateway.Apply(t, `settings: {allowed_origins: "https://App.example.com:443/"}`)
	r.With("Origin", r.Gateway.URL).Request(t, "ping", nil).Expect(t, http.StatusOK)
	for _, origin := range []string{
		"https://evil.example.com", "https://app.example.com.evil.example", "http://app.example.com", "null",
	} {
		refusal := r.With("Origin", origin).Request(t, "ping", nil).
			ExpectError(t, http.StatusForbidden, "gateway.origin_not_allowed")
		gt.Same(t, refusal.Header.Get("Access-Control-Allow-Origin"), "")
	}
	listed := r.With("Origin", "https://app.example.com")
	gt.Same(t, listed.Request(t, "ping", nil).Expect(t, http.StatusOK).Header.Get("Access-Control-Allow-Origin"),
		"https://app.example.com")
	preflight := listed.With("Authorization", "").Send(t, http.MethodOptions, "").Expect(t, http.StatusNoContent)
	gt.Contains(t, preflight.Header.Get("Access-Control-Allow-Headers"), "Authorization", "Mcp-Protocol-Version")

	direct := gt.Start(t, gt.ReadPolicy, func(options *server.Options, _ *odoo.Options) {
		options.TrustedProxies, options.PublicURL = nil, gt.ParseURL(t, "https://mcp.example.com")
	})
	direct.App("").With("Host", "rebound.example.com").Request(t, "ping", nil).
		ExpectError(t, http.StatusForbidden, "gateway.wrong_host")
	direct.App("").With("Host", "mcp.example.com").Request(t, "ping", nil).
		ExpectError(t, http.StatusUnauthorized, "identity.no_credential")
	gt.Same(t, direct.Log(t)[0].Address, "127.0.0.1") // its X-Forwarded-For is not believed
}

func TestEndpointLogsAndLimitsEveryCall(t *testing.T) {
	t.Parallel()
	r := persona.NewSalesperson(t, gt.ReadPolicy)
	id := r.NewContact(t, "Logged", gt.Args{})
	address := r.Header.Get("X-Forwarded-For")
	r.Header.Set("X-Forwarded-For", "127.9.9.9, "+address) // only the last hop was written by the trusted proxy
	last := func(want ...any) {
		t.Helper()
		entry := r.Gateway.Log(t)[0]
		gt.Same(t, []any{entry.Event, entry.Tool, entry.Model, entry.RecordIDs, entry.Outcome}, want)
		gt.Same(t, []any{
			entry.UserID, entry.Login, entry.App != "", entry.Address, entry.Duration > 0,
		}, []any{r.User.ID, r.User.Login, true, address, true})
	}
	none := []int64{}
	r.Tools(t)
	last("auth_success", "tools/list", "", none, "ok")
	r.Call(t, "search_records", gt.Args{"model": "res.partner", "query": r.Tag})
	last("model_access", "search_records", "res.partner", []int64{id}, "ok")
	r.Fails(t, "search_records", gt.Args{"model": "hr.employee"}, "records.model_closed", "hr.employee")
	last("permission_denied", "search_records", "hr.employee", none, "denied")
	r.Fails(t, "search_records", gt.Args{"model": "res.partner", "domain": `[["type","=","hunter2"]]`},
		"records.unknown_selection_value", "hunter2")
	last("error", "search_records", "res.partner", none, "invalid")

	r.Gateway.Apply(t, `settings: {requests_per_minute: 1}`)
	r.Tools(t)
	if r.Request(t, "tools/list", nil).ExpectError(t, http.StatusTooManyRequests,
		"gateway.too_many_requests").Header.Get("Retry-After") == "" {
		t.Error("a 429 needs Retry-After")
	}
	last("rate_limit", "", "", none, "rate_limited")
	r.Gateway.App(gt.NewKey(t, r.Gateway.Odoo.NewUser(t))).Tools(t)

	before := len(r.Gateway.Log(t))
	stranger := r.Gateway.App("hunter2")
	for range 100 {
		stranger.Request(t, "tools/list", nil)
	}
	if added := len(r.Gateway.Log(t)) - before; added == 0 || added > 40 {
		t.Errorf("100 failures from one address made %d entries", added)
	}
	key := r.Header.Get("Authorization")
	gt.Lacks(t, gt.JSON(t, r.Gateway.Log(t))+r.Gateway.Output(), "hunter2", key[len(key)-40:])

	r.Gateway.Apply(t, `settings: {requests_per_minute: 0, logging: false}`)
	before = len(r.Gateway.Log(t))
	r.Tools(t)
	gt.Same(t, len(r.Gateway.Log(t)), before)
}

func TestEndpointSurvivesOdooFailures(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	r := persona.NewSalesperson(t, gt.ReadPolicy, tap.Upstream(t))
	search := gt.Args{"model": "res.partner", "fields": "name"}

	// A refresh of the user's profile may fall into any one call, so the cheapest counts.
	var calls []int64
	for range 4 {
		before := tap.Requests.Load()
		r.Call(t, "search_records", search)
		calls = append(calls, tap.Requests.Load()-before)
	}
	// before 19, the key is looked for too
	gt.Same(t, slices.Min(calls), map[bool]int{true: 2, false: 3}[r.Gateway.Odoo.Major >= 19])

	for _, outage := range []struct {
		answer http.HandlerFunc
		code   locale.Code
		named  string
	}{
		{func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "<h1>nginx</h1>", http.StatusBadGateway)
		}, "odoo.no_usable_answer", "502"},
		{func(w http.ResponseWriter, _ *http.Request) {
			http.Error(w, "a proxy's login", http.StatusUnauthorized)
		}, "odoo.not_the_api", "401"},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "odoo.connection_broke", ""},
	} {
		tap.Inject(outage.answer)
		r.Fails(t, "search_records", search, outage.code, outage.named)
	}
	r.Gateway.Apply(t, `settings: {odoo_timeout_seconds: 1}`)
	released := make(chan struct{})
	defer close(released)
	tap.Inject(func(http.ResponseWriter, *http.Request) { <-released })
	r.Fails(t, "search_records", search, "signin.odoo_timeout", "1s")

	r.Gateway.Apply(t, `settings: {odoo_timeout_seconds: 120}`)
	tap.Inject(nil)
	r.Call(t, "search_records", search)

	tap.Inject(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "60")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	r.Fails(t, "search_records", search, "odoo.rate_limited")
	before := tap.Requests.Load()
	r.Fails(t, "search_records", search, "odoo.rate_limited")
	gt.Same(t, tap.Requests.Load(), before)
}
