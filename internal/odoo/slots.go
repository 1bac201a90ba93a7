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

// party is those whose calls have one share: a user's apps, or their pages.
type party struct {
	userID   int64
	priority bool
}

func partyOf(ctx context.Context, userID int64) party {
	return party{userID, ctx.Value(priorityKey{}) != nil}
}

// slots counts the calls that are in Odoo. The last free slot goes only to a party that has none.
type slots struct {
	size int

	mu sync.Mutex
	// ordinary counts those of the taken slots whose calls have no priority.
	taken, ordinary int
	// held has only the parties that hold a slot.
	held    map[party]int
	waiting []*waiter
}

type waiter struct {
	party
	admitted chan struct{}
}

func (s *slots) acquire(ctx context.Context, p party) error {
	s.mu.Lock()
	if s.take(p) {
		s.mu.Unlock()
		return nil
	}
	w := &waiter{p, make(chan struct{})}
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
func (s *slots) release(p party) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count(p, -1)
	s.waiting = slices.DeleteFunc(s.waiting, func(w *waiter) bool {
		fits := s.take(w.party)
		if fits {
			close(w.admitted)
		}
		return fits
	})
}

func (s *slots) take(p party) (fits bool) {
	spare := min(s.held[p], 1)
	fits = s.taken+spare < s.size+reservedSlots && (p.priority || s.ordinary+spare < s.size)
	if fits {
		s.count(p, 1)
	}
	return fits
}

func (s *slots) count(p party, calls int) {
	s.taken += calls
	if !p.priority {
		s.ordinary += calls
	}
	if s.held[p] += calls; s.held[p] == 0 {
		delete(s.held, p)
	}
}
