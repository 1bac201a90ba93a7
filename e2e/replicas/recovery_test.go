package replicas

import (
	"context"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/store"
	"odoo-mcpd/internal/store/secrets"
	gt "odoo-mcpd/internal/testkit/gatewaytest"
	"odoo-mcpd/internal/testkit/storetest"
	"odoo-mcpd/internal/testkit/wait"
)

func runJobs(t *testing.T, g *gt.Gateway) {
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { g.Server.RunBackground(ctx) })
	t.Cleanup(func() { stop(); running.Wait() })
}

func TestASessionOutlivesTheLossOfItsNewID(t *testing.T) {
	t.Parallel()
	cut := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	for name, loss := range map[string]struct {
		answer  http.HandlerFunc
		code    locale.Code
		restart bool
	}{
		"the answer is cut": {answer: cut, code: "odoo.connection_broke"},
		"a proxy gives up": {answer: func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusServiceUnavailable)
		}, code: "odoo.unavailable"},
		"the answer is late": {answer: func(_ http.ResponseWriter, r *http.Request) {
			<-r.Context().Done()
		}, code: "signin.odoo_timeout"},
		"the gateway restarts": {answer: cut, code: "odoo.connection_broke", restart: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tap := gt.NewTap(t)
			p := startPair(t, storetest.Postgres(t), tap.Upstream(t))
			g := p.gateways[0]
			if g.Odoo.Major < 19 {
				t.Skip("Odoo rotates sessions from 19")
			}
			g.Server.RunJobs(t.Context()) // so that no job is due, and renews the session in passing
			var sent atomic.Value
			var losing atomic.Bool
			tap.Inject(func(w http.ResponseWriter, r *http.Request) {
				if cookie, err := r.Cookie("session_id"); err == nil {
					sent.Store(cookie.Value)
				}
				if !losing.Load() {
					tap.Odoo.ServeHTTP(w, r)
					return
				}
				tap.Odoo.ServeHTTP(httptest.NewRecorder(), r)
				loss.answer(w, r)
			})
			whoAmI(t, p.apps[0]).Expect(t, http.StatusOK, p.user.Login)
			old := sent.Load().(string)
			if !loss.restart {
				// Without the note of its use, only the lost answer can lead to the session.
				gt.Must(t, g.Store.MarkSessionUsed(t.Context(), credentialOf(t, g).ID, time.Time{}))
				runJobs(t, g)
			}

			g.Apply(t, "settings: {odoo_timeout_seconds: 5}")
			losing.Store(true)
			ageSession(t, old, rotationInterval)
			p.apps[0].Fails(t, "get_current_context", nil, loss.code)
			losing.Store(false)
			if loss.restart {
				runJobs(t, p.gateways[1]) // which knows nothing of the lost answer
			}
			lost := time.Now()
			wait.Until(t, "the new id is fetched", func() bool {
				if time.Since(lost) > deletionTimer {
					t.Fatal("the new id was not fetched while Odoo honoured the old one")
				}
				return credentialOf(t, g).Fingerprint != secrets.Digest(old)
			})
			g.Apply(t, "settings: {odoo_timeout_seconds: 120}")
			ageSession(t, old, deletionTimer)
			for _, app := range p.apps {
				whoAmI(t, app).Expect(t, http.StatusOK, p.user.Login)
			}
		})
	}
}

func credentialOf(t *testing.T, g *gt.Gateway) store.Credential {
	t.Helper()
	credential, err := g.Store.AnyCredential(t.Context())
	gt.Must(t, err)
	return credential
}
