// Package turns bounds how much heavy work runs at once, and lets no one user take all of it.
package turns

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"odoo-mcpd/internal/kit/fault"
)

const patience = time.Minute

// Turns is a queue for one kind of work.
type Turns struct {
	all *semaphore.Weighted
	// shares are picked by user id. A fixed number keeps the table bounded, and two users who meet in one only wait.
	shares [256]*semaphore.Weighted
}

// New returns a queue that lets total pieces of work run at once, and perUser of them for one user.
func New(total, perUser int64) *Turns {
	t := &Turns{all: semaphore.NewWeighted(total)}
	for i := range t.shares {
		t.shares[i] = semaphore.NewWeighted(perUser)
	}
	return t
}

// Take waits for a turn, for up to a minute.
func (t *Turns) Take(ctx context.Context, userID int64) (leave func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	share := t.shares[userID%int64(len(t.shares))]
	if err = share.Acquire(ctx, 1); err == nil {
		if err = t.all.Acquire(ctx, 1); err == nil {
			return func() { t.all.Release(1); share.Release(1) }, nil
		}
		share.Release(1)
	}
	return nil, fault.Wait(10*time.Second, "content.too_many_files").Because(err)
}
