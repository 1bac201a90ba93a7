package tools

import (
	"context"
	"time"

	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/throttle"
)

const fileQueueTimeout = time.Minute

// FileLimit bounds how many files are worked on at once, and lets no one user take all of the room.
type FileLimit struct{ files *throttle.Semaphore[int64] }

// NewFileLimit returns a limit of perUser files for each user, and total for all.
func NewFileLimit(perUser, total int64) FileLimit {
	return FileLimit{throttle.NewSemaphore[int64](perUser, total)}
}

// Acquire waits up to a minute for room for one more file.
func (l FileLimit) Acquire(ctx context.Context, userID int64) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, fileQueueTimeout)
	defer cancel()
	if err := l.files.Acquire(ctx, userID, 1); err != nil {
		return nil, fault.Wait(10*time.Second, "content.too_many_files").Because(err)
	}
	return func() { l.files.Release(userID, 1) }, nil
}

// openFiles bounds the files that tools hold in memory, however many calls arrive together.
var openFiles = NewFileLimit(2, 6)

// withFileLimit makes a tool wait for room before it fetches its file.
func withFileLimit[A any](handle handler[A, Result]) handler[A, Result] {
	return func(ctx context.Context, call *Call, args A) (Result, error) {
		release, err := openFiles.Acquire(ctx, call.User.ID)
		if err != nil {
			return Result{}, err
		}
		defer release()
		return handle(ctx, call, args)
	}
}
