// Package parallel starts the goroutines that do a request's work. net/http recovers only the handler's own
// goroutine, so a panic in any other would end the server for everyone.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"

	"golang.org/x/sync/errgroup"
)

// Group is an errgroup.Group in which a panic is an error. The zero value is ready to use.
type Group struct{ group *errgroup.Group }

// WithContext returns a group, and a context that ends when one of its functions fails or Wait returns.
func WithContext(ctx context.Context) (*Group, context.Context) {
	group, ctx := errgroup.WithContext(ctx)
	return &Group{group}, ctx
}

func (g *Group) started() *errgroup.Group {
	if g.group == nil {
		g.group = new(errgroup.Group)
	}
	return g.group
}

// SetLimit makes Go wait while n functions are running.
func (g *Group) SetLimit(n int) { g.started().SetLimit(n) }

// Go runs work in a new goroutine.
func (g *Group) Go(work func() error) {
	g.started().Go(func() (err error) {
		defer Recover(&err)
		return work()
	})
}

// Wait waits for all of the functions, and returns the first error.
func (g *Group) Wait() error { return g.started().Wait() }

// Recover turns a panic into an error that holds the stack. It must be deferred.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
