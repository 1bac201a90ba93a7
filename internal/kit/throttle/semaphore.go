package throttle

import (
	"context"
	"math"
	"sync"

	"golang.org/x/sync/semaphore"
)

// NoTotal is the total of a Semaphore that limits only each key.
const NoTotal = math.MaxInt64

// Semaphore is a weighted semaphore for each key, under a common total.
// It remembers only the keys that are held or waited for.
type Semaphore[K comparable] struct {
	perKey int64
	total  *semaphore.Weighted

	mu   sync.Mutex
	keys map[K]*keySemaphore
}

type keySemaphore struct {
	*semaphore.Weighted
	// wanted is the weight that is held or waited for.
	wanted int64
}

// NewSemaphore returns a semaphore of which each key may hold perKey, and all keys together total.
func NewSemaphore[K comparable](perKey, total int64) *Semaphore[K] {
	return &Semaphore[K]{perKey: perKey, total: semaphore.NewWeighted(total), keys: map[K]*keySemaphore{}}
}

// Acquire waits until key holds n more, or ctx ends.
// It waits for the key's share first, so that one key's backlog does not queue ahead of other keys.
func (s *Semaphore[K]) Acquire(ctx context.Context, key K, n int64) error {
	own := s.want(key, n)
	err := own.Acquire(ctx, n)
	if err == nil {
		if err = s.total.Acquire(ctx, n); err == nil {
			return nil
		}
		own.Release(n)
	}
	s.want(key, -n)
	return err
}

// TryAcquire is Acquire without waiting. It reports whether it succeeded.
func (s *Semaphore[K]) TryAcquire(key K, n int64) bool {
	if own := s.want(key, n); own.TryAcquire(n) {
		if s.total.TryAcquire(n) {
			return true
		}
		own.Release(n)
	}
	s.want(key, -n)
	return false
}

// Release gives back n of what key holds.
func (s *Semaphore[K]) Release(key K, n int64) {
	s.total.Release(n)
	s.want(key, 0).Release(n)
	s.want(key, -n)
}

// want adds n to what a key wants, and returns its semaphore. A key that wants nothing is forgotten.
func (s *Semaphore[K]) want(key K, n int64) *semaphore.Weighted {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.keys[key]
	if own == nil {
		own = &keySemaphore{Weighted: semaphore.NewWeighted(s.perKey)}
		s.keys[key] = own
	}
	if own.wanted += n; own.wanted == 0 {
		delete(s.keys, key)
	}
	return own.Weighted
}
