package operating

import (
	"net/http"
	"strings"
	"testing"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/wait"
)

func TestMetricsAndLogsSayNothingThatACallerChose(t *testing.T) {
	t.Parallel()
	metrics := freeAddress(t)
	i := install(t, contactsPolicy, "--metrics-listen", metrics, "--log-format", "json", "--log-level", "debug")
	server, key := i.serve(t), gt.NewKey(t, i.Odoo.NewUser(t))
	app := i.App(key)
	app.Call(t, "search_records", gt.Args{"model": "res.partner"})
	app.Fails(t, "search_records", gt.Args{"model": "sale.order"}, "records.model_closed", "sale.order")
	app.Request(t, "tools/call", gt.Args{"name": "chosen_tool"})
	get(t, i.URL+"/chosen//path?chosen")
	get(t, i.URL+"/mcp/console/approvals/chosen")
	get(t, i.URL+"/metrics").ExpectError(t, http.StatusNotFound, "gateway.no_such_route")
	get(t, "http://"+metrics+"/mcp/health").Expect(t, http.StatusNotFound)
	id := app.With("X-Request-Id", "chosen").Request(t, "ping", nil).Header.Get("X-Request-Id")
	wait.Until(t, "the last request is logged", func() bool {
		return strings.Contains(server.log(t), `"request_id":"`+id+`"`)
	})

	scraped := get(t, "http://"+metrics+"/metrics").Expect(t, http.StatusOK,
		`odoo_mcpd_calls_total{outcome="ok",tool="search_records"} 1`,
		`odoo_mcpd_calls_total{outcome="denied",tool="search_records"} 1`,
		`odoo_mcpd_http_requests_total{code="303",route="GET /mcp/console/approvals/{id}"} 1`,
		`odoo_mcpd_odoo_request_duration_seconds_count{code="2xx"}`, "odoo_mcpd_build_info", "go_goroutines")
	gt.Lacks(t, scraped.Body+server.log(t), "chosen", key[len(key)-40:])
	for line := range strings.Lines(server.log(t)) {
		gt.Same(t, len(gt.Decode[map[string]any](t, line)["request_id"].(string)), 16)
	}
}

func TestAnInternalErrorNamesItsLineInTheLog(t *testing.T) {
	t.Parallel()
	g := gt.Start(t, contactsPolicy)
	get(t, g.URL+"/mcp/ready").Expect(t, http.StatusOK)
	gt.Must(t, g.Store.Close())

	get(t, g.URL+"/mcp/ready").Expect(t, http.StatusServiceUnavailable, "store_unavailable")
	for _, failed := range []gt.Response{
		g.App("").Request(t, "ping", nil), get(t, g.URL+"/mcp/console"), get(t,
			g.URL+"/.well-known/oauth-authorization-server"),
	} {
		id := failed.Header.Get("X-Request-Id")
		gt.Same(t, strings.Count(failed.Body, "Request id: "+id+"."), 1)
		gt.Lacks(t, failed.Body, "closed")
		gt.Contains(t, g.Output(), `is closed" request_id=`+id)
	}
}
