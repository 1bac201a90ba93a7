package extract

import (
	"context"
	"time"

	"odoo-mcpd/internal/kit/fault"
)

const (
	// maxTextBytes bounds the text that a compressed document may expand to.
	maxTextBytes = 8 << 20
	timeout      = 20 * time.Second
	queueTimeout = time.Minute
)

// semaphore admits one document at a time, so that the limits on one document also bound the total.
type semaphore chan struct{}

func (b semaphore) acquire(ctx context.Context) error {
	select {
	case b <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(queueTimeout):
		return fault.New(fault.Unavailable, "content.busy")
	}
}

func (b semaphore) release() { <-b }

func withTimeout(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return fault.New(fault.Invalid, "content.too_slow", timeout)
	}
	return err
}

func tooLarge() error {
	return fault.New(fault.Invalid, "content.unfolds_too_large")
}
