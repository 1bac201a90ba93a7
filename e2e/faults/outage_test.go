package faults

import (
	"net"
	"net/http"
	"net/http/httputil"
	"testing"

	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/server"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/localetest"
	"odoo-mcpd/internal/testkit/wait"
)

// port is Odoo's port, which closes while Odoo restarts.
// It has a loopback address of its own, so nobody takes it meanwhile.
type port struct {
	address string
	odoo    http.Handler
	web     *http.Server
}

func (p *port) open(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", p.address)
	gt.Must(t, err)
	p.address, p.web = listener.Addr().String(), &http.Server{Handler: p.odoo}
	go func(web *http.Server) { _ = web.Serve(listener) }(p.web) // until it is closed
}

// shut refuses new connections, and cuts those that are open.
func (p *port) shut() { _ = p.web.Close() }

func TestOdooFailsDuringAChange(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	toTap := httputil.NewSingleHostReverseProxy(gt.ParseURL(t, tap.URL))
	toTap.Transport = &http.Transport{DisableKeepAlives: true}
	toTap.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	toTap.FlushInterval = -1
	front := &port{address: gt.NewAddress() + ":0", odoo: toTap}
	front.open(t)
	t.Cleanup(front.shut)
	g := gt.Start(t, config, func(_ *server.Options, o *odoo.Options) {
		o.Upstream = gt.ParseURL(t, "http://"+front.address)
	})
	c := newClerk(t, g)

	for _, lost := range []struct {
		name, says string
		made       int
		fault      http.HandlerFunc
	}{
		{"502 before a commit", "HTTP 502", 0, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusBadGateway)
		}},
		{"cut after a commit", "broke", 1, func(_ http.ResponseWriter, r *http.Request) {
			forward(tap, r, nil)
			panic(http.ErrAbortHandler)
		}},
		{"cut within the answer", "broke", 1, func(w http.ResponseWriter, r *http.Request) {
			answer := forward(tap, r, nil)
			answer.Body.Truncate(answer.Body.Len() / 2)
			relay(w, answer)
		}},
	} {
		t.Run(lost.name, func(t *testing.T) {
			proposed, creates := c.propose(t), onCreate(tap, lost.fault)
			c.mustApprove(t, proposed)
			c.staysUnknown(t, proposed, lost.says, lost.made)
			gt.Same(t, creates.Load(), 1)
		})
	}

	t.Run("hung", func(t *testing.T) {
		proposed, released, finished := c.propose(t), make(chan struct{}), make(chan struct{})
		creates := onCreate(tap, func(_ http.ResponseWriter, r *http.Request) {
			forward(tap, r, func() { <-released })
			close(finished)
		})
		// On a busy machine one of the checks may be what misses the deadline, which leaves the proposal waiting.
		g.Apply(t, `settings: {odoo_timeout_seconds: 2}`)
		wait.Until(t, "the change is sent", func() bool { c.mustApprove(t, proposed); return creates.Load() > 0 })
		g.Apply(t, config)
		c.expect(t, proposed, "unknown", 0)
		close(released)
		<-finished
		c.staysUnknown(t, proposed, "did not answer within 2s", 1)
		gt.Same(t, creates.Load(), 1)
	})

	t.Run("429", func(t *testing.T) {
		proposed := c.propose(t)
		creates := onCreate(tap, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusTooManyRequests)
		})
		localetest.Want(t, c.mustApprove(t, proposed).Body, "odoo.rate_limited")
		wait.Until(t, "the pause is over", func() bool {
			_, failed := c.app().Try(t, "search_records", readContacts)
			return !failed
		})
		c.expect(t, proposed, "pending", 0)
		gt.Same(t, creates.Load(), 1)
		tap.Inject(nil)
		c.mustApprove(t, proposed)
		c.expect(t, proposed, "applied", 1)
		c.stillSignedIn(t)
	})

	t.Run("restarted", func(t *testing.T) {
		caught, waiting := c.propose(t), c.propose(t)
		creates := onCreate(tap, func(_ http.ResponseWriter, r *http.Request) {
			forward(tap, r, nil)
			front.shut()
		})
		c.mustApprove(t, caught)
		c.app().Fails(t, "search_records", readContacts, "odoo.unreachable")
		c.app().Fails(t, "create_record", creation(newName()), "odoo.unreachable")
		c.mustApprove(t, waiting).ExpectError(t, http.StatusServiceUnavailable, "odoo.unreachable")
		c.refresh(t).ExpectError(t, http.StatusServiceUnavailable, "odoo.unreachable")
		g.Server.RunJobs(t.Context())

		front.open(t)
		c.staysUnknown(t, caught, "broke", 1)
		gt.Same(t, creates.Load(), 1)
		tap.Inject(nil)
		c.mustApprove(t, waiting)
		c.expect(t, waiting, "applied", 1)
	})
}

// staysUnknown checks that neither the person nor the app can have a change sent again,
// and that both are still signed in.
func (c *clerk) staysUnknown(t *testing.T, proposed change, cause string, made int) {
	t.Helper()
	gt.Same(t, saysApplied(c.mustApprove(t, proposed)), false)
	gt.Contains(t, c.app().Call(t, "create_record", creation(proposed.name)), proposed.ID, cause)
	c.expect(t, proposed, "unknown", made)
	c.stillSignedIn(t)
}
