package odoo

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
)

// How many calls may be waiting or under way. One user's part holds the burst that the default rate limit allows.
const (
	maxCalls     = 4096
	maxUserCalls = 1024
)

// Limits bounds the load that the gateway puts on Odoo.
type Limits struct {
	Concurrency int
	// PerSecond is a ceiling on calls; zero is none.
	PerSecond int
	// Timeout is the deadline of a call, its time in the queue included, which may be half of it.
	Timeout time.Duration
}

// SetLimits applies limits to the calls that start from now on. It is cheap when nothing changes.
func (c *Client) SetLimits(limits Limits) {
	if current := c.gate.Load(); current == nil || current.Limits != limits {
		c.gate.CompareAndSwap(current, newGate(limits))
	}
}

// gate queues calls until the limits let them through.
type gate struct {
	Limits
	slots slots
	pace  *rate.Limiter
	// pausedUntil, in Unix nanoseconds, is set when Odoo's host answers 429.
	pausedUntil atomic.Int64

	// calls counts the calls that are waiting or under way, and queued those of each party.
	calls  atomic.Int64
	queued *throttle.Semaphore[party]
	// shares gives each party at most half of the slots, so that a flood starves nobody else.
	shares *throttle.Semaphore[party]
}

func newGate(limits Limits) *gate {
	g := &gate{
		Limits: limits, slots: slots{size: limits.Concurrency, held: map[party]int{}},
		pace:   rate.NewLimiter(rate.Inf, 0),
		queued: throttle.NewSemaphore[party](maxUserCalls, throttle.NoTotal),
		shares: throttle.NewSemaphore[party](int64(max(1, limits.Concurrency/2)), throttle.NoTotal),
	}
	if limits.PerSecond > 0 {
		g.pace = rate.NewLimiter(rate.Limit(limits.PerSecond), limits.PerSecond)
	}
	return g
}

// pass runs call once the limits let it through. An error means that it has not run.
func (g *gate) pass(ctx context.Context, userID int64, call func()) error {
	if err := g.paused(); err != nil {
		return err
	}
	p := partyOf(ctx, userID)
	if !g.enqueue(p) {
		return busy(nil)
	}
	defer g.dequeue(p)
	// A change that set out with only a moment left would end as unknown.
	ctx, cancel := context.WithTimeout(ctx, g.Timeout/2)
	defer cancel()
	if err := g.shares.Acquire(ctx, p, 1); err != nil {
		return busy(err)
	}
	defer g.shares.Release(p, 1)
	if err := g.pace.Wait(ctx); err != nil {
		return busy(err)
	}
	if err := g.slots.acquire(ctx, p); err != nil {
		return busy(err)
	}
	defer g.slots.release(p)
	if err := g.paused(); err != nil {
		return err
	}
	call()
	return nil
}

// enqueue counts a call in, unless the queue is full.
func (g *gate) enqueue(p party) bool {
	room := int64(maxCalls)
	if p.priority { // a queue that apps have filled still takes a page's calls
		room += maxUserCalls
	}
	if !g.queued.TryAcquire(p, 1) {
		return false
	}
	if g.calls.Add(1) > room {
		g.dequeue(p)
		return false
	}
	return true
}

func (g *gate) dequeue(p party) {
	g.calls.Add(-1)
	g.queued.Release(p, 1)
}

func busy(cause error) error {
	return fault.New(fault.Unavailable, "odoo.busy").Because(cause)
}

func (g *gate) paused() error {
	if left := time.Until(time.Unix(0, g.pausedUntil.Load())); left > 0 {
		return tooManyRequests(left)
	}
	return nil
}

func (g *gate) pause(delay time.Duration) { g.pausedUntil.Store(time.Now().Add(delay).UnixNano()) }

func tooManyRequests(delay time.Duration) error {
	failure := fault.Wait(delay, "odoo.rate_limited")
	failure.Kind = fault.Unavailable
	return failure
}
