package turns

import (
	"testing"
	"testing/synctest"

	"odoo-mcpd/internal/kit/fault"
)

func TestOneUserLeavesRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		queue := New(3, 2)
		take := func(user int64, granted bool) func() {
			t.Helper()
			leave, err := queue.Take(t.Context(), user)
			if granted && err != nil || !granted && !fault.Is(err, fault.RateLimited) {
				t.Fatalf("user %d: %v", user, err)
			}
			return leave
		}
		take(1, true)
		leave := take(1, true)
		take(1, false)
		take(2, true)
		take(3, false)
		take(3, false)
		leave()
		take(3, true) // waiting in vain has not used up their share
	})
}
