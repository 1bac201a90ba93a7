package parallel

import (
	"context"
	"time"
)

// Within waits for work for a limited time, and then returns late as its error.
// Work that does not heed its context goes on, so it must leave nothing behind but its result.
func Within[T any](
	ctx context.Context, patience time.Duration, late error, work func(context.Context) (T, error),
) (T, error) {
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	new(Group).Go(func() error {
		var o outcome
		defer func() { done <- o }()
		defer Recover(&o.err)
		o.result, o.err = work(ctx)
		return nil
	})
	select {
	case o := <-done:
		return o.result, o.err
	case <-time.After(patience):
		var nothing T
		return nothing, late
	}
}
