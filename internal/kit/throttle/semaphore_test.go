package throttle

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestOneKeyLeavesRoomForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for name, acquire := range map[string]func(*Semaphore[string], string, int64) bool{
			"TryAcquire": (*Semaphore[string]).TryAcquire,
			"Acquire": func(s *Semaphore[string], key string, n int64) bool {
				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				return s.Acquire(ctx, key, n) == nil
			},
		} {
			s := NewSemaphore[string](2, 3)
			expect := func(key string, n int64, want bool) {
				t.Helper()
				if got := acquire(s, key, n); got != want {
					t.Fatalf("%s(%s, %d) = %t", name, key, n, got)
				}
			}
			expect("a", 2, true)
			expect("a", 1, false)
			expect("b", 1, true)
			expect("c", 1, false)
			expect("c", 1, false)
			s.Release("a", 2)
			expect("c", 2, true) // failing has not used up its share
			s.Release("b", 1)
			if s.Release("c", 2); len(s.keys) != 0 {
				t.Errorf("%s: an idle semaphore remembers %d keys", name, len(s.keys))
			}
		}
	})
}

func TestReleaseHandsOverToAWaiter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, acquired := NewSemaphore[string](1, NoTotal), make(chan error, 1)
		s.TryAcquire("a", 1)
		go func() { acquired <- s.Acquire(t.Context(), "a", 1) }()
		if synctest.Wait(); len(acquired) > 0 {
			t.Fatal("two hold a key of size one")
		}
		s.Release("a", 1)
		if err := <-acquired; err != nil || s.TryAcquire("a", 1) {
			t.Errorf("the waiter does not hold the key alone (%v)", err)
		}
	})
}
