// Package execute sends the calls of a prepared change to Odoo, one at a time.
// Apart from package undo, no other writes to Odoo.
package execute

import (
	"context"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
)

// executor sends one prepared change.
type executor struct {
	env      *orm.Env
	prepared *change.Prepared
	// answer is what the latest method returned.
	answer any
}

// Run sends the calls of a change. An error means that Odoo has surely not made the change, unless odoo.MayHaveActed.
// A change that was made in part is an outcome with a problem.
func Run(ctx context.Context, env *orm.Env, prepared *change.Prepared) (outcome change.Outcome, err error) {
	x := &executor{env: env, prepared: prepared}
	for _, call := range prepared.Calls {
		if outcome, err = x.send(ctx, call); err != nil {
			break
		}
	}
	return outcome, err
}

func (x *executor) send(ctx context.Context, call change.Call) (change.Outcome, error) {
	switch call.Op {
	case change.OpCreate:
		return x.create(ctx, call)
	case change.OpWrite:
		return x.write(ctx, call)
	case change.OpUnlink:
		outcome := change.Outcome{Status: change.Applied, IDs: call.IDs, Journal: x.prepared.Summary.Entries}
		return outcome, x.env.Conn.Unlink(ctx, call.Model, call.IDs, call.Context)
	case change.OpPost:
		return x.post(ctx, call)
	case change.OpCall:
		return x.method(ctx, call)
	case change.OpWizard:
		return x.wizard(ctx, call)
	case change.OpBusinessAction:
		return x.businessAction(ctx, call)
	case change.OpOpenedWizard:
		return x.openedWizard(ctx, call)
	}
	return change.Outcome{}, fmt.Errorf("changes: unknown operation %q", call.Op)
}

// applied is the outcome of a change to some records of the request's model.
func (x *executor) applied(ids []int64) change.Outcome {
	outcome := change.Outcome{Status: change.Applied, IDs: ids}
	if len(ids) == 1 {
		outcome.URL = x.env.Conn.RecordURL(x.prepared.Request.Model, ids[0])
	}
	return outcome
}

// withFile returns values with the request's file, if the call takes it.
func (x *executor) withFile(call change.Call, values change.Values) change.Values {
	if call.FileField != "" {
		values = maps.Clone(values)
		values[call.FileField] = base64.StdEncoding.EncodeToString(x.prepared.Request.File.Data)
	}
	return values
}

func (x *executor) create(ctx context.Context, call change.Call) (change.Outcome, error) {
	values := slices.Clone(call.Values)
	values[0] = x.withFile(call, values[0])
	ids, err := x.env.Conn.Create(ctx, call.Model, values, call.Context)
	outcome := x.applied(ids)
	if request := x.prepared.Request; request.Kind == change.Attach { // an attachment is seen on its record
		outcome.URL = x.applied(request.IDs).URL
	}
	return outcome, err
}

func (x *executor) write(ctx context.Context, call change.Call) (change.Outcome, error) {
	writes := slices.Clone(call.Writes)
	writes[0].Values = x.withFile(call, writes[0].Values)
	written, err := x.env.Conn.WriteEach(ctx, call.Model, writes, call.Context)
	if err == nil || written == 0 {
		return x.applied(call.IDs), err
	}
	// The records were sent one by one, and some have changed.
	ids := call.IDs
	outcome := change.Outcome{Status: change.Applied, IDs: ids[:written], Unwritten: ids[written:]}
	if odoo.MayHaveActed(err) {
		outcome.Status, outcome.Unwritten = change.Unknown, ids[written+1:]
		outcome.Problem = locale.New("outcome.stopped_unknown", written, len(ids), ids[written], LostAnswer(err))
	} else {
		outcome.Problem = locale.New("outcome.stopped", written, len(ids), ids[written], x.reason(ctx, err))
	}
	for _, entry := range x.prepared.Summary.Entries[len(ids)-len(outcome.Unwritten):] {
		outcome.Skipped = append(outcome.Skipped, change.Entry{Name: entry.Name, URL: entry.URL})
	}
	return outcome, nil
}

func (x *executor) post(ctx context.Context, call change.Call) (change.Outcome, error) {
	ids, err := x.env.Conn.Post(ctx, call.Model, call.IDs[0], *call.Post, call.Context)
	outcome := x.applied(call.IDs)
	if len(ids) > 0 {
		outcome.Result = []byte(orm.JSON(map[string]int64{"message_id": ids[0]}))
	}
	return outcome, err
}

func (x *executor) method(ctx context.Context, call change.Call) (change.Outcome, error) {
	method := odoo.Call{
		Model: call.Model, Method: call.Method, IDs: call.IDs, Kwargs: call.Kwargs, Context: call.Context,
	}
	for _, value := range call.Args {
		method.Args = append(method.Args, odoo.Arg{Value: value})
	}
	var answer any
	err := x.env.Conn.Call(ctx, method, &answer)
	x.answer = answer
	outcome := x.outcomeOf(answer, call.ShowsResult)
	if action, _ := asAction(answer); call.Makes != "" && action.Text("res_model") == call.Makes {
		outcome.Made = change.Recordset{Model: call.Makes, IDs: orm.Without(openedIDs(action), call.Earlier)}
	}
	return outcome, err
}

// reason is what an app may be told of a refusal.
func (x *executor) reason(ctx context.Context, refusal error) locale.Message {
	return fault.From(x.env.Redact(ctx, refusal)).Message
}

// LostAnswer says why an outcome is unknown, without the advice to try again that suits a read.
func LostAnswer(err error) locale.Message {
	if fault.Is(err, fault.Unavailable) {
		return locale.New("outcome.proxy_answered")
	}
	return fault.From(err).Message
}
