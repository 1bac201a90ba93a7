package execute

import (
	"context"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/business"
	"odoo-mcpd/internal/changes/internal/check"
	"odoo-mcpd/internal/changes/internal/resolve"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
	"odoo-mcpd/internal/odoo"
	"odoo-mcpd/internal/records"
)

// openedWizard fills in the dialog that the call before has opened, if that is the one that was approved.
func (x *executor) openedWizard(ctx context.Context, call change.Call) (change.Outcome, error) {
	pressed := x.outcomeOf(x.answer, false)
	action, _ := asAction(x.answer)
	if !opensDialog(action) || action.Text("res_model") != call.Model {
		return pressed, nil
	}
	keys, _ := action["context"].(change.Values)
	call.Context = call.Context.With(keys).With(call.ButtonContext)
	if id, _ := records.ParseID(action["res_id"]); id != 0 {
		call.IDs = []int64{id}
	}
	outcome, err := x.wizard(ctx, call)
	if err != nil && !odoo.MayHaveActed(err) {
		// The button has run, so this is neither a change that was not made nor one to be tried again.
		pressed.Problem = locale.New("outcome.dialog_not_completed", x.reason(ctx, err))
		return pressed, nil
	}
	return outcome, err
}

// wizard fills in a dialog's record, which is made first unless Odoo has made it, and presses the button.
func (x *executor) wizard(ctx context.Context, call change.Call) (_ change.Outcome, err error) {
	if call.IDs == nil {
		call.IDs, err = x.env.Conn.Create(ctx, call.Model, call.Values, call.Context)
	} else if len(call.Values[0]) > 0 {
		err = x.writeOpened(ctx, call)
	}
	if err != nil { // a dialog whose button is never pressed does nothing
		return change.Outcome{}, business.Retryable(err)
	}
	return x.method(ctx, call)
}

// writeOpened sets the values on a record that Odoo has opened. That may be any record, not only a wizard's, so the
// values must pass the checks of an update. The person saw them as those of a new record.
func (x *executor) writeOpened(ctx context.Context, call change.Call) error {
	x.env.Invalidate()
	draft, err := resolve.Parse(ctx, x.env, change.Request{
		Kind: change.Update, Model: call.Model, IDs: call.IDs, Values: call.Values, OdooShaped: true,
	})
	if err != nil {
		return err
	}
	for _, a := range draft.Edits[0].Assignments {
		if a.List != nil { // the records that it would take out of the list were never shown
			return a.Path.Wrap(fault.New(fault.Denied, "changes.dialog_list_exists"))
		}
	}
	if err := draft.Resolve(ctx); err != nil {
		return err
	}
	if _, err := check.Change(ctx, x.env, &draft.Change); err != nil {
		return err
	}
	return x.env.Conn.Write(ctx, call.Model, call.IDs, call.Values[0], call.Context)
}
