package throttle

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const maxKeys = 20_000

// buckets is a Limiter's memory. When it is full, the least recently used bucket is forgotten.
type buckets[K comparable] struct {
	mu sync.Mutex
	// A bucket is the moment at which it will be full again. Unlike a
	// rate.Limiter, that lets a token be handed back after it was spent.
	fullAt *simplelru.LRU[K, time.Time]
}

func newBuckets[K comparable]() *buckets[K] {
	fullAt, _ := simplelru.NewLRU[K, time.Time](maxKeys, nil) // fails only for a size below one
	return &buckets[K]{fullAt: fullAt}
}

func (b *buckets[K]) take(key K, rate Rate) (wait time.Duration) {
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

func (b *buckets[K]) refund(key K, rate Rate) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if fullAt, ok := b.fullAt.Get(key); ok {
		b.fullAt.Add(key, fullAt.Add(-rate.interval()))
	}
}
