package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	gt "odoo-mcpd/internal/gatewaytest"
)

func TestSignInChecksAPageInOneRoundTrip(t *testing.T) {
	t.Parallel()
	tap := gt.NewTap(t)
	g := gt.Start(t, signinPolicy, tap.Upstream(t))
	b := g.SignIn(t, g.Odoo.NewUser(t))
	var checks atomic.Int64
	both := make(chan struct{})
	tap.Inject(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "has_group") {
			if checks.Add(1) == 2 {
				close(both)
			}
			select {
			case <-both:
			case <-time.After(30 * time.Second):
				t.Error("one check waited for the other")
			}
		}
		tap.Odoo.ServeHTTP(w, r)
	})
	b.Get(t, "/mcp/console/admin").Expect(t, http.StatusForbidden, "for administrators")
	gt.Same(t, checks.Load(), 2)
}
