package throttle

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"
)

func TestLimiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limiter, rate := NewLimiter[string]("test", nil), Rate{Count: 3, Per: time.Minute}
		take := func(key string, want time.Duration) {
			t.Helper()
			if got, err := limiter.Take(t.Context(), key, rate); got != want || err != nil {
				t.Fatalf("Take(%s) = %s, %v; want %s", key, got, err, want)
			}
		}
		for range 3 {
			take("a", 0)
		}
		take("a", 20*time.Second)
		take("b", 0)

		time.Sleep(20 * time.Second)
		take("a", 0)
		take("a", 20*time.Second)

		limiter.Refund(t.Context(), "a", rate)
		take("a", 0)

		time.Sleep(time.Hour)
		for range 3 {
			take("a", 0)
		}
		take("a", 20*time.Second)
	})
}

func TestNetwork(t *testing.T) {
	for address, want := range map[string]string{"192.0.2.7": "192.0.2.7/32", "2001:db8::1:2": "2001:db8::/64"} {
		if got := Network(netip.MustParseAddr(address)).String(); got != want {
			t.Errorf("Network(%s) = %s, want %s", address, got, want)
		}
	}
}
