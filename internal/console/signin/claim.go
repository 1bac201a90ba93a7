package signin

import (
	"context"
	"errors"
	"time"

	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/store"
)

const (
	// claimTTL is how long a form stays claimed after the process that was handling it has died.
	claimTTL     = 2 * time.Minute
	claimPolling = 25 * time.Millisecond
)

// formClaim is the right to handle a form, which one request on one replica has at a time.
type formClaim struct {
	store        *store.Store
	hash, sender string
}

// acquire returns nil if the form is the caller's to handle. Otherwise it waits for the earlier request's outcome.
func (c formClaim) acquire(ctx context.Context) (*store.SentForm, error) {
	for {
		now := time.Now()
		if claimed, err := c.store.ClaimForm(ctx, c.hash, c.sender, now, now.Add(claimTTL)); claimed || err != nil {
			return nil, err
		}
		switch earlier, err := c.store.SentForm(ctx, c.hash); {
		case err != nil && !errors.Is(err, store.ErrNotFound):
			return nil, err
		case !earlier.Answered.IsZero():
			return &earlier, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(claimPolling):
		}
	}
}

// hold runs work, and renews the claim meanwhile: a slow Odoo can make a form take longer than claimTTL.
// A panic comes back as an error, so that the caller still releases the claim.
func (c formClaim) hold(ctx context.Context, work func() error) (err error) {
	working, done := context.WithCancel(ctx)
	defer done()
	new(parallel.Group).Go(func() error {
		for {
			select {
			case <-working.Done():
				return nil
			case now := <-time.After(claimTTL / 4):
				_ = c.store.RenewFormClaim(working, c.hash, now.Add(claimTTL)) // there is time to try again
			}
		}
	})
	defer parallel.Recover(&err)
	return work()
}
