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

// This file says how a step differs from what was approved, for the person's page. An app gets only the outcome's
// Problem, which tells it what to do and holds no value of a record.

// changedError is the cause of a refusal of a step that would now do something else than it showed.
type changedError struct {
	reason  locale.Message
	entries []change.Entry
}

func (changedError) Error() string { return "changes: the step is no longer as it was shown" }

func errChanged(reason locale.Message, entries []change.Entry) error {
	return fault.New(fault.Invalid, "changes.stale").Because(changedError{reason, entries})
}

func isChanged(err error) bool {
	_, changed := errors.AsType[changedError](err)
	return changed
}

// compare returns an error if a step, as it is prepared now, is not what the person was shown.
// resumed is true if its plan has stood still since the steps before it ran.
func (s *Step) compare(now *change.Prepared, resumed bool) error {
	shown := s.Summary
	if s.IsBulk() { // each of its records is compared when its turn comes
		return nil
	}
	if figures := describe.ChangedFigures(shown.Entries, now.Summary.Entries); figures != nil && shown.Binds {
		return errChanged(locale.New("stale.values"), figures)
	}
	// Steps that have run since have changed what a dependent one rests on, as they were meant to.
	predicted := shown.StepsDone != now.Summary.StepsDone
	if s.Fingerprint != now.Fingerprint && (!predicted || !shown.Dependent) {
		if values := describe.Changed(shown.Entries, now.Summary.Entries); values != nil {
			return errChanged(locale.New("stale.values"), values)
		}
		return errChanged(locale.New("stale.not_shown"), nil)
	} else if predicted {
		return s.compareWithPrediction(now.Summary, resumed)
	}
	return nil
}

// compareWithPrediction stands in for the fingerprint: a step must do no more than was predicted.
func (s *Step) compareWithPrediction(now change.Summary, resumed bool) error {
	shown, kind := s.Summary, s.Request.Kind
	losses := describe.ChangedLosses(shown.Entries, now.Entries)
	if losses == nil && resumed && kind == change.Delete && shown.Entries[0].URL != "" {
		losses = describe.Changed(shown.Entries, now.Entries)
	}
	isNew := func(warning locale.Message) bool {
		sameWords := func(old locale.Message) bool { return old.String() == warning.String() }
		return !slices.ContainsFunc(shown.Warnings, sameWords)
	}
	switch {
	case losses != nil:
		return errChanged(locale.New("stale.values"), losses)
	case kind != change.Action && len(now.Entries) > len(shown.Entries):
		return errChanged(locale.New("stale.more_records"), nil)
	case now.Irreversible && !shown.Irreversible:
		return errChanged(locale.New("stale.irreversible"), nil)
	case now.Irreversible && hasNewTotal(shown.Entries, now.Entries):
		return errChanged(locale.New("stale.amounts_known"), nil)
	case slices.ContainsFunc(now.Warnings, isNew):
		return errChanged(locale.New("stale.new_warning"), nil)
	}
	return nil
}

// hasNewTotal reports whether some entry has a total that was shown without one.
func hasNewTotal(shown, now []change.Entry) bool {
	for i := range now {
		if change.HasRole(now[i:i+1], change.Total) && (i >= len(shown) || !change.HasRole(shown[i:i+1], change.Total)) {
			return true
		}
	}
	return false
}

// stateRefusals are those that follow from how far a record has come.
var stateRefusals = []locale.Code{
	"changes.field_locked", "changes.line_locked", "changes.lines_locked", "changes.button_not_offered",
}

// explainStale names what has changed since a summary was made, going by the refusal on approval.
func explainStale(conn orm.Conn, shown change.Summary, refusal error) (reason locale.Message, changed []change.Entry) {
	if changed, ok := errors.AsType[changedError](refusal); ok {
		return changed.reason, changed.entries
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
