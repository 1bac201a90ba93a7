package identity

import (
	"testing"
	"time"
)

// A slow call may end, and rotate its session, after the first call to recover it.
func TestASessionKeepsCallingWithinOdoosTwoMinutes(t *testing.T) {
	r, start := newRecoveries(), time.Now()
	expect := func(after time.Duration, calls int) {
		t.Helper()
		if due := r.take(start.Add(after)); len(due) != calls {
			t.Errorf("after %s: %d calls, want %d", after, len(due), calls)
		}
	}
	r.add("session", start)
	expect(0, 1)
	r.add("session", start) // that call's answer is lost too
	expect(0, 0)
	expect(3*time.Second, 1)
	expect(time.Minute, 0)
	expect(2*time.Minute, 1)
	r.retry("session", start.Add(2*time.Minute))
	expect(2*time.Minute+3*time.Second, 1)
	expect(4*time.Minute, 1)
	expect(6*time.Minute, 0)
}
