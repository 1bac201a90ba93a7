// Package throttle limits work for each key, such as a user or an address:
// a Limiter says how often, and a Semaphore how much at once.
package throttle

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// Rate allows a burst of Count events, and earns them back evenly over Per. A Count of zero is no limit.
type Rate struct {
	Count int
	Per   time.Duration
}

func (r Rate) interval() time.Duration { return r.Per / time.Duration(r.Count) }

// Store keeps buckets where all replicas see them.
type Store interface {
	// Shared reports whether there may be replicas.
	Shared() bool
	TakeToken(ctx context.Context, bucket string, now time.Time, interval, per time.Duration) (time.Duration, error)
	RefundToken(ctx context.Context, bucket string, interval time.Duration) error
}

// Limiter is a token bucket for each key.
type Limiter[K comparable] struct {
	name string
	// One of the two is nil.
	local  *buckets[K]
	shared Store
}

// NewLimiter returns a limiter that all replicas count in together, or one in memory if the store is nil or not shared.
// The store holds the name and the keys, so keys that differ must print differently, and hold no secret.
func NewLimiter[K comparable](name string, store Store) *Limiter[K] {
	if store != nil && store.Shared() {
		return &Limiter[K]{name: name, shared: store}
	}
	return &Limiter[K]{local: newBuckets[K]()}
}

// Take spends a token, or returns how long it will be until there is one. Only a store can fail.
func (l *Limiter[K]) Take(ctx context.Context, key K, rate Rate) (wait time.Duration, err error) {
	switch {
	case rate.Count == 0:
		return 0, nil
	case l.local != nil:
		return l.local.take(key, rate), nil
	}
	return l.shared.TakeToken(ctx, l.bucket(key), time.Now(), rate.interval(), rate.Per)
}

// Allow spends a token, or fails with the reason and the time to wait.
func (l *Limiter[K]) Allow(ctx context.Context, key K, rate Rate, reason locale.Code) error {
	wait, err := l.Take(ctx, key, rate)
	if err == nil && wait > 0 {
		return fault.Wait(wait, reason)
	}
	return err
}

// Refund hands a token back. Taking first and refunding on success counts only failures,
// yet lets no burst of parallel attempts through.
func (l *Limiter[K]) Refund(ctx context.Context, key K, rate Rate) {
	switch {
	case rate.Count == 0:
	case l.local != nil:
		l.local.refund(key, rate)
	default:
		_ = l.shared.RefundToken(ctx, l.bucket(key), rate.interval()) // if this fails, time earns it back
	}
}

func (l *Limiter[K]) bucket(key K) string { return fmt.Sprintf("%s %v", l.name, key) }

// Network is the key for an address: the address itself, or its /64, which one IPv6 host owns whole.
func Network(address netip.Addr) netip.Prefix {
	network, _ := address.Prefix(min(64, address.BitLen())) // the length always fits
	return network
}
