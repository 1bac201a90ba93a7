// Package throttle keeps one token bucket per key, in bounded memory.
package throttle

import (
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const maxKeys = 20_000

// Rate allows a burst of Count events, and earns them back evenly over Per.
// A Count of zero is no limit.
type Rate struct {
	Count int
	Per   time.Duration
}

func (r Rate) interval() time.Duration { return r.Per / time.Duration(r.Count) }

// Buckets is a set of token buckets. When it is full, the least recently used one is forgotten.
type Buckets[K comparable] struct {
	mu sync.Mutex
	// A bucket is the moment at which it will be full again. Unlike a
	// rate.Limiter, that lets a token be handed back after it was spent.
	fullAt *simplelru.LRU[K, time.Time]
}

// New returns an empty set of buckets.
func New[K comparable]() *Buckets[K] {
	fullAt, _ := simplelru.NewLRU[K, time.Time](maxKeys, nil) // fails only for a size below one
	return &Buckets[K]{fullAt: fullAt}
}

// Take spends a token, or returns how long it will be until there is one.
func (b *Buckets[K]) Take(key K, rate Rate) (wait time.Duration) {
	if rate.Count == 0 {
		return 0
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	now := time.Now()
	fullAt, _ := b.fullAt.Get(key)
	debt := max(0, fullAt.Sub(now)) + rate.interval()
	if debt > rate.Per {
		return debt - rate.Per
	}
	b.fullAt.Add(key, now.Add(debt))
	return 0
}

// Refund hands a token back. Taking first and refunding on success counts
// only failures, yet lets no burst of parallel attempts through.
func (b *Buckets[K]) Refund(key K, rate Rate) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if fullAt, ok := b.fullAt.Get(key); ok && rate.Count > 0 {
		b.fullAt.Add(key, fullAt.Add(-rate.interval()))
	}
}

// Network is the key for an address: the address itself, or its /64, which one IPv6 host owns whole.
func Network(address netip.Addr) netip.Prefix {
	network, _ := address.Prefix(min(64, address.BitLen())) // the length always fits
	return network
}
