// Package bench times the real binary against bare calls to Odoo.
package bench

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/oauthtest"
	"odoo-mcpd/internal/testkit/odootest"
)

// benchPolicy has every check on: the user group, a hidden field, the rate limit and the log.
const benchPolicy = `
settings: {enabled: true, accept_odoo_api_keys: true, legacy_api: true, user_group: base.group_user,
  requests_per_minute: 1000000}
access_groups:
  - name: Bench
    members: {odoo_groups: [base.group_user]}
    capabilities: [write, delete, actions, web]
    models:
      res.partner: {allow: [read, create, write, delete], hide: [vat]}
      sale.order: {allow: [read, create, write], methods: [action_confirm], reports: [sale.report_saleorder]}
      sale.order.line: {allow: [read, create, write]}
      account.move: {allow: [read], methods: [action_post]}
      sale.advance.payment.inv: {methods: [create_invoices]}
      res.country: {allow: [read]}
` + oauthtest.Apps

// server is the real binary, in a process of its own, in front of the test Odoo.
type server struct {
	*gt.Gateway
	program gt.Program
	pid     int
}

func startGateway(b *testing.B, p gt.Program, flags ...string) *server {
	b.Helper()
	o := odootest.Open(b)
	p = p.Fresh(b)
	p.Run(b, true, benchPolicy, "config", "apply", "-")
	if !slices.Contains(flags, "--odoo-upstream") {
		flags = append(flags, "--odoo-upstream", o.URL)
	}
	process := p.Serve(b, append(flags, "--odoo", o.URL, "--trusted-proxy", "127.0.0.1")...)
	g := &gt.Gateway{URL: strings.TrimSuffix(process.Endpoint, "/mcp"), Odoo: o, Data: p.Data}
	return &server{g, p, process.PID}
}

// connect takes a user through OAuth.
func (r *server) connect(b *testing.B, user *odootest.User) *gt.App {
	b.Helper()
	return r.App(oauthtest.NewClient(b, r.Gateway, "known").Connect(r.SignIn(b, user)).Access)
}

func (r *server) proc(b *testing.B, file string) string {
	b.Helper()
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", r.pid, file))
	gt.Must(b, err)
	return string(text)
}

// megabytes reads VmRSS, the memory in use, or VmHWM, the most there ever was.
func (r *server) megabytes(b *testing.B, key string) float64 {
	b.Helper()
	kilobytes, err := strconv.ParseFloat(
		regexp.MustCompile(key + `:\s+(\d+)`).FindStringSubmatch(r.proc(b, "status"))[1], 64,
	)
	gt.Must(b, err)
	return kilobytes / 1024
}

// cpu is the processor time that the gateway has used, to a hundredth of a second.
func (r *server) cpu(b *testing.B) (used time.Duration) {
	b.Helper()
	for _, field := range strings.Fields(r.proc(b, "stat"))[13:15] {
		ticks, err := strconv.Atoi(field)
		gt.Must(b, err)
		used += time.Duration(ticks) * 10 * time.Millisecond
	}
	return used
}

// bare is the floor: one call on a web session, with its answer read and not even parsed.
type bare struct {
	url    string
	client *http.Client
	// lean asks as the gateway does, without Odoo's prefetch.
	lean bool
}

func newBareClient(b *testing.B, o *odootest.Odoo, login, password string) *bare {
	b.Helper()
	jar, err := cookiejar.New(nil)
	gt.Must(b, err)
	floor := &bare{url: o.URL, client: &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}}
	floor.post(b, "/web/session/authenticate", gt.Args{"db": o.DB, "login": login, "password": password})()
	return floor
}

func (f *bare) post(b *testing.B, path string, params gt.Args) func() {
	body := gt.JSON(b, gt.Args{"jsonrpc": "2.0", "method": "call", "params": params})
	return func() {
		request, err := http.NewRequestWithContext(b.Context(), http.MethodPost, f.url+path, strings.NewReader(body))
		gt.Must(b, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := f.client.Do(request)
		gt.Must(b, err)
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		gt.Must(b, err)
		gt.Contains(b, string(answer[:min(80, len(answer))]), `"result"`)
	}
}

func (f *bare) call(b *testing.B, model, method string, args []any, kwargs gt.Args) func() {
	in := gt.Args{"lang": "en_US", "tz": "Europe/Bucharest"}
	if f.lean {
		in["prefetch_fields"] = false
	}
	kwargs["context"] = in
	return f.post(b, "/web/dataset/call_kw/"+model+"/"+method, gt.Args{
		"model": model, "method": method, "args": args, "kwargs": kwargs,
	})
}

// sending returns a request to repeat, whose answer is checked for success but not parsed.
func sending(b *testing.B, app *gt.App, method string, params gt.Args) func() {
	body := gt.JSON(b, gt.Args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
	return func() {
		if answer := app.Send(b, http.MethodPost, body); !strings.Contains(answer.Body, `"result"`) ||
			strings.Contains(answer.Body, `"isError":true`) {
			b.Fatalf("%.200s failed: %.500s", body, answer.Body)
		}
	}
}

func calling(b *testing.B, app *gt.App, tool string, args gt.Args) func() {
	return sending(b, app, "tools/call", gt.Args{"name": tool, "arguments": args})
}

// medianTimes does each piece of work in turn, so that all meet the same conditions. It returns milliseconds.
func medianTimes(b *testing.B, work ...func()) []float64 {
	times := make([][]float64, len(work))
	for range 3 {
		for _, do := range work {
			do()
		}
	}
	for b.Loop() {
		for i, do := range work {
			start := time.Now()
			do()
			times[i] = append(times[i], time.Since(start).Seconds()*1000)
		}
	}
	medians := make([]float64, len(work))
	for i, taken := range times {
		slices.Sort(taken)
		medians[i] = taken[len(taken)/2]
	}
	b.ReportMetric(0, "ns/op")
	return medians
}

func compare(b *testing.B, name string, work, floor func()) {
	b.Run(name, func(b *testing.B) {
		times := medianTimes(b, work, floor)
		b.ReportMetric(times[0], "ms")
		b.ReportMetric(times[1], "bare-ms")
		b.ReportMetric(times[0]/times[1], "ratio")
	})
}

func measure(b *testing.B, name string, work func()) {
	b.Run(name, func(b *testing.B) { b.ReportMetric(medianTimes(b, work)[0], "ms") })
}

var (
	benchFields = []string{"name", "email", "phone", "city", "country_id"}
	benchDomain = []any{[]any{"is_company", "=", true}}
)

// companies is the search that the speed goal is about, as a tool's arguments.
func companies(rows int) gt.Args {
	return gt.Args{"model": "res.partner", "domain": benchDomain, "fields": benchFields, "limit": rows}
}

func (f *bare) companies(b *testing.B, rows int) func() {
	return f.call(b, "res.partner", "search_read", []any{benchDomain, benchFields}, gt.Args{"limit": rows})
}

// benchReads times the reads that the speed goal is about. Any server with these tools can take part.
func benchReads(b *testing.B, app *gt.App, floor *bare) {
	for _, rows := range []int{10, 100} {
		compare(b, fmt.Sprintf("search_%d", rows), calling(b, app, "search_records", companies(rows)),
			floor.companies(b, rows))
	}
	b.Run("text", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		for _, rows := range []int{10, 100} {
			body := app.Request(b, "tools/call", gt.Args{"name": "search_records", "arguments": companies(rows)}).Body
			events := strings.Split(body, "\ndata:") // another server may answer with a stream
			answer := gt.Decode[struct {
				Result struct{ Content []struct{ Text string } }
			}](b, events[len(events)-1])
			b.ReportMetric(float64(len(answer.Result.Content[0].Text)), fmt.Sprintf("bytes/%d-rows", rows))
		}
	})
	const contact = 100
	compare(b, "get_record",
		calling(b, app, "get_record", gt.Args{"model": "res.partner", "record_id": contact, "fields": benchFields}),
		floor.call(b, "res.partner", "read", []any{[]int{contact}, benchFields}, gt.Args{}))
}

// BenchmarkOtherServer times the MCP server at BENCH_URL, which must be connected to the same Odoo as admin.
func BenchmarkOtherServer(b *testing.B) {
	address := os.Getenv("BENCH_URL")
	if address == "" {
		b.Skip("BENCH_URL names no other server")
	}
	app := new(gt.Gateway).App(os.Getenv("BENCH_TOKEN")).At(address)
	hello := gt.Args{
		"protocolVersion": "2025-11-25", "capabilities": gt.Args{}, "clientInfo": gt.Args{
			"name": "bench", "version": "1",
		},
	}
	answer := app.Request(b, "initialize", hello).Expect(b, http.StatusOK)
	agreed := regexp.MustCompile(`"protocolVersion":\s*"([^"]+)"`).FindStringSubmatch(answer.Body)
	app = app.With("Mcp-Protocol-Version", agreed[1])
	if session := answer.Header.Get("Mcp-Session-Id"); session != "" {
		app = app.With("Mcp-Session-Id", session)
	}
	app.Send(b, http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	benchReads(b, app, newBareClient(b, odootest.Open(b), cmp.Or(os.Getenv("BENCH_LOGIN"), "admin"),
		cmp.Or(os.Getenv("BENCH_PASSWORD"), "admin")))
}
