package changes

import (
	"errors"
	"slices"
	"strconv"

	"odoo-mcpd/internal/changes/change"
	"odoo-mcpd/internal/changes/internal/describe"
	"odoo-mcpd/internal/changes/internal/orm"
	"odoo-mcpd/internal/kit/fault"
	"odoo-mcpd/internal/kit/locale"
)

// This file says why a proposal is stale, for the person's page. An app gets only the outcome's Problem, which tells
// it what to do and holds no value of a record.

// replannedError is the cause of a refusal for another fingerprint.
type replannedError struct{ summary change.Summary }

func (replannedError) Error() string { return "changes: the plan has another fingerprint" }

func errStale(now *change.Plan) error {
	return fault.New(fault.Invalid, "changes.stale").Because(replannedError{now.Summary})
}

// stateRefusals are those that follow from how far a record has come.
var stateRefusals = []locale.Code{
	"changes.field_locked", "changes.line_locked", "changes.lines_locked", "changes.button_not_offered",
}

// explainStale names what has changed since a summary was made, going by the refusal on approval.
func explainStale(conn orm.Conn, shown change.Summary, refusal error) (reason locale.Message, changed []change.Entry) {
	if replanned, ok := errors.AsType[replannedError](refusal); ok {
		if changed = describe.Changed(shown.Entries, replanned.summary.Entries); changed == nil {
			return locale.New("stale.not_shown"), nil
		}
		return locale.New("stale.values"), changed
	}
	message := fault.From(refusal).Message
	if args := message.Args("records.no_such_record"); args != nil {
		id, _ := strconv.ParseInt(args[1].String(), 10, 64) // if it is none, no name is found
		if name := describe.NameAt(shown.Entries, conn.RecordURL(args[0].String(), id)); !name.IsZero() {
			return locale.New("stale.gone", name), nil
		}
		return locale.New("stale.something_gone"), nil
	}
	switch {
	case message.Has("changes.not_in_list"):
		return locale.New("stale.line_gone"), nil
	case slices.ContainsFunc(stateRefusals, message.Has):
		return locale.New("stale.moved_on"), nil
	}
	return locale.New("stale.refused", message), nil
}
