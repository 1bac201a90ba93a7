package gateway

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"odoo-mcpd/internal/audit"
	"odoo-mcpd/internal/identity"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/parallel"
	"odoo-mcpd/internal/tools"
)

// AuthedRequest is one request of a known caller. It gives access to the caller only inside Run.
type AuthedRequest struct {
	gateway *Gateway
	info    RequestInfo
	caller  *identity.Caller
}

// Task describes a piece of work to the gateway.
type Task struct {
	// Name is the tool or the method, as the log shows it. One that a caller named must be known to exist.
	Name  string
	Event audit.Event
	// ReadOnly work only reads. It runs beside the check of the user group, and its result is held
	// until that passes. It may also run twice. Other work waits for the check.
	ReadOnly bool
}

// Run does work as the visit's caller, if Odoo confirms them, and logs it. Its error is a *fault.Error.
func Run[T any](
	ctx context.Context, v *AuthedRequest, task Task, work func(context.Context, *tools.Call) (T, error),
) (T, error) {
	var result, nothing T
	entry := v.entry()
	err := v.confirmed(ctx, task.ReadOnly, func(caller *identity.Caller) (err error) {
		defer parallel.Recover(&err)
		call := v.gateway.parts.Tools.NewCall(caller)
		defer func() { entry.Model, entry.RecordIDs, entry.Detail = call.Model, call.RecordIDs, call.Remark }()
		result, err = work(ctx, call)
		return err
	})
	entry.Tool, entry.Event = task.Name, task.Event
	if err = v.gateway.Record(ctx, v.info, entry, err); err != nil {
		return nothing, err
	}
	return result, nil
}

// confirmed returns the outcome of work done as a caller whom Odoo has just confirmed.
func (v *AuthedRequest) confirmed(ctx context.Context, harmless bool, work func(*identity.Caller) error) error {
	var current *identity.Caller
	var check parallel.Group
	check.Go(func() (err error) {
		growStack()
		current, err = v.gateway.parts.Identity.Confirm(ctx, v.caller)
		return err
	})
	growStack()
	early := harmless && v.caller.Vouched()
	var outcome error
	if early {
		outcome = work(v.caller)
	}
	if err := check.Wait(); err != nil {
		return err
	}
	if !early || current != v.caller {
		outcome = work(current)
	}
	if !fault.Is(outcome, fault.Unauthenticated) {
		return outcome
	}
	// A model's own code can refuse in the words of a dead credential, which would send the app to sign in for nothing.
	if _, err := v.gateway.parts.Identity.Confirm(ctx, current); err != nil {
		return err
	}
	return fault.New(fault.OdooDenied, "gateway.denied_during_call")
}

func (v *AuthedRequest) entry() audit.Entry {
	return audit.Entry{UserID: v.caller.User.ID, Login: v.caller.User.Login, App: v.caller.Connection.App}
}

// CallTool runs a tool. One that does not exist fails with tools.ErrUnknown as its cause.
func (v *AuthedRequest) CallTool(ctx context.Context, name string, arguments jsontext.Value) (tools.Result, error) {
	task := Task{Name: audit.Unknown, Event: audit.ModelAccess, ReadOnly: true}
	if tool := v.gateway.parts.Tools.Find(v.info.Config, name); tool != nil {
		task.Name, task.ReadOnly = tool.Name, tool.Harmless()
		if tool.Changes {
			task.Event = audit.WriteOperation
		}
	}
	return Run(ctx, v, task, func(ctx context.Context, call *tools.Call) (tools.Result, error) {
		return call.Tool(ctx, name, arguments)
	})
}
