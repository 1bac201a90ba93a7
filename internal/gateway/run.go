package gateway

import (
	"context"
	"runtime"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/tools"
)

// CallTool runs a tool. One that does not exist fails with [tools.ErrUnknown] as its cause.
func (r *AuthedRequest) CallTool(ctx context.Context, name string, arguments jsontext.Value) (tools.Result, error) {
	task := Task{Name: audit.Unknown, Event: audit.ModelAccess, ReadOnly: true}
	if tool := r.gateway.options.Tools.Find(r.info.Config, name); tool != nil {
		task.Name, task.ReadOnly = tool.Name, !tool.Changes && !tool.OpenWorld
		if tool.Changes {
			task.Event = audit.WriteOperation
		}
	}
	return Run(ctx, r, task, func(ctx context.Context, call *tools.Call) (tools.Result, error) {
		return call.Tool(ctx, name, arguments)
	})
}

// Task describes a piece of work to the gateway.
type Task struct {
	// Name is the tool or the method, as the log shows it. One that a caller named must be known to exist.
	Name  string
	Event audit.Event
	// ReadOnly work leaves no trace, in Odoo or outside it. So it may run while Odoo confirms the caller,
	// and may run twice. Its result is dropped unless they are confirmed. Other work waits for the confirmation.
	ReadOnly bool
}

// Run does work as the request's caller, if Odoo confirms them, and logs it. Its error is a *fault.Error.
func Run[T any](
	ctx context.Context, r *AuthedRequest, task Task, work func(context.Context, *tools.Call) (T, error),
) (T, error) {
	var result, zero T
	entry := entryFor(r.caller)
	entry.Tool, entry.Event = task.Name, task.Event
	err := r.runConfirmed(ctx, task.ReadOnly, func(caller *identity.Caller) (err error) {
		defer parallel.Recover(&err)
		call := r.gateway.options.Tools.NewCall(caller)
		defer func() { entry.Model, entry.RecordIDs, entry.Detail = call.Model, call.RecordIDs, call.Detail }()
		result, err = work(ctx, call)
		return err
	})
	if err = r.gateway.Record(ctx, r.info, entry, err); err != nil {
		return zero, err
	}
	return result, nil
}

// runConfirmed returns the outcome of work done as a caller whom Odoo has just confirmed.
// A read starts at once, which saves a round trip to Odoo, and is repeated if the caller's rights have changed.
func (r *AuthedRequest) runConfirmed(ctx context.Context, readOnly bool, work func(*identity.Caller) error) error {
	identities := r.gateway.options.Identity
	var confirmed *identity.Caller
	var check parallel.Group
	check.Go(func() (err error) {
		growStack()
		confirmed, err = identities.Confirm(ctx, r.caller)
		return err
	})
	growStack()
	speculate := readOnly && r.caller.PassedLastCheck()
	var outcome error
	if speculate {
		outcome = work(r.caller)
	}
	if err := check.Wait(); err != nil {
		return err
	}
	if !speculate || confirmed != r.caller {
		outcome = work(confirmed)
	}
	if !fault.Is(outcome, fault.Unauthenticated) {
		return outcome
	}
	// A model's own code can raise the error that Odoo gives for an expired credential. Check which it was, or the app
	// would be sent to sign in for nothing.
	if _, err := identities.Confirm(ctx, confirmed); err != nil {
		return err
	}
	return fault.New(fault.OdooDenied, "gateway.denied_during_call")
}

// callStackBytes is about as deep as a call goes, through JSON, HTTP and SQLite.
const callStackBytes = 24 << 10

// growStack enlarges a new goroutine's stack while it is nearly empty. Left to grow by itself, it
// is copied several times in the middle of a call, which costs a plain read about 2% of its time.
func growStack() { largeFrame(false) }

//go:noinline
func largeFrame(use bool) {
	if use { // the frame is this large either way
		var room [callStackBytes]byte
		runtime.KeepAlive(&room)
	}
}
