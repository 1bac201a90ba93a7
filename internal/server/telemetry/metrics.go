package telemetry

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"odoo-mcpd/internal/kit/fault"
)

// durationBuckets, in seconds, reach from a plain read to the longest wait for a decision.
var durationBuckets = []float64{.005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 30, 60}

// Metrics is one server's counters. No label takes a value that a caller can choose.
type Metrics struct {
	registry         *prometheus.Registry
	inFlight         prometheus.Gauge
	requests         *prometheus.CounterVec
	requestTime      *prometheus.HistogramVec
	calls            *prometheus.CounterVec
	odooTime         *prometheus.HistogramVec
	warnings, errors prometheus.Counter
}

// New returns metrics that start at zero.
func New(version string) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(prometheus.WrapRegistererWithPrefix("odoo_mcpd_", registry))
	add.NewGauge(prometheus.GaugeOpts{
		Name: "build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version},
	}).Set(1)
	logged := add.NewCounterVec(prometheus.CounterOpts{
		Name: "log_messages_total", Help: "Warnings and errors in the server log.",
	}, []string{"level"})
	return &Metrics{
		registry: registry, warnings: logged.WithLabelValues("warn"), errors: logged.WithLabelValues("error"),
		inFlight: add.NewGauge(prometheus.GaugeOpts{Name: "http_requests_in_flight", Help: "Requests being answered."}),
		requests: add.NewCounterVec(prometheus.CounterOpts{Name: "http_requests_total", Help: "Requests answered."},
			[]string{"route", "code"}),
		requestTime: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "http_request_duration_seconds", Help: "Time to answer a request.", Buckets: durationBuckets,
		}, []string{"route"}),
		calls: add.NewCounterVec(prometheus.CounterOpts{Name: "calls_total", Help: "Calls, by how they ended."},
			[]string{"tool", "outcome"}),
		odooTime: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "odoo_request_duration_seconds", Help: "Time until Odoo starts to answer.", Buckets: durationBuckets,
		}, []string{"code"}),
	}
}

// Handler serves the metrics to Prometheus.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
}

func (m *Metrics) countRequest(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestTime.WithLabelValues(route).Observe(took.Seconds())
}

// CountOdooRequest counts a request to Odoo. Its status is zero if it got no answer.
func (m *Metrics) CountOdooRequest(status int, took time.Duration) {
	code := "none"
	if status != 0 {
		code = strconv.Itoa(status/100) + "xx"
	}
	m.odooTime.WithLabelValues(code).Observe(took.Seconds())
}

// CountCall counts a call that ended with err, which is nil for success. The tool must be one of a bounded set.
func (m *Metrics) CountCall(tool string, err error) {
	outcome := "ok"
	if err != nil {
		outcome = string(fault.From(err).Kind)
	}
	m.calls.WithLabelValues(tool, outcome).Inc()
}
