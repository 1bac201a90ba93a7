// Package execute sends the steps of a plan to Odoo, one at a time. Apart from package undo, no other writes to Odoo.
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

// executor runs one plan.
type executor struct {
	env  *orm.Env
	plan *change.Plan
	// answer is what the latest method returned.
	answer any
}

// Run sends a plan's steps. An error means that Odoo has surely not made the change, unless odoo.MayHaveActed.
// A change that was made in part is an outcome with a problem.
func Run(ctx context.Context, env *orm.Env, plan *change.Plan) (outcome change.Outcome, err error) {
	x := &executor{env: env, plan: plan}
	for _, step := range plan.Steps {
		if outcome, err = x.step(ctx, step); err != nil {
			break
		}
	}
	return outcome, err
}

func (x *executor) step(ctx context.Context, step change.Step) (change.Outcome, error) {
	switch step.Op {
	case change.OpCreate:
		return x.create(ctx, step)
	case change.OpWrite:
		return x.write(ctx, step)
	case change.OpUnlink:
		outcome := change.Outcome{Status: change.Applied, IDs: step.IDs, Journal: x.plan.Summary.Entries}
		return outcome, x.env.Conn.Unlink(ctx, step.Model, step.IDs, step.Context)
	case change.OpPost:
		return x.post(ctx, step)
	case change.OpCall:
		return x.call(ctx, step)
	case change.OpWizard:
		return x.wizard(ctx, step)
	case change.OpOpenedWizard:
		return x.openedWizard(ctx, step)
	}
	return change.Outcome{}, fmt.Errorf("changes: unknown operation %q", step.Op)
}

// applied is the outcome of a change to some records of the request's model.
func (x *executor) applied(ids []int64) change.Outcome {
	outcome := change.Outcome{Status: change.Applied, IDs: ids}
	if len(ids) == 1 {
		outcome.URL = x.env.Conn.RecordURL(x.plan.Request.Model, ids[0])
	}
	return outcome
}

// withFile returns values with the request's file, if the step takes it.
func (x *executor) withFile(step change.Step, values change.Values) change.Values {
	if step.FileField != "" {
		values = maps.Clone(values)
		values[step.FileField] = base64.StdEncoding.EncodeToString(x.plan.Request.File.Data)
	}
	return values
}

func (x *executor) create(ctx context.Context, step change.Step) (change.Outcome, error) {
	values := slices.Clone(step.Values)
	values[0] = x.withFile(step, values[0])
	ids, err := x.env.Conn.Create(ctx, step.Model, values, step.Context)
	outcome := x.applied(ids)
	if request := x.plan.Request; request.Kind == change.Attach { // an attachment is seen on its record
		outcome.URL = x.applied(request.IDs).URL
	}
	return outcome, err
}

func (x *executor) write(ctx context.Context, step change.Step) (change.Outcome, error) {
	writes := slices.Clone(step.Writes)
	writes[0].Values = x.withFile(step, writes[0].Values)
	written, err := x.env.Conn.WriteEach(ctx, step.Model, writes, step.Context)
	if err == nil || written == 0 {
		return x.applied(step.IDs), err
	}
	// The records were sent one by one, and some have changed.
	ids := step.IDs
	outcome := change.Outcome{Status: change.Applied, IDs: ids[:written], Unwritten: ids[written:]}
	if odoo.MayHaveActed(err) {
		outcome.Status, outcome.Unwritten = change.Unknown, ids[written+1:]
		outcome.Problem = locale.New("outcome.stopped_unknown", written, len(ids), ids[written], LostAnswer(err))
	} else {
		outcome.Problem = locale.New("outcome.stopped", written, len(ids), ids[written], x.reason(ctx, err))
	}
	for _, entry := range x.plan.Summary.Entries[len(ids)-len(outcome.Unwritten):] {
		outcome.Skipped = append(outcome.Skipped, change.Entry{Name: entry.Name, URL: entry.URL})
	}
	return outcome, nil
}

func (x *executor) post(ctx context.Context, step change.Step) (change.Outcome, error) {
	ids, err := x.env.Conn.Post(ctx, step.Model, step.IDs[0], *step.Post, step.Context)
	outcome := x.applied(step.IDs)
	if len(ids) > 0 {
		outcome.Result = []byte(orm.JSON(map[string]int64{"message_id": ids[0]}))
	}
	return outcome, err
}

func (x *executor) call(ctx context.Context, step change.Step) (change.Outcome, error) {
	call := odoo.Call{Model: step.Model, Method: step.Method, IDs: step.IDs, Kwargs: step.Kwargs, Context: step.Context}
	for _, value := range step.Args {
		call.Args = append(call.Args, odoo.Arg{Value: value})
	}
	var answer any
	err := x.env.Conn.Call(ctx, call, &answer)
	x.answer = answer
	return x.outcomeOf(answer, step.ShowsResult), err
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
