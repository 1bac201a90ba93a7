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
	if current := c.limiter.Load(); current == nil || current.Limits != limits {
		c.limiter.CompareAndSwap(current, newLimiter(limits))
	}
}

// limiter queues calls until the limits let them through.
type limiter struct {
	Limits
	slots     slots
	perSecond *rate.Limiter
	// pausedUntil, in Unix nanoseconds, is set when Odoo's host answers 429.
	pausedUntil atomic.Int64

	// calls counts the calls that are waiting or under way, and queued counts those of each queue.
	calls  atomic.Int64
	queued *throttle.Semaphore[queueKey]
	// perQueue gives each queue at most half of the slots, so that a flood starves nobody else.
	perQueue *throttle.Semaphore[queueKey]
}

func newLimiter(limits Limits) *limiter {
	l := &limiter{
		Limits: limits, slots: slots{size: limits.Concurrency, held: map[queueKey]int{}},
		perSecond: rate.NewLimiter(rate.Inf, 0),
		queued:    throttle.NewSemaphore[queueKey](maxUserCalls, throttle.NoTotal),
		perQueue:  throttle.NewSemaphore[queueKey](int64(max(1, limits.Concurrency/2)), throttle.NoTotal),
	}
	if limits.PerSecond > 0 {
		l.perSecond = rate.NewLimiter(rate.Limit(limits.PerSecond), limits.PerSecond)
	}
	return l
}

// run runs call once the limits let it through. An error means that it has not run.
func (l *limiter) run(ctx context.Context, userID int64, call func()) error {
	if err := l.paused(); err != nil {
		return err
	}
	key := queueKeyOf(ctx, userID)
	if !l.enqueue(key) {
		return errBusy(nil)
	}
	defer l.dequeue(key)
	// Waiting may take only half of the timeout. A write that is sent just before the deadline would have an unknown
	// outcome.
	ctx, cancel := context.WithTimeout(ctx, l.Timeout/2)
	defer cancel()
	if err := l.perQueue.Acquire(ctx, key, 1); err != nil {
		return errBusy(err)
	}
	defer l.perQueue.Release(key, 1)
	if err := l.perSecond.Wait(ctx); err != nil {
		return errBusy(err)
	}
	if err := l.slots.acquire(ctx, key); err != nil {
		return errBusy(err)
	}
	defer l.slots.release(key)
	if err := l.paused(); err != nil {
		return err
	}
	call()
	return nil
}

// enqueue counts a call in, unless the queue is full.
func (l *limiter) enqueue(key queueKey) bool {
	room := int64(maxCalls)
	if key.priority { // a queue that apps have filled still takes a page's calls
		room += maxUserCalls
	}
	if !l.queued.TryAcquire(key, 1) {
		return false
	}
	if l.calls.Add(1) > room {
		l.dequeue(key)
		return false
	}
	return true
}

func (l *limiter) dequeue(key queueKey) {
	l.calls.Add(-1)
	l.queued.Release(key, 1)
}

func errBusy(cause error) error {
	return fault.New(fault.Unavailable, "odoo.busy").Because(cause)
}

func (l *limiter) paused() error {
	if left := time.Until(time.Unix(0, l.pausedUntil.Load())); left > 0 {
		return errTooManyRequests(left)
	}
	return nil
}

func (l *limiter) pause(delay time.Duration) { l.pausedUntil.Store(time.Now().Add(delay).UnixNano()) }

func errTooManyRequests(delay time.Duration) error {
	failure := fault.Wait(delay, "odoo.rate_limited")
	failure.Kind = fault.Unavailable
	return failure
}
