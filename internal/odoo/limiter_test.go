package odoo

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// crowd makes calls that Odoo does not answer until it is released.
type crowd struct {
	*limiter
	released      chan struct{}
	sent, refused atomic.Int64
}

func newCrowd() *crowd {
	return &crowd{limiter: newLimiter(Limits{Concurrency: 4, Timeout: time.Minute}), released: make(chan struct{})}
}

func (c *crowd) add(t *testing.T, userID int64, calls int, refusal locale.Code) {
	c.addWith(t.Context(), t, userID, calls, refusal)
}

func (c *crowd) addWith(ctx context.Context, t *testing.T, userID int64, calls int, refusal locale.Code) {
	for range calls {
		go func() {
			if err := c.run(ctx, userID, func() { c.sent.Add(1); <-c.released }); err != nil {
				if c.refused.Add(1); !fault.Is(err, fault.Unavailable) || !fault.Has(err, refusal) {
					t.Errorf("refused with %q, want %q", err, refusal)
				}
			}
		}()
	}
	synctest.Wait()
}

func (c *crowd) expect(t *testing.T, sent, refused int64) {
	t.Helper()
	if synctest.Wait(); c.sent.Load() != sent || c.refused.Load() != refused {
		t.Errorf("%d sent and %d refused, want %d and %d", c.sent.Load(), c.refused.Load(), sent, refused)
	}
}

func TestLimiterBoundsItsQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd()
		c.add(t, 1, maxUserCalls+5, "odoo.busy")
		c.expect(t, 2, 5)
		for userID := int64(2); userID <= maxCalls/maxUserCalls; userID++ {
			c.add(t, userID, maxUserCalls, "odoo.busy")
		}
		c.add(t, 99, 1, "odoo.busy")
		c.expect(t, 4, 6)
		c.addWith(WithPriority(t.Context()), t, 1, 1, "")
		c.expect(t, 5, 6)
		close(c.released)
		c.expect(t, maxCalls+1, 6)
		if c.calls.Load() != 0 || c.slots.taken != 0 || len(c.slots.held) != 0 {
			t.Errorf("an idle limiter still holds %d calls and %d slots", c.calls.Load(), c.slots.taken)
		}
	})
}

func TestLimiterLeavesACallHalfOfItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd()
		c.add(t, 1, 3, "odoo.busy")
		time.Sleep(c.Timeout/2 - time.Second)
		c.expect(t, 2, 0)
		time.Sleep(time.Second)
		c.expect(t, 2, 1)
		close(c.released)
	})
}

func TestLimiterSendsNoWaitingCallDuringAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newCrowd()
		c.add(t, 1, 10, "odoo.rate_limited")
		c.pause(time.Second)
		close(c.released)
		c.expect(t, 2, 8)
		time.Sleep(time.Second)
		c.add(t, 1, 1, "")
		c.expect(t, 3, 8)
	})
}

func TestLimiterKeepsRoomForOtherUsersAndForPages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, page := newCrowd(), WithPriority(t.Context())
		c.add(t, 1, 2, "odoo.busy")
		c.add(t, 2, 2, "odoo.busy")
		c.expect(t, 3, 0)
		c.add(t, 3, 1, "odoo.busy")
		c.expect(t, 4, 0)
		c.add(t, 4, 1, "odoo.busy")
		c.expect(t, 4, 0)
		c.addWith(page, t, 1, 2, "odoo.busy")
		c.expect(t, 5, 0)
		c.addWith(page, t, 2, 1, "odoo.busy")
		c.addWith(page, t, 3, 1, "odoo.busy")
		c.expect(t, 4+reservedSlots, 0)
		time.Sleep(c.Timeout / 2)
		c.expect(t, 6, 4)
		close(c.released)
		c.expect(t, 6, 4)
	})
}
