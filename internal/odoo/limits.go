package odoo

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"odoo-mcpd/internal/kit/fault"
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

	mu    sync.Mutex
	calls int
	// shares has only the parties that have a call waiting or under way.
	shares map[party]*share
}

// share is one party's part of the gate: half of the slots, so that a flood starves nobody else.
type share struct {
	slots *semaphore.Weighted
	calls int
}

func newGate(limits Limits) *gate {
	g := &gate{
		Limits: limits, slots: slots{size: limits.Concurrency, held: map[party]int{}},
		pace: rate.NewLimiter(rate.Inf, 0), shares: map[party]*share{},
	}
	if limits.PerSecond > 0 {
		g.pace = rate.NewLimiter(rate.Limit(limits.PerSecond), limits.PerSecond)
	}
	return g
}

// pass runs call when its turn comes. An error means that it has not run.
func (g *gate) pass(ctx context.Context, userID int64, call func()) error {
	if err := g.paused(); err != nil {
		return err
	}
	p := partyOf(ctx, userID)
	own, ok := g.join(p)
	if !ok {
		return busy(nil)
	}
	defer g.leave(p)
	// A change that set out with only a moment left would end as unknown.
	ctx, cancel := context.WithTimeout(ctx, g.Timeout/2)
	defer cancel()
	if err := own.slots.Acquire(ctx, 1); err != nil {
		return busy(err)
	}
	defer own.slots.Release(1)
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

// join counts a call in, unless the queue is full.
func (g *gate) join(p party) (own *share, ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if own = g.shares[p]; own == nil {
		own = &share{slots: semaphore.NewWeighted(int64(max(1, g.Concurrency/2)))}
	}
	// A queue that apps have filled still takes a page's calls.
	if g.calls >= maxCalls && (!p.priority || g.calls >= maxCalls+maxUserCalls) || own.calls == maxUserCalls {
		return nil, false
	}
	g.shares[p] = own
	g.calls++
	own.calls++
	return own, true
}

func (g *gate) leave(p party) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.calls--
	if g.shares[p].calls--; g.shares[p].calls == 0 {
		delete(g.shares, p)
	}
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
