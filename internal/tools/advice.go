package tools

import (
	"fmt"
	"slices"

	"odoo-mcpd/internal/changes"
	"odoo-mcpd/internal/changes/change"
)

const (
	working      = "It is approved, and Odoo is working on it. Call get_proposal again."
	partlyUndone = "The person has undone it, but perhaps not all of it. Read the records again."
)

// advice tells the model what to say or do next.
var advice = map[change.Status]string{
	change.Pending:  "Nothing has changed yet. Give the person approve_url, then call get_proposal with wait_seconds.",
	change.Approved: working,
	change.Applying: working,
	change.NeedsInput: "Not done: Odoo asks a question in a dialog. Give the person url to answer it there, " +
		"unless error says how to answer it, or list_actions offers a method that fills in this dialog.",
	change.Rejected: "The person rejected it. Do not propose it again unless they ask.",
	change.Expired:  "It was not approved in time, and nothing changed. Propose it again if it is still wanted.",
	change.Stale:    "Nothing was changed. Read the records again, and propose anew if it still makes sense.",
	change.Failed:   "It was refused. Tell the person why, or correct it and propose again.",
	change.Undone:   "The person has undone it.",
}

// adviceOnPlan is "" where the advice on a single change holds.
func adviceOnPlan(plan *changes.Proposal) string {
	hasStatus := func(status change.Status) int {
		return slices.IndexFunc(plan.Steps, func(step *changes.Step) bool { return step.Status == status })
	}
	switch unknown := hasStatus(change.Unknown); {
	case unknown >= 0:
		return fmt.Sprintf("Step %s is in doubt. %s Never repeat a step that is applied.",
			stepID(plan.Steps[unknown]), adviceOnUnknown(plan.Steps[unknown]))
	case plan.Status == change.Undone && hasStatus(change.Applied) >= 0:
		return "The person has undone the steps that say so. The others still stand."
	case plan.Done() == 0 || plan.IsRunning() || plan.Status == change.Applied || plan.Status == change.Undone:
		return ""
	case plan.Status == change.Pending:
		return "It has stopped to ask again. The applied steps are done. For the rest, give the person approve_url, " +
			"then call get_proposal with wait_seconds."
	case plan.Status == change.NeedsInput:
		return "Odoo asks a question in the step that says needs_input. The person must answer it in Odoo."
	}
	return "It ended halfway. The applied steps stand, so never repeat them. Tell the person what was not done."
}

func adviceOnUnknown(step *changes.Step) string {
	if step.Outcome.Undo != nil {
		return "It was applied. The person then pressed Undo, which may or may not have happened. " +
			"Do not propose it again unless they ask."
	}
	return "It may or may not have happened. It will never be sent again. To check, " + howToCheck(step) + ". " +
		"Only if it has not happened, propose it again with a new idempotency_key."
}

func howToCheck(step *changes.Step) string {
	switch request, ids := step.Request, step.RecordIDs(); {
	case request.Kind == change.Create:
		return "look with search_records for the newest records of " + request.Model
	case len(ids) == 0:
		return "ask the person to look in Odoo"
	case request.Kind == change.Message || request.Kind == change.Attach:
		return fmt.Sprintf("look at the messages and attachments of %s %d", request.Model, ids[0])
	case len(ids) > 1:
		return fmt.Sprintf("read these records of %s with search_records", request.Model)
	default:
		return fmt.Sprintf("read %s %d with get_record", request.Model, ids[0])
	}
}
