// Package shutdown tells requests that the server is stopping, without cancelling them.
package shutdown

import "context"

type noticeKey struct{}

// WithNotice returns a context for which Begun is true once notice is closed.
func WithNotice(ctx context.Context, notice <-chan struct{}) context.Context {
	return context.WithValue(ctx, noticeKey{}, notice)
}

// Begun reports whether the server is stopping. Work under way should finish, but a request that only waits should end.
func Begun(ctx context.Context) bool {
	notice, _ := ctx.Value(noticeKey{}).(<-chan struct{})
	select {
	case <-notice:
		return true
	default:
		return false
	}
}
