package bench

import (
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gt "odoo-mcpd/internal/testkit/gatewaytest"
)

// BenchmarkGoal measures an OAuth connection against the same work done by one bare call.
func BenchmarkGoal(b *testing.B) {
	p := gt.Build(b)
	r := startGateway(b, p)
	user := r.Odoo.NewUser(b, "sales_team.group_sale_manager")
	app, floor := r.connect(b, user), newBareClient(b, r.Odoo, user.Login, user.Password)

	benchReads(b, app, floor)
	compare(b, "aggregate",
		calling(b, app, "aggregate_records", gt.Args{"model": "res.partner", "groupby": "country_id"}),
		floor.call(b, "res.partner", "formatted_read_group", []any{
			[]any{}, []string{"country_id"}, []string{"__count"},
		}, gt.Args{}))
	check := floor.call(b, "res.users", "has_group", []any{[]int64{user.ID}, "base.group_user"}, gt.Args{})
	// What the check of the user group costs with no gateway at all.
	search := floor.companies(b, 10)
	both := func() {
		var beside sync.WaitGroup
		beside.Go(check)
		search()
		beside.Wait()
	}
	compare(b, "bare_search_10_with_check", both, search)
	// The gateway's own share shows against a bare call that also spares Odoo its prefetch.
	lean := *floor
	lean.lean = true
	compare(b, "search_10_vs_lean", calling(b, app, "search_records", companies(10)), lean.companies(b, 10))
	compare(b, "get_fields_vs_check", calling(b, app, "get_fields", gt.Args{"model": "res.partner"}), check)
	compare(b, "tools_list_vs_check", sending(b, app, "tools/list", gt.Args{}), check)

	b.Run("cost", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(r.cpuPerCall(b, calling(b, app, "search_records", companies(10))), "cpu-ms/call")
		b.ReportMetric((&server{pid: os.Getpid()}).cpuPerCall(b, both), "cpu-ms/two-bare-calls")
		b.ReportMetric(r.megabytes(b, "VmRSS"), "MB-after-use")
	})

	var through, direct []func()
	for range 8 {
		user := r.Odoo.NewUser(b, "sales_team.group_sale_salesman")
		through = append(through, calling(b, r.connect(b, user), "search_records", companies(10)))
		direct = append(direct, newBareClient(b, r.Odoo, user.Login, user.Password).companies(b, 10))
	}
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = len(through)
	b.Run("eight_users", func(b *testing.B) {
		const turns, each = 5, 2 * time.Second
		var calls, bareCalls float64
		callsPerSecond(through, each/2) // each user's schema is fetched
		before := r.cpu(b)
		for range turns {
			calls, bareCalls = calls+callsPerSecond(through, each)/turns, bareCalls+callsPerSecond(direct, each)/turns
		}
		b.ReportMetric((r.cpu(b)-before).Seconds()*1000/(calls*turns*each.Seconds()), "cpu-ms/call")
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(calls, "calls/s")
		b.ReportMetric(bareCalls, "bare-calls/s")
		b.ReportMetric(calls/bareCalls, "ratio")
	})

	b.Run("start", func(b *testing.B) {
		start := time.Now()
		process := r.program.Serve(b, "--odoo", r.Odoo.URL)
		app.At(process.Endpoint).Tools(b)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(time.Since(start).Seconds()*1000, "ms-to-first-answer")
		b.ReportMetric((&server{pid: process.PID}).megabytes(b, "VmRSS"), "MB-idle")
		b.ReportMetric((&server{pid: process.PID}).megabytes(b, "RssAnon"), "MB-of-it-private")
	})
}

func (r *server) cpuPerCall(b *testing.B, call func()) (milliseconds float64) {
	const calls = 1000
	before := r.cpu(b)
	for range calls {
		call()
	}
	return (r.cpu(b) - before).Seconds() * 1000 / calls
}

func callsPerSecond(clients []func(), during time.Duration) float64 {
	var done atomic.Int64
	var running sync.WaitGroup
	start := time.Now()
	for _, call := range clients {
		running.Go(func() {
			for ; time.Since(start) < during; done.Add(1) {
				call()
			}
		})
	}
	running.Wait()
	return float64(done.Load()) / time.Since(start).Seconds()
}
