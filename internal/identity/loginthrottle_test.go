package identity

import (
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/odoo"
)

func TestABurstOfAttemptsIsCountedByItsFailures(t *testing.T) {
	for name, c := range map[string]struct {
		outcome  error
		subjects int
		knownAs  string
		reached  int64
	}{
		"right":                {nil, 1, "", 40},
		"Odoo away":            {fault.New(fault.Unavailable, "away"), 1, "", 40},
		"wrong, one login":     {fault.New(fault.Unauthenticated, "wrong"), 1, "", 5},
		"wrong, many logins":   {fault.New(fault.Unauthenticated, "wrong"), 40, "", 8},
		"wrong, known browser": {fault.New(fault.Unauthenticated, "wrong"), 40, "ana", 11},
		"locked codes":         {fault.New(fault.RateLimited, "locked").Because(odoo.ErrTooManyCodes), 40, "", 8},
	} {
		synctest.Test(t, func(t *testing.T) {
			g := newLoginThrottle(nil)
			var reached atomic.Int64
			var attempts sync.WaitGroup
			for i := range 40 {
				attempts.Go(func() {
					from := LoginSource{
						Address: netip.MustParseAddr(fmt.Sprintf("2001:db8::%x", i)), KnownLogin: c.knownAs,
					}
					_ = g.attempt(t.Context(), from, fmt.Sprint(i%c.subjects),
						"identity.too_many_wrong_passwords", func() error {
							reached.Add(1)
							time.Sleep(time.Second)
							return c.outcome
						})
				})
			}
			attempts.Wait()
			if reached.Load() != c.reached {
				t.Errorf("%s: %d attempts reached Odoo, want %d", name, reached.Load(), c.reached)
			}
		})
	}
}
