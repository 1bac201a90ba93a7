package extract

import (
	"context"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

const (
	// maxTextBytes bounds the text that a packed document may unfold to.
	maxTextBytes = 8 << 20
	timeLimit    = 20 * time.Second
	waitLimit    = time.Minute
)

// bench lets one document be unfolded at a time, so that the limits on one are the limits on all.
type bench chan struct{}

func (b bench) take(ctx context.Context) error {
	select {
	case b <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(waitLimit):
		return fault.New(fault.Unavailable, "content.busy")
	}
}

func (b bench) leave() { <-b }

func inTime(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return fault.New(fault.Invalid, "content.too_slow", timeLimit)
	}
	return err
}

func expanding() error {
	return fault.New(fault.Invalid, "content.unfolds_too_large")
}
