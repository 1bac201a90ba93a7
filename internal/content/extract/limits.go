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
		return fault.New(fault.Unavailable, "Other files are being read. Try again shortly.")
	}
}

func (b bench) leave() { <-b }

func inTime(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return fault.New(fault.Invalid, "The file takes longer than %s to read. Ask the person for the part that matters.", timeLimit)
	}
	return err
}

func expanding() error {
	return fault.New(fault.Invalid, "The file unfolds to more than can be read here. Ask the person for the part that matters.")
}
