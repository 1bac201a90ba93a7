package throttle

import (
	"net/netip"
	"testing"
	"testing/synctest"
	"time"
)

func TestBuckets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		buckets, rate := New[string](), Rate{Count: 3, Per: time.Minute}
		take := func(key string, want time.Duration) {
			t.Helper()
			if got := buckets.Take(key, rate); got != want {
				t.Fatalf("Take(%s) waits %s, want %s", key, got, want)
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

		buckets.Refund("a", rate)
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
