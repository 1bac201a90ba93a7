package odoo

import (
	"context"
	"slices"
	"sync"
)

// reservedSlots are for calls with priority, on top of Limits.Concurrency. A page makes two calls to check its visitor.
const reservedSlots = 2

type priorityKey struct{}

// WithPriority marks the calls of a page or a sign-in. They queue apart from the calls of apps, and have slots that
// those cannot take, so that slow apps never keep a person from disconnecting them.
func WithPriority(ctx context.Context) context.Context {
	return context.WithValue(ctx, priorityKey{}, true)
}

// queueKey names a queue of calls. Each user has one for their apps, and one for their pages.
type queueKey struct {
	userID   int64
	priority bool
}

func queueKeyOf(ctx context.Context, userID int64) queueKey {
	return queueKey{userID, ctx.Value(priorityKey{}) != nil}
}

// slots counts the calls that Odoo is working on. The last free slot goes only to a queue that holds none.
type slots struct {
	size int

	mu sync.Mutex
	// ordinary counts those of the taken slots whose calls have no priority.
	taken, ordinary int
	// held has only the queues that hold a slot.
	held    map[queueKey]int
	waiting []*waiter
}

type waiter struct {
	queueKey
	admitted chan struct{}
}

func (s *slots) acquire(ctx context.Context, key queueKey) error {
	s.mu.Lock()
	if s.take(key) {
		s.mu.Unlock()
		return nil
	}
	w := &waiter{key, make(chan struct{})}
	s.waiting = append(s.waiting, w)
	s.mu.Unlock()
	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(s.waiting, w)
	if i < 0 {
		return nil // it was admitted at that very moment
	}
	s.waiting = slices.Delete(s.waiting, i, i+1)
	return ctx.Err()
}

// release admits, in their order, the waiting calls that now fit.
func (s *slots) release(key queueKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count(key, -1)
	s.waiting = slices.DeleteFunc(s.waiting, func(w *waiter) bool {
		fits := s.take(w.queueKey)
		if fits {
			close(w.admitted)
		}
		return fits
	})
}

func (s *slots) take(key queueKey) (fits bool) {
	spare := min(s.held[key], 1)
	fits = s.taken+spare < s.size+reservedSlots && (key.priority || s.ordinary+spare < s.size)
	if fits {
		s.count(key, 1)
	}
	return fits
}

func (s *slots) count(key queueKey, calls int) {
	s.taken += calls
	if !key.priority {
		s.ordinary += calls
	}
	if s.held[key] += calls; s.held[key] == 0 {
		delete(s.held, key)
	}
}
