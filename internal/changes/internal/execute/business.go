package execute

import (
	"context"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/business"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/locale"
)

// businessAction lets an action of the catalog send its calls.
func (x *executor) businessAction(ctx context.Context, call change.Call) (change.Outcome, error) {
	sender := business.NewSender(x.env)
	done, err := call.Send(ctx, sender)
	acted := sender.Acted() && !done.TakenBack || done.Entries != nil
	if err != nil && !acted && !sender.InDoubt() {
		return change.Outcome{}, business.Retryable(err)
	}
	outcome := x.applied(call.IDs)
	if len(done.Made) > 0 {
		outcome.Made, outcome.Reused = change.Recordset{Model: call.Makes, IDs: done.Made}, done.Reused
		if outcome.IDs, outcome.URL = done.Made, ""; len(done.Made) == 1 {
			outcome.URL = x.env.Conn.RecordURL(call.Makes, done.Made[0])
		}
	}
	if outcome.Problem = done.Problem; done.Result != nil {
		outcome.Result = []byte(orm.JSON(done.Result))
	}
	outcome.Journal, _ = business.Entries(ctx, x.env, done.Entries) // it refuses only what the preview has refused
	switch {
	case err == nil:
	case sender.InDoubt():
		outcome.Status, outcome.Problem = change.Unknown, locale.Join(" ", done.Problem, LostAnswer(err))
	default:
		outcome.Halfway = true
		outcome.Problem = locale.Join(" ", locale.New("actions.halfway", x.reason(ctx, err)), done.Problem)
	}
	return outcome, nil
}
