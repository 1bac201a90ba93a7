package throttle

import (
	"context"
	"fmt"
	"time"
)

// Store keeps buckets where all replicas see them.
type Store interface {
	// Shared reports whether there may be replicas.
	Shared() bool
	TakeToken(ctx context.Context, bucket string, now time.Time, interval, per time.Duration) (time.Duration, error)
	RefundToken(ctx context.Context, bucket string, interval time.Duration) error
}

// Limit is a set of buckets that all replicas count in together. Without replicas it stays in memory.
type Limit[K comparable] struct {
	name string
	// One of the two is nil.
	local  *Buckets[K]
	shared Store
}

// NewLimit returns the limit of a name. Keys that differ must print differently, and hold no secret.
// The store may be nil.
func NewLimit[K comparable](name string, s Store) *Limit[K] {
	if s != nil && s.Shared() {
		return &Limit[K]{name: name, shared: s}
	}
	return &Limit[K]{local: New[K]()}
}

// Take is [Buckets.Take].
func (l *Limit[K]) Take(ctx context.Context, key K, rate Rate) (wait time.Duration, err error) {
	switch {
	case rate.Count == 0:
		return 0, nil
	case l.local != nil:
		return l.local.Take(key, rate), nil
	}
	return l.shared.TakeToken(ctx, l.bucket(key), time.Now(), rate.interval(), rate.Per)
}

// Refund is [Buckets.Refund]. A token that a failing store does not take back is earned back in time.
func (l *Limit[K]) Refund(ctx context.Context, key K, rate Rate) {
	switch {
	case rate.Count == 0:
	case l.local != nil:
		l.local.Refund(key, rate)
	default:
		_ = l.shared.RefundToken(ctx, l.bucket(key), rate.interval())
	}
}

func (l *Limit[K]) bucket(key K) string { return fmt.Sprintf("%s %v", l.name, key) }
